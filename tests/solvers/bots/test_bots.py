import collections
import random
import statistics

import numpy as np
import pytest
from open_spiel.python.algorithms import evaluate_bots

import rehydrate
from helpers import chance_action, naive_value, played, random_game, random_uptake, slow
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.specialists import exact_search
from rehydrate_solvers.tables.cache import cache_path

LEVELS = ["random", "easy", "medium", "hard", "best"]


@pytest.mark.parametrize("with_table", [False, True])
@pytest.mark.parametrize("seat", [0, 1])
def test_best_keeps_all_that_it_is_given_against_every_line(seat, with_table):
    def follow(state):
        if state.current_player() == seat:
            child = state.child(bot.step(state))
            assert naive_value(child) == naive_value(state)
            follow(child)
            return
        for action in state.legal_actions():
            follow(state.child(action))

    for seed, variant in enumerate(["", "blocking=true", "stuck=end"] * 2):
        game = random_uptake(f"rows=2,cols=5,{variant}", seed)
        bot = rehydrate.make_bot(game, seat, table=rehydrate.solve(game) if with_table else None)
        follow(game.new_initial_state())


@pytest.mark.parametrize("seat", [0, pytest.param(1, marks=slow)])
def test_best_gets_at_least_the_value_of_a_full_deal(seat):
    deal = "3C-9C-2H-7H-TH-JH-5H-4H-2C-QH-KH-QC-7C-5C-6C-8H-6H-8C-TC-9H-4C-JC-3H-KC"
    game, value = rehydrate.load_game(f"uptake(deal={deal})"), [6, -6][seat]
    bots = [rehydrate.make_bot(game, seat)] * 2
    for level in ("random", "hard", "best"):
        bots[1 - seat] = rehydrate.make_bot(game, 1 - seat, level, seed=1, simulations=2000)
        returns = evaluate_bots.evaluate_bots(game.new_initial_state(), bots, np.random)
        assert returns[seat] >= value


def test_levels_come_out_in_order():
    """By the value that each level's own probabilities keep, so that no luck enters."""
    kept = collections.defaultdict(list)
    for seed in range(6):
        game = random_uptake("rows=3,cols=4", seed)
        state, search = game.new_initial_state(), exact_search(game)
        for level in LEVELS:
            advice = rehydrate.make_bot(game, 0, level, simulations=1000).advise(state)
            values = [search.value_after(state.position, m.action, Budget()) for m in advice]
            kept[level].append(np.dot(values, [move.probability for move in advice]))
    means = [statistics.fmean(kept[level]) for level in LEVELS]
    assert means == sorted(set(means))


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_plays_as_it_advises(level):
    table = rehydrate.solve("kuhn_poker")
    bot = rehydrate.make_bot(table.game, 1, level, table=table)
    state = table.game.new_initial_state().child(2).child(1).child(1)
    calls = sum(bot.step(state) for _ in range(1500)) / 1500
    assert calls == pytest.approx(bot.advise(state)[1].probability, abs=0.04)


@pytest.mark.parametrize("level", ["medium", "best"])
def test_a_bot_cannot_tell_pasts_apart(level):
    game, rng, compared = rehydrate.load_game("liar"), random.Random(0), 0
    for state in (s for _ in range(12) for s in random_game(game, rng)):
        if (player := state.current_player()) < 0:
            continue
        determinizations = [state, state.resample_from_infostate(player, rng.random)]
        bots = [rehydrate.make_bot(game, player, level, simulations=40) for _ in determinizations]
        answers = [
            (bot.step(w), bot.advise(w)) for bot, w in zip(bots, determinizations, strict=True)
        ]
        assert answers[0] == answers[1]
        compared += determinizations[0].history() != determinizations[1].history()
    assert compared > 10


def test_a_sampling_bot_takes_a_sure_win_and_says_that_it_estimates():
    cards = [f"deal {card}" for card in ["JS", "QS", "KH", "JD", "KS", "JH", "QD", "KD", "QH"]]
    state = played(
        "liar(lies=0)",
        *cards,
        "lay JS ask spades",
        "say 1",
        "accept",
        "lay KS ask kings",
        "say 1",
        "accept",
        "lay KH ask hearts",
        "say 1",
        "accept",
        "lay JH ask jacks",
        "say 1",
        "accept",
    )
    advice = rehydrate.make_bot("liar(lies=0)", 0, simulations=300).advise(state)
    assert [(move.label, move.value) for move in advice if move.probability] == [("guess QH", 1)]
    assert {move.status for move in advice} == {"estimated"}


@pytest.mark.parametrize(
    "name",
    [
        "uptake(rows=3,cols=3,target=9)",
        "leduc_poker(players=3)",
        "connect_four",
        "goofspiel(num_cards=6)",
    ],
)
def test_bots_finish_any_kind_of_game(name):
    game, rng = rehydrate.load_game(name), random.Random(0)
    bots = [rehydrate.make_bot(game, p, "hard", simulations=20) for p in range(game.num_players())]
    state = game.new_initial_state()
    while not state.is_terminal():
        if state.is_simultaneous_node():
            state.apply_actions([bot.step(state) for bot in bots])
        elif state.is_chance_node():
            state.apply_action(chance_action(state, rng))
        else:
            action = bots[state.current_player()].step(state)
            assert action in state.legal_actions()
            state.apply_action(action)
    assert sum(state.returns()) == pytest.approx(0)


def test_a_bot_uses_a_cached_table_only_if_it_is_solved():
    game = rehydrate.load_game("kuhn_poker")
    state = game.new_initial_state().child(0).child(1)
    for options, status in (
        ({"method": "lp"}, "exact"),
        ({"method": "mccfr", "iterations": 5}, "bounded"),
    ):
        rehydrate.solve(game, out=cache_path(game), **options)
        assert rehydrate.make_bot(game).advise(state)[0].status == status


def test_mistakes_with_a_bot():
    state = played("uptake(small,deal=2H-3C-4H-4C-3H-2C)")
    for call, cause in [
        (lambda: rehydrate.make_bot("liar", 2), "no seat 2"),
        (lambda: rehydrate.make_bot("liar", level="hardd"), "Did you mean hard"),
        (lambda: rehydrate.make_bot("liar", table=rehydrate.solve("kuhn_poker")), "is for kuhn"),
        (lambda: rehydrate.make_bot("liar").step(state), "plays liar"),
        (lambda: rehydrate.make_bot(state.get_game(), 1).step(state), "no move here"),
    ]:
        with pytest.raises(rehydrate.RehydrateError, match=cause):
            call()
