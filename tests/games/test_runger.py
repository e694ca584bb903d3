import random

import pytest

import rehydrate
from helpers import labels, played, random_game
from rehydrate_games.parts.cards.card import parse_cards
from rehydrate_games.runger import miss
from tables_of_cards import cards_in_zones, deal, determinizations, stock_of

ALSO_CONFORMS = [
    "players=3,rounds=2,wagers=true,ante=1,carry_over=false,fold=false,rungs=4,rank_set=A57JQK,"
    "rules_175=true,royal_ladder=true,switch=true"
]


def after(parameters, hands, moves=""):
    """A move is a card to place, or else a label with underscores."""
    words = [f"place {m}" if m.isupper() else m.replace("_", " ") for m in moves.split()]
    return played(f"runger({parameters},{deal(hands)})", *words)


@pytest.mark.parametrize(
    ("ladder", "previous", "anywhere"),
    [
        ("KS TH AH", 20, 20),
        ("AH TH KS", 11, 20),
        ("TH KS AH", 11, 20),
        ("9C KH AH", 10, 10),
        ("9H 2H AH", 13, 20),
        ("RJ AS 5D", 6, 6),
    ],
)
def test_an_ace_copies_a_number_of_its_suit(ladder, previous, anywhere):
    rules = [rehydrate.load_game(name).settings for name in ("runger", "runger(aces=any)")]
    assert [settings.total(parse_cards(ladder)) for settings in rules] == [previous, anywhere]


def test_under_beats_over_and_equal_totals_tie():
    assert sorted([18, 19, 20, 21, 22], key=miss) == [20, 19, 21, 18, 22]
    hands = "TS 9S KS TH 9H KH TD 9D 2D"
    state = after("players=3,hand_size=3", hands, "TS TH TD 9S 9H 9D KS KH 2D")
    assert state.returns() == [0, 0, 0]
    assert "Players 0 and 1 tie." in state.view(0).prompt


def test_folding_leaves_the_round_unless_it_is_barred():
    hands = "TS 9S TH 9H TD 9D"
    assert after("players=3,rungs=2,hand_size=2", hands, "fold TH fold").returns() == [
        -0.5,
        1,
        -0.5,
    ]
    assert "fold" not in labels(after("players=3,rungs=2,hand_size=2,fold=false", hands))
    assert "fold" in labels(after("players=3,rungs=2,hand_size=2,fold=false,wagers=true", hands))


@pytest.mark.parametrize(
    ("answer", "returns"), [("RJ", [-1, 1]), ("BJ", [1, -1]), ("4D", [1, -1]), ("fold", [1, -1])]
)
def test_only_the_angel_cancels_a_175(answer, returns):
    hands = "AS 7S 5S 2C 3C TH 9H RJ BJ 4D"
    assert after("rules_175=true", hands, f"AS TH 7S 9H 5S {answer}").returns() == returns


@pytest.mark.parametrize(("answer", "winner"), [("BJ", 1), ("AC", 1), ("8C", 0)])
def test_a_joker_or_a_175_cancels_a_triple_ace(answer, winner):
    state = after("rules_175=true", "AS AH AD 2C 3C 7C 5C AC BJ 8C", f"AS 7C AH 5C AD {answer}")
    assert state.returns()[winner] == 1


def test_a_cancelled_combination_is_spent_and_a_175_that_cancels_is_a_new_threat():
    hands, rules = "AS AH AD AC 3C 2C TC 9C BJ KC 8C 4C", "rules_175=true,rungs=4"
    assert after(rules, hands, "AS TC AH 9C AD BJ AC KC").returns() == [-1, 1]
    hands = "AS AH AD RJ 3C 2C 7C 5C AC KC 8C 4C"
    assert after(rules, hands, "AS 7C AH 5C AD AC 3C").returns() == [-1, 1]
    assert after(rules, hands, "AS 7C AH 5C AD AC RJ").current_player() == 1


def test_a_card_that_completes_both_counts_as_the_175():
    hands = "AH AD 7S 5S AS 2C 3C TC 9C KC QC BJ JC 2D"
    state = after("rules_175=true,rungs=5", hands, "AH TC AD 9C 7S KC 5S QC AS BJ")
    assert state.returns() == [1, -1]


