"""James Bond: give each pile a rank that no rival seems to want, and keep back what they need."""

from collections import Counter
from collections.abc import Callable, Sequence

from rehydrate_games.james_bond import FIRST_PICK, SWAPS, JamesBond
from rehydrate_games.parts.cards.card import Card, without_all
from rehydrate_games.parts.chance import Sampler, shuffled
from rehydrate_games.parts.real_time import WAIT
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_solvers.bots.heuristic import Heuristic, likely_shares

# The prior of a swap is a sum of these.
STEP = -0.03
COLLECT = 0.3  # taking the pile's own rank
BURY = -0.15  # taking the rank of another pile
FERRY = 0.09  # giving the rank of another pile, to fetch it from the row later
FEED = -0.03  # giving a rank, for each card of it that rivals were seen to take
UNBLOCK = -0.21  # giving up the rank without which no rival can call
BREAK = -0.6  # giving the pile's own rank
LOOK = 0.07  # the prior of picking an unseen pile
HORIZON = 40  # steps
FAITH = 0.75  # how likely each unseen card of a rank is to be in the pile that collects it


class Plan:
    """What the mover is after, from the cards that they have seen."""

    def __init__(self, position: JamesBond) -> None:
        own = position.piles_of(position.player)
        self.piles = {pile: position.hands[pile] for pile in own if pile in position.looked_at}
        theirs = sum(position.followed[: own.start] + position.followed[own.stop :], ())
        mine = sum(self.piles.values(), ())
        self.targets = self._targets(Counter(mine + position.row), theirs)
        wanted, held = self.targets.values(), Counter(mine)
        # A rival needs as many whole ranks as piles, and the deck has one rank to spare.
        is_blocking = (
            len(self.piles) == len(own) and len(held) == len(position.hands) - len(own) + 2
        )
        self.giving = {
            card: STEP
            + FERRY * (card in wanted)
            + FEED * theirs.count(card)
            + UNBLOCK * (is_blocking and copies == 1)
            for card, copies in held.items()
        }
        self.taking = {card: BURY * (card in wanted) for card in position.row}

    def _targets(self, within_reach: Counter[Card], theirs: Sequence[Card]) -> dict[int, Card]:
        """The ranks that are nearest to whole, each in the free pile that has most of it."""
        nearness = {rank: count - theirs.count(rank) for rank, count in within_reach.items()}
        least = sorted(nearness.values())[-len(self.piles) :][0]
        pairs = [
            (near, cards.count(rank), rank, pile)
            for rank, near in nearness.items()
            if near >= least
            for pile, cards in self.piles.items()
        ]
        targets: dict[int, Card] = {}
        for _, _, rank, pile in sorted(pairs, reverse=True):
            if pile not in targets and rank not in targets.values():
                targets[pile] = rank
        return targets

    def swap(self, pile: int, given: Card, taken: Card) -> float:
        target = self.targets.get(pile)
        giving = BREAK if given == target else self.giving[given]
        return giving + (COLLECT if taken == target else self.taking[taken])

    def pick(self, pile: int) -> float:
        if pile not in self.piles:
            return LOOK
        spare = set(self.piles[pile]) - {self.targets.get(pile)}
        swaps = [self.swap(pile, x, y) for x in spare for y in self.taking if x != y]
        return 0.8 * max(swaps, default=STEP) + STEP / 100


class JamesBondHeuristic(Heuristic[JamesBond]):
    candidates = 4
    trust = 50.0

    def priors(self, position: JamesBond) -> Sequence[float]:
        plan, held, own = (
            Plan(position),
            position.held[position.player],
            position.piles_of(position.player),
        )

        def prior(action: int) -> float:
            if held is not None and action in SWAPS:
                return plan.swap(held, *SWAPS[action])
            return 0.0 if action == WAIT else plan.pick(own[action - FIRST_PICK])

        return list(map(prior, position.legal_actions()))

    def evaluate(self, position: JamesBond, start: JamesBond) -> Sequence[float] | None:
        if position.final_returns or position.steps < start.steps + HORIZON:
            return position.final_returns or None
        return likely_shares(position.standings(), 6.0)

    def determinizer(self, state: CardState, player: int) -> Callable[[Sampler], JamesBond]:
        """A rival who takes a rank into a pile probably had more of it there."""
        position = state.position.without_past()
        assert isinstance(position, JamesBond)
        if position.settings.deal:
            return super().determinizer(state, player)
        seen = position.looked_at.intersection(position.piles_of(player))
        known = [
            cards if pile in seen else position.followed[pile]
            for pile, cards in enumerate(position.hands)
        ]
        unknown = without_all(position.settings.kinds, sum(known, position.row))
        size = position.settings.suits

        def determinize(sampler: Sampler) -> JamesBond:
            drawn = position.copied()
            while True:
                piles, pool = list(map(list, known)), list(unknown)
                for pile in shuffled(filter(None, piles), sampler):
                    rank = max(pile, key=pile.count)
                    while len(pile) < size and rank in pool and sampler() < FAITH:
                        pile.append(pool.pop(pool.index(rank)))
                pool = shuffled(pool, sampler)
                for pile in piles:
                    pile += [pool.pop() for _ in range(size - len(pile))]
                drawn.hands = tuple(tuple(sorted(pile)) for pile in piles)
                if drawn.could_go_on():
                    return drawn

        return determinize


HEURISTIC = JamesBondHeuristic
