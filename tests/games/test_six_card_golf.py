import random

import pytest

import rehydrate
from helpers import labels, naive_value, played, random_game
from rehydrate_games.parts.cards.card import parse_cards
from rehydrate_games.six_card_golf import grid_score
from rehydrate_solvers.deals import Dealer, without_secret_deal
from tables_of_cards import cards_in_zones, deal, stock_of

ALSO_CONFORMS = ["small,rounds=2,flips=0,max_turns=9"]

DEAL = deal("5S", "2S 7H KD 2H 7C 6S", "JS 2D 9H QS AC 9D", "3C 4C 8C TC 3D 4D 8D")
FLIPS = ("flip 0", "flip 1", "flip 0", "flip 1")
PASS = ("pile", "discard")
FIVE_UP = (*FLIPS, *(move for n in (2, 3, 4) for move in ("stock", f"place {n}", *PASS)))


def golf(parameters, *moves):
    return played(f"six_card_golf({parameters},{DEAL})", *moves)


@pytest.mark.parametrize(
    ("grid", "score"),
    [("2S 7H KD 2H 7C 5S", 5), ("JS 2D 9H QS AC 9D", 19), ("8S 8H 2C 3D 4D KH", 21)],
)
def test_a_pair_in_a_column_scores_nothing(grid, score):
    assert grid_score(parse_cards(grid)) == score


def test_a_card_from_the_pile_may_be_put_back_unless_that_is_barred():
    assert golf("", *FLIPS, "pile").legal_actions() == [8, 9, 10, 11, 12, 13, 14]
    assert golf("must_place=true", *FLIPS, "pile").legal_actions() == [8, 9, 10, 11, 12, 13]
    later = (*FLIPS, "pile", "place 0", "stock")
    assert len(golf("", *later).legal_actions()) == 7
    assert len(golf("must_place=true", *later).legal_actions()) == 7


def test_the_sixth_card_ends_the_round_at_once():
    state = golf("rounds=1,returns=margin", *FIVE_UP, "stock")
    ends = [label for label, action in labels(state).items() if state.child(action).is_terminal()]
    assert ends == ["place 5"]
    last = state.child(labels(state)["place 5"])
    # 2 7 3 over 4 8 10, against the untouched grid of 19.
    assert (last.position.scores, last.returns()) == ((30, 19), [-11, 11])


def test_a_stalled_round_is_scored_as_it_stands_and_the_start_moves_on():
    state = golf("max_turns=2", *FLIPS, *PASS, *PASS)
    assert state.position.scores == (6, 19)
    assert state.child(0).current_player() == 1


def test_face_down_cards_stay_out_of_sight_even_if_the_deal_names_them():
    state = golf("", *FLIPS)
    seen = f"{state.information_state_string(0)} {state.observation_string(0)} {state}"
    named = [card.name for card in state.get_game().settings.deck if card.name in seen]
    assert sorted(named) == ["2D", "2S", "5S", "7H", "JS"]


def test_a_new_stock_is_made_of_the_buried_discards_alone():
    name = "six_card_golf(small,max_turns=9)"
    opening = ("flip 0", "deal 2S", "flip 0", "deal KS", "stock", "deal 5H", "discard", "stock")
    assert list(labels(played(name, *opening))) == ["deal 5S"]
    state = played(name, *opening, "deal 5S", "place 1")
    assert list(labels(state)) == ["deal 2H", "deal KH"]


def test_a_secret_deal_gives_each_slot_its_card_in_any_order_of_play():
    game, secret = without_secret_deal(golf("rounds=1,max_turns=2").get_game())
    state, dealer = game.new_initial_state(), Dealer(0, secret)
    moves = ["flip 5", "flip 2", "flip 4", "flip 0", "stock", "place 3", "pile", "place 1"]
    while not state.is_terminal():
        by_chance = state.is_chance_node()
        state.apply_action(dealer.action(state) if by_chance else labels(state)[moves.pop(0)])
    assert state.position.grids == tuple(map(parse_cards, ["2S7HKD3C7C6S", "JS2H9HQSAC9D"]))


@pytest.mark.parametrize(
    "parameters",
    [
        "max_turns=2,returns=margin",
        f"rounds=2,flips=0,max_turns=1,returns=margin,{deal('5S 2S KS 2H KH')}",
    ],
)
def test_merging_positions_by_rank_keeps_the_value(parameters):
    game = rehydrate.load_game(f"six_card_golf(small,{parameters})")
    root = game.new_initial_state()
    assert rehydrate.solve(game).value == pytest.approx(naive_value(root))


@pytest.mark.parametrize(
    ("parameters", "fault"), [("columns=1", "flips must be below"), ("rank_set=A23", "needs 14")]
)
def test_parameters_that_do_not_fit_are_refused(parameters, fault):
    with pytest.raises(rehydrate.RehydrateError, match=fault):
        rehydrate.load_game(f"six_card_golf({parameters})")


@pytest.mark.parametrize("parameters", ["players=4", "rank_set=A25K", "players=3,flips=0,suits=2"])
def test_no_card_is_lost_or_doubled(parameters):
    game = rehydrate.load_game(f"six_card_golf(rounds=2,{parameters})")
    states = random_game(game, random.Random(0))
    for state in (state for state in states if not state.is_chance_node()):
        position = state.position
        cards = cards_in_zones(state, "Grid", "Pile", "Taken") + stock_of(state)
        assert sorted([*cards, *position.reshuffled]) == list(game.settings.deck)
        face_down = sum(grid.count(None) for grid in position.grids)
        assert len(stock_of(state)) == face_down + position.first_stock
    assert states[-1].position.rounds_played == 2


def test_action_numbers_and_strings_are_pinned():
    assert labels(golf("", "flip 1")) == {f"flip {slot}": slot for slot in (0, 2, 3, 4, 5)}
    assert labels(golf("", *FLIPS)) == {"stock": 6, "pile": 7}
    state = golf("flips=1", "flip 0", "flip 4", "stock", "place 2")
    assert state.information_state_string(1) == (
        "Player 1: 5S; 0 flip 0 2S; 1 flip 4 AC; 0 stock 3C; Player 0 draws 3C.; 0 place 2 KD"
    )
    assert state.position_key() == "1 1 38 2?3???/????A?/K/5//?"
