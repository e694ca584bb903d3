"""`rehydrate notebook`. Its cells are run in this process, which spares starting kernels."""

import ast
import contextlib
import re
import sys
from pathlib import Path

import nbformat
import pytest
from IPython.display import Markdown

import rehydrate
from helpers import ROOT, slow
from rehydrate.site.prose import from_markdown
from rehydrate.starter import fitting, write_notebook
from rehydrate_games.parts.spiel.game import REGISTRY
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.support.plugins import import_own


@pytest.fixture
def brief(monkeypatch):
    monkeypatch.setattr(fitting, "COUNTS", (6,))
    monkeypatch.setattr(fitting, "SIMULATIONS", (4,))


def executed(path):
    """The notebook's title, its computed sentences and its variables."""
    notebook, names, said = nbformat.read(path, 4), {}, []
    nbformat.validate(notebook)
    with contextlib.chdir(Path(path).parent):
        for cell in notebook.cells:
            if cell.cell_type == "code":
                statements = ast.parse(cell.source)
                last = ast.Expression(statements.body.pop().value)
                exec(compile(statements, "cell", "exec"), names)
                if isinstance(shown := eval(compile(last, "cell", "eval"), names), Markdown):
                    said.append(shown.data)
    assert notebook.cells[-2].source.endswith("## Advice for a player")
    return from_markdown(notebook.cells[0].source).h1.text, said, names


def test_kuhn_poker_is_worth_an_eighteenth_and_is_not_overwritten(run, brief):
    assert run("notebook", "kuhn_poker")[0] == 0
    title, said, _ = executed("kuhn_poker.ipynb")
    assert title == "In Kuhn Poker, who has the edge?"
    assert said[0] == "The game is worth **-0.0556 to player 0** with best play. That is `exact`."
    Path("kuhn_poker.ipynb").write_text("mine")
    status, _, complaint = run("notebook", "kuhn_poker")
    assert (status, Path("kuhn_poker.ipynb").read_text()) == (2, "mine")
    assert "kuhn_poker.ipynb exists already" in complaint
    assert "ends in .ipynb" in run("notebook", "kuhn_poker", "--out", "notes.txt")[2]


def test_a_file_s_name_and_title_stay_text(brief):
    name, title = 'it\'s "$GAME" {x}  # if efg.efg', "<b>*$5*</b> `or` [6]"
    moves = 'p "" 1 1 "" { "$a`" "b" } 0\nt "" 1 "" { 3 -3 }\nt "" 2 "" { 1 -1 }'
    Path(name).write_text(f'EFG 2 R "{title}" {{ "A" "B" }}\n{moves}\n')
    path, _ = write_notebook(name, Path("else where/mine.ipynb"), [], Budget())
    shown, said, names = executed(path)
    assert (shown, names["GAME"]) == (f"In {title}, who has the edge?", f"../{name}")
    assert "**+3 to player 0**" in said[0]
    assert "Picking a move at random there costs 1 " in said[-1]


def test_a_user_s_game_is_imported_from_where_it_lies(brief, monkeypatch):
    page = (ROOT / "docs" / "adding-a-game.md").read_text(encoding="utf-8")
    rules = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    Path("my-ends.py").write_text(rules.replace('About("ends"', 'About("my_ends"'))
    monkeypatch.setattr(sys, "path", sys.path.copy())
    try:
        import_own("my-ends.py")
        path, _ = write_notebook("my_ends", Path("books/a.ipynb"), ["my-ends"], Budget())
        assert executed(path)[2]["table"].status == "exact"
    finally:
        REGISTRY.pop("my_ends", None)
    code = nbformat.read(path, 4).cells[1].source
    assert 'sys.path.append("..")\nimportlib.import_module("my-ends")' in code


def test_a_game_too_large_to_solve_claims_nothing(brief, monkeypatch):
    monkeypatch.setattr(fitting, "ARENA_SECONDS", 0)
    monkeypatch.setattr(fitting, "_training", lambda *_: None)
    title, said, _ = executed(write_notebook("connect_four", None, [], Budget())[0])
    assert title == "How does Connect Four go when everyone plays at random?"
    assert "`estimated`" in said[0]
    assert "not solved" in said[0]


def test_a_large_game_s_notebook_studies_its_network_at_full_size(brief, monkeypatch):
    monkeypatch.setattr(fitting, "_small_forms", lambda game: [])
    title, said, names = executed(write_notebook("thirty_one", None, [], Budget())[0])
    assert title == "In Thirty One, what does a trained strategy do?"
    assert "`estimated`" in said[0]
    assert names["state"].get_game().settings == rehydrate.load_game("thirty_one").settings
    assert "knock" in names["habits"].index


def test_a_small_form_keeps_the_house_rules():
    forms = fitting._small_forms(rehydrate.load_game("uptake(rows=4,blocking=true)"))
    assert forms == ["uptake(small,blocking=true)", "uptake(small)"]


OTHERS = ["tic_tac_toe", "goofspiel(num_cards=4)", "kuhn_poker(players=3)", "chess", "catch"]


@slow
@pytest.mark.parametrize(
    "game", [*OTHERS, *(name + form for name in rehydrate.game_names() for form in ("", "(small)"))]
)
def test_every_kind_of_game_gets_a_notebook_that_runs(game):
    title, said, _ = executed(write_notebook(game, None, [], Budget())[0])
    assert title.endswith("?")
    assert re.search("`(exact|bounded|estimated)`", said[0])
