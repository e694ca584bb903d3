"""The examples of docs/adding-a-solver.md."""

import re
from pathlib import Path

import pytest
from open_spiel.python.algorithms import exploitability

import rehydrate
from helpers import ROOT, all_states, naive_value
from rehydrate_games import parts
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_solvers import specialists


def examples(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(r"```python\n(.*?)```", text, re.DOTALL)


def test_the_general_solver_converges():
    names = {}
    exec(examples("adding-a-solver.md")[0], names)
    table = names["table"]
    assert table.status == "bounded"
    assert table.exploitability == pytest.approx(exploitability.exploitability(table.game, table))
    assert table.exploitability < 0.02


def test_the_specialist_is_found_and_agrees_with_minimax(monkeypatch):
    monkeypatch.setattr(parts, "register", lambda rules: rules)  # or every later test would list it
    names = {"__name__": "rehydrate_games.ends"}
    exec(examples("adding-a-game.md")[0], names)
    game = type("EndsGame", (CardGame,), {"rules": names["Ends"]})({"cards": 4})
    Path("ends.py").write_text(examples("adding-a-solver.md")[1])
    monkeypatch.setattr(specialists, "__path__", [*specialists.__path__, str(Path.cwd())])

    table = rehydrate.solve(game)
    assert table.header.settings["search"] == "Ends by stretches"
    assert table.value == pytest.approx(naive_value(game.new_initial_state()))
    for state in all_states(game.new_initial_state()):
        if (player := state.current_player()) >= 0:
            values = [(1 - 2 * player) * naive_value(state.child(a)) for a in state.legal_actions()]
            assert table.stored_row(state, player).values == values
