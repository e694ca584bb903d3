"""The game graph. Positions with one `position_key()` are one node; otherwise it is a tree."""

import math
import re
from pathlib import Path
from typing import Any

import networkx
import pyspiel

from rehydrate.exports.nodes import TreeNode, game_of, too_large
from rehydrate_games.parts.seats import CHANCE, TERMINAL
from rehydrate_games.parts.spiel.state import bare
from rehydrate_games.registry import load_game, short_name
from rehydrate_solvers import tree_size
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.table import StrategyTable

MOST_NODES = 600_000  # networkx needs about 2 GB for these
MOST_MERGING = 1e4  # histories to a node: no tree larger by more than this is even tried


def graph_of(
    source: StrategyTable | pyspiel.Game | str, budget: Budget | None = None
) -> "networkx.MultiDiGraph[str]":
    table = source if isinstance(source, StrategyTable) else None
    game = game_of(table or load_game(source))
    root = TreeNode(bare(table.root() if table else game.new_initial_state()))
    merges = spiel.is_searchable(game) and hasattr(root.state, "position_key")
    if tree_size.estimate_histories(root.state) > MOST_NODES * (MOST_MERGING if merges else 3):
        raise too_large(game, "a graph", MOST_NODES)
    kind = spiel.knowledge_key_kind(game)
    graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph(
        game=_xml_text(short_name(game)), root="0"
    )
    names = {root.state.position_key(): "0"} if merges else {}
    waiting, count = [("0", root)], 1
    while waiting:
        name, node = waiting.pop()
        player = node.player
        graph.add_node(name, **_node_data(node, "position" if merges else kind))
        row = table.row_at(node.state, player) if table and player >= 0 else None
        for index, (action, label, odds) in enumerate(node.branches()):
            child, fresh = node.child(action), str(count)
            target = names.setdefault(child.state.position_key(), fresh) if merges else fresh
            if target == fresh:
                count += 1
                waiting.append((target, child))
            data: dict[str, Any] = {"action": action, "label": _xml_text(label)}
            if odds is not None or row is not None:
                data["probability"] = odds if row is None else row.probabilities[index]
            if row is not None and not math.isnan(row.values[index]):
                data["value"] = row.values[index]
            graph.add_edge(name, target, **data)
        if count > MOST_NODES:
            raise too_large(game, "a graph", MOST_NODES)
        if budget is not None:
            budget.report("Building the graph", detail=f"{count:,} nodes")
    return graph


def _node_data(node: TreeNode, kind: spiel.KeyKind) -> dict[str, Any]:
    if node.player == TERMINAL:
        return {"kind": "end"} | {f"return{p}": r for p, r in enumerate(node.state.returns())}
    if node.player == CHANCE:
        return {"kind": "chance"}
    key = _xml_text(spiel.key_of(node.state, node.player, kind))
    return {"kind": "decision", "player": node.player, "key": key}


def _xml_text(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "?", text)


def write_graphml(source: StrategyTable | pyspiel.Game, path: Path, budget: Budget) -> None:
    with path.open("wb") as file:
        networkx.write_graphml(graph_of(source, budget), file)
