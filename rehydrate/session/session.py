"""People against bots: the state of play, apart from any screen."""

import hashlib
import shlex
import time
import weakref
from collections.abc import Mapping
from typing import NamedTuple

import pyspiel

from rehydrate.session.narrator import Narrator
from rehydrate.session.record import Record, Recorded
from rehydrate_games.errors import RehydrateError, quoted, unknown
from rehydrate_games.parts.cards.card import Cards
from rehydrate_games.parts.real_time import RealTime
from rehydrate_games.parts.seats import CHANCE
from rehydrate_games.parts.spiel.game import CardGame, CardState
from rehydrate_games.parts.spiel.state import bare
from rehydrate_games.registry import short_name
from rehydrate_solvers.bots.advice import Advice
from rehydrate_solvers.bots.bot import Bot, check_seat
from rehydrate_solvers.bots.levels import LEVELS
from rehydrate_solvers.deals import Dealer, with_deal_drawn, without_secret_deal
from rehydrate_solvers.request import check_whole
from rehydrate_solvers.solve import can_prove
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.table import StrategyTable

LONGEST_THINKING = 10.0  # seconds


class Turn(NamedTuple):
    """A position at which people moved. It holds no state, since each has the whole history."""

    moves_before: int
    choices: dict[int, int]  # the people's, by seat, less those that were forced