def test_a_royal_ladder_wins_at_once_against_a_full_ladder_and_falls_to_a_joker():
    royal, twenty = "KS QS JS 2C 3C", "TH TD KH 4C"
    moves = "TH QS TD KS KH JS"
    assert after("royal_ladder=true", f"{twenty} 5C {royal}", moves).returns() == [-1, 1]
    assert after("", f"{twenty} 5C {royal}", moves).returns() == [1, -1]
    state = after("royal_ladder=true,switch=true", f"{royal} {twenty} BJ", "QS TH KS TD JS BJ")
    assert state.returns() == [-1, 1]


def test_a_joker_swaps_hands_and_both_players_remember_them():
    hands = "RJ 2S 3S 4S 5S 2H 3H 4H 5H 6H 2D 3D 4D 5D 6D"
    state = after("players=3,switch=true", hands, "RJ")
    assert labels(state) == {"swap with 1": 57, "swap with 2": 58}
    assert after("switch=true", hands, "RJ").position.hands[1] == parse_cards("2S 3S 4S 5S")
    dealt = [f"deal {card}" for card in ["2S", "3S", "4S", "5S", "RJ", *hands.split()[5:]]]
    state = played("runger(players=3,switch=true)", *dealt, "place RJ", "swap with 2")
    assert state.position.hands[0] == parse_cards("2D 3D 4D 5D 6D")
    for player, unknown in ((0, {1}), (2, {1}), (1, {0, 2})):
        seats = zip(
            *(position.hands for position in determinizations(state, player, 4)), strict=True
        )
        assert {seat for seat, guesses in enumerate(seats) if len(set(guesses)) > 1} == unknown


TIED = "stake stake stake TS TH 2S"
ONE_RUNG = "players=3,wagers=true,rungs=1,hand_size=1"


def test_a_tied_pot_goes_to_the_next_winner():
    second = "deal_2S deal_9S deal_3S stake stake fold 2S 9S"
    assert after(f"{ONE_RUNG},rounds=2", "TS TH 2S", f"{TIED} {second}").returns() == [-2, 3, -1]
    shared = after(f"{ONE_RUNG},rounds=2,carry_over=false", "TS TH 2S", f"{TIED} {second}")
    assert shared.returns() == [-0.5, 1.5, -1]


def test_the_last_pot_is_shared_and_a_lone_stake_wins_the_antes():
    assert after(ONE_RUNG, "TS TH 2S", TIED).returns() == [0.5, 0.5, -1]
    assert after(f"{ONE_RUNG},ante=2", "TS TH 2S", "fold fold fold").returns() == [0, 0, 0]
    assert after(f"{ONE_RUNG},ante=2", "TS TH 2S", "stake fold fold").returns() == [4, -2, -2]


def test_the_winner_starts_the_next_round():
    state = after(f"{ONE_RUNG},rounds=2", "TS TH 2S", "fold fold stake deal_2S deal_3S deal_4S")
    assert state.current_player() == 2


@pytest.mark.parametrize("wagers", [False, True])
def test_with_no_ante_neither_player_has_an_edge(wagers):
    name = f"runger(rungs=1,hand_size=2,rank_set=A9TK,suits=1,wagers={wagers})"
    assert rehydrate.solve(name, method="lp").value == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("parameters", "fault"),
    [
        ("ante=1", "wagers=true"),
        ("hand_size=4,switch=true", "at least 5"),
        ("hand_size=2", "at least 3"),
        ("players=3,suits=1", "needs 15 cards"),
    ],
)
def test_parameters_that_do_not_fit_are_refused(parameters, fault):
    with pytest.raises(rehydrate.RehydrateError, match=fault):
        rehydrate.load_game(f"runger({parameters})")


@pytest.mark.parametrize("seed", range(3))
def test_no_card_or_chip_is_lost(seed):
    game = rehydrate.load_game(f"runger({ALSO_CONFORMS[0]})").with_parameters(rounds=8, players=4)
    states = random_game(game, random.Random(seed))
    for state in (state for state in states if not state.is_chance_node()):
        cards = cards_in_zones(state, "Hand", "Ladder") + stock_of(state)
        assert sorted(cards) == list(game.settings.deck)
        assert sum(state.position.chips) + state.position.pot == 0
    assert states[-1].position.rounds_played == 8


def test_action_numbers_and_strings_are_pinned():
    assert labels(after("small", "AS TH 9S KS")) == {"stake": 54, "fold": 55}
    state = after("small", "AS TH 9S KS", "stake stake TH")
    assert labels(state) == {"place 9S": 7, "place KS": 11, "fold": 55}
    assert (
        state.information_state_string(1) == "Player 1: ?? ?? 9S KS; 0 stake; 1 stake; 0 place TH"
    )
