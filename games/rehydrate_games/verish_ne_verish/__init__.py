"""Verish' Ne Verish', traditional in Russia: play cards face down, and believe the claim or not."""

import dataclasses
import enum
import functools
from collections.abc import Sequence

from rehydrate_games.parts import (
    EVERYONE,
    NOBODY,
    RANK_LETTERS,
    About,
    Card,
    Cards,
    Determinization,
    Determinizer,
    Fact,
    HandRules,
    Limits,
    Packet,
    RehydrateError,
    Sampler,
    Settings,
    Zone,
    ace_down,
    join_cards,
    joined,
    mask_of,
    only,
    rank_kind,
    rank_plural,
    register,
    replaced,
    says,
    whole_number,
    win_shares,
    without_all,
)
from rehydrate_games.verish_ne_verish.face_down import Pickup, Play, Whereabouts
from rehydrate_games.verish_ne_verish.routing import routed

RANKS = tuple(rank_kind(card, RANK_LETTERS) for card in ace_down(1, 13))
# A rank's number is added to NAME, PUT and DISCARD.
NAME, PUT, DONE, ACCEPT, CHALLENGE, DISCARD, KEEP = 0, 13, 26, 27, 28, 29, 42


@dataclasses.dataclass(frozen=True)
class VerishSettings(Settings):
    players: int = whole_number(2, 2, 6)
    ranks: int = whole_number(0, 0, 13)
    suits: int = whole_number(4, 2, 4)
    max_play: int = whole_number(3, 1, 4)
    max_turns: int = whole_number(200, 1)

    @functools.cached_property
    def deck(self) -> Cards:
        return ace_down(self.suits, self.ranks or (9 if self.players <= 3 else 13))

    def kind_of(self, card: Card) -> Card:
        return rank_kind(card, RANK_LETTERS)

    @property
    def limits(self) -> Limits:
        # A card that is put may be shown twice, and a `done` may be recorded unasked.
        shown = self.max_turns * (2 * self.max_play + 1)
        return Limits(KEEP + 1, self.max_turns * (self.max_play + 3), shown=shown)

    def check(self) -> None:
        if self.ranks == 1:
            raise RehydrateError("With one rank nobody could lie. Set ranks to 0, or from 2 to 13.")
        if len(self.deck) <= self.players:
            raise RehydrateError(
                f"{len(self.deck)} cards, with one set aside, are too few for {self.players} "
                "players. Add ranks or suits."
            )


class Step(enum.IntEnum):
    NAME = 0
    PUT = 1
    ANSWER = 2
    DISCARD = 3