class Session:
    """`seat` is the one person's, or maps the seats of several people to their names."""

    def __init__(
        self,
        game: pyspiel.Game,
        seat: int | Mapping[int, str],
        level: str,
        seed: int,
        table: StrategyTable | None = None,
        think_seconds: float | None = None,
    ) -> None:
        check_whole("seed", seed, least=0, optional=False)
        seed = int(seed)  # numpy's would neither shuffle nor go into a record
        game, self._secret = without_secret_deal(game)
        self._dealer = Dealer(seed, self._secret)
        if table is not None:
            game = _game_of(table, game)
        self.game = with_deal_drawn(game, seed)
        people = seat if isinstance(seat, Mapping) else {seat: ""}
        if not people:
            raise RehydrateError("Every seat is a bot's. Give one to a person.")
        for person in people:
            check_seat(self.game, person)
        self.people = {int(person): people[person] for person in sorted(people)}
        if level not in LEVELS:
            raise unknown("level", level, LEVELS)
        self.seat, self.level, self.seed = min(self.people), level, seed
        others = [player for player in range(self.game.num_players()) if player not in self.people]
        self.bots = {p: Bot(self.game, p, level, seed, table, think_seconds) for p in others}
        self.coach = Bot(self.game, self.seat, "best", seed, table, think_seconds)
        self.coach.adviser.proof_seconds = think_seconds or LONGEST_THINKING
        self.thinker = self.coach.adviser.thinker
        weakref.finalize(self, self.thinker.rest)
        for bot in self.bots.values():
            if level == "best":
                bot.adviser = self.coach.adviser
            bot.adviser.thinker = self.thinker
        self.state = self.game.new_initial_state()
        self.moves: list[Recorded] = []
        self.turns: list[Turn] = []
        self.picked: dict[int, Cards] = {}  # by a move's number: which of alike cards made it
        self._narrator: Narrator | None = None
        self._replayed = 0, self.state
        self._since = time.monotonic()  # when the position arose
        self._advice: dict[tuple[int, bytes], list[Advice]] = {}

    @classmethod
    def resumed(
        cls, record: Record, table: StrategyTable | None = None, think_seconds: float | None = None
    ) -> "Session":
        session = cls(record.game, record.people, record.level, record.seed, table, think_seconds)
        choices: dict[int, int] = {}
        for number, move in enumerate(record.moves, start=1):
            position = bare(session.state)
            actors = [] if position.is_terminal() else spiel.movers(position) or [CHANCE]
            if not (
                move.player in actors[len(choices) :][:1]
                and move.action in spiel.actions_of(position, move.player)
                and move.label == position.action_to_string(move.player, move.action)
            ):
                raise RehydrateError(
                    f"Move {number} of the record, {quoted(move.label)}, does not fit the game. "
                    "Delete it and the moves after it, or use an unchanged copy."
                )
            choices[move.player] = move.action
            if len(choices) == len(actors):
                session.apply(choices)
                choices = {}
        return session

    @property
    def is_persons_turn(self) -> bool:
        return any(player in self.people for player in spiel.movers(self.state))

    def advance(self, action: int | None = None) -> None:
        """Take one step: chance's, or each mover's. `action` is the one person's, on their turn."""
        state = self.state
        if state.current_player() == CHANCE:
            self.apply({CHANCE: self._dealer.action(state)})
            return
        if (late := self.move_for_lateness()) not in (None, action):
            self.apply({self.seat: late})
        choices = self.bots_choices(self.state)
        if self.is_persons_turn:
            assert action is not None
            choices[self.seat] = action
        self.apply(choices)

    def move_for_lateness(self) -> int | None:
        """What must come before a person's move, if the game has a clock and it has run out."""
        if not (isinstance(self.state, CardState) and self.is_persons_turn):
            return None
        limit = self.state.position.time_limit()
        return limit[1] if limit and time.monotonic() - self._since > limit[0] else None

    @property
    def is_racing(self) -> bool:
        """Whether a game without turns waits to learn who is next."""
        position = bare(self.state)
        return isinstance(position, RealTime) and position.awaits_event

    def deal(self, in_real_time: bool = False) -> None:
        """Let chance act until someone is to move, or until only a clock can say who."""
        while self.state.current_player() == CHANCE and not (in_real_time and self.is_racing):
            self.advance()

    def ponder(self) -> None:
        """Let the coach and the bots think in the background, until the position changes."""
        self.coach.adviser.ponder(self.state)

    def bots_choices(self, state: pyspiel.State) -> dict[int, int]:
        return {p: self.bots[p].step(state) for p in spiel.movers(state) if p in self.bots}

    def apply(self, choices: dict[int, int]) -> None:
        """Make one legal move for each mover, or for chance."""
        self.thinker.rest()
        state, listed = self.state, sorted(choices.items())
        self.state, self._since = spiel.after(state, choices), time.monotonic()
        if peoples := [move for move in listed if move[0] in self.people]:
            free = {p: action for p, action in peoples if len(spiel.actions_of(state, p)) > 1}
            self.turns.append(Turn(len(self.moves), free))
        self.moves += [Recorded(*move, bare(state).action_to_string(*move)) for move in listed]

    def undo(self) -> None:
        if not self.turns:
            raise RehydrateError("You have made no move to take back.")
        self.thinker.rest()
        kept = self.turns.pop().moves_before
        self.state = self.state_after(kept)
        del self.moves[kept:]
        self.picked = {move: cards for move, cards in self.picked.items() if move < kept}
        self._narrator = None
        self.restart_clock()

    def state_after(self, moves: int) -> pyspiel.State:
        """By replaying, from the last one that was asked for if that came earlier."""
        done, state = self._replayed
        if done > moves:
            done, state = 0, self.game.new_initial_state()
        while done < moves:
            made = self.moves[done : done + max(len(spiel.movers(state)), 1)]
            state = spiel.after(state, {move.player: move.action for move in made})
            done += len(made)
        self._replayed = done, state
        return state

    def narrator(self, moves: int | None = None) -> Narrator | None:
        """Of a card game, after all its moves. One that stops earlier is the caller's own."""
        if not isinstance(self.game, CardGame):
            return None
        kept = self._narrator if moves is None else None
        narrator = kept or Narrator(self.game, self._dealer)
        narrator.follow(self.moves[:moves], self.picked)
        if moves is None:
            self._narrator = narrator
        return narrator

    def restart_clock(self) -> None:
        self._since = time.monotonic()

    def advice(self, state: pyspiel.State, seat: int) -> list[Advice]:
        """The same whenever it is asked, so that every review agrees with the hint."""
        seen = spiel.key_of(state, seat, spiel.knowledge_key_kind(self.game))
        key = seat, hashlib.sha256(seen.encode(errors="replace")).digest()  # it grows with the game
        if key not in self._advice:
            self._advice[key] = self.coach.adviser.advise(
                state, seat, with_values=True, repeats=True
            )
        return self._advice[key]

    def record(self) -> Record:
        game = self.game
        if self._secret is not None:
            dealt = {name: getattr(self._secret, name) for name in self._secret.without_deal()}
            game = game.with_parameters(**dealt)
        returns = tuple(self.state.returns()) if self.state.is_terminal() else ()
        return Record(game, self.seed, self.level, self.people, tuple(self.moves), returns)

    def was_estimated(self, player: int) -> bool:
        return player in self.bots and self.bots[player].last_status == "estimated"

    def why_estimated(self) -> str:
        name = shlex.quote(short_name(self.game))
        if can_prove(self.game):
            return f"This play is estimated. To build a proved table: rehydrate solve {name}"
        return "This play is estimated: the game is too large for a proved table."


def _game_of(table: StrategyTable, named: pyspiel.Game) -> pyspiel.Game:
    """The table's game, if the named one says nothing against it."""
    game = table.game
    if isinstance(game, CardGame) and type(named) is type(game):
        if game.has_secret_deal:
            raise RehydrateError(
                "That table was solved with its deal known, so its bot would know your cards. "
                "Solve the game without `deal`."
            )
        named = game.with_parameters(**named.changed_parameters)
    table.check_game(named)
    return game
