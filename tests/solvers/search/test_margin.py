"""What the searches of Abstrac, Ohio and Obstacle Race must all do."""

import random

import pytest

import rehydrate
from helpers import chance_action, random_game
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.deals import with_deal_drawn
from rehydrate_solvers.search import compiled
from rehydrate_solvers.search.alpha_beta import AlphaBeta
from rehydrate_solvers.search.margin import MarginSearch
from rehydrate_solvers.specialists import deal_search
from rehydrate_solvers.tables.cache import known_table

HEADLINES = ["abstrac", "ohio", "ohio(returns=margin)", "obstacle_race"]


def dealt(name, seed=0):
    return with_deal_drawn(rehydrate.load_game(name), seed)


@pytest.mark.parametrize(
    ("name", "last_moves"),
    [
        ("abstrac(ranks=3)", 13),
        ("abstrac(ranks=3,allow_pass=false,three_kind=8)", 13),
        ("abstrac", 5),
        ("ohio(ranks=3)", 16),
        ("ohio(ranks=4,returns=margin)", 20),
        ("ohio(ranks=3,returns=margin,ohio_lead=low,ohio_penalty=100)", 16),
        ("ohio(ranks=3,returns=margin,ohio_lead=low,ohio_penalty=0)", 16),
        ("obstacle_race(hand_size=4)", 8),
        ("obstacle_race(hand_size=4,returns=margin,below_zero=false)", 8),
        ("obstacle_race(returns=margin)", 8),
    ],
)
def test_every_move_is_worth_what_the_general_search_finds(name, last_moves):
    rng, budget = random.Random(0), Budget()
    search, general = deal_search(rehydrate.load_game(name)), AlphaBeta()
    assert isinstance(search, MarginSearch)
    for seed in range(8):
        *positions, end = [state.position for state in random_game(dealt(name, seed), rng)]
        assert search.value(end, budget) == end.returns()[0]
        for position in positions[-last_moves:]:
            values = {a: general.value_after(position, a, budget) for a in position.legal_actions()}
            assert {a: search.value_after(position, a, budget) for a in values} == values
            best = general.value(position, budget)
            assert search.value(position, budget) == best
            assert values[search.best_action(position, budget)] == best


@pytest.mark.parametrize(
    "name", ["ohio(ranks=6,returns=margin)", "obstacle_race(hand_size=7,returns=margin)"]
)
def test_pausing_changes_no_value(name, monkeypatch):
    whole = rehydrate.solve(name)
    monkeypatch.setattr(compiled, "POSITIONS_PER_CALL", 7)
    paused = rehydrate.solve(name)
    assert paused.rows.value.tobytes() == whole.rows.value.tobytes()


@pytest.mark.parametrize("name", HEADLINES)
def test_the_shipped_table_is_true(name):
    table = known_table(dealt(name))
    assert table.status == "exact"
    assert rehydrate.verify(table).ok


@pytest.mark.parametrize("name", ["abstrac", "ohio(ranks=5)", "obstacle_race(hand_size=6)"])
def test_verify_catches_a_changed_value(name):
    table = rehydrate.solve(name)
    table.rows.value[table.rows.probability.argmax()] += 1
    assert any("but the table says" in fault for fault in rehydrate.verify(table).faults)


@pytest.mark.parametrize("player", [0, 1])
@pytest.mark.parametrize(
    "name", ["abstrac", "ohio(returns=margin)", "obstacle_race(returns=margin)"]
)
def test_the_bot_gives_back_nothing_that_a_blunder_hands_it(name, player):
    game, rng = dealt(name), random.Random(player)
    bot, state = rehydrate.make_bot(game, player=player), game.new_initial_state()
    promised = []
    while not state.is_terminal():
        if state.current_player() != player:
            state.apply_action(rng.choice(state.legal_actions()))
            continue
        advice = bot.advise(state)
        assert {move.status for move in advice} == {"exact"}
        promised.append(max(move.value for move in advice))
        state.apply_action(bot.step(state))
    promised.append(state.returns()[player])
    assert promised == sorted(promised)
    assert promised[-1] > promised[0]


@pytest.mark.parametrize(("name", "players"), [("ohio", 3), ("ohio", 5), ("obstacle_race", 4)])
def test_with_more_players_the_sampling_bot_outscores_random_play(name, players):
    game, rng = rehydrate.load_game(f"{name}(players={players},returns=margin)"), random.Random(0)
    assert deal_search(game) is None
    bot, state = rehydrate.make_bot(game, player=1, simulations=60), game.new_initial_state()
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(chance_action(state, rng))
        elif state.current_player() == 1:
            state.apply_action(bot.step(state))
        else:
            state.apply_action(rng.choice(state.legal_actions()))
    assert bot.last_status == ("exact" if name == "ohio" else "estimated")  # of its last choice
    assert state.returns()[1] > 0
