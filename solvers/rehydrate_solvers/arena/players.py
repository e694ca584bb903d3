"""From a bot's name to a bot: a level, a table's file, OpenSpiel's own, or `module:factory`."""

import contextlib
import copy
import dataclasses
import numbers
import os
import random
from collections.abc import Iterator, Sequence
from typing import Any

import pyspiel

from rehydrate_games.errors import RehydrateError, quoted, unknown
from rehydrate_games.parts.seats import TERMINAL
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.arena import contract
from rehydrate_solvers.arena.baselines import BASELINES, Baseline, check_baseline
from rehydrate_solvers.bots.adviser import USUAL_SECONDS
from rehydrate_solvers.bots.bot import Bot
from rehydrate_solvers.bots.levels import LEVELS
from rehydrate_solvers.request import check_positive, check_whole
from rehydrate_solvers.simulators import simulation_of
from rehydrate_solvers.support import native, spiel
from rehydrate_solvers.support.plugins import import_own, located
from rehydrate_solvers.tables.table import StrategyTable, load_table

WARM_UP_MOVES = 8
WARM_UP_SECONDS = 0.005


@dataclasses.dataclass(frozen=True)
class ThinkingTime:
    think_seconds: float | None = None
    simulations: int | None = None

    def __post_init__(self) -> None:
        check_whole("simulations", self.simulations, least=1)
        check_positive("think_seconds", self.think_seconds)


USUAL_THINKING = ThinkingTime(simulations=50)  # for a bot that is asked for thousands of moves


@dataclasses.dataclass(frozen=True)
class BotSpec:
    """A bot's name as it was typed, and what it stands for in any process."""

    name: str
    kind: str  # a level, a baseline, "table" or "factory"
    place: str = ""  # the table's file, or the factory's module
    least_simulations: int = 0  # a move, for a baseline that is short of time
    table: StrategyTable | None = None  # one that has no file

    @classmethod
    def named(cls, name: str) -> "BotSpec":
        if (word := name.strip().lower()) in (*LEVELS, *BASELINES):
            return cls(name, word)
        if word.endswith(".safetensors") or (os.path.isfile(name) and not word.endswith(".py")):
            return cls(name, "table", os.path.abspath(os.path.expanduser(name)))
        if ":" not in name:
            raise unknown("bot", name, [*LEVELS, *BASELINES, "FILE.safetensors", "module:factory"])
        return cls(name, "factory", located(name.rpartition(":")[0]))

    @property
    def modules(self) -> tuple[str, ...]:
        return (self.place,) if self.kind == "factory" else ()

    def maker(self, game: pyspiel.Game, thinking: ThinkingTime) -> "BotMaker":
        """Raises RehydrateError if there is no such bot for this game."""
        if self.kind in BASELINES:
            return Baselines(self, game, thinking)
        return (Outsiders if self.kind == "factory" else OwnBots)(self, game, thinking)


class BotMaker:
    """Makes a bot for each game, and answers for it."""

    is_outsider = False  # whose bots get copies of states, and every move, forced ones too

    def __init__(self, spec: BotSpec, game: pyspiel.Game, thinking: ThinkingTime) -> None:
        self.spec, self.game, self.thinking = spec, game, thinking

    def warm_up(self) -> None:
        """Load and compile what the bots will need, so that no timed move has to."""

    def forget(self) -> None:
        """Drop what earlier searches found, if it could change the play."""

    def _new(self, player: int, seed: int) -> Any:
        raise NotImplementedError

    def bot(self, player: int, seed: int) -> Any:
        with self.blamed():
            return self._new(player, seed)

    def begin(self, bot: Any, state: pyspiel.State) -> None:
        """Tell the bot that play starts here."""

    def inform(self, bot: Any, state: pyspiel.State, actions: list[int]) -> None:
        """Tell the bot what is about to happen."""

    def starts_anywhere(self, bot: Any) -> bool:
        """Whether the bot can be asked about positions in any order, each after `begin`."""
        return True

    def move(self, bot: Any, state: pyspiel.State, player: int) -> int:
        """Raises RehydrateError, with the bot's name, unless it gives a legal action."""
        legal = spiel.actions_of(bare(state), player)
        with self.blamed():
            return _checked_action(native.step(bot, state), legal)

    def tells_odds(self, bot: Any) -> bool:
        return hasattr(bot, "action_probabilities")

    def odds(self, bot: Any, state: pyspiel.State, player: int) -> list[float]:
        """The probability of each legal action, for a bot that tells them."""
        with self.blamed():
            return contract.odds_of(bot, state, player)

    def ask(self, bot: Any, state: pyspiel.State, player: int) -> list[float]:
        """The odds at a position out of order. A bot that only moves gives one sample of them."""
        state = state.clone() if self.is_outsider else state
        self.begin(bot, state)
        if self.tells_odds(bot):
            return self.odds(bot, state, player)
        legal = list(spiel.actions_of(state, player))
        played = self.move(bot, state, player)
        return [float(action == played) for action in legal]

    @contextlib.contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            kind = "" if isinstance(error, RehydrateError) else f"{type(error).__name__}: "
            failed = f"The bot {quoted(self.spec.name)} failed."
            raise RehydrateError(f"{failed} {kind}{error}") from error


