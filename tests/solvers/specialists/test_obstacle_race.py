import copy
import random

import pytest

import rehydrate
from helpers import random_game
from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.deals import with_deal_drawn
from rehydrate_solvers.search.alpha_beta import AlphaBeta
from rehydrate_solvers.specialists import exact_search, obstacle_race

# From an independent solver, written in C.
REFERENCE = [
    (
        "hand_size=3,returns=margin",
        "QS-AC-KH-JH-8D-7H-JS-QH-TC-9C-7C-TH-JC-AS-8C-9S-"
        "KC-7D-TS-9H-QD-7S-9D-QC-AD-KD-TD-8S-JD-KS-8H-AH",
        1,
    ),
    (
        "hand_size=5,returns=margin",
        "7H-KD-TC-7D-TD-JD-QD-AD-8S-KH-8C-8D-JH-QC-9D-9C-"
        "TS-AS-9H-KS-7S-AH-7C-QH-KC-8H-TH-9S-QS-AC-JS-JC",
        -2,
    ),
    (
        "hand_size=8,returns=margin",
        "KS-KC-TH-TD-7S-9S-AC-JC-JH-JS-JD-7H-QC-7C-AH-TS-"
        "7D-QH-AS-KH-AD-9D-KD-8S-9C-TC-QS-9H-8H-QD-8C-8D",
        -1,
    ),
    (
        "hand_size=10",
        "8S-7S-8C-7H-AH-JC-KS-KD-TD-TH-KH-7C-JD-9S-AS-TS-"
        "8D-TC-7D-QS-QH-QD-8H-KC-9H-JH-9D-9C-JS-AC-AD-QC",
        -1,
    ),
    (
        "hand_size=12,returns=margin",
        "7H-QH-TC-KS-9C-JC-7S-AC-QC-8H-7D-AS-9D-9H-7C-KC-"
        "JS-8C-TH-QS-JD-TD-KD-8D-AD-QD-AH-8S-JH-9S-KH-TS",
        1,
    ),
    (
        "hand_size=7,below_zero=false,returns=margin",
        "TH-TD-7S-7C-8C-JS-QS-9C-AH-KC-TS-8D-8S-9H-7D-JD-"
        "AD-JH-KH-KD-7H-QC-QD-8H-JC-9D-KS-AS-AC-9S-TC-QH",
        1,
    ),
    (
        "below_zero=false,returns=margin",
        "JC-9H-TD-7D-QC-AC-KS-KD-7H-KH-9C-8D-AH-QD-AS-9D-"
        "AD-7C-TC-TS-JD-9S-8C-8S-8H-JH-KC-7S-QH-TH-JS-QS",
        -1,
    ),
    (
        "returns=margin",
        "TD-8C-TS-JC-7C-JS-KD-JD-QD-TH-9C-7H-AD-KH-AS-QC-"
        "JH-9D-8D-9S-9H-7D-AH-KS-TC-8H-KC-8S-QH-AC-7S-QS",
        1,
    ),
    (
        "returns=margin",
        "8S-9H-8D-KH-JC-KD-7S-JH-KC-7D-TD-8H-9C-9S-TS-AS-"
        "QC-AC-JS-QH-8C-9D-7C-AD-KS-QD-QS-7H-AH-TH-TC-JD",
        -4,
    ),
    (
        "returns=margin",
        "QS-7H-8S-8C-KD-AC-QH-9S-KC-7S-JD-7C-AD-QD-AS-9D-"
        "TD-JC-QC-8D-TC-9C-AH-KS-JS-JH-KH-TH-9H-8H-7D-TS",
        0,
    ),
    (
        "returns=margin",
        "TS-QS-KS-8H-JD-JC-7D-7C-QC-9C-KH-8C-KC-7H-TH-7S-"
        "9D-TC-QD-QH-8D-AH-9H-AC-AS-8S-KD-JH-TD-9S-AD-JS",
        1,
    ),
    (
        "",
        "TD-KD-KS-AS-9H-QC-KC-AD-JD-JS-JH-TH-8S-8C-7S-9S-"
        "7H-9C-7D-8D-AC-TC-KH-AH-9D-JC-7C-QH-QD-QS-TS-8H",
        0,
    ),
]


def reference_game(parameters, deal):
    return rehydrate.load_game(f"obstacle_race({parameters},deal={deal})")


@pytest.mark.parametrize(("parameters", "deal", "value"), REFERENCE)
def test_reference_values(parameters, deal, value):
    game = reference_game(parameters, deal)
    assert exact_search(game).value(game.opening, Budget()) == value


@pytest.mark.parametrize("below_zero", [True, False])
def test_every_total_with_all_four_queens_in_hand(below_zero):
    """From here play reaches both ends of the kernel's rows."""
    game = reference_game(
        f"hand_size=3,returns=margin,below_zero={below_zero}", "QS-QH-AS-QD-QC-7S"
    )
    search, start = exact_search(game), with_deal_drawn(game, 0).opening
    for total in range(121):
        position = copy.copy(start)
        position.total, position._legal = total, None
        for action in position.legal_actions():
            expected = AlphaBeta().value_after(position, action, Budget())
            assert search.value_after(position, action, Budget()) == expected


def test_keeping_fewer_layers_changes_no_value(monkeypatch):
    game = reference_game(*REFERENCE[2][:2])
    positions = [state.position for state in random_game(game, random.Random(0))]

    def values_and_work():
        search = exact_search(game)
        return [search.value(position, Budget()) for position in positions], search.positions

    values, work = values_and_work()
    monkeypatch.setattr(obstacle_race, "LARGEST_KEPT_LAYER", 8)
    values_again, more_work = values_and_work()
    assert values_again == values
    assert more_work > work


def test_a_stopped_search_can_be_asked_again():
    parameters, deal, value = REFERENCE[-2]
    game = reference_game(parameters, deal)
    search = exact_search(game)
    with pytest.raises(Stopped):
        search.value(game.opening, Budget(positions=1))
    assert search.value(game.opening, Budget()) == value


def test_a_bot_at_a_table_of_three_does_not_read_the_other_hands():
    game, rng = rehydrate.load_game("obstacle_race(players=3)"), random.Random(0)
    state = random_game(game, rng)[32 + 15]
    other = state.resample_from_infostate(0, rng.random)
    assert other.position.hands[1:] != state.position.hands[1:]
    first, second = (
        rehydrate.make_bot(game, player=0, simulations=60).advise(position)
        for position in (state, other)
    )
    assert first == second
    assert len({move.value for move in first}) > 1
