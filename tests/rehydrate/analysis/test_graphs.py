import itertools
import random

import networkx
import pyspiel
import pytest
from open_spiel.python.algorithms.minimax import expectiminimax

import rehydrate
from rehydrate import RehydrateError, analysis
from rehydrate.analysis.layering import lay_out

UPTAKE = "uptake(rows=3,cols=3,deal=4C-3C-4H-3H-2C-5H-5C-2H)"
OPEN_GAMES = [
    UPTAKE,
    "ohio(ranks=1,returns=margin)",
    "uptake(rows=2,cols=2)",
    "nim(pile_sizes=1;3)",
]


def baseline_value(state):
    return expectiminimax(state, 99, None, 0)[0]


def baseline_losses(state):
    values = {action: baseline_value(state.child(action)) for action in state.legal_actions()}
    return {action: abs(baseline_value(state) - value) for action, value in values.items()}


def baseline_optimal_lines(state):
    if state.is_terminal():
        return {tuple(state.history())}
    losses = baseline_losses(state)
    best = [action for action in losses if state.is_chance_node() or losses[action] == 0]
    return set().union(*(baseline_optimal_lines(state.child(action)) for action in best))


def lines_of(graph, node="0"):
    moves = graph.out_edges(node, data="action")
    return {(action, *line) for _, to, action in moves for line in lines_of(graph, to)} or {()}


@pytest.mark.parametrize("name", OPEN_GAMES)
def test_values_losses_and_stakes_agree_with_open_spiel(name):
    graph, stakes = analysis.valued_graph(name), {}
    states = analysis.node_states(graph, rehydrate.load_game(name).new_initial_state())
    assert states.keys() == set(graph)
    for node, state in states.items():
        assert graph.nodes[node]["value"] == pytest.approx(baseline_value(state))
        if state.current_player() >= 0:
            losses = baseline_losses(state)
            assert {m["action"]: m["loss"] for *_, m in graph.out_edges(node, data=True)} == losses
            mistakes = [loss for loss in losses.values() if loss]
            if mistakes and len(mistakes) == len(losses) - 1:
                stakes[node] = min(mistakes)
    critical = analysis.critical_positions(graph)
    assert critical == stakes
    assert list(critical.values()) == sorted(stakes.values(), reverse=True)


@pytest.mark.parametrize("name", OPEN_GAMES)
def test_the_optimal_subgraph_holds_just_the_lines_without_a_mistake(name):
    optimal = analysis.optimal_subgraph(name)
    lines = baseline_optimal_lines(rehydrate.load_game(name).new_initial_state())
    assert lines_of(optimal) == lines
    assert analysis.count_lines(optimal) == len(lines)
    assert networkx.descendants(optimal, "0") == set(optimal) - {"0"}


def test_a_graph_read_from_graphml_is_valued_and_left_as_it_was():
    rehydrate.export("nim(pile_sizes=1;3)", "nim.graphml")
    read = networkx.read_graphml("nim.graphml")
    assert analysis.valued_graph(read).nodes["0"]["value"] == 1  # take the three, and leave one
    assert "value" not in read.nodes["0"]
    assert not networkx.get_edge_attributes(read, "loss")


def test_part_of_a_valued_graph_keeps_the_values_of_the_whole():
    graph = analysis.valued_graph(UPTAKE)
    top = networkx.ego_graph(graph, "0", radius=2)
    assert lines_of(analysis.optimal_subgraph(top)) == {
        line[:2] for line in lines_of(analysis.optimal_subgraph(graph))
    }
    with pytest.raises(RehydrateError, match="Value the whole graph"):
        analysis.valued_graph(top)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("kuhn_poker", "hides cards or moves"),
        ("gops(cards=2)", "hides cards or moves"),
        ("matrix_rps", "hides cards or moves"),
        ("matrix_pd", "not constant-sum"),
        ("ohio(players=3,ranks=1)", "three players"),
    ],
)
def test_a_game_whose_positions_have_no_value_is_refused(name, cause):
    with pytest.raises(RehydrateError, match=cause):
        analysis.critical_positions(name)


