import copy
import itertools
import random
from collections import Counter

import pyspiel
import pytest

import rehydrate
from helpers import all_states, labels, naive_value, played, random_game
from rehydrate_games.obstacle_race import DECK, LABELS
from rehydrate_games.parts.cards.card import join_cards, parse_cards

SORTED = f"obstacle_race(deal={join_cards(DECK)}"  # each hand has two cards of every rank


def dealt_by_chance(parameters, cards):
    """The cards in this order and then the rest, without naming them in the game's string."""
    first = parse_cards(cards)
    order = first + tuple(card for card in DECK if card not in first)
    state = played(f"obstacle_race({parameters})")
    while state.is_chance_node():
        state.apply_action(state.position.chance_action(order))
    return state


@pytest.mark.parametrize(
    ("total", "move", "new_total", "points"),
    [
        (52, "queen up", 55, 1),
        (52, "king", 56, -1),
        (52, "jack", 54, 0),
        (55, "ace", 66, 1),
        (55, "queen down", 52, 0),
        (57, "queen down", 54, -1),
        (58, "queen down", 55, 1),
        (110, "10", 120, -1),
        (110, "ace", 0, -1),
        (118, "9", 0, 0),
        (0, "queen down", -3, 0),
    ],
)
def test_a_move(total, move, new_total, points):
    position = copy.copy(played(f"{SORTED})").position)
    position.total = total
    child = position.child(LABELS.index(move))
    assert (child.total, child.scores) == (new_total, (points, 0))


def test_the_total_can_be_kept_from_going_below_zero():
    assert "queen down" not in labels(played(f"{SORTED},below_zero=false)", "jack"))
    assert "queen down" in labels(played(f"{SORTED},below_zero=false)", "queen up"))


def test_of_one_rank_the_first_suit_is_played():
    start = played(f"{SORTED})")
    assert str(start.position.touches(0)) == "(7S,)"
    assert str(played(f"{SORTED})", "7", "7").position.touches(0)) == "(7H,)"


def test_leftovers_start_the_total():
    leftovers = parse_cards("QS AH")
    deal = join_cards([*(card for card in DECK if card not in leftovers), *leftovers])
    assert played(f"obstacle_race(players=3,deal={deal})").position.total == 14


@pytest.mark.parametrize(("players", "each"), [(2, 16), (3, 10), (4, 8), (5, 6), (6, 5)])
def test_hands_are_as_large_as_they_can_be(players, each):
    game = rehydrate.load_game(f"obstacle_race(players={players})")
    end = random_game(game, random.Random(0))[-1]
    assert len(end.history()) == len(DECK) + players * each
    is_open = game.get_type().information == pyspiel.GameType.Information.PERFECT_INFORMATION
    assert is_open == (players == 2)
    with pytest.raises(rehydrate.RehydrateError, match=f"at most {each}"):
        game.with_parameters(hand_size=each + 1)


def test_the_small_deal():
    start = played("obstacle_race(small,returns=margin)")
    assert (start.position.total, start.position.scores) == (58, (0, 0))
    assert sum(1 for _ in all_states(start)) == 251
    values = {label: naive_value(start.child(action)) for label, action in labels(start).items()}
    assert values == {"queen up": 1, "king": 1, "queen down": -1, "ace": -3}


def test_a_move_shows_no_suit():
    states = [
        dealt_by_chance("players=3,hand_size=2", cards)
        for cards in ("AS AH 7S 8S 7C 9S", "AS AH 7C 9S 7S 8S")
    ]
    seen = []
    for state in states:
        state.apply_action(LABELS.index("ace"))
        state.apply_action(LABELS.index("7"))
        seen.append((state.information_state_string(0), state.view(0), state.observation_tensor(0)))
    assert seen[0] == seen[1]


@pytest.mark.parametrize("fixed", ["", "AS-AH-KS-7S"])
def test_resampling_gives_each_deal_that_fits_the_same_chance(fixed):
    state = dealt_by_chance(f"players=3,hand_size=3,deal={fixed}", "AS AH KS 7S 7H 8S 7D 9S TS")
    for move in ("ace", "7"):
        state.apply_action(LABELS.index(move))
    known = set(parse_cards(fixed)[3:])
    fitting = Counter(
        sum(card.rank == 7 for card in hand)
        for hand in itertools.combinations(parse_cards("7S 7H 8S 7D 9S TS"), 3)
        if known <= set(hand) and any(card.rank == 7 for card in hand)
    )
    rng, draws = random.Random(0), 600
    determinizations = [state.resample_from_infostate(0, rng.random).position for _ in range(draws)]
    assert {w.information_state_string(0) for w in determinizations} == {
        state.information_state_string(0)
    }
    drawn = Counter(sum(card.rank == 7 for card in w.deal.piles[1].cards) for w in determinizations)
    assert drawn.keys() == fitting.keys()
    for sevens, hands in fitting.items():
        assert drawn[sevens] / draws == pytest.approx(hands / fitting.total(), abs=0.06)


def test_what_tables_store_does_not_change():
    assert list(labels(played(f"{SORTED})")).items()) == [
        *[("7", 0), ("8", 1), ("9", 2), ("10", 3), ("jack", 4)],
        *[("queen up", 5), ("king", 6), ("ace", 7), ("queen down", 8)],
    ]
    state = played("obstacle_race(small)", "queen down")
    assert state.position_key() == "1 KA/78J 55 +1"
    assert state.information_state_string(1).endswith(
        "8H AH; 0 queen down; Player 0 lands on an obstacle: +1."
    )
