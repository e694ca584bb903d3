"""Answers the front end's requests, whether they come over HTTP or from a notebook."""

import contextlib
import dataclasses
import functools
import hashlib
import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pyspiel

from rehydrate.poker import SMALL_POKERS
from rehydrate.session.record import Record, parse_record, typed
from rehydrate.session.review import decisions
from rehydrate.session.session import LONGEST_THINKING, Session
from rehydrate.story.follow import has_turns
from rehydrate.web import lobby
from rehydrate.web.advising import AdvicePages
from rehydrate.web.card_svg import SHAPES
from rehydrate.web.explorer import Address, ExplorerPages
from rehydrate.web.from_here import record_from
from rehydrate.web.game_session import PLAIN, GameSession, Manner, Stale
from rehydrate.web.replies import Reply
from rehydrate.web.saved import SavedGames, summary_of
from rehydrate.web.tables import Tables
from rehydrate.web.thinking import Busy
from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.cards.card import parse_cards
from rehydrate_games.parts.spiel.game import REGISTRY, CardGame, CardState
from rehydrate_games.registry import load_game, type_name
from rehydrate_solvers.bots.levels import LEVELS
from rehydrate_solvers.request import check_positive
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.header import same_game
from rehydrate_solvers.tables.table import StrategyTable

MOST_TABLES = 24  # in memory; the one that was used longest ago goes back to its record
LONGEST_NAME = 24
SEEDS = 2**53  # too many to find by trying each against the cards on show


class Missing(RehydrateError):
    pass


