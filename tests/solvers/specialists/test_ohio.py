import pytest

import rehydrate
from helpers import played
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.specialists import exact_search
from rehydrate_solvers.tables.cache import known_table

# From an independent solver, written in C.
REFERENCE = [
    ("ranks=3,returns=margin", 0),
    ("ranks=4,returns=margin", 2),
    ("ranks=5", 0),
    ("ranks=6,returns=margin", 6),
    ("ranks=8,returns=margin", 10),
    ("returns=margin", 14),
    ("opening=TS-9H-pass,returns=margin", -18),
    ("opening=JS-TH-4S,returns=margin", -90),
    ("ranks=5,ohio_lead=low,returns=margin", 0),
    ("ranks=6,ohio_penalty=3,returns=margin", 6),
    ("ranks=7,ohio_penalty=0,ohio_lead=low,returns=margin", 4),
]


def value_of(parameters):
    game = rehydrate.load_game(f"ohio({parameters})")
    return exact_search(game).value(game.opening, Budget())


@pytest.mark.parametrize(("parameters", "value"), REFERENCE)
def test_reference_values(parameters, value):
    assert value_of(parameters) == value


def test_the_margin_for_each_number_of_ranks():
    margins = [value_of(f"ranks={ranks},returns=margin") for ranks in range(2, 11)]
    assert margins == [2, 0, 2, 0, 6, 0, 10, 0, 14]


def test_solving_after_some_moves_is_solving_that_opening():
    assert rehydrate.solve("ohio(returns=margin)", after="10s, 9h, pass").value == -18


def test_the_shipped_tables_show_that_only_the_ten_wins():
    for kind, value in (("win", 1), ("margin", 14)):
        start = played(f"ohio(returns={kind})")
        row = known_table(start.get_game()).stored_row(start, 0)
        leads = dict(zip(row.labels, row.values, strict=True))
        assert leads.pop("TS") == value
        assert [lead < 0 for lead in leads.values()] == [True] * 10


def test_a_bot_that_is_sure_to_lose_still_plays_for_the_margin():
    state = played("ohio(opening=TS-9H-8S)")
    advice = rehydrate.make_bot(state.get_game(), player=1).advise(state)
    assert {move.value for move in advice} == {-1}
    (chosen,) = [move.label for move in advice if move.probability]
    assert value_of(f"opening=TS-9H-8S-{chosen},returns=margin") == 14
