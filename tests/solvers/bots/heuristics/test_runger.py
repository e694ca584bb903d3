import itertools
import random

import pytest

import rehydrate
from helpers import labels, random_game
from rehydrate_games.parts import parse_cards
from rehydrate_games.runger import miss
from tables_of_cards import deal, secretly_dealt


def choice(state, simulations=20):
    bot = rehydrate.make_bot(state.get_game(), state.current_player(), simulations=simulations)
    return state.action_to_string(bot.step(state))


@pytest.mark.parametrize("seed", range(8))
def test_runger_builds_the_best_total_that_its_hand_allows(seed):
    game = rehydrate.load_game("runger(rank_set=A258TK,suits=3,players=3)")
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