class Api:
    def __init__(
        self,
        saved: SavedGames | None,
        strategies: Sequence[StrategyTable] = (),
        think_seconds: float | None = None,
    ) -> None:
        check_positive("think_seconds", think_seconds)
        if (think_seconds or 0) > LONGEST_THINKING:
            raise RehydrateError(f"think_seconds may be at most {LONGEST_THINKING:g} here.")
        self.saved, self._strategies, self._think_seconds = saved, strategies, think_seconds
        self._listed = Tables(strategies)
        self._explorer, self._advice = ExplorerPages(self._listed), AdvicePages(self._means_for)
        self.tables: OrderedDict[str, GameSession] = OrderedDict()
        self._seating = threading.Lock()

    def ask(self, request: str, fields: object) -> tuple[int, Reply]:
        """An HTTP status and a reply."""
        try:
            return 200, self._answer(request, functools.partial(typed, fields))
        except Busy:
            return 202, {"busy": True}
        except Stale as stale:
            return 409, {"error": str(stale), "scene": stale.scene}
        except RehydrateError as error:
            return 404 if isinstance(error, Missing) else 400, {"error": str(error)}

    def seat(
        self,
        session: Session,
        key: str = "",
        save: Callable[[Record], None] | None = None,
        screen: Mapping[str, Any] | None = None,
        manner: Manner = PLAIN,
        strategy: str = "",
    ) -> GameSession:
        name = type_name(session.game)
        key = key or f"{name}-{secrets.token_hex(8)}"
        table = GameSession(
            key, session, save or functools.partial(self._save, key), screen, manner, strategy
        )
        with self._seating:
            table = self.tables.setdefault(key, table)
            while len(self.tables) > MOST_TABLES:
                self.tables.popitem(last=False)
        return table

    def _answer(self, request: str, field: Callable[..., Any]) -> Reply:
        match request:
            case "lobby":
                return self._lobby()
            case "game":
                return lobby.details(lobby.own_game(field("name", str))) | {"levels": list(LEVELS)}
            case "start":
                return self._start(field).look()
            case "again":
                return self._again(self._table(field), _manner(field)).look()
            case "open":
                record = parse_record(field("text", str), "that file", lobby.own_game)
                return self._opened(record, _manner(field)).look()
            case "look":
                return self._table(field).look()
            case "leave":
                if table := self.tables.get(field("key", str)):
                    table.session.thinker.rest()
                return {}
            case "move":
                more = field("then", list, []), parse_cards(field("picked", str, ""))
                return self._table(field).move(field("version", str), field("action", int), *more)
            case "step":
                return self._table(field).step(field("version", str))
            case "undo":
                return self._table(field).undo(field("version", str))
            case "hand_over":
                return self._table(field).hand_over(field("version", str))
            case "next_round":
                return self._table(field).next_round(field("version", str))
            case "verdict":
                return self._table(field).verdict()
            case "hint":
                return self._table(field).hint(field("version", str))
            case "review":
                return self._review(self._table(field), field("index", int))
            case "record":
                return self._table(field).record()
            case "story":
                return self._advice.story(field("game", str), field("story", str))
            case "advice":
                return self._advice.advice(field("game", str), field("story", str))
            case "first_choice":
                return self._explorer.position(self._address(field), None)
            case "position" | "deal":
                at, path, hand = self._address(field), field("path", list), field("hand", str, "")
                return self._explorer.position(at, path, request == "deal", hand)
            case "hands":
                grouped = field("grouped", bool, False)
                return self._explorer.hands(self._address(field), field("path", list), grouped)
            case "play_from":
                at = self._address(field)
                node = self._explorer.node(at, field("path", list))
                record = record_from(node, at.scores, secrets.randbelow(SEEDS))
                return self._resumed(record, _manner(field), strategy=at.table).look()
        raise Missing(f"There is no request {quoted(request)}.")

    def _lobby(self) -> Reply:
        saved = self.saved.newest_first() if self.saved else []
        with self._seating:
            unsaved = [t for t in reversed(self.tables.values()) if not self.saved or t.is_unsaved]
        in_memory = [summary_of(table.key, table.session.record(), None) for table in unsaved]
        saved = in_memory + [game for game in saved if game.key not in {t.key for t in unsaved}]
        return {
            "shapes": SHAPES,
            "games": [lobby.listing(name) for name in sorted(REGISTRY)],
            "recent": [game._asdict() for game in saved],
            "tables": self._listed.listing(),
            "pokers": [
                {"id": name, "title": load_game(name).get_type().long_name} for name in SMALL_POKERS
            ],
        }

    def _start(self, field: Callable[..., Any]) -> GameSession:
        game = lobby.own_game(field("game", str))
        if parameters := field("parameters", dict, {}):
            game = type(game)(game.changed_parameters | parameters)
        listed = field("people", list, [{"seat": 0}])
        people = {typed(one, "seat", int): typed(one, "name", str, "").strip() for one in listed}
        seed = field("seed", int, secrets.randbelow(SEEDS))
        return self._new(game, people, field("level", str, "best"), seed, _manner(field))

    def _again(self, table: GameSession, manner: Manner) -> GameSession:
        session, game = table.session, table.session.game
        if isinstance(game, CardGame) and game.settings.takes_deal:
            game = game.with_parameters(deal="")
        seed = secrets.randbelow(SEEDS)
        return self._new(game, session.people, session.level, seed, manner, table.strategy)

    def _new(
        self,
        game: pyspiel.Game,
        people: dict[int, str],
        level: str,
        seed: int,
        manner: Manner,
        strategy: str = "",
    ) -> GameSession:
        _check_names(people)
        session = Session(game, people, level, seed, *self._means_for(game, strategy))
        return self.seat(session, manner=manner, strategy=strategy)

    def _review(self, table: GameSession, index: int) -> Reply:
        """With the way to that position in the explorer, or else in the pages of advice."""
        reply, session = table.review(index), table.session
        state = session.state_after(decisions(session)[index].moves_before)
        if name := table.strategy or self._listed.id_for(session.game):
            earlier = [move.action for move in session.moves[len(state.history()) :]]
            chosen = earlier[: spiel.movers(state).index(reply["player"])]
            return reply | {"explore": {"id": name, "path": [*state.history(), *chosen]}}
        if not isinstance(state, CardState) or not has_turns(session.game):
            return reply
        story = state.information_state_string(reply["player"])
        return reply | {"ask": {"game": session.game.short_name, "story": story}}

    def _address(self, field: Callable[..., Any]) -> Address:
        scores = field("score", list, [])
        if not all(type(score) is int and abs(score) < 10_000 for score in scores):
            raise RehydrateError("A score is a list of whole numbers below 10,000.")
        return Address(
            field("id", str, "") or self._listed.id_of(field("table", int)), tuple(scores)
        )

    def _opened(self, record: Record, manner: Manner) -> GameSession:
        """The same file leads to the same table, unless play has gone on there."""
        record = dataclasses.replace(record, screen={})
        digest = hashlib.sha256(record.text().encode()).hexdigest()
        key = f"{record.game.about.name}-{digest[:16]}"
        if (table := self._found(key, manner)) is None:
            return self._resumed(record, manner, key)
        is_as_it_was = table.session.record().moves == record.moves
        return table if is_as_it_was else self._resumed(record, manner)

    def _resumed(
        self, record: Record, manner: Manner, key: str = "", strategy: str = ""
    ) -> GameSession:
        _check_names(record.people)
        strategy = strategy or str(record.screen.get("strategy", ""))
        session = Session.resumed(record, *self._means_for(record.game, strategy))
        return self.seat(session, key, screen=record.screen, manner=manner, strategy=strategy)

    def _means_for(
        self, game: pyspiel.Game, strategy: str = ""
    ) -> tuple[StrategyTable | None, float | None]:
        """The table with that id comes first, if it is still there."""
        tables = list(self._strategies)
        with contextlib.suppress(RehydrateError):
            tables[:0] = [self._listed.opened(strategy)] if strategy else []
        return next((t for t in tables if same_game(t.game, game)), None), self._think_seconds

    def _table(self, field: Callable[..., Any]) -> GameSession:
        if (table := self._found(field("key", str), _manner(field))) is None:
            raise Missing("That game is not here. Start another from the lobby.")
        return table

    def _found(self, key: str, manner: Manner) -> GameSession | None:
        with self._seating:
            if table := self.tables.get(key):
                self.tables.move_to_end(key)
        if table is None and self.saved is not None and (record := self.saved.load(key)):
            table = self._resumed(record, manner, key)
        if table is not None:
            table.play_in(manner)
        return table

    def _save(self, key: str, record: Record) -> None:
        if self.saved is not None:
            self.saved.save(key, record)


def _manner(field: Callable[..., Any]) -> Manner:
    return Manner(*(field(name, bool, False) for name in Manner._fields))


def _check_names(people: dict[int, str]) -> None:
    if any(len(name) > LONGEST_NAME or not name.isprintable() for name in people.values()):
        raise RehydrateError(f"A name may have up to {LONGEST_NAME} printable characters.")
