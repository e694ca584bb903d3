"""German Whist: pay no more for a prize than it is worth, and search the scoring half in full."""

from collections.abc import Sequence

from rehydrate_games.german_whist import GermanWhist
from rehydrate_games.parts.cards.card import Card, replaced
from rehydrate_games.parts.cards.masks import mask_of
from rehydrate_games.parts.families.tricks import beats
from rehydrate_games.parts.scoring import RETURNS
from rehydrate_games.parts.spiel.game import CardGame, CardState
from rehydrate_solvers.bots.heuristic import Heuristic
from rehydrate_solvers.bots.heuristics.double_dummy import MOST_CARDS, DoubleDummy
from rehydrate_solvers.bots.heuristics.trick_odds import higher, lower
from rehydrate_solvers.bots.search_budget import MoveValues, SearchBudget

# A card's worth, in wins.
TOP = 0.2  # for the highest of a suit
DECAY = 0.65  # for each card above it that is still in play
TRUMP = 0.18  # on top of that


class GermanWhistHeuristic(Heuristic[GermanWhist]):
    candidates = 4
    trust = 40.0
    round_spread = 4.0

    def __init__(self, game: CardGame) -> None:
        super().__init__(game)
        self.solver = DoubleDummy()

    def priors(self, position: GermanWhist) -> Sequence[float]:
        hidden = position.hands[1 - position.player] + position.deal.stock + position.deal.on_top
        unseen = mask_of(hidden)
        live = unseen | mask_of(position.hand + position.prize)

        def worth(card: Card) -> float:
            return TOP * DECAY ** higher(card, live) + TRUMP * (card.suit == position.trumps)

        # What winning this trick gains over losing it. For a poor prize that is less than nothing.
        stake = TOP + TRUMP
        if position.prize:
            stake = 2 * (worth(position.prize[0]) - sum(map(worth, hidden)) / len(hidden))
        cards = [position.settings.by_number[action] for action in position.legal_actions()]
        if position.trick:
            return [stake * beats(c, position.trick[0], position.trumps) - worth(c) for c in cards]
        in_stock = 1 - len(position.hand) / len(hidden)

        def risk(lead: Card) -> float:
            """The other player may beat it for a good prize, or duck under it for a poor one."""
            if stake > 0:
                return max(stake - worth(lead), 0) * (1 - in_stock ** higher(lead, unseen))
            return -stake * (1 - in_stock ** lower(lead, unseen))

        return [-worth(card) - risk(card) for card in cards]

    def evaluate(self, position: GermanWhist, start: GermanWhist) -> Sequence[float] | None:
        if position.trick or not _is_searchable(position):
            return None
        returns, left = position.settings.returns, len(position.hand)
        least, most = 0, left
        if returns == "win":
            size, score = position.settings.hand_size, position.scores[position.player]
            just_lose, just_win = (size - 1) // 2 - score, size // 2 + 1 - score
            least, most = (min(max(tricks, 0), left) for tricks in (just_lose, just_win))
        return RETURNS[returns](self._final_scores(position, least, most))

    def search(self, state: CardState, player: int, budget: SearchBudget) -> MoveValues | None:
        """With no stock left only one deal fits: the other hand is all that is unseen."""
        assert isinstance(state.position, GermanWhist)
        if not _is_searchable(state.position):
            return None
        position = self.determinizer(state, player)(budget.rng.random)
        ends = [
            self._after_best_play(position.child(action)) for action in position.legal_actions()
        ]
        values = [RETURNS[position.settings.returns](scores)[player] for scores in ends]
        return MoveValues.greedy(values, ends.index(max(ends, key=lambda scores: scores[player])))

    def _after_best_play(self, position: GermanWhist) -> tuple[int, ...]:
        if not position.trick:
            return self._final_scores(position, 0, len(position.hand))
        ends = [
            self._after_best_play(position.child(action)) for action in position.legal_actions()
        ]
        return max(ends, key=lambda scores: scores[position.player])

    def _final_scores(self, position: GermanWhist, least: int, most: int) -> tuple[int, ...]:
        leader, other = position.player, position.hands[1 - position.player]
        tricks = self.solver.tricks(position.hand, other, position.trumps or 0, least, most)
        total = position.scores[leader] + tricks
        return replaced((position.settings.hand_size - total,) * 2, leader, total)


def _is_searchable(position: GermanWhist) -> bool:
    return not (position.prize or position.dealing) and len(position.hand) <= MOST_CARDS


HEURISTIC = GermanWhistHeuristic
