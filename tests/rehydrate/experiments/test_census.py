import concurrent.futures
from pathlib import Path

import pyarrow.parquet
import pytest

import rehydrate
from helpers import naive_value
from rehydrate import RehydrateError
from rehydrate.experiments.census import take_census
from rehydrate_solvers import census as counting
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.deals import with_deal_drawn

GAME, OUT = "uptake(rows=3,cols=3)", Path("deals.parquet")


def census(game=GAME, deals=8, threads=1, out=OUT, **options):
    with concurrent.futures.ThreadPoolExecutor(threads) as pool:
        return rehydrate.census(game, deals, out=out, executor=pool, **options)


def stopped_after(rows, resume=False, watch=lambda: None):
    def on_progress(now):
        budget.interrupted = now.done >= rows
        watch()

    budget, game = Budget(on_progress=on_progress), rehydrate.load_game(GAME)
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        return take_census(game, 8, 0, OUT, resume, (), budget, pool)


def rows_of(path):
    return pyarrow.parquet.read_table(path).to_pylist()


def test_each_row_has_the_value_of_plain_minimax_and_a_move_that_keeps_it():
    census(deals=4, seed=3)
    rows = rows_of(OUT)
    assert [row["number"] for row in rows] == [0, 1, 2, 3]
    assert len({row["deal"] for row in rows}) == 4
    for row in rows:
        game = with_deal_drawn(rehydrate.load_game(GAME), row["seed"])
        root = game.new_initial_state()
        values = {
            root.action_to_string(a): naive_value(root.child(a)) for a in root.legal_actions()
        }
        assert (row["deal"], row["status"]) == (game.settings.deal, "exact")
        assert row["value"] == max(values.values()) == values[row["best_move"]]


def test_a_game_with_hidden_cards_gets_what_solve_gives():
    for row in census("german_whist(small)", 2).rows:
        table = rehydrate.solve(f"german_whist(small,deal={row.deal})")
        assert (row.value, row.status) == (table.value, table.status)


def test_the_seed_alone_decides_the_file():
    first, second, other = (
        census(threads=threads, seed=seed).path.read_bytes()
        for threads, seed in [(1, 0), (4, 0), (1, 1)]
    )
    assert first == second != other


def test_resuming_solves_only_the_rest_and_gives_the_unbroken_file(monkeypatch):
    unbroken = census(out="unbroken.parquet").path.read_bytes()
    assert len(rows_of(stopped_after(3).path)) == 3
    assert len(rows_of(stopped_after(5, resume=True).path)) == 5
    count, solved = counting._count, []
    monkeypatch.setattr(counting, "_count", lambda *args: solved.append(args[2]) or count(*args))
    assert census(resume=True).path.read_bytes() == unbroken
    assert solved == [5, 6, 7]
    census(deals=3)
    assert census(resume=True).path.read_bytes() == unbroken


def test_checkpoints_are_whole_files(monkeypatch):
    monkeypatch.setattr(Budget, "now_and_then", lambda budget, save: save())
    sizes = []
    stopped_after(3, watch=lambda: sizes.append(OUT.exists() and len(rows_of(OUT))))
    assert sizes == [0, 1, 2, 3]


def test_a_part_never_takes_the_place_of_an_earlier_file():
    earlier = census(seed=1).path.read_bytes()
    assert stopped_after(2).path == Path("deals.unfinished.parquet")
    assert OUT.read_bytes() == earlier
    assert census(resume=True).rows == census(out="unbroken.parquet").rows
    assert not Path("deals.unfinished.parquet").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"seed": 1, "resume": True}, "with seed 0"),
        ({"game": "uptake(small)", "resume": True}, "is a census of uptake"),
        ({"deals": 2, "resume": True}, "that many or more"),
        ({"deals": 0}, "from 1 up"),
        ({"seed": 2**40}, "at most"),
        ({"out": "deals.csv"}, "with .parquet"),
        ({"out": OUT / "inner.parquet"}, "Cannot write"),
        ({"game": "kuhn_poker"}, "no `deal`"),
        ({"game": "uptake(rows=3,cols=3,deal=3H-2C-4C-5H-2H-5C-4H-3C)"}, "no card to draw"),
        ({"game": "german_whist"}, "too large"),
    ],
)
def test_a_mistake_is_refused_and_the_file_is_kept(options, cause):
    before = census(deals=3).path.read_bytes()
    with pytest.raises(RehydrateError, match=cause):
        census(**options)
    assert OUT.read_bytes() == before


def test_a_damaged_file_is_not_resumed():
    whole = census(deals=3).path.read_bytes()
    for damaged in (whole[:-9], whole[:40] + bytes([whole[40] ^ 1]) + whole[41:], b""):
        OUT.write_bytes(damaged)
        with pytest.raises(RehydrateError, match="damaged"):
            census(resume=True)
