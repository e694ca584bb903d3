"""Verish' Ne Verish': count where each rank can be, and learn how often each player lies."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rehydrate_games.parts.cards.card import Card, Cards, without_all
from rehydrate_games.parts.chance import Sampler, drawn, shuffled
from rehydrate_games.parts.spiel.game import CardGame, CardState
from rehydrate_games.verish_ne_verish import ACCEPT, DONE, KEEP, NAME, PUT, Step, VerishNeVerish
from rehydrate_games.verish_ne_verish.face_down import Play
from rehydrate_solvers.bots.heuristic import Heuristic, likely_shares
from rehydrate_solvers.bots.rollout import by_rollouts
from rehydrate_solvers.bots.search_budget import MoveValues, SearchBudget

HORIZON = 4  # challenges in a rollout
BURDEN_OF_A_CARD, WORTH_OF_THE_LEAD, DOUBT = 0.15, 1.0, 2.5  # in ranks held
CONFIDENCE = 0.2  # the prior of a move that the rule of thumb always makes


class Habits(NamedTuple):
    """How often a player lies, and challenges, when the truth is possible."""

    lies: float = 0.25
    challenges: float = 0.35


WEIGHT_OF_THE_USUAL = 3  # plays


def habits_of(position: VerishNeVerish, seat: int) -> Habits:
    """From the plays that were challenged, and the first answer to each lead."""
    shown = [past for past in position.past if past.plays[-1].player == seat]
    lies = sum((past.loser == seat) * (1 if len(past.plays) == 1 else 0.5) for past in shown)
    tested = sum(1 if len(past.plays) == 1 else 0.5 for past in shown)
    accepted = sum(len(past.plays) > 1 and past.plays[1].player == seat for past in position.past)
    challenged = sum(len(past.plays) == 1 and past.challenger == seat for past in position.past)
    usual, weight = Habits(), WEIGHT_OF_THE_USUAL
    return Habits(
        (lies + weight * usual.lies) / (tested + weight),
        (challenged + weight * usual.challenges) / (challenged + accepted + weight),
    )


def truth_odds(plays: Sequence[Play], copies: int, habits: Sequence[Habits]) -> list[list[float]]:
    """At [i][c], the weight of all ways for the first i plays to be true or not with c copies."""
    ways = [[1.0] * (copies + 1)]
    for player, cards in plays:
        lies, size, last = habits[player].lies, len(cards), ways[-1]
        true = [last[c - size] if c >= size else 0.0 for c in range(copies + 1)]
        row = [lies * last[c] + (1 - lies) * true[c] for c in range(copies + 1)]
        ways.append(row)
    return ways


class VerishHeuristic(Heuristic[VerishNeVerish]):
    candidates = 4

    def __init__(self, game: CardGame, habits: Sequence[Habits] = ()) -> None:
        super().__init__(game)
        self.habits = habits or [Habits()] * game.num_players()

    def search(self, state: CardState, player: int, budget: SearchBudget) -> MoveValues:
        """The usual search, against players with the habits that these have shown."""
        position: VerishNeVerish = state.position  # type: ignore[assignment]
        habits = [habits_of(position, seat) for seat in range(len(position.hands))]
        informed = VerishHeuristic(self.game, habits)
        determinize = informed.determinizer(state, player)
        first = determinize(budget.rng.random)
        return by_rollouts(informed, determinize, first, informed.priors(first), budget)

    def priors(self, position: VerishNeVerish) -> list[float]:
        return [CONFIDENCE * odds for odds in self.odds(position)]

    def rollout_move(self, position: VerishNeVerish, sampler: Sampler) -> int:
        actions = position.legal_actions()
        if len(actions) == 1:
            return actions[0]
        return drawn(zip(actions, self.odds(position), strict=True), sampler)

    def odds(self, position: VerishNeVerish) -> list[float]:
        """The rule of thumb, as a probability for each move. It reads only the mover's cards."""
        actions, held = position.legal_actions(), Counter(position.hand)
        if position.step is Step.ANSWER:
            challenge = self._urge_to_challenge(position, held[position.named])
            return [1 - challenge if action == ACCEPT else challenge for action in actions]
        if position.step is Step.DISCARD:
            weights = [float(action != KEEP or len(actions) == 1) for action in actions]
        elif position.step is Step.NAME:
            counts = [held[action - NAME] for action in actions]  # type: ignore[index]
            most = position.settings.max_play
            weights = [count**2 if count <= most else 1.5 for count in counts]
        else:
            weights = self._urges_to_put(position, held)
        total = sum(weights)
        return [weight / total for weight in weights]

    def _urge_to_challenge(self, position: VerishNeVerish, held: int) -> float:
        claimant, cards = position.pile[-1]
        if not position.hands[claimant] and sum(map(bool, position.hands)) == 1:
            return 1.0  # accepting loses
        others = [play for play in position.pile if play.player != position.player]
        copies = _copies_unseen(position, position.player)
        ways = truth_odds(others, copies, self.habits)
        lie = self.habits[claimant].lies * ways[-2][copies] / ways[-1][copies]
        if len(cards) > copies or not held:
            return 1.0 if len(cards) > copies or len(position.hands) == 2 else 0.5 + lie / 2
        if held == len(position.hand):
            return 0.0  # the truth gets rid of every card
        return max(lie**2, self.habits[position.player].challenges * lie * 2) if lie < 0.55 else lie

    def _urges_to_put(self, position: VerishNeVerish, held: Counter[Card]) -> list[float]:
        """Tell the truth with every copy, or lie with the ranks of which there are fewest."""
        named, putting, actions = position.named, position.putting, position.legal_actions()
        is_honest = set(putting) <= {named}
        if putting and is_honest:
            return [float(action == (PUT + named if held[named] else DONE)) for action in actions]
        junk = [
            0.0 if action in (DONE, PUT + named) else held[action - PUT] ** -3.0  # type: ignore[index]
            for action in actions
        ]
        if putting:
            # A lie should claim no more cards than could be true.
            is_credible = len(putting) < held[named]
            return [
                1.0 if a == DONE else is_credible * 3 * j
                for a, j in zip(actions, junk, strict=True)
            ]
        if not held[named] or not any(junk):
            return junk if any(junk) else [1.0] * len(actions)
        lies, total = self.habits[position.player].lies, sum(junk)
        return [
            1 - lies if a == PUT + named else lies * j / total
            for a, j in zip(actions, junk, strict=True)
        ]

    def evaluate(self, position: VerishNeVerish, start: VerishNeVerish) -> Sequence[float] | None:
        if position.final_returns:
            return position.final_returns
        is_far = len(position.past) >= len(start.past) + HORIZON and position.step is Step.NAME
        if not is_far:
            return None
        burdens = [
            len(set(hand)) + BURDEN_OF_A_CARD * len(hand) if hand else -math.inf
            for hand in position.hands
        ]
        burdens[position.player] -= WORTH_OF_THE_LEAD
        return [-share for share in likely_shares(burdens, DOUBT)]

    def determinizer(self, state: CardState, player: int) -> Callable[[Sampler], VerishNeVerish]:
        """Claims are true as often as habit and counting suggest, and seen cards stay put."""
        position: VerishNeVerish = state.position  # type: ignore[assignment]
        blank, named = position.without_past(), position.named
        blank.past = tuple(past._replace(plays=()) for past in position.past[-1:])
        unseen = without_all(position.settings.kinds, _cards_seen(position, player))
        hidden = [play for play in position.pile if play.player != player]
        ways = truth_odds(hidden, unseen.count(named), self.habits)
        tracked = _last_seen(position, player)

        def determinize(sampler: Sampler) -> VerishNeVerish:
            cards, copies, is_true = shuffled(unseen, sampler), unseen.count(named), []
            for index, (seat, claimed) in reversed(list(enumerate(hidden))):
                lie = self.habits[seat].lies * ways[index][copies] / ways[index + 1][copies]
                is_true.append(len(claimed) <= copies and sampler() >= lie)
                copies -= len(claimed) * is_true[-1]
            cards = list(without_all(tuple(cards), [named] * (unseen.count(named) - copies)))
            sizes = [len(hand) for hand in position.hands]
            for (seat, claimed), true in zip(hidden, reversed(is_true), strict=True):
                sizes[seat] += len(claimed) * (not true)
            hands: list[list[Card]] = [[] for _ in sizes]
            for seat, card in shuffled(tracked, sampler):
                if card in cards and len(hands[seat]) < sizes[seat]:
                    hands[seat].append(card)
                    cards.remove(card)
            hands[player], cards = list(position.hands[player]), shuffled(cards, sampler)
            for hand, size in zip(hands, sizes, strict=True):
                hand += [cards.pop() for _ in range(size - len(hand))]
            pile = []
            for seat, claimed in position.pile:
                if seat != player:
                    size = len(claimed)
                    claimed = (named,) * size if is_true.pop() else _lie(hands[seat], size, named)
                pile.append(Play(seat, claimed))
            sample = blank.copied()
            sample.hands = tuple(tuple(sorted(hand)) for hand in hands)
            sample.pile, sample.aside = tuple(pile), tuple(cards)
            return sample

        return determinize


