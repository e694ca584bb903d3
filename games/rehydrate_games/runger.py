"""Runger, from the h2g2 entry "Runger - a New Card Game": build a ladder that adds up to 20."""

import dataclasses
import enum
from collections.abc import Sequence
from fractions import Fraction

from rehydrate_games.parts import (
    ACE,
    ALL_CARDS,
    JACK,
    JOKER,
    JOKERS,
    KING,
    QUEEN,
    TEN,
    About,
    Blank,
    Card,
    Cards,
    Fact,
    HandRules,
    Limits,
    Packet,
    RankSetSettings,
    RehydrateError,
    Rounds,
    Spot,
    Zone,
    joined,
    margins,
    mask_of,
    next_among,
    one_of,
    players_who,
    register,
    replaced,
    says,
    tally_facts,
    whole_number,
    without,
)

STAKE, FOLD, SWAP = 54, 55, 56  # a card's number places it; add a seat to SWAP
GOAL = 20
ANGEL = JOKERS[0]


class Combination(enum.Enum):
    ONE_SEVEN_FIVE = "175"
    TRIPLE_ACE = "Triple Ace"
    ROYAL_LADDER = "Royal Ladder"


@dataclasses.dataclass(frozen=True)
class RungerSettings(RankSetSettings):
    players: int = whole_number(2, 2, 4)
    rungs: int = whole_number(3, 1, 27)
    hand_size: int = whole_number(0, 0, 27)
    wagers: bool = False
    ante: int = whole_number(0, 0)
    fold: bool = True
    rounds: int = whole_number(1, 1)
    carry_over: bool = True
    rules_175: bool = False
    royal_ladder: bool = False
    switch: bool = False
    aces: str = one_of("previous", "any")
    suits: int = whole_number(4, 1, 4)

    @property
    def jokers(self) -> int:
        return 2 if self.rules_175 or self.switch else 0

    @property
    def cards_each(self) -> int:
        return self.hand_size or max(self.rungs + 2, 5)

    @property
    def limits(self) -> Limits:
        moves = self.rounds * (self.players * (self.rungs + 1) + self.jokers)
        most = self.rounds * ((self.players - 1) * (self.ante + 1) if self.wagers else 1)
        shown = self.rounds * self.jokers * 2 * self.cards_each * self.switch
        return Limits(SWAP + 4, moves, most, self.rounds, shown=shown)

    def check(self) -> None:
        if self.ante and not self.wagers:
            raise RehydrateError("An ante is paid in chips. Set wagers=true, or leave out ante.")
        if self.cards_each < (fewest := self.rungs + 2 * self.switch):
            raise RehydrateError(
                f"hand_size must be at least {fewest} for {self.rungs} rungs"
                f"{' with switch' * self.switch}, not {self.hand_size}."
            )
        self.check_deck_has(self.players * self.cards_each, "players, rungs or hand_size")

    def total(self, ladder: Sequence[Card]) -> int:
        total = 0
        for rung, card in enumerate(ladder):
            if card.rank == ACE:
                near = ladder if self.aces == "any" else ladder[max(rung - 1, 0) : rung]
                total += max([1] + [c.rank for c in near if c.suit == card.suit and c.rank <= TEN])
            elif card.rank <= TEN:
                total += card.rank
        return total

    def completed_by_last(self, ladder: Sequence[Card]) -> Combination | None:
        last = ladder[-1]
        in_suit = {card.rank for card in ladder if card.suit == last.suit}
        if self.rules_175 and last.rank in (ACE, 7, 5) and in_suit >= {ACE, 7, 5}:
            return Combination.ONE_SEVEN_FIVE
        if self.rules_175 and last.rank == ACE and sum(c.rank == ACE for c in ladder) == 3:
            return Combination.TRIPLE_ACE
        if self.royal_ladder and JACK <= last.rank <= KING and in_suit >= {JACK, QUEEN, KING}:
            return Combination.ROYAL_LADDER
        return None


def miss(total: int) -> int:
    """The lower the better: 20, 19, 21, 18 and so on give 0, 2, 3, 4."""
    return 2 * abs(total - GOAL) + (total > GOAL)


def cancels(card: Card, completed: Combination | None, threat: Combination) -> bool:
    if threat is Combination.ONE_SEVEN_FIVE:
        return card == ANGEL
    return card.rank == JOKER or completed is Combination.ONE_SEVEN_FIVE


