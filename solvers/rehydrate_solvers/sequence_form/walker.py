"""Walking a game's tree, or some branches of it, and noting each information set and leaf."""

import array
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyspiel

from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.seats import CHANCE, SIMULTANEOUS, TERMINAL
from rehydrate_games.parts.spiel.game import PREFIX
from rehydrate_games.registry import short_name
from rehydrate_solvers.support import spiel
from rehydrate_solvers.support.native import is_native
from rehydrate_solvers.support.spiel import State
from rehydrate_solvers.tables.rows import Array

PAUSE_EVERY, PACK_EVERY = 500, 20_000  # histories, leaves
# A branch that chance never takes still needs sensible rows, so it gets a weight too
# small to change any sum.
NEVER = 1e-40

# Called with a state, the player and the key, once for each information set.
SetVisitor = Callable[[State, int, str], None]
Node = tuple[State, tuple[int, ...], float]  # with each player's last sequence, and chance's odds


class Met(NamedTuple):
    """What a walk met, in the order that it did. Set i owns sequences `first[i]:first[i + 1]`."""

    keys: list[str]
    player: Array
    first: Array
    parent: Array
    action: Array  # by sequence, of which each player's empty one comes first
    label: Array  # an index into `labels`
    labels: list[str]
    leaf_sequences: Array
    leaf_chance: Array
    leaf_payoffs: Array  # less `spiel.offsets`, and weighted by chance


