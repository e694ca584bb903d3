import functools

import pytest

import rehydrate
from helpers import labels, naive_value, played
from rehydrate_games.parts.cards.card import parse_cards

TWELVE = "abstrac(ranks=3,deal=AS-KH-QD-AC-KS-QH-AD-KC-AH-KD-QS-QC"


def after_takes(*takes):
    return played(f"{TWELVE})", *(f"take {count}" for count in takes))


@pytest.mark.parametrize(
    ("takes", "earned", "returns"),
    [
        ((3, 1, 3, 1, 3, 1), ["18 x 3 = 54", "3 x 9 = 27"], [27, -27]),
        ((1, 3, 1, 3, 1, 3), ["0 x 9 = 0", "17 x 3 = 51"], [51, -51]),
        ((3, 3, 3, 3), ["3 x 6 = 18", "3 x 6 = 18"], [0, 0]),
    ],
)
def test_scores(takes, earned, returns):
    state = after_takes(*takes)
    assert [fact.text for fact in state.view(0).facts] == earned
    assert state.returns() == returns
    assert ("change places" in state.view(0).prompt) == earned[0].endswith("= 0")


@pytest.mark.parametrize(
    ("cards", "points"),
    [
        ("9S TS JS QS QH QD AS", 7),
        ("KS KH KD KC", 8),
        ("9H TH JH QH KH", 6),
        ("9H TH JH QH KH AH", 12),
        ("9H TH QH KH AH", 3),
        ("KS AS 9S", 0),
        ("KS AS 9H", 0),
        ("9S TH JD", 0),
    ],
)
def test_points(cards, points):
    assert rehydrate.load_game("abstrac").settings.points(parse_cards(cards)) == points


def test_three_of_a_kind_can_score_otherwise():
    settings = rehydrate.load_game("abstrac(three_kind=5)").settings
    assert settings.points(parse_cards("KS KH KD AS AH AD AC")) == 5 + 8


def test_only_the_dealer_may_pass_and_only_first():
    assert list(labels(after_takes())) == ["pass", "take 1", "take 2", "take 3"]
    assert played(f"{TWELVE})", "pass").legal_actions() == [1, 2, 3]
    assert played(f"{TWELVE})", "pass", "take 1").legal_actions() == [1, 2, 3]
    assert played(f"{TWELVE},allow_pass=false)").legal_actions() == [1, 2, 3]
    assert after_takes(3, 3, 3, 1).legal_actions() == [1, 2]


def test_first_moves_and_their_values():
    start = after_takes()
    assert [naive_value(start.child(action)) for action in range(4)] == [0, -12, 0, 0]


def test_the_ways_to_take_a_full_line():
    game = rehydrate.load_game("abstrac(allow_pass=false)")
    position = game.with_parameters(deal="-".join(map(str, game.settings.deck))).opening
    offered = {}
    while not position.is_terminal():
        offered[len(position.line)] = position.legal_actions()
        position = position.child(1)

    @functools.cache
    def ways(left):
        return sum(ways(left - take) for take in offered[left]) if left else 1

    assert ways(24) == 1_389_537
    assert game.max_game_length() == 25


def test_what_tables_store_does_not_change():
    state = played(f"{TWELVE})", "pass", "take 2", "take 3")
    assert state.history() == [0, 2, 3]
    assert state.position_key() == "1 QHADKCAHKDQSQC/KSQDAC/ASKH"
    assert state.information_state_string(1).endswith("QS QC; 0 pass; 1 take 2; 0 take 3")
