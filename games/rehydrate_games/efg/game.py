"""An `.efg` tree as an OpenSpiel game. An action is a child's place in its list, from 0."""

import hashlib
import json
import zlib
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import pyspiel

from rehydrate_games.efg.normal_form import read_normal_form
from rehydrate_games.efg.reader import Tree, read_tree
from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.seats import CHANCE, TERMINAL
from rehydrate_games.parts.spiel.state import PositionState
from rehydrate_games.parts.text.files import read_text

LARGEST_FILE = 200_000_000
ENDINGS = (".efg", ".nfg")


class EfgPosition:
    """The Position protocol, for one node of a tree."""

    __slots__ = ("index", "tree")

    def __init__(self, tree: Tree, index: int) -> None:
        self.tree, self.index = tree, index

    def current_player(self) -> int:
        return self.tree.player_at(self.index)

    def is_terminal(self) -> bool:
        return self.current_player() == TERMINAL

    def returns(self) -> list[float]:
        return [float(pay) * self.is_terminal() + 0.0 for pay in self.tree.payoffs[self.index]]

    def legal_actions(self) -> Sequence[int]:
        return list(range(len(self.tree.children[self.index])))

    def chance_outcomes(self) -> list[tuple[int, float]]:
        infoset = self.tree.sets[self.index]
        return list(enumerate(map(float, infoset.odds))) if infoset else []

    def action_to_string(self, player: int, action: int) -> str:
        infoset = self.tree.sets[self.index]
        label = infoset.labels[action] if infoset and action < len(infoset.labels) else ""
        return label or f"action {action + 1}"

    def information_state_string(self, player: int) -> str:
        """`player:number name`, numbered as in the file. Between turns, that of the last turn."""
        node, last_child = self.index, None
        while node >= 0 and self.tree.player_at(node) != player:
            node, last_child = self.tree.parents[node], node
        infoset = self.tree.sets[node] if node >= 0 else None
        if infoset is None:
            return f"{player + 1}:"
        since = "" if last_child is None else f" > {self.tree.children[node].index(last_child)}"
        return f"{player + 1}:{infoset.number} {infoset.name}".rstrip() + since

    def position_key(self) -> str:
        player = self.current_player()
        return self.information_state_string(player) if player >= 0 else f"node {self.index}"

    def child(self, action: int) -> "EfgPosition":
        children = self.tree.children[self.index]
        if not 0 <= action < len(children):
            raise RehydrateError(f"Action {quoted(action)} is not legal here.")
        return EfgPosition(self.tree, children[action])

    def __deepcopy__(self, memo: dict[int, Any]) -> "EfgPosition":
        return self


class EfgState(PositionState):
    position: EfgPosition

    def position_key(self) -> str:
        return self.position.position_key()

    def __str__(self) -> str:
        return f"node {self.position.index + 1}"

    def __reduce__(self) -> tuple[Any, ...]:
        return _replayed, (self.get_game(), self.history())


def _replayed(game: "EfgGame", history: list[int]) -> EfgState:
    state = game.new_initial_state()
    for action in history:
        state.apply_action(action)
    return state


class _Observer:
    def __init__(self) -> None:
        self.tensor = None
        self.dict: dict[str, Any] = {}

    def set_from(self, state: EfgState, player: int) -> None:
        """There are no tensors to fill."""

    def string_from(self, state: EfgState, player: int) -> str:
        return state.position.information_state_string(player)


class EfgGame(pyspiel.Game):
    def __init__(self, text: str, name: str) -> None:
        self.text, self.name = _encodable(text), _encodable(name)
        read = read_normal_form if name.lower().endswith(".nfg") else read_tree
        tree = read(self.text, self.name)
        self.opening = EfgPosition(tree, 0)
        leaves = [pay for pay, infoset in zip(tree.payoffs, tree.sets, strict=True) if not infoset]
        sums = {sum(payoffs, Fraction(0)) for payoffs in leaves}
        # Decimals that a program rounded can miss a constant sum by the last digit.
        ranges = [(min(own), max(own)) for own in zip(*leaves, strict=True)]
        lowest, highest = min(map(min, ranges)), max(map(max, ranges))
        slack = min(max(-lowest, highest) / 10**15, max(b - a for a, b in ranges) / 10**10)
        constant = max(sums) - min(sums) <= slack
        self.ranges = [(float(low), float(high)) for low, high in ranges]
        sets = [infoset for infoset in tree.sets if infoset]
        widths = {True: [0], False: [1]}
        for infoset in sets:
            widths[infoset.player == CHANCE].append(len(infoset.labels))
        info = pyspiel.GameInfo(
            num_distinct_actions=max(widths[False]),
            max_chance_outcomes=max(widths[True]),
            num_players=len(tree.players),
            min_utility=float(lowest),
            max_utility=float(highest),
            utility_sum=float(min(sums, key=abs)) if constant else None,
            max_game_length=tree.depth,
        )
        sizes = Counter(infoset[:2] for infoset in sets if infoset.player != CHANCE)
        hides = max(sizes.values(), default=1) > 1
        # OpenSpiel serialises a game as its parameters, so the one parameter holds it whole.
        packed = zlib.compress(json.dumps([self.text, self.name]).encode(), 1)
        super().__init__(_game_type(tree.title, info, hides), info, {"file": f"x{packed.hex()}"})
        self.digest = hashlib.sha256(repr((tree.sets, tree.payoffs)).encode()).hexdigest()

    def new_initial_state(self) -> EfgState:
        return EfgState(self)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> _Observer:
        return _Observer()

    def __str__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return EfgGame, (self.text, self.name)


def load_efg(path: Path) -> EfgGame:
    return EfgGame(read_text(path, LARGEST_FILE), path.name)


def _encodable(text: str) -> str:
    """OpenSpiel takes only UTF-8, which a file's name need not be."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _game_type(title: str, info: Any, hides: bool) -> Any:
    kind = pyspiel.GameType
    utilities = {None: kind.Utility.GENERAL_SUM, 0.0: kind.Utility.ZERO_SUM}
    chance, information = kind.ChanceMode, kind.Information
    return kind(
        short_name="efg",
        long_name=title,
        dynamics=kind.Dynamics.SEQUENTIAL,
        chance_mode=chance.EXPLICIT_STOCHASTIC
        if info.max_chance_outcomes
        else chance.DETERMINISTIC,
        information=information.IMPERFECT_INFORMATION if hides else information.PERFECT_INFORMATION,
        utility=utilities.get(info.utility_sum, kind.Utility.CONSTANT_SUM),
        reward_model=kind.RewardModel.TERMINAL,
        max_num_players=info.num_players,
        min_num_players=info.num_players,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=False,
        parameter_specification={"file": ""},
        default_loadable=False,
    )


class _Unpacking:
    """A class, since OpenSpiel would free a function after Python has ended."""

    def __new__(cls, parameters: dict[str, str]) -> Any:
        try:
            return EfgGame(*json.loads(zlib.decompress(bytes.fromhex(parameters["file"][1:]))))
        except (LookupError, TypeError, ValueError, zlib.error):
            raise RehydrateError("efg stands for a game from a file. Name the file.") from None


_ANY_GAME = pyspiel.GameInfo(1, 1, 2, -1.0, 1.0, None, 1)
pyspiel.register_game(_game_type("A Gambit file", _ANY_GAME, hides=True), _Unpacking)