@register
class VerishNeVerish(HandRules[VerishSettings]):
    about = About(
        name="verish_ne_verish",
        title="Verish' Ne Verish'",
        designer="Traditional",
        summary="Play cards face down and claim a rank. Whoever is wrong takes the pile.",
        settings=VerishSettings,
        small="ranks=3,suits=2,max_play=2,max_turns=2",
        hidden_cards=True,
        players=range(2, 7),
    )

    step = Step.NAME
    aside: Cards = ()
    named = RANKS[0]
    putting: Cards = ()  # so far in this play
    pile: tuple[Play, ...] = ()
    past: tuple[Pickup, ...] = ()
    turns = 0

    def packets(self) -> list[Packet]:
        each, extra = divmod(len(self.settings.deck) - 1, self.settings.players)
        hands = [self.packet_for(p, each + (p < extra)) for p in range(self.settings.players)]
        return [Packet(1, NOBODY), *hands]

    def set_up(self, piles: list[Cards]) -> None:
        self.aside = piles[0]

    def determinizer(self, player: int) -> Determinizer | None:
        if self.dealing:
            return None
        making = [Play(self.player, self.putting)] * bool(self.putting)
        whereabouts = Whereabouts(self.deal, self.past, [*self.pile, *making], player)

        def determinize(sampler: Sampler) -> Determinization:
            cards = routed(whereabouts.places, sampler)
            dealt = [tuple(sorted(cards[place])) for place in whereabouts.dealt]

            def put(at: VerishNeVerish) -> int:
                left = sorted(cards[whereabouts.plays[at.turns]])[len(at.putting) :]
                return PUT + left[0] if left else DONE

            return Determinization([dealt], put)

        return determinize

    def moves(self) -> list[int]:
        if self.step is Step.NAME:
            return [NAME + rank for rank in self.settings.faces]
        if self.step is Step.ANSWER:
            return [ACCEPT, CHALLENGE]
        ranks = dict.fromkeys(self.hand)
        if self.step is Step.DISCARD:
            sets = [rank for rank in ranks if self.hand.count(rank) == self.settings.suits]
            return [*(DISCARD + rank for rank in sets), KEEP]
        if not self.putting:
            return [PUT + rank for rank in ranks]
        return [*(PUT + rank for rank in ranks if rank >= self.putting[-1]), DONE]

    def play(self, action: int) -> None:
        if action < PUT:
            self.named, self.step = RANKS[action - NAME], Step.PUT
        elif action < DONE:
            self.put(RANKS[action - PUT])
        elif action == DONE:
            self.claim()
        elif action == ACCEPT:
            self.accept()
        elif action == CHALLENGE:
            self.challenge()
        else:
            self.discard(() if action == KEEP else (RANKS[action - DISCARD],) * self.settings.suits)

    def give_up(self, cards: Cards) -> None:
        self.hands = replaced(self.hands, self.player, without_all(self.hand, cards))

    def put(self, card: Card) -> None:
        self.give_up((card,))
        self.putting += (card,)
        if len(self.putting) == self.settings.max_play or not self.hand or self.hand[-1] < card:
            self.note_move(DONE)  # the others must not learn that there was no choice
            self.claim()

    def claim(self) -> None:
        self.pile, self.putting = (*self.pile, Play(self.player, self.putting)), ()
        self.announce(self.claim_in_words())
        self.turns += 1
        self.player, self.step = self.next_after(self.player), Step.ANSWER

    def next_after(self, player: int) -> int:
        seats = len(self.hands)
        return next(p % seats for p in range(player + 1, player + seats) if self.hands[p % seats])

    def accept(self) -> None:
        self.step = Step.PUT
        if not self.ends_by_retiring(self.pile[-1].player):
            self.end_if_out_of_turns()

    def challenge(self) -> None:
        plays, self.pile = self.pile, ()
        claimant, cards = plays[-1]
        is_true = set(cards) == {self.named}
        self.past += (Pickup(self.named, plays, self.player, self.player if is_true else claimant),)
        self.player, self.step = self.past[-1].loser, Step.DISCARD
        taken = tuple(sorted(card for play in plays for card in play.cards))
        self.show(cards, EVERYONE)
        verdict = "The claim is true" if is_true else f"A lie: {join_cards(cards, ' ')}"
        told = "{why}. {Who} [takes|take] the pile of {count}."
        self.announce(says(told, why=verdict, who=self.player, count=len(taken)))
        self.show(taken, only(self.player))
        self._add(self.player, taken)
        self.ends_by_retiring(claimant)

    def discard(self, cards: Cards) -> None:
        self.give_up(cards)
        self.discards += cards
        if cards:
            self.past = (*self.past[:-1], self.past[-1]._replace(discarded=cards))
        if not self.ends_by_retiring(self.player):
            self.player, self.step = self.next_after(self.player), Step.NAME
            self.end_if_out_of_turns()

    def ends_by_retiring(self, player: int) -> bool:
        """A player with no cards retires, and the game ends once only one is left."""
        if not self.hands[player]:
            self.announce(says("{Who} [has|have] no cards, and [retires|retire].", who=player))
            left = [seat for seat, hand in enumerate(self.hands) if hand]
            if len(left) == 1:
                self.end(says("{Who} [is|are] the last one left, and [loses|lose].", who=left))
        return bool(self.final_returns)

    def end_if_out_of_turns(self) -> None:
        if self.turns == self.settings.max_turns:
            self.hit_limit = True
            self.end(f"The turns run out. The most cards lose: {max(map(len, self.hands))}.")

    def end(self, news: str) -> None:
        shares = win_shares([len(hand) for hand in self.hands])
        self.finish(tuple(0.0 - share for share in shares), news)

    def claim_in_words(self) -> str:
        count, ranks = len(self.pile[-1].cards), rank_plural(self.named.rank)
        number = ("one", "two", "three", "four")[count - 1]
        claim = f"{number} {ranks.removesuffix('s') if count == 1 else ranks}"
        return says("{Who} [claims|claim] {claim}.", who=self.pile[-1].player, claim=claim)

    def label(self, action: int) -> str:
        if action < DONE:
            return f"{'name' if action < PUT else 'put'} {RANKS[action % 13]}"
        if DISCARD <= action < KEEP:
            return f"discard {RANKS[action - DISCARD]}"
        return {DONE: "done", ACCEPT: "accept", CHALLENGE: "challenge", KEEP: "keep"}[action]

    def wording(self, player: int, action: int) -> str:
        if player < 0 or action in (ACCEPT, CHALLENGE):
            return super().wording(player, action)
        if action < PUT:
            return f"name {rank_plural(RANKS[action - NAME].rank)}"
        if action < DONE:
            return f"put {RANKS[action - PUT]} face down"
        if action in (DONE, KEEP):
            return "put no more" if action == DONE else "keep every card"
        return f"discard the {rank_plural(RANKS[action - DISCARD].rank)}"

    def winning_returns(self) -> tuple[float, float]:
        return -1.0, 1 / (self.settings.players - 1)

    def public_label(self, action: int) -> str | None:
        return "put a card face down" if PUT <= action < DONE else "" if action == DONE else None

    def touches(self, action: int) -> Cards:
        if DISCARD <= action < KEEP:
            return (RANKS[action - DISCARD],)
        return (RANKS[action - PUT],) if PUT <= action < DONE else ()

    def zones(self) -> list[Zone]:
        pile = tuple(card for play in self.pile for card in play.cards)
        return [
            Zone("Set aside", self.aside, NOBODY),
            Zone("Pile", pile, NOBODY),
            Zone("Putting", self.putting, only(self.player), optional=True),
            *self.hand_zones(),
        ]

    def facts(self, viewer: int | None) -> list[Fact]:
        is_named = self.step in (Step.PUT, Step.ANSWER)
        claims = joined([says("{n} by {who}", n=len(cards), who=p) for p, cards in self.pile], ", ")
        own = sorted(card for play in self.pile if play.player == viewer for card in play.cards)
        gone: Sequence[Card] = sorted(set(self.discards))
        left = self.settings.max_turns - self.turns
        return [
            Fact("Named", self.named.rank * is_named, rank_plural(self.named.rank) * is_named),
            Fact("Claimed", len(self.pile[-1].cards) if self.pile else 0, claims),
            Fact("You put in", len(own), join_cards(own, " ")),
            Fact("Discarded", mask_of(gone), join_cards(gone, " ")),
            Fact("Plays left", left, str(left)),
            Fact("Step", self.step, ""),
        ]

    def prompt(self) -> str:
        if self.step is Step.NAME:
            return "Lead to a new pile: name the rank to be claimed."
        if self.step is Step.DISCARD:
            return f"Discard a set of {self.settings.suits} if you have one, or keep your cards."
        if self.step is Step.ANSWER:
            return joined([self.claim_in_words(), "Accept and play on, or challenge."])
        most, ranks = self.settings.max_play, rank_plural(self.named.rank)
        return f"Put up to {most} face down, lowest first, claiming {ranks}. You may lie."
