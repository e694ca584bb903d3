"""One walk of a game's whole tree, into sequence form."""

import array
from collections.abc import Callable, Sequence

import numpy as np
import pyspiel

from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.seats import CHANCE, SIMULTANEOUS, TERMINAL
from rehydrate_games.parts.spiel.state import bare
from rehydrate_games.registry import short_name
from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.sequence_form.form import SequenceForm, Tree
from rehydrate_solvers.support.spiel import State, after, joint_choices, knowledge_key_kind, movers
from rehydrate_solvers.tables.rows import Array, Texts, regrouped
from rehydrate_solvers.tree_size import MOST_TO_WALK, TooLarge

REPORT_EVERY = 20_000
# A branch that chance never takes still needs sensible rows, so it gets a weight too
# small to change any sum.
NEVER = 1e-40

# Called with a state, the player and the key, once for each information set.
SetVisitor = Callable[[State, int, str], None]


def walk(
    game: pyspiel.Game,
    budget: Budget,
    expected: float | None = None,
    visit: SetVisitor | None = None,
    full_states: bool = False,
) -> SequenceForm:
    """Raises Stopped on Ctrl-C. `full_states` shows `visit` OpenSpiel states, at some cost."""
    walker = _Walker(game, visit)
    root = game.new_initial_state()
    walker.run(root if full_states else bare(root), budget, expected)
    return walker.form()


