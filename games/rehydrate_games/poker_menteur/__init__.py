"""Poker Menteur, traditional: one hand passes round the table, and each claim must top the last."""

import bisect
import dataclasses
import enum
import functools

from rehydrate_games.parts import (
    ACE,
    EVERYONE,
    NOBODY,
    About,
    Cards,
    Determinizer,
    Fact,
    Limits,
    Packet,
    RehydrateError,
    Rules,
    Settings,
    Suit,
    Zone,
    deck_of,
    join_cards,
    joined,
    one_of,
    only,
    rank_plural,
    register,
    replaced,
    says,
    whole_number,
)
from rehydrate_games.poker_menteur.passed_hand import Turn, chosen_cards, rethrower
from rehydrate_games.poker_menteur.poker_hands import (
    Category,
    Description,
    all_hands,
    beginnings_within,
    by_rank,
    describe,
    describe_ranks,
    in_words,
)

# Actions. A category is CATEGORY + its number, a rank RANK + its number, and a throw is
# THROW + one bit for each card of the sorted hand.
CHALLENGE, TAKE, STOP, CATEGORY, RANK, THROW, ACTIONS = 0, 1, 2, 3, 10, 25, 57


class Phase(enum.IntEnum):
    CLAIM = 0
    JUDGE = 1
    THROW = 2


@functools.cache
def claims_of(suits: int, ranks: range, hand_size: int, detail: str) -> tuple[Description, ...]:
    """Every claim, lowest first."""
    claims = set()
    for size in range(1, hand_size + 1):
        for hand in all_hands(suits, ranks, size):
            whole = describe_ranks(*hand)
            named = {"coarse": 0, "main": Category(whole[0]).main_ranks}.get(detail, size)
            claims |= {whole[: 1 + count] for count in range(named + 1)}
    return tuple(sorted(claims))


@functools.cache
def steps_of(*deck: int | range | str) -> dict[Description, dict[int, Description]]:
    """For each unfinished claim, its next steps, each with the highest claim that it leads to."""
    steps: dict[Description, dict[int, Description]] = {}
    for claim in claims_of(*deck):
        for length in range(len(claim) + 1):
            steps.setdefault(claim[:length], {})[next_step(claim, length)] = claim
    return steps


def next_step(claim: Description, said: int) -> int:
    """The action that follows the first `said` steps of a claim."""
    return STOP if said == len(claim) else claim[said] + (RANK if said else CATEGORY)


@dataclasses.dataclass(frozen=True)
class PokerMenteurSettings(Settings):
    players: int = whole_number(2, 2, 6)
    suits: int = whole_number(4, 1, 4)
    ranks: int = whole_number(13, 2, 13)
    hand_size: int = whole_number(5, 1, 5)
    draw: int = whole_number(4, 0, 5)
    claims: str = one_of("detailed", "coarse", "main")
    truth: str = one_of("at_least", "contains")
    target: int = whole_number(3, 1)

    @functools.cached_property
    def deck(self) -> Cards:
        return deck_of(list(Suit)[: self.suits], self.kept_ranks)

    @property
    def kept_ranks(self) -> range:
        return range(ACE + 1 - self.ranks, ACE + 1)

    @property
    def all_claims(self) -> tuple[Description, ...]:
        return claims_of(self.suits, self.kept_ranks, self.hand_size, self.claims)

    @property
    def steps(self) -> dict[Description, dict[int, Description]]:
        return steps_of(self.suits, self.kept_ranks, self.hand_size, self.claims)

    @property
    def limits(self) -> Limits:
        rounds = self.players * (self.target - 1) + 1
        turns = rounds * len(self.all_claims)
        # A turn is a throw, a category, its ranks, a stop and a verdict.
        moves = turns * (self.hand_size + 4)
        return Limits(ACTIONS, moves, rounds=rounds, draws=True, shown=turns * self.hand_size)

    def check(self) -> None:
        if self.hand_size > len(self.deck):
            raise RehydrateError(
                f"hand_size must be at most {len(self.deck)}, the size of the deck, "
                f"not {self.hand_size}."
            )

    def is_true(self, claim: Description, hand: Cards) -> bool:
        if self.truth == "contains":
            return claim in beginnings_within(hand)
        return describe(hand) >= claim