@pytest.mark.parametrize(
    "use", [analysis.valued_graph, analysis.optimal_subgraph, analysis.plot_graph]
)
def test_other_graphs_are_refused(use):
    for graph in (networkx.path_graph(3), networkx.DiGraph([(0, 1)]), networkx.MultiDiGraph()):
        with pytest.raises(RehydrateError, match="not a game graph"):
            use(graph)
    looped = analysis.game_graph(UPTAKE)
    looped.add_edge("1", "0", action=0, label="back")
    with pytest.raises(RehydrateError, match="come round again"):
        use(looped)


def test_states_need_the_graphs_own_root():
    graph, start = analysis.game_graph(UPTAKE), rehydrate.load_game(UPTAKE).new_initial_state()
    with pytest.raises(RehydrateError, match="does not follow"):
        analysis.node_states(graph, start.child(start.legal_actions()[0]))
    with pytest.raises(RehydrateError, match="one root"):
        analysis.node_states(graph.subgraph(set(graph) - {"0"}), start)


def laid_out(graph, rng):
    heights = {node: rng.uniform(0.2, 1) for node in networkx.topological_sort(graph)}
    edges = rng.sample(list(graph.edges()), graph.number_of_edges())
    return heights, lay_out(heights, edges, 0.15, 0.05)


def crossings(layout):
    steps = [step for route in layout.routes for step in itertools.pairwise(route)]
    return sum(
        layout.column[a] == layout.column[c]
        and (layout.y[a] - layout.y[c]) * (layout.y[b] - layout.y[d]) < 0
        for (a, b), (c, d) in itertools.combinations(steps, 2)
    )


def test_a_layout_runs_one_way_and_nothing_overlaps():
    for graph in (networkx.gn_graph(12, seed=0), analysis.game_graph(UPTAKE)):
        heights, layout = laid_out(graph, random.Random(0))
        room = heights | {route[1]: 0.15 for route in layout.routes}
        for route in layout.routes:
            assert {layout.column[b] - layout.column[a] for a, b in itertools.pairwise(route)} == {
                1
            }
        for a, b in itertools.combinations(layout.y, 2):
            if layout.column[a] == layout.column[b]:
                needed = (room.get(a, 0.05) + room.get(b, 0.05)) / 2
                assert abs(layout.y[a] - layout.y[b]) > needed - 1e-9


def test_a_layout_has_only_the_crossings_that_it_must():
    rng = random.Random(0)
    tree = networkx.gn_graph(30, seed=1).reverse()
    lattice = networkx.DiGraph(networkx.grid_2d_graph(4, 4).edges)
    all_to_all = networkx.DiGraph(itertools.product("abc", "xyz"))
    found = [crossings(laid_out(graph, rng)[1]) for graph in (tree, lattice, all_to_all)]
    assert found[:2] == [0, 0]
    assert found[2] in range(1, 10)  # it is not planar, and straight lines cross nine times


def texts(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def test_a_drawing_shows_every_move_and_card_and_no_text_overlaps():
    graph = analysis.optimal_subgraph(UPTAKE)
    states = analysis.node_states(graph, rehydrate.load_game(UPTAKE).new_initial_state())
    figure = analysis.plot_graph(graph, states)
    assert sum("takes" in text for text in texts(figure)) == graph.number_of_edges()
    assert {"P0: -2", "3♥ takes 4♣", "5♣"} <= set(texts(figure))
    figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in figure.axes[0].texts]
    assert not any(a.fully_overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_a_hidden_game_is_drawn_with_its_odds():
    graph = analysis.game_graph("kuhn_poker")
    assert "Deal:0 (33%)" in texts(analysis.plot_graph(networkx.ego_graph(graph, "0")))
    assert not texts(analysis.plot_graph(graph, labels=False))
    states = analysis.node_states(graph, pyspiel.load_game("kuhn_poker").new_initial_state())
    with pytest.raises(RehydrateError, match="Leave out the states"):
        analysis.plot_graph(graph, states)


def test_a_graph_too_large_to_read_is_refused():
    with pytest.raises(RehydrateError, match="too large to read"):
        analysis.plot_graph(analysis.game_graph("ohio(ranks=2,returns=margin)"))
