"""Games as networkx graphs, and what backward induction finds in them."""

import math
from typing import TYPE_CHECKING, Any, TypeAlias

import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.arguments import names_wrong_types
from rehydrate_solvers.tables.table import StrategyTable

if TYPE_CHECKING:
    import networkx

Graph: TypeAlias = "networkx.MultiDiGraph[str]"
Source: TypeAlias = "Graph | StrategyTable | pyspiel.Game | str"

ROUNDING = 1e-9  # of the largest return: two values this close are equal


@names_wrong_types
def game_graph(source: StrategyTable | pyspiel.Game | str) -> Graph:
    """The game as a graph, with a table's probabilities on its edges. See docs/formats.md."""
    from rehydrate.exports.graph import graph_of

    return graph_of(source)


def valued_graph(source: Source) -> Graph:
    """A new graph with a `value` on every node and a `loss` on every player's move.

    A node's value is player 0's return under best play. A move's loss is what it costs its player.
    Nothing may be hidden, and the game must be constant-sum for two, or a puzzle for one.
    """
    import networkx

    given = isinstance(source, networkx.Graph)
    graph = networkx.MultiDiGraph(checked(source)) if given else game_graph(source)
    order, nodes = in_order(graph), graph.nodes
    ends = [data for _, data in nodes(data=True) if data["kind"] == "end"]
    tolerance = ROUNDING * max((abs(end["return0"]) for end in ends), default=0)
    _check_has_a_value(graph, ends, tolerance)
    for node in reversed(order):
        here = nodes[node]
        moves = [(move, nodes[to]["value"]) for _, to, move in graph.out_edges(node, data=True)]
        if here["kind"] == "end":
            here["value"] = here["return0"]
        elif here["kind"] == "chance":
            _check_whole(node, abs(sum(move["probability"] for move, _ in moves) - 1) < 1e-6)
            here["value"] = math.fsum(move["probability"] * value for move, value in moves)
        else:
            _check_whole(node, bool(moves))
            here["value"] = (min if here["player"] else max)(value for _, value in moves)
            for move, value in moves:
                loss = abs(here["value"] - value)
                move["loss"] = loss if loss > tolerance else 0.0
    return graph


def optimal_subgraph(source: Source) -> Graph:
    """All that can happen if neither player errs: every best move, and every turn of chance."""
    graph = _with_values(source)
    kept = graph.__class__(**graph.graph)
    kept.add_nodes_from(_roots(graph))
    for node in in_order(graph):
        if node in kept:
            kept.add_node(node, **graph.nodes[node])
            moves = graph.out_edges(node, keys=True, data=True)
            kept.add_edges_from(move for move in moves if not move[-1].get("loss"))
    return kept


def critical_positions(source: Source) -> dict[str, float]:
    """The nodes where just one of several moves is best, with what the next best loses.

    The highest stakes come first.
    """
    graph, stakes = _with_values(source), {}
    for node in graph:
        losses = sorted(loss for *_, loss in graph.out_edges(node, data="loss", default=0))
        if len(losses) > 1 and losses[0] == 0 < losses[1]:
            stakes[node] = losses[1]
    return dict(sorted(stakes.items(), key=lambda item: -item[1]))


def count_lines(graph: Graph) -> int:
    """How many ways play can run from the root to a node with no moves."""
    graph, lines = checked(graph), dict[str, int]()
    for node in reversed(in_order(graph)):
        lines[node] = sum(lines[to] for _, to in graph.out_edges(node)) or 1
    return sum(lines[root] for root in _roots(graph))


@names_wrong_types
def node_states(graph: Graph, root: pyspiel.State) -> dict[str, pyspiel.State]:
    """A state for each node, found by playing the graph's moves from the state of its root."""
    from rehydrate.exports.nodes import TreeNode

    roots = _roots(checked(graph))
    if len(roots) != 1 or not isinstance(root, pyspiel.State):
        raise RehydrateError("Give a graph with one root, and the state at that root.")
    found = {roots[0]: TreeNode(root)}
    for name in (waiting := roots):  # which grows
        node = found[name]
        legal = {action: label for action, label, _ in node.branches()}
        for _, child, move in graph.out_edges(name, data=True):
            if legal.get(move["action"]) != move["label"]:
                raise RehydrateError(
                    f"The graph's move {move['label']!r} does not follow from that state. "
                    "Give the state at the graph's root, such as table.root()."
                )
            if child not in found:
                found[child] = node.child(move["action"])
                waiting.append(child)
    return {name: node.state for name, node in found.items()}


def checked(graph: Any) -> Graph:
    """With parallel edges allowed: GraphML that has none is read back as a plain DiGraph."""
    import networkx

    kinds = {kind for _, kind in graph.nodes("kind")} if isinstance(graph, networkx.DiGraph) else ()
    if not kinds or not {"decision", "chance", "end"}.issuperset(kinds):
        raise RehydrateError("That is not a game graph. Give one from game_graph, or part of one.")
    return graph if graph.is_multigraph() else networkx.MultiDiGraph(graph)


def in_order(graph: Graph) -> list[str]:
    """Each node comes before all that it leads to."""
    import networkx

    try:
        return list(networkx.topological_sort(graph))
    except networkx.NetworkXUnfeasible:
        raise RehydrateError(
            "A position of this graph can come round again. Count the moves in its key."
        ) from None


def _with_values(source: Source) -> Graph:
    """Part of a valued graph keeps the values of the whole."""
    import networkx

    if isinstance(source, networkx.Graph) and all("value" in d for _, d in source.nodes(data=True)):
        return checked(source)
    return valued_graph(source)


def _roots(graph: Graph) -> list[str]:
    return [node for node, ways_in in graph.in_degree if not ways_in]


def _check_whole(node: str, whole: bool) -> None:
    if not whole:
        raise RehydrateError(f"Node {node} lacks its moves. Value the whole graph, then cut it.")


def _check_has_a_value(graph: Graph, ends: list[dict[str, Any]], tolerance: float) -> None:
    turns = [(d["player"], d["key"]) for _, d in graph.nodes(data=True) if d["kind"] == "decision"]
    sums = [end["return0"] + end["return1"] for end in ends if "return1" in end] or [0]
    if any("return2" in end for end in ends):
        fault = "has three players or more"
    elif max(sums) - min(sums) > tolerance:
        fault = "is not constant-sum"
    elif len(set(turns)) < len(turns):
        fault = "hides cards or moves from a player"
    else:
        return
    raise RehydrateError(
        f"{graph.graph.get('game', 'This game')} {fault}, so a position has no value of its own. "
        "Use solve, and give its table to game_graph."
    )
