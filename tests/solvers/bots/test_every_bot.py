"""What the bot of every game must do."""

import random

import pytest

import rehydrate
from helpers import movers, random_game
from rehydrate_games.parts.spiel.game import REGISTRY

POSITIONS = 6


def settings_to_check():
    for name, game in sorted(REGISTRY.items()):
        about = game.rules.about
        is_long = about.settings.defaults().get("rounds", 1) > 3  # only its start is looked at
        yield f"{name}(rounds=3)" if is_long else name
        if about.settings.defaults().get("players", about.players[-1]) != about.players[-1]:
            yield f"{name}(players={about.players[-1]})"


@pytest.mark.parametrize("name", list(settings_to_check()))
def test_two_pasts_that_look_alike_get_the_same_advice(name):
    game, rng = rehydrate.load_game(name), random.Random(0)
    bots = [rehydrate.make_bot(game, p, simulations=6) for p in range(game.num_players())]
    for bot in bots:
        bot.adviser = bots[0].adviser
    turns = []
    while len(turns) < 2 * POSITIONS:
        turns += [
            s for s in random_game(game, rng)[:400] if movers(s) and len(s.legal_actions()) > 1
        ]
    differed = 0
    for state in rng.sample(turns, POSITIONS):
        player = movers(state)[0]
        twin = state.resample_from_infostate(player, rng.random)
        advice = bots[player].advise(state)
        assert [move.action for move in advice] == state.legal_actions(player)
        assert sum(move.probability for move in advice) == pytest.approx(1)
        if twin.history() != state.history():
            assert bots[player].advise(twin) == advice
            differed += 1
    assert differed or not game.hidden_cards


@pytest.mark.parametrize(
    "name",
    [
        "thirty_one(small,players=3,lives=2,rank_set=258TA)",
        "thirty_one(players=4,lives=1,max_turns=3)",
        "six_card_golf(players=3,rounds=2,columns=2,rank_set=A25K,must_place=true,max_turns=9)",
        "six_card_golf(rounds=1,flips=0,returns=margin,max_turns=12)",
        "chinese_ten(players=3,rank_set=A59K,sweep=true,returns=margin)",
        "dracula(rounds=2,reshuffle=true,hand_size=3,returns=margin)",
        "gin_rummy(ranks=7,hand_size=5,min_meld=2,gin_safe=true,target=20)",
        "gin_rummy(hand_size=1,knock_below=2,rounds=2,returns=margin)",
        "rummy(players=6,reshuffle=true,max_turns=30,rounds=2,returns=margin)",
        "rummy(ranks=6,suits=2,hand_size=4,max_turns=20)",
        "verish_ne_verish(players=4,max_turns=60,max_play=4)",
        "verish_ne_verish(ranks=5,suits=3,max_play=1)",
        "bugami(players=7,rounds=2)",
        "last_man_standing(size=5,players=3,collect=true)",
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