class Walker:
    def __init__(
        self, game: pyspiel.Game, visit: SetVisitor | None = None, doubts: bool = True
    ) -> None:
        """Unless it `doubts`, it takes OpenSpiel's word that a set's states have the same moves."""
        self.game, self.visit = game, visit
        is_foreign = any(word in str(game) for word in ("python_", PREFIX, "filename="))
        self._doubts = doubts or is_foreign or not is_native(game)
        self.players: int = game.num_players()
        self.histories = 0
        self._by_history = spiel.knowledge_key_kind(game) == "history"
        self._offsets = np.array(spiel.offsets(game))
        # For each player, a key's first sequence, its parent and its actions.
        self._known: list[dict[str, tuple[int, int, Sequence[int]]]] = [
            {} for _ in range(self.players)
        ]
        self._menus: dict[tuple[int, ...], Sequence[int]] = {}
        self._label_numbers: dict[str, int] = {}
        self._keys: list[str] = []
        self._sets = array.array("q")  # each one's player, first sequence and parent
        self._action = array.array("q", [-1] * self.players)
        self._label = array.array("i", [0] * self.players)
        self._sequences: list[int] = []
        self._chance: list[float] = []
        self._returns: list[float] = []
        self._leaves: list[tuple[Array, Array, Array]] = []
        self._packed = 0

    @property
    def counts(self) -> tuple[int, int]:
        """The sets and the leaves so far."""
        return len(self._keys), self._packed + len(self._chance)

    def root(self, state: State) -> Node:
        return state, tuple(range(self.players)), 1.0

    def walk(self, start: Node) -> Iterator[None]:
        """Depth first, last action first. It pauses now and then, and may change the state."""
        # This loop is most of the time of a solve, hence the local names.
        stack, known, by_history = [start], self._known, self._by_history
        push, pop = stack.append, stack.pop
        add_sequences, add_chance = self._sequences.extend, self._chance.append
        add_returns = self._returns.extend
        # A state costs more to copy than to move, so it becomes its own last child.
        reuses = self.visit is None and isinstance(start[0], pyspiel.State)
        doubts, is_for_two = self._doubts, self.players == 2
        while stack:
            for count in range(PAUSE_EVERY):
                if not stack:
                    self.histories -= PAUSE_EVERY - count
                    break
                state, last, chance = pop()
                player = state.current_player()
                if player < 0:
                    if player == TERMINAL:
                        add_sequences(last)
                        add_chance(chance)
                        add_returns(state.returns())
                    else:
                        stack += self.children((state, last, chance))
                    continue
                if by_history:
                    key = state.history_str()
                elif doubts:
                    key = state.information_state_string(player)
                else:
                    key = state.information_state_string()  # the mover's, and quicker
                entry = known[player].get(key)
                if (
                    entry is None
                    or entry[1] != last[player]
                    or (doubts and entry[2] != state.legal_actions())
                ):
                    entry = self._new_set(state, player, key, last[player], state.legal_actions())
                sequence, _, actions = entry
                final = actions[-1] if reuses else None
                for action in actions:
                    if action != final:
                        child = state.child(action)
                    else:
                        (child := state).apply_action(action)
                    if not is_for_two:
                        push((child, (*last[:player], sequence, *last[player + 1 :]), chance))
                    else:
                        push(
                            (child, (last[0], sequence) if player else (sequence, last[1]), chance)
                        )
                    sequence += 1
            self.histories += PAUSE_EVERY
            if len(self._chance) > PACK_EVERY:
                self._pack_leaves()
            yield

    def children(self, node: Node) -> list[Node]:
        """In the order of their actions. The node's own sets are noted."""
        state, last, chance = node
        player = state.current_player()
        if player == CHANCE:
            outcomes = state.chance_outcomes()
            return [(state.child(a), last, chance * (odds or NEVER)) for a, odds in outcomes]
        sequence_of = {}
        for mover in spiel.movers(state) if player == SIMULTANEOUS else [player]:
            actions = spiel.actions_of(state, mover)
            key = state.history_str() if self._by_history else state.information_state_string(mover)
            entry = self._known[mover].get(key)
            if entry is None or entry[1:] != (last[mover], actions):
                entry = self._new_set(state, mover, key, last[mover], actions)
            sequence_of[mover] = {action: entry[0] + at for at, action in enumerate(actions)}
        return [
            (
                spiel.after(state, moves),
                tuple(sequence_of[p][moves[p]] if p in moves else s for p, s in enumerate(last)),
                chance,
            )
            for moves in spiel.joint_choices(state)
        ]

    def met(self) -> Met:
        self._pack_leaves()
        player, first, parent = np.array(self._sets, np.int64).reshape(-1, 3).T
        leaves = (np.concatenate(part) for part in zip(*self._leaves, strict=True))
        sets = self._keys, player, np.append(first, len(self._action)), parent
        moves = np.array(self._action), np.array(self._label), list(self._label_numbers)
        return Met(*sets, *moves, *leaves)

    def _new_set(
        self, state: State, player: int, key: str, parent: int, actions: Sequence[int]
    ) -> tuple[int, int, Sequence[int]]:
        if key in self._known[player] or not actions:
            raise self._fault(player, key, parent)
        numbers, name = self._label_numbers, state.action_to_string
        entry = len(self._action), parent, self._menus.setdefault(tuple(actions), actions)
        self._known[player][key] = entry
        self._keys.append(key)
        self._sets.extend((player, entry[0], parent))
        self._action.extend(actions)
        self._label.extend([numbers.setdefault(name(player, a), len(numbers)) for a in actions])
        if self.visit is not None:
            self.visit(state, player, key)
        return entry

    def _fault(self, player: int, key: str, parent: int) -> RehydrateError:
        name, entry = short_name(self.game), self._known[player].get(key)
        if entry is None:
            return RehydrateError(
                f"In {name}, player {player} is to move at {quoted(key)} "
                "but has no legal action. Mend the game."
            )
        if entry[1] != parent:
            return RehydrateError(
                f"{name} has imperfect recall: at {quoted(key)} player {player} "
                "has forgotten something that they did or saw. These methods need perfect recall."
            )
        return RehydrateError(
            f"In {name}, player {player} has different legal actions in "
            f"states that share the information state {quoted(key)}. Mend the game."
        )

    def _pack_leaves(self) -> None:
        chance = np.array(self._chance)
        sequences = np.array(self._sequences, np.uint32).reshape(-1, self.players)
        returns = np.array(self._returns, np.float64).reshape(-1, self.players) - self._offsets
        self._leaves.append((sequences, chance, returns * chance[:, None]))
        self._packed += len(chance)
        for buffer in (self._sequences, self._chance, self._returns):
            buffer.clear()
