"""Top Card: shed many cards and high ones, save kings, and leave a target that others will miss."""

from collections import Counter
from collections.abc import Callable, Sequence

from rehydrate_games.parts.cards.card import without_all
from rehydrate_games.parts.chance import Sampler, picked, shuffled
from rehydrate_games.parts.determinize.constraints import HandTest, Seen
from rehydrate_games.parts.scoring import margins
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_games.top_card import DRAW, GIVE, KING, LATE, NAME, RANKS, SIP, Step, TopCard
from rehydrate_solvers.bots.heuristic import Heuristic, likely_shares

HORIZON = 24  # turns of a rollout
CARDS_OF_DOUBT = 5.0
# The prior of shedding each rank. Targets only fall until a king is played, so low cards and kings
# are what keeps a player from drawing.
SHED = (-0.03, 0.0, 0.02, 0.05, 0.055, 0.06, 0.065, 0.07, 0.075, 0.08, 0.085, 0.09, -0.1)
GOING_OUT, BONUS, SIP_TAKEN = 1.0, 0.05, -0.05
LOW_TARGET = 0.12  # for leaving a target of 1, which the others will most often miss


class TopCardHeuristic(Heuristic[TopCard]):
    priors_read_hidden = False
    candidates = 4

    def priors(self, position: TopCard) -> list[float]:
        actions = position.legal_actions()
        if position.step is Step.NAME:
            return [LOW_TARGET / (action - NAME + 1) for action in actions]
        if position.step is not Step.PLAY:
            seats = [action - (GIVE if action >= GIVE else SIP) for action in actions]
            return [-0.03 * len(position.hands[seat]) for seat in seats]
        best = {DRAW: 0.0, LATE: -1.0}
        for play in position.plays_open():
            worth, step = _play_worth(position, play), play[len(position.laid)]
            best[step] = max(worth, best.get(step, worth))
        return [best[action] for action in actions]

    def evaluate(self, position: TopCard, start: TopCard) -> Sequence[float] | None:
        if position.final_returns or position.turns < start.turns + HORIZON:
            return position.final_returns or None
        if position.settings.returns == "sips":
            return margins([-sips for sips in position.sips])
        leads = [sum(-SHED[card] for card in hand) / SHED[5] for hand in position.hands]
        return likely_shares(leads, CARDS_OF_DOUBT)

    def determinizer(self, state: CardState, player: int) -> Callable[[Sampler], TopCard]:
        """Each hand fits its last failed turn. Fitting the whole past takes too long."""
        position: TopCard = state.position  # type: ignore[assignment]
        blank, deal = position.without_past(), position.deal.without_piles()
        seen = position.hands[player] + position.discards + position.laid
        unseen = without_all(position.settings.kinds, seen + deal.on_top)
        failures = [(seat, *_last_failure(position, seat)) for seat in position.others]
        # After a reshuffle, the stock has only cards that were in the pile.
        for_stock = Counter(unseen) & Counter(deal.pools[-1])

        def determinize(sampler: Sampler) -> TopCard:
            cards, pool = shuffled(unseen, sampler), for_stock.copy()
            spare = pool.total() - len(deal.stock)
            hands = [list(hand) * (seat == player) for seat, hand in enumerate(position.hands)]
            for seat, kept, test in shuffled(failures, sampler):
                for card in list(cards):
                    if len(hands[seat]) >= kept:
                        break
                    is_of_pool = cards.count(card) == pool[card]
                    if (spare or not is_of_pool) and test([*hands[seat], card]):
                        hands[seat].append(card)
                        cards.remove(card)
                        pool[card] -= is_of_pool
                        spare -= is_of_pool
            stock = picked(pool.elements(), len(deal.stock), sampler)
            cards = shuffled(without_all(tuple(cards), stock), sampler)
            for hand, real in zip(hands, position.hands, strict=True):
                hand += [cards.pop() for _ in range(len(real) - len(hand))]
            determinization = blank.copied()
            determinization.hands = tuple(tuple(sorted(hand)) for hand in hands)
            determinization.deal = deal._replace(stock=tuple(sorted(stock)))
            return determinization

        return determinize


def _last_failure(position: TopCard, seat: int) -> tuple[int, HandTest]:
    """How many cards a hand must have kept since its last failed turn, and the test of those."""
    drawn = 0
    for seen, hand, detail, _ in reversed(position.clues):
        if hand == seat and seen is Seen.PASSES:
            return len(position.hands[seat]) - drawn, detail
        drawn += hand == seat and seen is Seen.DEALT
    return 0, bool


def _play_worth(position: TopCard, play: tuple[int, ...]) -> float:
    cards = [RANKS[action % 13] for action in play]
    is_last, settings = len(cards) == len(position.hand + position.laid), position.settings
    if is_last and not (settings.face_card_finish and KING in cards):
        return GOING_OUT
    worth = sum([SHED[card] for card in cards]) + BONUS * (len(cards) < position.used)
    if settings.low_kings and settings.returns == "sips" and len(cards) > 1:
        worth += SIP_TAKEN * cards.count(KING)
    return worth + LOW_TARGET / (1 if cards[-1] == KING else cards[-1].low_rank)


HEURISTIC = TopCardHeuristic
