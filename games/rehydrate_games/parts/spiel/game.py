"""Turns a `Rules` class into a registered OpenSpiel game."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, TypeVar, cast

import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.chance import Sampler
from rehydrate_games.parts.determinize.replay import Replayer
from rehydrate_games.parts.hands import HandRules
from rehydrate_games.parts.rules import Rules, positions_of
from rehydrate_games.parts.simultaneous import SimultaneousRules
from rehydrate_games.parts.spiel.observer import Observer
from rehydrate_games.parts.spiel.state import DrawsItself, PositionState
from rehydrate_games.parts.text.opening import after_opening
from rehydrate_games.parts.view import View

PREFIX = "rehydrate_"
LONGEST_GAME = 2**30 - 1  # OpenSpiel adds two such lengths in 32 bits
REGISTRY: dict[str, type["CardGame"]] = {}

R = TypeVar("R", bound=type[Rules[Any]])


class CardGame(pyspiel.Game):
    rules: ClassVar[type[Rules[Any]]]

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        self.about = self.rules.about
        self.settings = self.about.settings.checked(parameters or {})
        self.opening = self.rules(self.settings)
        if typed := getattr(self.settings, "opening", ""):
            self.opening, moves = after_opening(self.opening, typed)
            self.settings = self.settings.checked(self.settings.parameters | {"opening": moves})
        self.hidden_cards = self.opening.hidden_cards
        limits = self.settings.limits
        # OpenSpiel's own alpha-beta takes only games that declare themselves free of chance.
        has_chance = self.opening.dealing or limits.rounds > 1 or limits.draws
        info = pyspiel.GameInfo(
            num_distinct_actions=limits.actions,
            max_chance_outcomes=max(self.settings.by_number) + 1 if has_chance else 0,
            num_players=self.settings.seats,
            min_utility=-limits.highest_return,
            max_utility=limits.highest_return,
            utility_sum=0.0,
            max_game_length=min(limits.moves, LONGEST_GAME),
        )
        kind = _game_type(self.rules, has_chance, self.hidden_cards)
        super().__init__(kind, info, self.settings.parameters)

    def new_initial_state(self) -> "CardState":
        at_once = isinstance(self.opening, SimultaneousRules)
        return SimultaneousState(self) if at_once else CardState(self)

    def max_chance_nodes_in_history(self) -> int:
        settings, limits = self.settings, self.settings.limits
        dealt = limits.rounds * len(settings.deck) - len(settings.fixed_cards)
        return min(dealt + limits.chances, LONGEST_GAME)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> Observer | None:
        if params:
            raise RehydrateError("Observers of this game take no parameters. Leave them out.")
        # The type may also be None or, from `make_observer({})`, a dict.
        if isinstance(iig_obs_type, pyspiel.IIGObservationType) and self.hidden_cards:
            single_player = iig_obs_type.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
            if not (single_player and iig_obs_type.public_info):
                return None  # not offered; one player's view in its place would leak their hand
        return Observer(self.opening, getattr(iig_obs_type, "perfect_recall", False))

    @property
    def changed_parameters(self) -> dict[str, Any]:
        """Those that differ from their defaults, the deal last."""
        values, defaults = self.settings.parameters, self.settings.defaults()
        names = sorted(values, key=lambda name: name == "deal")
        return {name: values[name] for name in names if values[name] != defaults[name]}

    @property
    def short_name(self) -> str:
        changed = ",".join(f"{name}={value}" for name, value in self.changed_parameters.items())
        return f"{self.about.name}({changed})".removesuffix("()")

    @property
    def is_built_in(self) -> bool:
        """A name does not tell: a user's game may take that of one of ours."""
        return self.rules.__module__ == f"rehydrate_games.{self.about.name}"

    @property
    def has_secret_deal(self) -> bool:
        """Whether `deal` names cards that the players would not otherwise know."""
        return bool(self.settings.deal) and (self.hidden_cards or self.settings.hides_stock)

    def with_parameters(self, **changes: Any) -> "CardGame":
        return type(self)(self.settings.parameters | changes)

    def __reduce__(self) -> tuple[Any, ...]:
        # The default drops `__dict__`, and a worker may not have registered the game yet.
        return _rebuilt, (self.rules, self.settings.parameters)


