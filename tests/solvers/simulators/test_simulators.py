"""Each simulator against its game's own rules, move for move."""

import hashlib
import pkgutil
import random

import numba
import numpy as np
import pytest

import rehydrate
from helpers import DATA
from rehydrate_games.parts import melds
from rehydrate_games.registry import game_names
from rehydrate_solvers import simulators
from rehydrate_solvers.self_play.playing import final_return
from rehydrate_solvers.simulators import dracula, kernel
from rehydrate_solvers.simulators import melds as compiled_melds
from rehydrate_solvers.simulators import six_card_golf as golf
from rehydrate_solvers.support import spiel

GAMES = [m.name for m in pkgutil.iter_modules(simulators.__path__) if m.name in game_names()]
# Random play seldom reaches some rules unless these are set.
RARE = {
    "gin_rummy": [
        "knock_below=60,target=150",
        "knock_below=40,min_meld=2,gin_safe=true,ranks=7,hand_size=7",
        "hand_size=17,knock_below=50,rounds=3",
        "hand_size=4,min_meld=2,ranks=5,gin_safe=true",
    ],
    "rummy": ["hand_size=20", "ranks=6,players=3,hand_size=6,rounds=3,reshuffle=true"],
    "six_card_golf": ["rank_set=A2JK,players=2,max_turns=30,rounds=2"],
    "thirty_one": [
        "rank_set=9TA,players=3,lives=2",
        "rank_set=TJQK,suits=2,players=2,table_size=1",
    ],
    "chinese_ten": ["rank_set=5TJK,sweep=true,table_size=8"],
    "verish_ne_verish": ["ranks=3,players=3", "ranks=4,suits=2,players=5,max_play=4"],
    "last_man_standing": [
        "size=5,collect=true,kings=true,beaming=true",
        "size=5,collect=true,redeal=ordered,players=3",
        "size=3,collect=true,beaming=true",
    ],
}


def random_variant(name, rng):
    """Each parameter is changed with odds of one in two."""
    base = rehydrate.load_game(name)
    while True:
        changes = {}
        for key, field in base.settings._fields().items():
            allowed = field.metadata.get("allowed", ())
            if isinstance(field.default, bool):
                allowed = (True, False)
            elif key == "rank_set":
                allowed = ["A" + "".join(rng.sample("23456789TJQK", rng.randint(2, 11))), "A59TK"]
            if allowed and rng.random() < 0.5:
                changes[key] = rng.choice(allowed[: 3 if key in ("rounds", "lives") else 30])
        try:
            return base.with_parameters(**changes)
        except rehydrate.RehydrateError:
            continue


def variants(name, count):
    rng = random.Random(name)
    named = ["", "small", *RARE.get(name, ()), *RARE.get(name, ())]
    games = [rehydrate.load_game(f"{name}({parameters})") for parameters in named]
    return games + [random_variant(name, rng) for _ in range(count)]


def states_of(game, rng, most=250):
    """Moves of the later kinds, such as a knock or a meld, are favoured."""
    state = spiel.past_chance(game.new_initial_state(), rng)
    for _ in range(most):
        yield state
        if state.is_terminal():
            return
        actions = state.legal_actions()
        action = actions[-1] if rng.random() < 0.25 else rng.choice(actions)
        state = spiel.past_chance(state.child(action), rng)


def features_of(simulation, state):
    actions, out = simulation.moves(state), np.zeros(kernel.MOST_FEATURES, np.int32)
    out[0] = 1
    simulation.simulator.kernels.describe(state, actions, len(actions), out)
    return out[1 : out[0]].tolist()


def determinized(simulation, state, player, luck):
    other = state.copy()
    other[kernel.LUCK] = luck
    simulation.simulator.kernels.determinize(other, player)
    return other


@pytest.mark.parametrize("name", GAMES)
def test_it_follows_the_rules_move_for_move(name):
    """Loading fails if the rules deal a card that the simulator could not have drawn."""
    rng, endings = random.Random(0), 0
    for game in variants(name, 25):
        simulation = simulators.simulation_of(game)
        for state in states_of(game, rng):
            loaded = simulation.load(state.position)
            assert loaded[kernel.PLAYER] == state.current_player(), (game, state.history())
            if state.is_terminal():
                returns = [final_return(loaded, seat) for seat in range(game.num_players())]
                assert returns == pytest.approx(state.returns()), (game, state.history())
                endings += 1
            else:
                moves = simulation.moves(loaded).tolist()
                assert moves == state.legal_actions(), (game, state.history())
                assert features_of(simulation, loaded).count(kernel.END) == len(moves) + 1
    assert endings >= 10


