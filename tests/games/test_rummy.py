import random

import pytest

import rehydrate
from helpers import labels, played, random_game
from rehydrate_games.parts.cards.card import card_named, parse_cards
from rehydrate_games.parts.families.melds import named
from tables_of_cards import cards_in_zones, deal, determinizations, mask, stock_of

ALSO_CONFORMS = [
    "ranks=5,suits=2,hand_size=3,max_turns=10,rounds=2",
    "ranks=5,suits=2,hand_size=3,max_turns=12,reshuffle=true",
]

DRAW = "draw from stock"


def turn(hand, table=(), top="KD", stock="QC"):
    """Player 0's first turn, with these melds put on the table."""
    other = " ".join(["AD", "2D", "3D", "4D", "5D", "6D"][: len(hand.split())])
    state = played(f"rummy(hand_size={len(hand.split())},{deal(top, hand, other, stock)})")
    state.position = state.position.copied()
    state.position.table = tuple(map(mask, table))
    return state


def then(state, *moves):
    for move in moves:
        state = state.child(labels(state)[move])
    return state


def plays(state):
    return [label for label in labels(state) if not label.startswith("discard")]


def test_a_card_goes_on_the_run_or_the_set_and_then_the_next_may_follow():
    state = then(turn("7H 8H AC", ["4H 5H 6H", "7S 7D 7C"]), DRAW)
    assert plays(state) == ["lay 7H on set", "lay 7H on run"]
    assert len(labels(state)) == 6
    assert plays(then(state, "lay 7H on run")) == ["lay 8H on run"]
    assert plays(then(state, "lay 7H on set")) == []


def test_a_meld_may_not_leave_only_the_card_from_the_pile():
    state = then(turn("7S 8S 9S"), "take KD from pile")
    assert list(labels(state)) == ["discard 7S", "discard 8S", "discard 9S"]
    state = turn("7S 8S 9S", top="QC", stock="KD")
    assert then(state, DRAW, "meld 7S 8S 9S", "discard KD").returns() == [1, -1]


def test_the_card_from_the_pile_must_be_laid_off_if_it_is_left_alone():
    state = then(turn("7S 8S 9S", top="TS"), "take TS from pile", "meld 7S 8S 9S")
    assert list(labels(state)) == ["lay TS on run"]
    assert then(state, "lay TS on run").returns() == [1, -1]
    assert plays(then(turn("7H", ["4H 5H 6H"]), "take KD from pile")) == []


def test_one_meld_a_turn_and_none_after_laying_off():
    state = then(turn("2S 3S 4S 9H 9D", stock="9C"), DRAW)
    assert plays(state) == ["meld 9H 9D 9C", "meld 2S 3S 4S"]
    assert plays(then(state, "meld 2S 3S 4S")) == plays(then(state, "meld 9H 9D 9C")) == []
    assert plays(then(turn("2S 3S 4S 7H", ["4H 5H 6H"]), DRAW, "lay 7H on run")) == []


def test_a_card_between_two_runs_joins_the_lower():
    state = then(turn("5H JS"), DRAW)
    state.position.table = (mask("2H 3H 4H"), mask("6H 7H 8H"))
    assert named(*then(state, "lay 5H on run").position.table) == "2H 3H 4H 5H, 6H 7H 8H"


@pytest.mark.parametrize(
    ("returns", "expected"), [("win", [1, -0.5, -0.5]), ("margin", [29, -14.5, -14.5])]
)
def test_the_winner_scores_every_card_left_melds_included(returns, expected):
    cards = deal("JD", "2H 3H 4H", "AS KD 2S", "5C 6C 7C", "QC")
    state = played(f"rummy(players=3,hand_size=3,returns={returns},{cards})")
    state.position = state.position.copied()
    state.position.shed(1, card_named("2S"))
    assert then(state, DRAW, "meld 2H 3H 4H", "discard QC").returns() == expected


