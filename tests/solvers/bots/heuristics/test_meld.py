import random

import pytest

import rehydrate
from helpers import chance_action, played
from rehydrate_games.parts.families.melds import BIT, PACK, bits_of, deadwood, meld_mask, melds_in
from rehydrate_solvers.bots.heuristic import heuristic_of
from rehydrate_solvers.bots.heuristics.melding import outs
from tables_of_cards import choice, deal

DRAW = "draw from stock"
OTHER = "2H 4H 6H 8H TH 2C 4C 6C 8C TC"


@pytest.mark.parametrize("shortest", [2, 3])
def test_the_outs_are_the_cards_that_would_meld(shortest):
    rng = random.Random(0)
    for hand in (sum(rng.sample(BIT, 10)) for _ in range(30)):
        melding = [
            c for c in bits_of(PACK ^ hand) if any(m & c for m in melds_in(hand | c, shortest))
        ]
        assert outs(hand, shortest) == sum(melding)


@pytest.mark.parametrize("name", ["gin_rummy", "rummy"])
def test_a_card_that_melds_is_taken_and_a_lone_king_goes(name):
    hand = "3S 4S 7D 7S 9S 9D JD QD AH KH"
    assert choice(played(f"{name}({deal('5S', hand, OTHER)})")) == "take 5S from pile"
    assert choice(played(f"{name}({deal('QC', hand.replace('QD', '2D'), OTHER)})")) == DRAW
    assert choice(played(f"{name}({deal('QC', hand, OTHER, 'AC')})", DRAW)) == "discard KH"


def test_gin_knocks_with_the_least_and_lays_every_meld():
    name = f"gin_rummy({deal('QH', '3S 4S 5S 9S 9D 9C JD QD KD 2D', OTHER, '7C')})"
    assert choice(played(name, DRAW)) == "knock 7C"
    laid = ("knock 7C", "meld JD QD KD", "meld 9S 9D 9C")
    assert choice(played(name, DRAW, *laid)) == "meld 3S 4S 5S"


def test_gin_determinizes_better_hands_as_the_round_goes_on():
    game, rng = rehydrate.load_game("gin_rummy"), random.Random(0)
    state = game.new_initial_state()
    while state.position.turns < 16:
        state.apply_action(
            chance_action(state, rng) if state.is_chance_node() else state.legal_actions()[0]
        )
    plain, knowing = state.position.imaginer(0), heuristic_of(game).determinizer(state, 0)
    totals = []
    for determinize in (plain, knowing):
        determinizations = [determinize(rng.random) for _ in range(40)]
        totals.append(sum(deadwood(meld_mask(position.hands[1])) for position in determinizations))
        assert (
            len(
                {
                    tuple(sorted(position.hands[1] + position.deal.stock))
                    for position in determinizations
                }
            )
            == 1
        )
    assert totals[1] < 0.7 * totals[0]


def test_rummy_finds_the_meld_that_goes_out():
    cards = deal("KD", "5S 6S 7S 8S 7H", "2H 4H 6H 8H TH", "9S")
    state = played(f"rummy(hand_size=5,{cards})", DRAW)
    bot = rehydrate.make_bot(state.get_game(), 0, simulations=1)
    while state.current_player() == 0:
        state.apply_action(bot.step(state))
    assert state.returns() == [1, -1]


@pytest.mark.parametrize(
    "name",
    [
        "gin_rummy(ranks=7,hand_size=5,min_meld=2,gin_safe=true,target=20)",
        "gin_rummy(hand_size=1,knock_below=2,rounds=2,returns=margin)",
        "rummy(players=6,reshuffle=true,max_turns=30,rounds=2,returns=margin)",
        "rummy(ranks=6,suits=2,hand_size=4,max_turns=20)",
    ],
)
def test_bots_play_variants_to_the_end_and_their_rollouts_keep_to_the_rules(name):
    game, rng = rehydrate.load_game(name), random.Random(0)
    state, heuristic = game.new_initial_state(), heuristic_of(game)
    bots = [rehydrate.make_bot(game, player, simulations=2) for player in range(game.num_players())]
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(chance_action(state, rng))
        else:
            assert heuristic.rollout_move(state.position, rng.random) in state.legal_actions()
            state.apply_action(bots[state.current_player()].step(state))