@pytest.mark.parametrize("name", GAMES)
def test_it_draws_from_the_same_cards_as_the_rules(name):
    """For the first card of the deal, and the first after each move."""
    rng = random.Random(1)
    for game in [game for game in variants(name, 4) if not game.settings.deal]:
        simulation = simulators.simulation_of(game)
        rules, bit_of = simulation.simulator.kernels, simulation.simulator.bit_of

        def takes(state, act, *action, bit_of=bit_of):
            for card, bit in enumerate(bit_of):
                scripted = np.append(state, bit)
                scripted[kernel.SCRIPT] = len(state)
                act(scripted, *action)
                if scripted[kernel.SCRIPT] > len(state):
                    yield card

        assert list(takes(simulation.blank, rules.start)) == list(game.settings.deck)
        for state in list(states_of(game, rng, 150))[:-1]:
            action = rng.choice(state.legal_actions())
            if (pile := (deal := state.child(action).position.deal).open_pile) and not pile.fixed:
                taken = takes(simulation.load(state.position), rules.play, action)
                assert list(taken) == sorted(pile.packet.among or deal.stock), game


@pytest.mark.parametrize("name", GAMES)
def test_features_and_determinizations_show_no_hidden_card(name):
    rng, changed, hidden = random.Random(2), 0, 0
    for game in variants(name, 6):
        simulation = simulators.simulation_of(game)
        for state in list(states_of(game, rng, 70))[:-1][::5]:
            player, loaded = state.current_player(), simulation.load(state.position)
            twin = simulation.load(state.resample_from_infostate(player, rng.random).position)
            drawn = determinized(simulation, loaded, player, 7)
            assert drawn.tolist() == determinized(simulation, twin, player, 7).tolist(), game
            seen = features_of(simulation, loaded)
            assert seen == features_of(simulation, twin) == features_of(simulation, drawn), game
            assert simulation.moves(drawn).tolist() == state.legal_actions()
            other = determinized(simulation, loaded, player, 8)
            hidden += game.hidden_cards
            changed += drawn[kernel.OWN :].tolist() != other[kernel.OWN :].tolist()
    assert hidden / 2 <= changed <= hidden


def test_a_rule_that_differs_and_a_card_that_shows_are_caught(monkeypatch):
    true = dracula.SIMULATOR
    wrong = true._replace(
        parameters=lambda s: [*dracula.parameters(s)[:3], max(s.hand_size - 1, 1)]
    )
    monkeypatch.setattr(dracula, "SIMULATOR", wrong)
    with pytest.raises((AssertionError, RuntimeError)):
        test_it_follows_the_rules_move_for_move("dracula")
    peeking = true._replace(kernels=true.kernels._replace(determinize=golf.determinize))
    monkeypatch.setattr(dracula, "SIMULATOR", peeking)
    with pytest.raises(AssertionError):
        test_features_and_determinizations_show_no_hidden_card("dracula")


@pytest.mark.parametrize("shortest", [2, 3])
def test_compiled_deadwood_is_that_of_the_rules(shortest):
    rng = random.Random(0)
    for ranks, cards in [(13, 10), (5, 11), (6, 16)] * 150:
        hand = sum(1 << bit for bit in rng.sample(range(4 * ranks), cards))
        assert _deadwood(hand, shortest) == melds.deadwood(hand, shortest)


@numba.njit
def _deadwood(hand, shortest):
    return compiled_melds.deadwood(hand, shortest)


def digest_of_features(name):
    digest, rng, game = hashlib.sha256(), random.Random(3), rehydrate.load_game(name)
    simulation = simulators.simulation_of(game)
    for state in [state for _ in range(3) for state in list(states_of(game, rng, 100))[:-1]]:
        digest.update(str(features_of(simulation, simulation.load(state.position))).encode())
    return digest.hexdigest()[:16]


@pytest.mark.parametrize("name", GAMES)
def test_features_are_those_that_stored_networks_learned(name):
    pins = dict(map(str.split, (DATA / "networks" / "features.txt").read_text().splitlines()))
    assert digest_of_features(name) == pins[name]
