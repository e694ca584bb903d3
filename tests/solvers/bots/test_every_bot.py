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