@register
class Runger(Rounds[RungerSettings], HandRules[RungerSettings]):
    """The scores count rounds won. With wagers there are chips in their place."""

    about = About(
        name="runger",
        title="Runger",
        designer="An h2g2 contributor",
        summary="Place three of your five cards on a ladder, to come nearest to 20.",
        settings=RungerSettings,
        small="rungs=2,hand_size=2,rank_set=A9TK,suits=2,wagers=true,ante=1",
        hidden_cards=True,
        players=range(2, 5),
    )

    ladders: tuple[Cards, ...] = ()
    still_in: tuple[int, ...] = ()
    threat: tuple[int, Combination] | None = None  # and who completed it
    is_switching = False
    opener = pot = yet_to_stake = 0

    def __init__(self, settings: RungerSettings) -> None:
        self.chips: tuple[int | Fraction, ...] = (0,) * settings.players
        super().__init__(settings)
        self.scores = () if settings.wagers else self.scores

    def shuffle_and_deal(self) -> None:
        players, ante = self.settings.players, self.settings.ante
        self.ladders, self.still_in, self.threat = ((),) * players, tuple(range(players)), None
        self.chips, self.pot = tuple([n - ante for n in self.chips]), self.pot + ante * players
        self.yet_to_stake = players * self.settings.wagers
        super().shuffle_and_deal()

    def packets(self) -> list[Packet]:
        return self.hand_packets(self.settings.cards_each)

    def set_up(self, piles: list[Cards]) -> None:
        self.player = self.opener

    def moves(self) -> list[int]:
        if self.yet_to_stake:
            return [STAKE, FOLD]
        if self.is_switching:
            return [SWAP + other for other in self.still_in if other != self.player]
        return [*map(int, self.hand), *[FOLD] * self.settings.fold]

    def play(self, action: int) -> None:
        if action == FOLD:
            self.still_in = without(self.still_in, self.player)
        if self.yet_to_stake:
            self.wager(int(action == STAKE))
        elif action >= SWAP:
            self.switch_with(action - SWAP)
        elif action != FOLD:
            self.place(ALL_CARDS[action])
        elif self.threat is not None:
            self.let_the_threat_win()
        else:
            self.go_on()

    def wager(self, stake: int) -> None:
        self.chips = replaced(self.chips, self.player, self.chips[self.player] - stake)
        self.pot, self.yet_to_stake = self.pot + stake, self.yet_to_stake - 1
        if self.yet_to_stake:
            self.pass_turn()
        elif self.still_in:
            self.go_on()
        else:
            self.settle(range(self.settings.players), "Nobody has staked.")

    def place(self, card: Card) -> None:
        player, ladder = self.player, (*self.ladders[self.player], card)
        self.shed(player, card)
        self.ladders = replaced(self.ladders, player, ladder)
        completed = self.settings.completed_by_last(ladder)
        if self.threat is not None:
            if not cancels(card, completed, self.threat[1]):
                self.let_the_threat_win()
                return
            self.announce(
                says("{Who} [cancels|cancel] the {what}.", who=player, what=self.threat[1].value)
            )
        self.threat = completed and (player, completed)
        if completed:
            self.announce(
                says("{Who} [completes|complete] a {what}.", who=player, what=completed.value)
            )
        if not (self.settings.switch and card.rank == JOKER) or self.are_ladders_full:
            self.go_on()
        elif len(self.still_in) == 2:
            self.switch_with(next_among(self.still_in, player))
        else:
            self.is_switching = True

    def switch_with(self, other: int) -> None:
        self.is_switching = False
        self.announce(says("{Who} swap hands.", who=[self.player, other]))
        self.swap_hands(self.player, other)
        self.go_on()

    @property
    def are_ladders_full(self) -> bool:
        return len(self.ladders[next_among(self.still_in, self.player)]) == self.settings.rungs

    def go_on(self) -> None:
        if len(self.still_in) == 1:
            self.settle(self.still_in, says("Only {who} [is|are] left.", who=self.still_in))
        elif not self.are_ladders_full:
            self.player = next_among(self.still_in, self.player)
        elif self.threat is not None:
            self.let_the_threat_win()
        else:
            totals = {player: self.settings.total(self.ladders[player]) for player in self.still_in}
            best = min(totals.values(), key=miss)
            first, *rest = totals
            each = [says("{Who} [has|have] {total}", who=first, total=totals[first])]
            each += [says("{who} [has|have] {total}", who=p, total=totals[p]) for p in rest]
            news = says("{each}.", each=joined(each, ", "))
            self.settle([p for p in totals if totals[p] == best], news)

    def let_the_threat_win(self) -> None:
        assert self.threat is not None
        self.settle([self.threat[0]], f"The {self.threat[1].value} stands.")

    def settle(self, best: Sequence[int], news: str) -> None:
        settings, is_won = self.settings, len(best) == 1
        self.opener = best[0] if is_won else self.opener
        told = [news, players_who(best, "wins the round", "tie", "win the round")]
        if is_won and not settings.wagers:
            self.scores = replaced(self.scores, best[0], self.scores[best[0]] + 1)
        if not is_won and settings.carry_over and self.rounds_played + 1 < settings.rounds:
            told.append(f"The pot of {self.pot} stays." * bool(self.pot))
        elif self.pot:
            whose = "[theirs|yours]" if is_won else "shared"
            told.append(says(f"The pot of {{pot}} is {whose}.", who=best, pot=self.pot))
            share, self.pot = self.pot if is_won else Fraction(self.pot, len(best)), 0
            self.chips = tuple([n + share * (p in best) for p, n in enumerate(self.chips)])
        self.close_round(joined(told))

    def outcome(self) -> tuple[tuple[float, ...], str]:
        if self.settings.wagers:
            return tuple(map(float, self.chips)), ""
        return margins(self.scores), super().outcome()[1] if self.settings.rounds > 1 else ""

    def label(self, action: int) -> str:
        if action < STAKE:
            return f"place {ALL_CARDS[action]}"
        return {STAKE: "stake", FOLD: "fold"}.get(action, f"swap with {action - SWAP}")

    def wording(self, player: int, action: int) -> str:
        if player >= 0 and action >= SWAP:
            return says("swap hands with {whom}", whom=action - SWAP)
        return super().wording(player, action)

    def winning_returns(self) -> tuple[float, float] | None:
        return None if self.settings.wagers else super().winning_returns()

    def touches(self, action: int) -> Cards:
        return (ALL_CARDS[action],) if action < STAKE else ()

    def targets(self, action: int) -> tuple[Spot, ...]:
        return (Spot("Hand", action - SWAP),) if action >= SWAP else ()

    def zones(self) -> list[Zone]:
        rungs = self.settings.rungs
        ladders = [ladder + (Blank.GAP,) * (rungs - len(ladder)) for ladder in self.ladders]
        zones = [Zone("Ladder", cards, owner=p, columns=rungs) for p, cards in enumerate(ladders)]
        return zones + self.hand_zones()

    def facts(self, viewer: int | None) -> list[Fact]:
        totals = [self.settings.total(ladder) for ladder in self.ladders]
        texts = [total if p in self.still_in else "out" for p, total in enumerate(totals)]
        threat = 0 if self.threat is None else 1 + list(Combination).index(self.threat[1])
        facts = [
            self.round_fact(),
            *tally_facts("Totals", totals, texts),
            Fact("Still in", mask_of(self.still_in), ""),
            Fact("Threat", threat, ""),
            Fact("Switching", self.is_switching, ""),
            Fact("Started the round", self.opener, ""),
        ]
        if self.settings.wagers:
            chips = [f"{float(n):+.2f}".removesuffix(".00") if n else "0" for n in self.chips]
            facts += tally_facts("Chips", [round(n) for n in self.chips], chips)
            facts += [Fact("Pot", self.pot, str(self.pot)), Fact("To stake", self.yet_to_stake, "")]
        return facts

    def prompt(self) -> str:
        if self.yet_to_stake:
            return "Stake one chip, or fold to sit this round out."
        if self.is_switching:
            return "Choose a player to swap hands with."
        if self.threat is not None:
            player, threat = self.threat
            needed = "the Angel, RJ" if threat is Combination.ONE_SEVEN_FIVE else "a joker"
            if self.settings.rules_175 and threat is not Combination.ONE_SEVEN_FIVE:
                needed += " or complete a 175"
            told = "{Who's} {threat} wins unless you place {needed}."
            return says(told, who=player, threat=threat.value, needed=needed)
        way_out = ", or fold" * self.settings.fold
        return f"Place a card on your next rung{way_out}. The total nearest to {GOAL} wins."
