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
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.driver import Driver


def examples(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(r"```python\n(.*?)```", text, re.DOTALL)


@pytest.fixture(scope="module")
def example():
    names = {}
    exec(examples("adding-a-solver.md")[0], names)
    return names


def test_the_general_solver_converges(example):
    table = example["table"]
    assert table.status == "bounded"
    assert table.exploitability == pytest.approx(exploitability.exploitability(table.game, table))
    assert table.exploitability < 0.02


def test_the_general_solver_is_stopped_by_the_clock_checkpointed_and_resumed(example, monkeypatch):
    def drive(budget):
        return Driver(example["request"], budget).drive(
            example["fictitious_play"], out, resume=True
        )

    def crash(now):
        steps.append(now.done)
        if now.done == 5:
            raise MemoryError

    out, steps = Path("table"), []
    stopped = drive(Budget(seconds=1e-9))
    assert (stopped.header.finished, stopped.status) == (False, "bounded")
    with monkeypatch.context() as patch:
        patch.setattr(Budget, "now_and_then", lambda budget, save: save())
        with pytest.raises(MemoryError):
            drive(Budget(on_progress=crash))
    assert steps[-4:] == [2, 3, 4, 5]
    steps.clear()
    drive(Budget(on_progress=lambda now: steps.extend([now.done] * (now.stage == "Solving"))))
    assert steps == list(range(5, 501))
    example["table"].save("whole")
    assert out.read_bytes() == Path("whole").read_bytes()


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