class CardState(PositionState, DrawsItself):
    position: Rules[Any]

    def position_key(self) -> str:
        return self.position.position_key()

    def view(self, viewer: int | None) -> View:
        return self.position.view(viewer)

    def resample_from_infostate(self, player: int, sampler: Sampler) -> "CardState":
        game: CardGame = self.get_game()
        if not game.hidden_cards:
            return cast(CardState, self.clone())
        replayer = replayer_of(self, player)
        if resampler := _own_resampler(game.rules):
            actions = resampler(game.opening, self.position, replayer.history, player, sampler)
        else:
            actions = replayer.using(self.position.determinizer(player))(sampler).actions
        return state_after(game, actions)

    def __str__(self) -> str:
        return str(self.position.view(None))


class SimultaneousState(CardState):
    position: SimultaneousRules[Any]

    def _legal_actions(self, player: int) -> Sequence[int]:
        return self.position.legal_actions(player)

    def _apply_actions(self, actions: Sequence[int]) -> None:
        self.position = self.position.joint_child(actions)


def state_after(game: CardGame, history: Sequence[int]) -> CardState:
    state, actions = game.new_initial_state(), iter(history)
    for action in actions:
        if isinstance(state, SimultaneousState) and state.is_simultaneous_node():
            state.apply_actions([action, *itertools.islice(actions, game.num_players() - 1)])
        else:
            state.apply_action(action)
    return state


def replayer_of(state: CardState, player: int) -> Replayer:
    history = [(step.player, step.action) for step in state.full_history()]
    return Replayer(state.get_game().opening, state.position, history, player)


def determinizations(state: CardState, player: int) -> Callable[[Sampler], Any]:
    """For searches: the quickest way to positions that `player` cannot tell from this one."""
    position, rules = state.position, type(state.position)
    if not position.hidden_cards:
        blank = position.copied()
        blank.log = ()
        return lambda sampler: blank
    determinizer = position.determinizer(player)
    if quick := position.imaginer(player) if _has_imaginer(rules) else positions_of(determinizer):
        return quick
    if _own_resampler(rules):
        return lambda sampler: state.resample_from_infostate(player, sampler).position
    replay = replayer_of(state, player).using(determinizer)
    return lambda sampler: replay(sampler).position


def has_own_determinizer(position: Rules[Any], player: int) -> bool:
    """Under any of the hook's names."""
    rules = type(position)
    return bool(_has_imaginer(rules) or _own_resampler(rules) or position.determinizer(player))


def _has_imaginer(rules: type[Rules[Any]]) -> bool:
    return rules.imaginer not in (Rules.imaginer, HandRules.imaginer)


def _own_resampler(rules: type[Rules[Any]]) -> Callable[..., Sequence[int]] | None:
    return None if rules.resampler is HandRules.resampler else rules.resampler


def register(rules: R) -> R:
    """Class decorator: make these rules the OpenSpiel game `rehydrate_<name>`."""
    # The factory must be a class: with a lambda or a partial, Python aborts at exit.
    game = type(f"{rules.__name__}Game", (CardGame,), {"rules": rules})
    pyspiel.register_game(_game_type(rules, True, rules.about.hidden_cards), game)
    REGISTRY[rules.about.name] = game
    return rules


def _rebuilt(rules: type[Rules[Any]], parameters: dict[str, Any]) -> CardGame:
    return REGISTRY[rules.about.name](parameters)


def _game_type(rules: type[Rules[Any]], has_chance: bool, hidden_cards: bool) -> Any:
    about, kind = rules.about, pyspiel.GameType
    at_once = issubclass(rules, SimultaneousRules)
    information, chance = kind.Information, kind.ChanceMode
    return kind(
        short_name=PREFIX + about.name,
        long_name=about.title,
        dynamics=kind.Dynamics.SIMULTANEOUS if at_once else kind.Dynamics.SEQUENTIAL,
        chance_mode=chance.EXPLICIT_STOCHASTIC if has_chance else chance.DETERMINISTIC,
        information=(
            information.IMPERFECT_INFORMATION if hidden_cards else information.PERFECT_INFORMATION
        ),
        utility=kind.Utility.ZERO_SUM,
        reward_model=kind.RewardModel.TERMINAL,
        max_num_players=about.players[-1],
        min_num_players=about.players[0],
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=about.settings.defaults(),
    )