def _cards_seen(position: VerishNeVerish, player: int) -> Cards:
    """Those whose place the player to move is sure of."""
    own = [card for play in position.pile if play.player == player for card in play.cards]
    return (*position.hands[player], *position.putting, *position.discards, *own)


def _copies_unseen(position: VerishNeVerish, player: int) -> int:
    return position.settings.suits - _cards_seen(position, player).count(position.named)


def _last_seen(position: VerishNeVerish, player: int) -> list[tuple[int, Card]]:
    """The cards that the player watched another pick up, and has not seen leave since."""
    held = [Counter[Card]() for _ in position.hands]
    for _, plays, _, loser, discarded in position.past:
        for play in plays:
            if play is plays[-1] or player in (play.player, loser):
                held[play.player] -= Counter(play.cards if play is plays[-1] else ())
                held[loser].update(play.cards)
        held[loser] -= Counter(discarded)
    return [
        (s, card)
        for s, cards in enumerate(held)
        if s != player
        for card in sorted(cards.elements())
    ]


def _lie(hand: list[Card], size: int, named: Card) -> Cards:
    """Takes from a hand the cards that it would most like to lose."""
    cards = sorted(hand, key=lambda card: (card == named, hand.count(card)))[:size]
    for card in cards:
        hand.remove(card)
    return tuple(sorted(cards))


HEURISTIC = VerishHeuristic