class OwnBots(BotMaker):
    """Its bots share one adviser, so that a table is opened or solved only once."""

    def __init__(self, spec: BotSpec, game: pyspiel.Game, thinking: ThinkingTime) -> None:
        super().__init__(spec, game, thinking)
        self._level = "best" if spec.kind == "table" else spec.kind
        table = load_table(spec.place) if spec.place else spec.table
        self._adviser = self._alone(0, 0, table).adviser

    @property
    def table(self) -> StrategyTable | None:
        return self._adviser.table

    def warm_up(self) -> None:
        if self._level == "random":
            return
        adviser, choices = self._adviser, _choices_of_a_random_game(self.game)
        thinking = adviser.sampling_seconds, adviser.proof_seconds, adviser.simulations
        adviser.sampling_seconds = adviser.proof_seconds = WARM_UP_SECONDS
        adviser.simulations = adviser.simulations and 1
        spread = choices[:: max(1, len(choices) // WARM_UP_MOVES)]
        with self.blamed():
            for state, player in spread + choices[-2:]:
                adviser.advise(state, player, with_values=True)
        adviser.sampling_seconds, adviser.proof_seconds, adviser.simulations = thinking

    def forget(self) -> None:
        # A search that starts with more in memory proves more within the same budget.
        if self.thinking.simulations and self._level != "random" and spiel.hides_nothing(self.game):
            self._adviser = self._alone(0, 0, copy.copy(self._adviser.table)).adviser

    def tells_odds(self, bot: Bot) -> bool:
        return True

    def odds(self, bot: Bot, state: pyspiel.State, player: int) -> list[float]:
        with self.blamed():
            return [move.probability for move in bot.advise(state)]

    def _new(self, player: int, seed: int) -> Bot:
        bot = self._alone(player, seed, None)
        bot.adviser, self._adviser.seed = self._adviser, seed
        return bot

    def _alone(self, player: int, seed: int, table: StrategyTable | None) -> Bot:
        seconds, simulations = self.thinking.think_seconds, self.thinking.simulations
        return Bot(self.game, player, self._level, seed, table, seconds, simulations)


class Baselines(BotMaker):
    def __init__(self, spec: BotSpec, game: pyspiel.Game, thinking: ThinkingTime) -> None:
        super().__init__(spec, game, thinking)
        check_baseline(spec.kind, game)
        self.rivals_seconds = 0.0  # a move; it gets as long as a rival that overruns
        # A simulator knows no fixed cards.
        self._simulation = (
            None if isinstance(game, CardGame) and game.settings.deal else simulation_of(game)
        )

    def warm_up(self) -> None:
        if self._simulation is not None:
            for state, player in _choices_of_a_random_game(self.game)[:1]:
                self._with_budget(player, 0, 1).step(state)

    def _new(self, player: int, seed: int) -> Any:
        return self._with_budget(player, seed, self.thinking.simulations)

    def _with_budget(self, player: int, seed: int, simulations: int | None) -> Any:
        if self._simulation is None:
            kind, least = self.spec.kind, self.spec.least_simulations
            return Baseline(self.game, kind, self._seconds, simulations, player, seed, least)
        from rehydrate_solvers.arena.compiled_baseline import CompiledBaseline

        return CompiledBaseline(self._simulation, self._seconds, simulations, seed)

    def _seconds(self) -> float:
        return max(self.thinking.think_seconds or USUAL_SECONDS, self.rivals_seconds)


class Outsiders(BotMaker):
    """`factory(game, player, seed)` gives an object with `step`, or an OpenSpiel policy."""

    is_outsider = True

    def __init__(
        self, spec: BotSpec, game: pyspiel.Game, thinking: ThinkingTime, factory: Any = None
    ) -> None:
        super().__init__(spec, game, thinking)
        native.keep_solvers_alive()
        self._factory: Any = factory
        if factory is not None:
            return
        cannot, attribute = f"Cannot load the bot {quoted(spec.name)}.", spec.name.split(":")[-1]
        try:
            self._factory = getattr(import_own(spec.place), attribute, None)
        except RehydrateError as error:
            raise RehydrateError(f"{cannot} {error}") from None
        if not callable(self._factory):
            raise RehydrateError(
                f"{cannot} Its module needs a function {attribute}(game, player, seed)."
            )

    def begin(self, bot: Any, state: pyspiel.State) -> None:
        with self.blamed():
            contract.restart(bot, state)

    def starts_anywhere(self, bot: Any) -> bool:
        return contract.starts_anywhere(bot, self.game)

    def inform(self, bot: Any, state: pyspiel.State, actions: list[int]) -> None:
        with self.blamed():
            contract.inform(bot, state, actions)

    def _new(self, player: int, seed: int) -> Any:
        bot = self._factory(self.game, player, seed)
        if hasattr(bot, "step"):
            return bot
        if not hasattr(bot, "action_probabilities"):
            raise RehydrateError("Its factory must return a bot with `step`, or a policy.")
        return contract.PolicyBot(bot, player, seed)


def _checked_action(action: Any, legal: Sequence[int]) -> int:
    if not (isinstance(action, numbers.Integral) and int(action) in legal):
        raise RehydrateError(
            f"It played {quoted(action)}, which is not a legal action: {quoted(list(legal))}."
        )
    return int(action)


def _choices_of_a_random_game(game: pyspiel.Game) -> list[tuple[pyspiel.State, int]]:
    state, rng, choices = game.new_initial_state(), random.Random(0), []
    while state.current_player() != TERMINAL:
        choices += [(state, p) for p in spiel.movers(state) if spiel.actions_of(state, p)[1:]]
        state = spiel.random_step(state, rng)
    return choices