def test_hands_are_smaller_for_more_players():
    sizes = [rehydrate.load_game(f"rummy(players={n})").settings.cards_each for n in range(2, 7)]
    assert sizes == [10, 7, 7, 6, 6]
    with pytest.raises(rehydrate.RehydrateError, match="need 56 cards, not 52"):
        rehydrate.load_game("rummy(players=6,hand_size=9)")


SEVEN = f"ranks=7,suits=1,hand_size=2,{deal('AS', '2S 5S', '3S 6S', '4S 7S')}"
TO_THE_END = (DRAW, "discard 4S", DRAW, "discard 7S", DRAW)


def test_the_pile_is_turned_over_and_its_oldest_card_may_be_discarded():
    state = played(f"rummy({SEVEN})", *TO_THE_END)
    assert (state.position.hand, stock_of(state)) == (
        parse_cards("2S 5S AS"),
        [*parse_cards("4S 7S")],
    )
    assert "discard AS" in labels(state)
    assert {position.deal.on_top for position in determinizations(state, 1, 3)} == {
        parse_cards("4S 7S")
    }


def test_a_reshuffled_pile_is_drawn_by_chance():
    state = played(f"rummy(reshuffle=true,{SEVEN})", *TO_THE_END)
    assert list(labels(state)) == ["deal 4S", "deal 7S", "deal AS"]
    drawn = {str(position.hands[0]) for position in determinizations(then(state, "deal 7S"), 1)}
    assert drawn == {"(2S, 4S, 5S)", "(2S, 5S, 7S)", "(2S, 5S, AS)"}


def test_a_stalled_round_scores_nothing_and_the_start_moves_on():
    state, starters = played("rummy(players=3,rounds=3,max_turns=1)"), []
    while not state.is_terminal():
        starters += [state.current_player()] * (DRAW in labels(state))
        state.apply_action(state.legal_actions()[0])
    assert (starters, state.returns()) == ([0, 1, 2], [0, 0, 0])


@pytest.mark.parametrize("rules", ["max_turns=80", "players=6,reshuffle=true,max_turns=60"])
def test_no_card_is_lost_or_doubled_and_the_last_state_can_be_resampled(rules):
    game, rng = rehydrate.load_game(f"rummy({rules})"), random.Random(0)
    for states in (random_game(game, rng) for _ in range(2)):
        for state in (state for state in states if not state.is_chance_node()):
            cards = cards_in_zones(state, "Hand", "Pile", "Sets", "Runs") + stock_of(state)
            assert sorted(cards) == list(game.settings.deck)
        assert any("new stock" in news for news in state.position.announcements())
        for position in determinizations(state, 1, 2):
            held = sum(position.hands, ()) + position.deal.stock
            assert sorted(held) == sorted(sum(state.position.hands, ()) + state.position.deal.stock)


@pytest.mark.parametrize("name", ["rummy", "gin_rummy"])
def test_a_card_taken_from_the_pile_stays_in_every_determinized_hand(name):
    state = played(f"{name}(deal=AD)")
    while not state.position.turns:
        state.apply_action(state.legal_actions()[1 if DRAW in labels(state) else 0])
    hands = {position.hands[0] for position in determinizations(state, 1)}
    assert all(card_named("AD") in hand for hand in hands)
    assert len(hands) > 20


def test_action_numbers_and_strings_are_pinned():
    assert rehydrate.load_game("rummy").num_distinct_actions() == 254
    state = then(turn("7H 8H 9H", ["4H 5H 6H", "7S 7D 7C"]), DRAW)
    moves = ("discard 7H", "meld 7H 8H 9H", "lay 7H on set", "lay 7H on run")
    assert [labels(state)[move] for move in moves] == [20, 123, 168, 220]
    name = f"rummy(small,{deal('2S', 'AS 3S', '2H 3D')})"
    assert played(name, "take 2S from pile", "meld AS 2S 3S").information_state_string(0) == (
        "Player 0: 2S 3S AS ?? ??; 0 take 2S from pile; 0 meld AS 2S 3S 2H 3D; Player 1 is left"
        " with 2H 3D.; Player 0 goes out and scores 5. Player 0 wins with 5."
    )
