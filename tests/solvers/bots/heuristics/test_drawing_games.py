"""The judgement of the bots for Thirty One, Six Card Golf, Chinese Ten, Dracula and Runger."""

import itertools
import random
import statistics

import pytest

import rehydrate
from helpers import labels, naive_value, random_game
from rehydrate_games.parts.cards.card import parse_cards
from rehydrate_games.runger import miss
from rehydrate_games.thirty_one import worth
from rehydrate_solvers.bots.heuristic import heuristic_of
from rehydrate_solvers.deals import Dealer, without_secret_deal
from tables_of_cards import deal


def secretly_dealt(name, *moves):
    """The position after these moves, with the deal unknown to a bot."""
    game, secret = without_secret_deal(rehydrate.load_game(name))
    state, dealer, moves = game.new_initial_state(), Dealer(0, secret), list(moves)
    while state.is_chance_node() or moves:
        by_chance = state.is_chance_node()
        state.apply_action(dealer.action(state) if by_chance else labels(state)[moves.pop(0)])
    return state


def choice(state, simulations=20):
    bot = rehydrate.make_bot(state.get_game(), state.current_player(), simulations=simulations)
    return state.action_to_string(bot.step(state))


def test_thirty_one_completes_a_suit_and_knocks_with_a_high_hand():
    name = f"thirty_one({deal('2C 3D AS', 'KS QS 2H', 'KH QH 9H')})"
    assert choice(secretly_dealt(name)) == "take AS"
    assert choice(secretly_dealt(name, "take AS")) == "give 2H"
    assert choice(secretly_dealt(name, "pass")) == "knock"


def test_thirty_one_expects_a_good_hand_behind_a_knock():
    def mean_worth(move):
        state, rng = secretly_dealt("thirty_one(deal=2C)", move), random.Random(0)
        determinize = heuristic_of(state.get_game()).determinizer(state, 1)
        determinizations = [determinize(rng.random) for _ in range(60)]
        assert all(len({*sum(w.hands, w.table), *w.deal.stock}) == 52 for w in determinizations)
        return statistics.mean(worth(position.hands[0]) for position in determinizations)

    assert mean_worth("knock") > mean_worth("pass") + 4


def test_golf_takes_the_card_that_pairs_its_queen():
    name = f"six_card_golf({deal('QS', 'QH 3H 4H 5H 6H 7H', '3D 4D')})"
    flips = ("flip 0", "flip 1") * 2
    assert choice(secretly_dealt(name, *flips)) == "pile"
    assert choice(secretly_dealt(name, *flips, "pile")) == "place 3"


@pytest.mark.parametrize(("own", "other", "ends"), [("KH", "JD", True), ("JH", "2D", False)])
def test_golf_ends_the_round_only_when_ahead(own, other, ends):
    name = f"six_card_golf(rounds=1,columns=1,flips=1,{deal('3S', own, '9H', other)})"
    assert (choice(secretly_dealt(name, "flip 0", "flip 0", "pile")) == "place 1") == ends


def test_chinese_ten_claims_the_red_ace_and_lays_down_a_black_card():
    small = "chinese_ten(rank_set=A459K6,table_size=4,players=2,{})"
    state = secretly_dealt(small.format(deal("AH AS 4S KC", "9C 6C 5H 5S 4D")))
    assert choice(state) == "play 9C"
    assert choice(state.child(labels(state)["play 9C"])) == "claim AH"
    state = secretly_dealt(small.format(deal("KS KH KD KC", "AH AD 4S 4D 5H")))
    assert choice(state) == "play 4S"


def test_dracula_kills_a_strong_row_with_its_joker():
    name = f"dracula(rounds=1,{deal('TH', '9H 2S 3C 4S', 'RJ 2C 3D 4C')})"
    assert choice(secretly_dealt(name, "9H on 3"), 200) in ("RJ on 5", "2C on 5", "4C on 5")


@pytest.mark.parametrize("seed", range(3))
def test_dracula_values_its_last_plays_exactly_once_the_stock_is_gone(seed):
    game = rehydrate.load_game("dracula(rounds=2,rank_set=A9QK,returns=margin)")
    state = random_game(game, random.Random(seed))[-6]
    player = state.current_player()
    advice = rehydrate.make_bot(game, player, simulations=50).advise(state)
    values = [(1 - 2 * player) * naive_value(state.child(m.action)) for m in advice]
    assert [move.value for move in advice] == values


@pytest.mark.parametrize("seed", range(8))
def test_runger_builds_the_best_total_that_its_hand_allows(seed):
    game = rehydrate.load_game("runger(rank_set=A258TK,suits=2)")
    state = next(s for s in random_game(game, random.Random(seed)) if not s.is_chance_node())
    plans = itertools.permutations(state.position.hand, 3)
    best = min(map(game.settings.total, plans), key=miss)
    while not state.is_terminal():
        state.apply_action(labels(state)[choice(state, 6)])
    assert game.settings.total(state.position.ladders[0]) == best


def test_runger_cancels_a_threat_and_stakes_on_good_hands_alone():
    name = f"runger(rules_175=true,{deal('AS 7S 5S 2C 3C', 'TH 9H RJ BJ AD')})"
    moves = [f"place {card}" for card in parse_cards("AS TH 7S 9H 5S")]
    assert choice(secretly_dealt(name, *moves)) == "place RJ"
    for hand, move in (("TH TS KS 2C 3C", "stake"), ("KH KS QS 2C 3C", "fold")):
        name = f"runger(wagers=true,{deal('2D 3D 4D 5D 6D', hand)})"
        assert choice(secretly_dealt(name, "stake")) == move


@pytest.mark.parametrize(
    "name",
    [
        "thirty_one(small,players=3,lives=2,rank_set=258TA)",
        "thirty_one(players=4,lives=1,max_turns=3)",
        "six_card_golf(players=3,rounds=2,columns=2,rank_set=A25K,must_place=true,max_turns=9)",
        "six_card_golf(rounds=1,flips=0,returns=margin,max_turns=12)",
        "chinese_ten(players=3,rank_set=A59K,sweep=true,returns=margin)",
        "dracula(rounds=2,reshuffle=true,hand_size=3,returns=margin)",
        "runger(players=4,rounds=3,wagers=true,ante=1,switch=true,rules_175=true,rank_set=A57JQK)",
        "runger(rungs=8,hand_size=12,aces=any,royal_ladder=true,fold=false)",
    ],
)
def test_advice_is_within_the_returns_in_every_variant(name):
    game = rehydrate.load_game(name)
    bots = [rehydrate.make_bot(game, p, simulations=4) for p in range(game.num_players())]
    turns = [state for state in random_game(game, random.Random(1)) if state.current_player() >= 0]
    for state in turns[:: 1 + len(turns) // 12]:
        advice = bots[state.current_player()].advise(state)
        assert [move.action for move in advice] == state.legal_actions()
        assert all(game.min_utility() <= move.value <= game.max_utility() for move in advice)
