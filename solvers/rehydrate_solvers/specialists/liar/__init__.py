"""Liar!: solve the folded and cut game, then prove the result in the real one."""

import functools
import math
from collections.abc import Iterator

from rehydrate_games.liar import Liar, LiarSettings
from rehydrate_games.parts.cards.card import Cards, join_cards
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.driver import Driver, Steps
from rehydrate_solvers.specialists.liar.cuts import PublicNode
from rehydrate_solvers.specialists.liar.folding import roots, unlike_moves
from rehydrate_solvers.specialists.liar.positions import RESPONSE, Advice, Position, Replies
from rehydrate_solvers.specialists.liar.public import ends_game
from rehydrate_solvers.specialists.liar.strategy import Strategy
from rehydrate_solvers.specialists.liar.symmetry import cards_in
from rehydrate_solvers.specialists.protocol import Opponent, Response, Specialist
from rehydrate_solvers.tables.reader import Answer
from rehydrate_solvers.tables.rows import Row
from rehydrate_solvers.tables.table import StrategyTable
from rehydrate_solvers.tables.verdict import Verdict

MOST_SETS, MOST_SETS_UNASKED = 2_000_000, 12_000
MOST_CARDS_TO_WALK = 12  # the compiled walk has arrays by every set of cards


def specialist(game: CardGame, table: StrategyTable | None) -> Specialist | None:
    assert isinstance(game.settings, LiarSettings)
    if game.settings.deal or rough_sets(game.settings) > MOST_SETS:
        return None
    return LiarSpecialist(game, table)


def rough_sets(settings: LiarSettings) -> float:
    """A guess at the folded information sets, from counts of one deal's unfolded ones."""
    cards, each = len(settings.deck), settings.cards_each
    suits, ranks = settings.suits, settings.ranks
    by_hand_size = {"last": (6, 50, 2e4, 8.5e6), "any": (400, 2e3, 4e5, 3.4e7)}[settings.challenge]
    if each > len(by_hand_size):
        return math.inf
    like = math.factorial(suits) * math.factorial(ranks) * (1 + (suits == ranks))
    # The cuts leave each player at most `each - 2` answers that may be false.
    lies = min(settings.lies, max(each - 2 * (settings.challenge == "last"), 1))
    more = lies**3 if lies else 0.2
    return by_hand_size[each - 1] * more * math.comb(cards, 2 * each + 1) / like


class LiarSpecialist(Specialist):
    name = "Liar! public tree"
    leaves_small_games = True

    def __init__(self, game: CardGame, table: StrategyTable | None) -> None:
        super().__init__(game, table)
        assert isinstance(game.settings, LiarSettings)
        self.settings = game.settings
        self.strategy = None if table is None else Strategy(table.extras)
        self.replies = Replies(table.extras) if table and RESPONSE in table.extras else None
        self._label = functools.cache(game.opening.label)

    def solve(self, driver: Driver) -> Steps:
        from rehydrate_solvers.specialists.liar.solve import solve

        return solve(driver, self.name)

    def verify(self, budget: Budget, quick: bool) -> Verdict:
        from rehydrate_solvers.specialists.liar.verify import check

        assert self.table is not None
        return check(self.table, budget, quick)

    def best_response(self, opponent: Opponent, budget: Budget, exact: bool) -> Response | None:
        own = opponent.table if opponent.table and opponent.table.specialist else None
        table = own or self._solved_table()
        if table is None or len(self.settings.deck) > MOST_CARDS_TO_WALK:
            return None
        from rehydrate_solvers.specialists.liar.response import Responder

        responder, is_response = Responder(table, budget), RESPONSE in table.extras
        is_random = opponent.slip == 1 and math.isinf(opponent.temperature)
        # A response has no values of its own, by which the walk could tell how a level slips.
        is_known = is_random or (own is not None and not (is_response and opponent.slip))
        return (exact and is_known and responder.exactly(opponent)) or responder.by_asking(opponent)

    def answer(self, position: Liar, player: int, budget: Budget) -> Answer | None:
        if (table := self._solved_table()) is None:
            return None
        least, frames = self.position_of(position, player).least(self.settings)
        legal = list(position.legal_actions())
        replies = self.replies.odds(least, frames) if self.replies else {}
        if replies and replies.keys() <= set(legal):
            odds, values = [replies.get(a, 0.0) for a in legal], [math.nan] * len(legal)
            is_covered = False
        else:
            by_action, worth, is_covered = self._advice.at(least)
            images = [frames[0].actions[action] for action in legal]
            odds, values = [by_action.get(a, 0.0) for a in images], [worth[a] for a in images]
        labels = [self._label(action) for action in legal]
        row = Row(player, position.information_state_string(player), legal, labels, odds, values)
        return Answer(row, table.status if is_covered else "estimated")

    def position_of(self, position: Liar, player: int) -> Position:
        actions = tuple([entry[1] for entry in position.log if entry[0] >= 0])
        face_up, hand = position.deal.piles[0].cards, position.hands[player]
        return Position(self._mask(face_up), actions, self._mask(hand))

    def _solved_table(self) -> StrategyTable | None:
        if self.table is None and rough_sets(self.settings) <= MOST_SETS_UNASKED:
            self.table = self.solved_unasked()
            self.strategy = Strategy(self.table.extras)
        return self.table

    @functools.cached_property
    def _advice(self) -> Advice:
        assert self.strategy is not None
        return Advice(self.settings, self.strategy)

    def rows(self) -> Iterator[Row]:
        """One of each class of like choices in the cut tree, with the moves that it keeps."""
        seen: set[int] = set()
        for root, _ in roots(self.settings):
            face_up = self._cards((1 << len(self.settings.deck)) - 1 - root.public.unseen)
            yield from self._rows_below(root, f"; face up {face_up}" * bool(face_up), seen)

    def _rows_below(self, node: PublicNode, history: str, seen: set[int]) -> Iterator[Row]:
        assert self.strategy is not None
        player, label = node.public.mover, self._label
        for hand, moves in node.kept.items():
            if len(moves) > 1 and (key := node.choice(hand)[0]) not in seen:
                seen.add(key)
                yield Row(
                    player,
                    f"Player {player} holds {self._cards(hand) or 'nothing'}{history}",
                    list(moves),
                    [label(action) for action in moves],
                    [often for _, often in self.strategy.odds(node, hand)],
                    list(self.strategy.stored_values(node, hand).values()),
                )
        for action in unlike_moves(node):
            if not ends_game(action):
                longer = f"{history}; {player} {label(action)}"
                yield from self._rows_below(node.child(action), longer, seen)

    def _mask(self, cards: Cards) -> int:
        return sum(1 << self.settings.deck.index(card) for card in cards)

    def _cards(self, mask: int) -> str:
        return join_cards((self.settings.deck[card] for card in cards_in(mask)), " ")
