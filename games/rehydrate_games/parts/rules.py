"""The base class of every game's rules. An instance is one position."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.cards.card import Card, Cards
from rehydrate_games.parts.cards.deal import Deal, Packet
from rehydrate_games.parts.chance import Sampler, drawn
from rehydrate_games.parts.events import Event
from rehydrate_games.parts.seats import CHANCE, EVERYONE, TERMINAL, only, sees
from rehydrate_games.parts.settings import Settings
from rehydrate_games.parts.view import Fact, Move, Sequel, Spot, View, Zone
from rehydrate_games.parts.words import says

ANNOUNCER = -3  # the actor of an entry that is news, not a move

S = TypeVar("S", bound=Settings)


class About(NamedTuple):
    name: str
    title: str
    designer: str
    summary: str
    settings: type[Settings]
    small: str  # parameters that make the game small enough for any solver
    hidden_cards: bool
    players: range = range(2, 3)
    # Raise this when a change alters returns, action numbers, labels or keys: old tables
    # are then refused instead of misread.
    version: int = 1
    for_people: str = ""  # parameters that the lobby preselects


# Who acted, their action, how the information state words it, who saw it, and its wording for
# everyone else. A plain tuple, since one is made at every step.
LogEntry = tuple[int, int, str, int, str]


class Determinization(NamedTuple):
    """One way in which all that a player missed may have gone."""

    # For each of the latest shuffles, what chance dealt to each pile. Earlier shuffles stay as
    # they were. Only a replay reads this, so a generator saves work.
    deals: Iterable[Sequence[Cards]]
    # Asked at every secret move of a replay, in order. None leaves them to be found by trial.
    secret_move: Callable[[Any], int] | None = None
    # Where it all leads, if that is known without a replay. It need have no past.
    position: Any = None


Determinizer = Callable[[Sampler], Determinization]


class Rules(Generic[S]):
    """Subclass this with the rules of a game, and decorate the subclass with `register`.

    Every attribute must hold an immutable value, such as a tuple or a number. A move is played
    on a shallow copy, so clones share positions for free and a refused move changes nothing.
    Give attributes class-level defaults: the view is also drawn before the cards are out.
    """

    about: ClassVar[About]
    # Ways of playing that a lock can name. Each gives the move it makes here, or None.
    habits: ClassVar[Mapping[str, Callable[[Any], int | None]]] = {}
    # An older hook: (opening, position, history, player, sampler) gives a whole new history.
    resampler: ClassVar[Callable[..., list[int]] | None] = None
    ignores_suits: ClassVar[bool] = False  # if so, a click on any card of a rank plays that rank
    # "suit", "rank" or both, if renaming those changes nothing. The explorer groups hands so.
    interchangeable: ClassVar[tuple[str, ...]] = ()

    player = 0
    scores: tuple[int, ...] = ()
    final_returns: tuple[float, ...] = ()
    hit_limit = False  # set it when a limit on length ends the game, or any of its rounds
    log: tuple[LogEntry, ...] = ()
    deal: Deal
    dealing = False
    shuffles = 0
    _dealt_before: Cards = ()  # in earlier shuffles
    _then: Callable[[Any, Cards], None] | None = None  # takes the cards of the draw in progress
    _legal: Sequence[int] | None = None
    _is_live = False  # a position out of a pickle of format 1 lacks this
    _events: list[Event] | None = None  # only while `events_of` watches a step

    # What a game defines.

    def packets(self) -> list[Packet]:
        """Where the shuffled deck goes, in the order that the `deal` parameter lists it."""
        raise NotImplementedError

    def set_up(self, piles: list[Cards]) -> None:
        """Take the dealt cards, one pile for each packet."""
        raise NotImplementedError

    def receive(self, cards: Cards) -> None:
        """Take the cards of a `draw`."""
        raise NotImplementedError

    def moves(self) -> Sequence[int]:
        """The legal actions of `self.player`, in rising order."""
        raise NotImplementedError

    def play(self, action: int) -> None:
        """Make a legal move, then set `self.player` or call `finish`."""
        raise NotImplementedError

    def label(self, action: int) -> str:
        """A move in the players' words. People type this, and information states record it."""
        raise NotImplementedError

    def public_label(self, action: int) -> str | None:
        """What the others learn of a move that is partly secret. None if they see all of it.

        With "" they are not told of it at all.
        """
        return None

    def touches(self, action: int) -> Cards:
        return ()

    def targets(self, action: int) -> tuple[Spot, ...]:
        """Where a move points after the cards that it touches: a pile, a cell, another's hand."""
        return ()

    def time_limit(self) -> tuple[int, int] | None:
        """The seconds that a person has here, and a move that a screen first makes for the slow.

        That move must leave the turn, and every other move, open to them.
        """
        return None

    def zones(self) -> list[Zone]:
        """All zones with their true cards, the same zones in every position."""
        raise NotImplementedError

    def facts(self, viewer: int | None) -> list[Fact]:
        """What else the viewer knows, under the same names in every position."""
        return []

    def prompt(self) -> str:
        """What the player to move is asked to do. Everyone sees it."""
        raise NotImplementedError

    def layout(self) -> str:
        """For an open-card game: all, beside the turn and the scores, that shapes what follows."""
        raise NotImplementedError

    def determinizer(self, player: int) -> Determinizer | None:
        """Draws what `player` has not seen, from nothing but what they have.

        None leaves it to the default, which is fair in any game, but slow if few deals fit.
        """
        return None

    # What a game may define for screens and advice. No table or tensor holds these.

    def wording(self, player: int, action: int) -> str:
        """A move or an act of chance as a button and the log put it. Use `says` to name players."""
        return self.action_to_string(player, action)

    def kind_of_move(self, action: int) -> str | None:
        """For the explorer's colours. None leaves it to the label."""
        return None

    def screen_zones(self) -> list[Zone]:
        return self.zones()

    def sequels(self) -> list[Sequel]:
        """Several moves in a row that a person thinks of as one."""
        return []

    def winning_returns(self) -> tuple[float, float] | None:
        """The return of a loss and of a win, if a game is played for nothing else."""
        settings = self.settings
        is_so = settings.limits.highest_return == 1 and getattr(settings, "returns", "win") == "win"
        return (-1 / max(settings.seats - 1, 1), 1.0) if is_so else None

    def start_at(self, scores: tuple[int, ...]) -> None:
        """On a copy of the opening: take up a match at these scores."""
        raise RehydrateError(f"{self.about.title} is not a match here, so leave out the score.")

    # What a game calls.

    def start_below(self, target: float, scores: tuple[int, ...], lowest: float = 0) -> None:
        """For `start_at`."""
        if not all(lowest <= score < target for score in scores):
            raise RehydrateError("At that score the match is over, or cannot be. Give another.")
        self.scores = scores

    def pass_turn(self) -> None:
        self.player = (self.player + 1) % self.settings.seats

    def announce(self, news: str) -> None:
        self.log += ((ANNOUNCER, 0, f"; {news}", EVERYONE, ""),)
        if self._events is not None:
            self._events.append(Event("news", news))

    def remark(self, template: str, seen_by: int = EVERYONE, **fields: Any) -> None:
        """News for screens alone, as `says` takes it. It must tell nothing that is not known."""
        if self._events is not None:
            self._events.append(Event("news", says(template, **fields), seen_by=seen_by))

    def show_round(self) -> None:
        """Just before a round's result is announced: screens stop here, with all cards face up."""
        if self._events is not None:
            self._events.append(Event("round", table=self.copied()))

    def show(self, cards: Cards, audience: int) -> None:
        """Let these players see and remember cards that were dealt earlier."""
        self._note_cards(cards, audience, is_dealt=False)

    def note_move(self, action: int) -> None:
        """Record a move that the rules make for `self.player`, just as if it had been chosen."""
        self.log += (self._move_event(action),)

    def finish(self, returns: tuple[float, ...], news: str) -> None:
        self.final_returns = returns
        self.announce(news)

    def shuffle_and_deal(self) -> None:
        self._dealt_before = self.cards_dealt() if self.shuffles else ()
        fixed = tuple(map(self.settings.kind_of, self.settings.fixed_for(self.shuffles)))
        self.shuffles, self._then = self.shuffles + 1, None
        self.deal = Deal.begin(self.settings.kinds, fixed, self.packets())
        for pile in self.deal.piles:
            self._note_cards(pile.fixed, pile.packet.seen_by)
        self._hand_over_once_dealt()

    def draw(self, packet: Packet, then: Callable[[Any, Cards], None] | None = None) -> None:
        """Have chance deal more cards. Do this last in a move.

        They go to `receive`, or to the unbound method `then`.
        """
        self.deal, self._then = self.deal.with_pile(packet), then or type(self).receive
        self._note_cards(self.deal.piles[-1].fixed, packet.seen_by)
        self._hand_over_once_dealt()

    # What the rest of rehydrate calls, beginning with the Position protocol.

    def __init__(self, settings: S) -> None:
        self.settings, self._is_live = settings, True
        self.shuffle_and_deal()

    def current_player(self) -> int:
        return TERMINAL if self.final_returns else CHANCE if self.dealing else self.player

    def is_terminal(self) -> bool:
        return bool(self.final_returns)

    def returns(self) -> Sequence[float]:
        return self.final_returns or (0.0,) * self.settings.seats

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return [(int(card), odds) for card, odds in self.deal.odds()] if self.dealing else []

    def legal_actions(self) -> Sequence[int]:
        if self._legal is None:
            if self.dealing:
                cards = self.deal.equally_likely() or [card for card, _ in self.deal.odds()]
                self._legal = tuple(map(int, dict.fromkeys(cards)))
            else:
                self._legal = () if self.final_returns else tuple(self.moves())
        return self._legal

    def action_to_string(self, player: int, action: int) -> str:
        return f"deal {self.settings.by_number[action]}" if player == CHANCE else self.label(action)

    def child(self, action: int) -> Self:
        if action not in self.legal_actions():
            raise RehydrateError(
                f"Action {quoted(action)} is not legal here. Choose one of legal_actions()."
            )
        child = self.copied()
        if self.dealing:
            child._take_card(self.settings.by_number[action])
        else:
            child.log += (self._move_event(action),)
            child.play(action)
        return child

    def events_of(self, step: Callable[[Self], Self]) -> tuple[Self, list[Event]]:
        """The position that `step` leads to from this one, and what followed from the move."""
        watched, events = self.copied(), list[Event]()
        watched._events = events
        after = step(watched)
        after._events = None
        return after, events

    def copied(self) -> Self:
        """A position to change before anyone else sees it."""
        copy = object.__new__(type(self))
        copy.__dict__ = self.__dict__.copy()
        copy._legal = None
        return copy

    def advance(self, action: int) -> None:
        """For searches: make a legal move on a `copied` position, in place and off the record."""
        self._legal = None
        self.play(action)

    def advance_by_chance(self, sampler: Sampler) -> None:
        """As `advance`, for one step of chance."""
        self._legal = None
        cards = self.deal.equally_likely()
        card = cards[int(sampler() * len(cards))] if cards else drawn(self.deal.odds(), sampler)
        self._take_card(card)

    @property
    def has_secret_moves(self) -> bool:
        """Whether the game can have any. That one was made may itself be a secret."""
        return type(self).public_label is not Rules.public_label

    def without_past(self) -> Self:
        """A copy for a determinizer to fill in."""
        blank = self.copied()
        blank.log, blank.deal = (), self.deal.without_piles()
        return blank

    def imaginer(self, player: int) -> Callable[[Sampler], Self] | None:
        """An older hook: the positions of `determinizer` alone. None calls for a replay."""
        return positions_of(self.determinizer(player))

    def information_state_string(self, player: int) -> str:
        seen = [text if audience >> player & 1 else rest for _, _, text, audience, rest in self.log]
        return f"Player {player}:{''.join(seen)}"

    @property
    def hidden_cards(self) -> bool:
        return self.about.hidden_cards and not self.settings.shows_all

    def chance_action(self, order: Cards) -> int | None:
        """What chance does next if the deck was shuffled into this order. None if that is open."""
        pile = self.deal.open_pile
        if pile is None or pile.pool or pile.packet.among:
            return None
        return int(self.deal.next_from(tuple(map(self.settings.kind_of, order))))

    def position_key(self) -> str:
        """Equal for two positions only if the same play follows from both."""
        if self.hidden_cards:
            raise RehydrateError(f"{self.about.title} has hidden cards, so positions have no key.")
        if self.final_returns:
            return f"over {self.final_returns}"
        if self.dealing:
            if self._then is not None:
                return f"drawing {self.deal.open_pile} {self.player} {self.layout()}"
            return "dealing " + "".join(card.name for card in self.deal.drawn_cards())
        return f"{self.player} {self.layout()}"

    def view(self, viewer: int | None) -> View:
        """What `viewer` sees. None sees every card."""
        playing = self.current_player() >= 0
        mine = playing and sees(viewer, 1 << self.player)
        actions = self.legal_actions() if mine else ()
        ending = self.announcements()[-1] if self.final_returns else "Dealing."
        return View(
            viewer=viewer,
            zones=tuple(zone.shown_to(viewer) for zone in self.zones()),
            facts=tuple(self.facts(viewer)),
            scores=self.scores,
            to_move=self.player if playing else None,
            prompt=self.prompt() if playing else ending,
            moves=tuple(Move(a, self.label(a), self.touches(a), self.targets(a)) for a in actions),
            returns=self.final_returns,
            faces=self.settings.faces,
        )

    def cards_dealt(self) -> Cards:
        """All so far in the game, seen or not, a pile at a time."""
        return self._dealt_before + tuple([card for pile in self.deal.piles for card in pile.cards])

    def announcements(self) -> list[str]:
        return [text.removeprefix("; ") for actor, _, text, *_ in self.log if actor == ANNOUNCER]

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def _move_event(self, action: int) -> LogEntry:
        player, public = self.player, self.public_label(action)
        text = f"; {player} {self.label(action)}"
        if public is None:
            return player, action, text, EVERYONE, ""
        return player, action, text, only(player), public and f"; {player} {public}"

    def _note_cards(self, cards: Cards, audience: int, is_dealt: bool = True) -> None:
        self.log += tuple([(CHANCE, int(card), f" {card.name}", audience, " ??") for card in cards])
        if self._events is not None and cards:
            kind: Any = ("drawn" if self._then else "dealt") if is_dealt else "shown"
            self._events.append(Event(kind, cards=cards, seen_by=audience))

    def _take_card(self, card: Card) -> None:
        pile = self.deal.open_pile
        assert pile is not None
        self._note_cards((card,), pile.packet.seen_by)
        self.deal = self.deal.with_card(card)
        self._hand_over_once_dealt()

    def _hand_over_once_dealt(self) -> None:
        self.dealing = self.deal.open_pile is not None
        if not self.dealing:
            self._hand_over()

    def _hand_over(self) -> None:
        if self._then is None:
            self.set_up([pile.cards for pile in self.deal.piles])
        else:
            self._then(self, self.deal.piles[-1].cards)


def positions_of(determinizer: Determinizer | None) -> Callable[[Sampler], Any] | None:
    """None if it gives no positions."""
    if determinizer is None or determinizer(random.Random(0).random).position is None:
        return None
    return lambda sampler: determinizer(sampler).position
