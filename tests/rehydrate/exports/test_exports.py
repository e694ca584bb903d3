import csv
import json
from pathlib import Path

import networkx
import pyarrow.parquet
import pyspiel
import pytest

import rehydrate
from helpers import all_states
from rehydrate import analysis
from rehydrate_games.efg.game import EfgGame


def read_csv(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_rows_come_out_alike_in_each_format():
    table = rehydrate.solve("leduc_poker", iterations=5, out="t.safetensors")
    for ending in ("csv", "parquet", "json"):
        rehydrate.export("t.safetensors", f"rows.{ending}")
    expected = [
        (row.key, *move)
        for row in table.rows
        for move in zip(row.probabilities, row.values, strict=True)
    ]
    for lines in (read_csv("rows.csv"), pyarrow.parquet.read_table("rows.parquet").to_pylist()):
        assert [(r["key"], float(r["probability"]), float(r["value"])) for r in lines] == expected
    document = json.loads(Path("rows.json").read_text())
    assert document["rows"] == [row._asdict() for row in table.rows]
    assert document["value"] == table.value


def test_a_formula_stays_text_in_csv():
    text = 'EFG 2 R "" { "" } p "" 1 1 { "=1+1" "@a" } 0 t "" 1 { -1 } t "" 0'
    rehydrate.export(rehydrate.solve(EfgGame(text, "odd.efg")), "rows.csv")
    assert [(r["label"], r["value"]) for r in read_csv("rows.csv")] == [
        ("'=1+1", "-1.0"),
        ("'@a", "0.0"),
    ]


@pytest.mark.parametrize(
    "name",
    [
        "leduc_poker",
        "matrix_brps",
        "goofspiel(num_cards=3)",
        "uptake(rows=2,cols=2)",
        "liar(suits=2,ranks=2)",
    ],
)
def test_an_exported_game_keeps_its_value(name):
    rehydrate.export(name, "game.efg")
    values = [rehydrate.solve(game, method="lp").value for game in (name, "game.efg")]
    assert values[0] == pytest.approx(values[1], abs=1e-9)


def test_open_spiel_reads_our_efg():
    rehydrate.export("kuhn_poker", "game.efg")
    game = pyspiel.load_efg_game(Path("game.efg").read_text())
    assert pyspiel.exploitability(game, pyspiel.UniformRandomPolicy(game)) == pytest.approx(11 / 24)


def test_the_graph_merges_transpositions():
    table = rehydrate.solve("uptake(rows=3,cols=3,deal=3H-2C-4C-5H-2H-5C-4H-3C)")
    states = list(all_states(table.root()))
    rehydrate.export(table, "game.graphml")
    for graph in (analysis.game_graph(table), networkx.read_graphml("game.graphml")):
        assert len(graph) == len({state.position_key() for state in states}) < len(states)
        assert networkx.is_directed_acyclic_graph(graph)
        first = {data["label"]: data["value"] for *_, data in graph.out_edges("0", data=True)}
        assert first == analysis.move_values(table)


def test_the_graph_of_a_hidden_game_is_its_tree():
    graph = analysis.game_graph("kuhn_poker")
    assert len(graph) == 58
    assert networkx.is_arborescence(graph)
