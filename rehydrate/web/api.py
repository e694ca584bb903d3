"""Answers the front end's requests, whether they come over HTTP or from a notebook."""

import dataclasses
import functools
import hashlib
import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pyspiel

from rehydrate.session.record import Record, parse_record, typed
from rehydrate.session.session import LONGEST_THINKING, Session
from rehydrate.web import lobby
from rehydrate.web.card_svg import SHAPES
from rehydrate.web.explorer import ExplorerTables
from rehydrate.web.game_session import PLAIN, GameSession, Manner, Stale
from rehydrate.web.replies import Reply
from rehydrate.web.saved import SavedGames, summary_of
from rehydrate.web.thinking import Busy
from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.cards.card import parse_cards
from rehydrate_games.parts.spiel.game import REGISTRY, CardGame
from rehydrate_solvers.bots.levels import LEVELS
from rehydrate_solvers.request import check_positive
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
        self._explorer = ExplorerTables(strategies)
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
    ) -> GameSession:
        name = session.game.get_type().short_name.removeprefix("rehydrate_")
        key = key or f"{name}-{secrets.token_hex(8)}"
        table = GameSession(
            key, session, save or functools.partial(self._save, key), screen, manner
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
                return self._again(self._table(field).session, _manner(field)).look()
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
                return self._table(field).review(field("index", int))
            case "record":
                return self._table(field).record()
            case "first_choice":
                return self._explorer.position(field("table", int), None, deals=True)
            case "position" | "deal":
                deals = request == "deal"
                return self._explorer.position(field("table", int), field("path", list), deals)
            case "hands":
                return self._explorer.hands(field("table", int), field("path", list))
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
            "tables": self._explorer.listing(),
        }

    def _start(self, field: Callable[..., Any]) -> GameSession:
        game = lobby.own_game(field("game", str))
        if parameters := field("parameters", dict, {}):
            game = type(game)(game.changed_parameters | parameters)
        listed = field("people", list, [{"seat": 0}])
        people = {typed(one, "seat", int): typed(one, "name", str, "").strip() for one in listed}
        seed = field("seed", int, secrets.randbelow(SEEDS))
        return self._new(game, people, field("level", str, "best"), seed, _manner(field))

    def _again(self, session: Session, manner: Manner) -> GameSession:
        game = session.game
        if isinstance(game, CardGame) and game.settings.takes_deal:
            game = game.with_parameters(deal="")
        return self._new(game, session.people, session.level, secrets.randbelow(SEEDS), manner)

    def _new(
        self, game: pyspiel.Game, people: dict[int, str], level: str, seed: int, manner: Manner
    ) -> GameSession:
        _check_names(people)
        return self.seat(Session(game, people, level, seed, *self._means_for(game)), manner=manner)

    def _opened(self, record: Record, manner: Manner) -> GameSession:
        """The same file leads to the same table, unless play has gone on there."""
        record = dataclasses.replace(record, screen={})
        digest = hashlib.sha256(record.text().encode()).hexdigest()
        key = f"{record.game.about.name}-{digest[:16]}"
        if (table := self._found(key, manner)) is None:
            return self._resumed(record, manner, key)
        is_as_it_was = table.session.record().moves == record.moves
        return table if is_as_it_was else self._resumed(record, manner)

    def _resumed(self, record: Record, manner: Manner, key: str = "") -> GameSession:
        _check_names(record.people)
        session = Session.resumed(record, *self._means_for(record.game))
        return self.seat(session, key, screen=record.screen, manner=manner)

    def _means_for(self, game: pyspiel.Game) -> tuple[StrategyTable | None, float | None]:
        fitting = (table for table in self._strategies if same_game(table.game, game))
        return next(fitting, None), self._think_seconds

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