class _Walker:
    """Numbers sets and sequences as it meets them; `form` then sorts them by player."""

    def __init__(self, game: pyspiel.Game, visit: SetVisitor | None) -> None:
        self.game, self.visit = game, visit
        self.players: int = game.num_players()
        self.key_kind = knowledge_key_kind(game)
        # For each player, a key's first sequence, its parent and its actions.
        self.known: list[dict[str, tuple[int, int, Sequence[int]]]] = [
            {} for _ in range(self.players)
        ]
        self.menus: dict[tuple[int, ...], Sequence[int]] = {}
        self.label_numbers: dict[str, int] = {}
        self.action = array.array("q", [-1] * self.players)
        self.label = array.array("i", [0] * self.players)
        self.leaf_sequences: list[int] = []
        self.leaf_chance: list[float] = []
        self.leaf_returns: list[float] = []
        self.leaves: list[tuple[Array, Array, Array]] = []

    def run(self, root: State, budget: Budget, expected: float | None) -> None:
        # This loop is most of the time of a solve, hence the local names.
        stack = [(root, tuple(range(self.players)), 1.0)]
        push, pop, enter = stack.append, stack.pop, self.enter
        add_sequences, add_chance = self.leaf_sequences.extend, self.leaf_chance.append
        add_returns = self.leaf_returns.extend
        histories = 0
        while stack:
            for _ in range(REPORT_EVERY):
                if not stack:
                    break
                state, last, chance = pop()
                player = state.current_player()
                if player == TERMINAL:
                    add_sequences(last)
                    add_chance(chance)
                    add_returns(state.returns())
                elif player == CHANCE:
                    for action, odds in state.chance_outcomes():
                        push((state.child(action), last, chance * (odds or NEVER)))
                elif player == SIMULTANEOUS:
                    for child, sequences in self.joint_moves(state, last):
                        push((child, sequences, chance))
                else:
                    actions = state.legal_actions()
                    sequence = enter(state, player, last[player], actions)
                    head, tail, child = last[:player], last[player + 1 :], state.child
                    for action in actions:
                        push((child(action), (*head, sequence, *tail), chance))
                        sequence += 1
            histories += REPORT_EVERY
            self.pack_leaves()
            self.pause(budget, histories, expected)

    def joint_moves(
        self, state: State, last: tuple[int, ...]
    ) -> list[tuple[State, tuple[int, ...]]]:
        sequence_of = {}
        for player in movers(state):
            actions = state.legal_actions(player)
            first = self.enter(state, player, last[player], actions)
            sequence_of[player] = {action: first + index for index, action in enumerate(actions)}
        return [
            (
                after(state, choices),
                tuple(
                    sequence_of[p][choices[p]] if p in choices else s for p, s in enumerate(last)
                ),
            )
            for choices in joint_choices(state)
        ]

    def enter(self, state: State, player: int, parent: int, actions: Sequence[int]) -> int:
        """The first sequence of the player's information set here."""
        by_history = self.key_kind == "history"
        key = state.history_str() if by_history else state.information_state_string(player)
        entry = self.known[player].get(key)
        if entry is None:
            return self.add_set(state, player, key, parent, actions)
        if entry[1] != parent:
            raise RehydrateError(
                f"{short_name(self.game)} has imperfect recall: at {quoted(key)} player {player} "
                "has forgotten something that they did or saw. These methods need perfect recall."
            )
        if entry[2] != actions:
            raise RehydrateError(
                f"In {short_name(self.game)}, player {player} has different legal actions in "
                f"states that share the information state {quoted(key)}. Mend the game."
            )
        return entry[0]

    def add_set(
        self, state: State, player: int, key: str, parent: int, actions: Sequence[int]
    ) -> int:
        if not actions:
            raise RehydrateError(
                f"In {short_name(self.game)}, player {player} is to move at {quoted(key)} "
                "but has no legal action. Mend the game."
            )
        first, numbers = len(self.action), self.label_numbers
        self.known[player][key] = (first, parent, self.menus.setdefault(tuple(actions), actions))
        self.action.extend(actions)
        for action in actions:
            self.label.append(
                numbers.setdefault(state.action_to_string(player, action), len(numbers))
            )
        if self.visit is not None:
            self.visit(state, player, key)
        return first

    def pack_leaves(self) -> None:
        chance = np.array(self.leaf_chance)
        sequences = np.array(self.leaf_sequences, np.uint32).reshape(-1, self.players)
        payoffs = (
            np.array(self.leaf_returns, np.float64).reshape(-1, self.players) * chance[:, None]
        )
        self.leaves.append((sequences, chance, payoffs))
        for buffer in (self.leaf_sequences, self.leaf_chance, self.leaf_returns):
            buffer.clear()

    def pause(self, budget: Budget, histories: int, expected: float | None) -> None:
        total = None if expected is None else max(expected, 1.02 * histories)
        budget.report("Walking the tree", histories, total, f"{histories:,} histories")
        if budget.interrupted:
            raise Stopped
        if histories > min(2 * MOST_TO_WALK, budget.positions_left):  # the estimate was far too low
            raise TooLarge(
                f"{short_name(self.game)} has over {histories:,} histories, too many to walk. "
                "Use the method mccfr, or smaller parameters."
            )

    def form(self) -> SequenceForm:
        players = self.players
        keys = [key for known in self.known for key in known]
        entries = [entry for known in self.known for entry in known.values()]
        old_first, old_parent = (np.array([e[i] for e in entries], np.int64) for i in (0, 1))
        first_set = np.cumsum([0, *map(len, self.known)])
        owner = np.repeat(np.arange(players), np.diff(first_set))
        met = np.sort(np.append(old_first, len(self.action)))
        number = np.searchsorted(met, old_first)
        opening, depth = _ancestry(number, np.searchsorted(met, old_parent, "right") - 1)
        # Runs of sets of one size let the processor foresee the kernels' short loops.
        order = np.lexsort((np.diff(met)[number], depth, opening, owner))
        first, old_sequence = regrouped(met, number[order])
        old_sequence = np.concatenate([np.arange(players), old_sequence])
        renumbered = np.empty(len(old_sequence), np.uint32)
        renumbered[old_sequence] = np.arange(len(old_sequence))
        keys = [keys[index] for index in order.tolist()]
        key_order = [
            index
            for player in range(players)
            for index in sorted(range(*first_set[player : player + 2]), key=keys.__getitem__)
        ]
        sequences, chance, payoffs = (
            np.concatenate(part) for part in zip(*self.leaves, strict=True)
        )
        return SequenceForm(
            Tree.of(first_set, first + players, renumbered[old_parent[order]]),
            *_merged_leaves(renumbered[sequences], chance, payoffs),
            key_kind=self.key_kind,
            keys=Texts.of(keys),
            key_order=np.array(key_order, np.int32),
            action=np.array(self.action)[old_sequence],
            label=np.array(self.label)[old_sequence],
            labels=Texts.of(self.label_numbers or [""]),
        )


def _ancestry(number: Array, parent: Array) -> tuple[Array, Array]:
    """Each set's opening set and its depth below it, from its parent set (-1 for none)."""
    above, depth = np.empty_like(number), np.empty_like(number)
    above[number], depth[number] = np.where(parent < 0, number, parent), parent >= 0
    while np.any(above != above[above]):
        above, depth = above[above], depth + depth[above]
    return above[number], depth[number]


def _merged_leaves(sequences: Array, chance: Array, payoffs: Array) -> tuple[Array, Array, Array]:
    order = np.lexsort(sequences.T[::-1])
    sequences = sequences[order]
    new = np.flatnonzero(np.append(True, (sequences[1:] != sequences[:-1]).any(axis=1)))
    return sequences[new], np.add.reduceat(chance[order], new), np.add.reduceat(payoffs[order], new)
