import functools
import random

import pytest

import rehydrate
from helpers import labels, played, random_game
from rehydrate_games.parts import Suit, ace_down
from rehydrate_solvers.bots.heuristics.double_dummy import DoubleDummy
from tables_of_cards import choice, deal


@functools.cache
def naive_tricks(leader, other, trumps):
    """The leader's, by trying every card."""

    def after(led, reply):
        rest = leader - {led}, other - {reply}
        if reply.rank > led.rank if reply.suit == led.suit else reply.suit == trumps:
            return len(leader) - 1 - naive_tricks(*rest[::-1], trumps)
        return 1 + naive_tricks(*rest, trumps)

    def replies(led):
        return [card for card in other if card.suit == led.suit] or other

    return max((min(after(led, reply) for reply in replies(led)) for led in leader), default=0)


def test_the_compiled_search_agrees_with_trying_every_card():
    rng, solver = random.Random(0), DoubleDummy()
    for size in [1, 2, 3, 4, 5, 6] * 25 + [7] * 5:
        cards = tuple(rng.sample(ace_down(rng.choice([2, 3, 4]), 13), 2 * size))
        hands, trumps = (cards[:size], cards[size:]), rng.choice(list(Suit))
        expected = naive_tricks(*map(frozenset, hands), trumps)
        assert solver.tricks(*hands, trumps, 0, size) == expected


def minimax(position):
    if position.is_terminal():
        return position.returns()
    results = [minimax(position.child(action)) for action in position.legal_actions()]
    return max(results, key=lambda returns: returns[position.player])


@pytest.mark.parametrize("returns", ["win", "margin"])
def test_the_scoring_half_is_valued_as_the_rules_would_have_it(returns):
    game = rehydrate.load_game(f"german_whist(ranks=5,hand_size=4,returns={returns})")
    bots = [rehydrate.make_bot(game, player, simulations=1) for player in range(2)]
    heuristic, rng = bots[0].adviser._heuristic, random.Random(1)
    for state in [state for _ in range(10) for state in random_game(game, rng)[-9:-1]]:
        position, player = state.position, state.current_player()
        advice = bots[player].advise(state)
        values = [minimax(position.child(move.action))[player] for move in advice]
        assert [move.value for move in advice] == values
        assert [move.value for move in advice if move.probability] == [max(values)]
        assert position.trick or heuristic.evaluate(position, position) == minimax(position)


def test_whist_pays_for_a_good_prize_and_ducks_a_poor_one():
    hands = "5H 6H 7D", "3H 9H 2C"
    good = played(f"german_whist(hand_size=3,{deal('AS', *hands)})", "5H")
    assert choice(good) == "9H"
    hands = "5H 6H 8D", "3H 9H 7D"
    poor = played(f"german_whist(hand_size=3,{deal('2S', *hands, 'KC 2D')})", "8D", "7D", "5H")
    assert choice(poor) == "3H"


def test_whist_hands_too_large_to_search_are_still_played():
    game = rehydrate.load_game("german_whist(hand_size=25)")
    state = random_game(game, random.Random(0))[-50]
    assert choice(state, 3) in labels(state)


def bugami(*hands):
    return f"bugami(players=3,ranks=6,suits=2,{deal(*hands)})"


def test_bugami_avoids_its_low_suit_and_bids_misere_with_nothing_high():
    assert choice(played(bugami("AS KS 9H TH", "9S TS JH QH", "JS QS KH AH"))) == "avoid hearts"
    assert choice(played(bugami("9S TS 9H TH", "AS KS JH QH", "JS QS KH AH"))) == "misere"


def test_bugami_ducks_its_own_bugs_and_drops_the_winner_s():
    name = bugami("JH AS KS QS", "TH AH 9S TS", "9H QH KH JS")
    assert choice(played(name, "avoid spades", "avoid hearts", "avoid spades", "JH")) == "TH"
    name = f"bugami(players=3,ranks=3,suits=3,{deal('AS KS QS', 'QH QD KH', 'AH AD KD')})"
    assert choice(played(name, "avoid diamonds", "avoid spades", "avoid spades", "AS")) == "QD"