@register
class PokerMenteur(Rules[PokerMenteurSettings]):
    """`scores` are penalty points."""

    about = About(
        name="poker_menteur",
        title="Poker Menteur",
        designer="Traditional",
        summary="Pass one poker hand round with ever higher claims, until someone challenges.",
        settings=PokerMenteurSettings,
        small="suits=3,ranks=3,hand_size=3,draw=1,claims=coarse,target=1",
        hidden_cards=True,
        players=range(2, 7),
    )

    turns: tuple[Turn, ...] = ()  # of this round; the last is that of the hand's holder
    phase = Phase.CLAIM
    claim: Description = ()  # the one to challenge or top
    said: Description = ()  # the steps so far of the next

    def __init__(self, settings: PokerMenteurSettings) -> None:
        self.scores = (0,) * settings.players
        super().__init__(settings)

    @property
    def hand(self) -> Cards:
        return self.turns[-1].hand if self.turns else ()

    @property
    def most_to_throw(self) -> int:
        return min(self.settings.draw, self.settings.hand_size, self.deal.cards_left)

    def start_at(self, scores: tuple[int, ...]) -> None:
        self.start_below(self.settings.target, scores)

    def packets(self) -> list[Packet]:
        return [Packet(self.settings.hand_size, only(self.player))]

    def set_up(self, piles: list[Cards]) -> None:
        self.turns, self.phase = (Turn(self.player, taken=(), hand=piles[0]),), Phase.CLAIM

    def moves(self) -> list[int]:
        if self.phase == Phase.JUDGE:
            return [CHALLENGE] if self.claim == self.settings.all_claims[-1] else [CHALLENGE, TAKE]
        if self.phase == Phase.THROW:
            choices = range(1 << len(self.hand))
            return [THROW + bits for bits in choices if bits.bit_count() <= self.most_to_throw]
        steps = self.settings.steps[self.said]
        return sorted(action for action, highest in steps.items() if highest > self.claim)

    def play(self, action: int) -> None:
        if action == CHALLENGE:
            self.challenge()
        elif action == TAKE:
            self.show(self.hand, only(self.player))
            self.turns += (Turn(self.player, taken=self.hand, hand=self.hand),)
            self.phase = Phase.THROW
        elif action == STOP:
            self.make_claim()
        elif action < THROW:
            self.said += (action - (RANK if self.said else CATEGORY),)
            if list(self.settings.steps[self.said]) == [STOP]:
                self.make_claim()
        else:
            thrown = self.touches(action)
            self.update_turn(thrown=thrown, hand=tuple(c for c in self.hand if c not in thrown))
            self.phase = Phase.CLAIM
            self.draw(Packet(len(thrown), only(self.player)))

    def make_claim(self) -> None:
        self.claim, self.said, self.phase = self.said, (), Phase.JUDGE
        self.update_turn(claim=self.claim)
        self.remark("{Who} [claims|claim]: {claim}.", who=self.player, claim=in_words(self.claim))
        self.pass_turn()

    def receive(self, cards: Cards) -> None:
        self.update_turn(hand=tuple(sorted(self.hand + cards)))

    def update_turn(self, **changes: Cards | Description) -> None:
        self.turns = (*self.turns[:-1], dataclasses.replace(self.turns[-1], **changes))  # type: ignore[arg-type]

    def challenge(self) -> None:
        self.show(self.hand, EVERYONE)
        is_true = self.settings.is_true(self.claim, self.hand)
        loser = self.player if is_true else self.turns[-1].player
        self.scores = replaced(self.scores, loser, self.scores[loser] + 1)
        hand, verdict = by_rank(self.hand), "true" if is_true else "false"
        news = says(
            "The hand is {cards} ({kind}), so {who's} claim ({claim}) was {verdict}.",
            f"The hand is {join_cards(hand, ' ')}: the claim was {verdict}.",
            cards=hand,
            kind=Category(describe(hand)[0]).words,
            who=self.turns[-1].player,
            claim=in_words(self.claim),
            verdict=verdict,
        )
        if self.scores[loser] == self.settings.target:
            share = (1 / (self.settings.players - 1),) * self.settings.players
            result = says("{Who} [loses|lose] the game.", who=loser)
            self.finish(replaced(share, loser, -1.0), joined([news, result]))
            return
        self.show_round()
        self.announce(joined([news, says("{Who} [gets|get] a penalty point.", who=loser)]))
        self.player, self.turns, self.claim, self.phase = loser, (), (), Phase.CLAIM
        self.shuffle_and_deal()

    def determinizer(self, player: int) -> Determinizer:
        turns, shown = self.turns or [Turn(self.player, (), ())], self.hand * self.is_terminal()
        return rethrower(turns, self.deal, shown, player, self.settings.by_number)

    def label(self, action: int) -> str:
        if action < CATEGORY:
            return ("challenge", "take", "stop")[action]
        if action < RANK + 2:
            return Category(action - CATEGORY).words
        if action < THROW:
            return f"rank {rank_plural(action - RANK).removesuffix('s')}"
        return (
            f"throw {join_cards(by_rank(self.touches(action)), ' ')}"
            if action > THROW
            else "keep all"
        )

    def wording(self, player: int, action: int) -> str:
        if player < 0 or not TAKE <= action < THROW:
            return super().wording(player, action)
        if action == TAKE:
            return "take the hand"
        if action == STOP:
            return "claim just that"
        return in_words((*self.said, action - (RANK if self.said else CATEGORY)))

    def winning_returns(self) -> tuple[float, float]:
        return -1.0, 1 / (self.settings.players - 1)

    def public_label(self, action: int) -> str | None:
        count = (action - THROW).bit_count()
        return f"throw {count} card{'s' * (count > 1)}" if action > THROW else None

    def touches(self, action: int) -> Cards:
        return chosen_cards(self.hand, action - THROW) if action > THROW else ()

    def zones(self) -> list[Zone]:
        holder = self.turns[-1].player if self.turns else self.player
        thrown = tuple(card for turn in self.turns for card in turn.thrown)
        seen_by = EVERYONE if self.final_returns else only(holder)
        return [
            Zone("Hand", by_rank(self.hand), seen_by, holder),
            Zone("Thrown away", thrown, NOBODY),
        ]

    def facts(self, viewer: int | None) -> list[Fact]:
        passed = [turn.hand for turn in self.turns[:-1] if turn.player == viewer]
        is_held = bool(self.turns) and self.turns[-1].player == viewer
        remembered = join_cards(by_rank(passed[-1]), " ") if passed and not is_held else ""
        return [
            Fact("You passed on", 0, remembered),
            Fact("Claim", self.claim_number(self.claim), in_words(self.claim)),
            Fact("Said so far", self.claim_number(self.said), ""),
            Fact("Phase", self.phase, ""),
            Fact("Penalties that lose", self.settings.target, str(self.settings.target)),
        ]

    def claim_number(self, claim: Description) -> int:
        """0 for none, and 1 for the lowest."""
        return bisect.bisect_right(self.settings.all_claims, claim)

    def prompt(self) -> str:
        if self.phase == Phase.JUDGE:
            return "Challenge the claim, or take the hand and claim more."
        if self.phase == Phase.THROW:
            return f"Throw away up to {self.most_to_throw} of the cards, and draw as many."
        if self.said:
            return f"So far the claim is {in_words(self.said)}. Add a rank, or stop."
        return f"Claim {'a higher' if self.claim else 'a'} hand, truly or not."
