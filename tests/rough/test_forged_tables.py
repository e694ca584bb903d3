"""`verify` against forgeries of every kind of table. What passes is true, or owned up to."""

import collections
import math
import random
import warnings
from pathlib import Path

import pytest

import rehydrate
from certifying import certified
from forging import forgeries, write_forged
from helpers import DATA, after_moves, chance_action, movers
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.request import Request
from rehydrate_solvers.search import solve
from rehydrate_solvers.solve import Job
from rehydrate_solvers.specialists.aces_and_faces import openings
from rehydrate_solvers.specialists.aces_and_faces import verify as book_checking
from rehydrate_solvers.specialists.gops import verify as gops_verify
from rehydrate_solvers.specialists.gops.abridge import abridged
from rehydrate_solvers.specialists.liar import verify as liar_verify
from rehydrate_solvers.specialists.poker_menteur import verify as menteur_verify
from rehydrate_solvers.specialists.poker_menteur.learned import training
from rehydrate_solvers.specialists.put import verify as put_verify
from rehydrate_solvers.tables.header import same_game
from rehydrate_solvers.verify import table

pytestmark = pytest.mark.rough

UPTAKE = "uptake(rows=3,cols=3,deal=3H-2C-4C-5H-2H-5C-4H-3C)"
OTHER_UPTAKE = UPTAKE.replace("3H-2C", "2C-3H")
OPENING = "KS-d4-JD-e7-JS-f4-AH-f6-QS-f5-KD-c6-KH-e5-QD-c5-AD-c4"
BOOK = f"aces_and_faces(opening={OPENING})"
OTHER_BOOK = BOOK.replace("AD", "AC")
LIAR, PUT = "liar(suits=2,ranks=3)", "put(ranks=2,suits=2,hand_size=1,target=2)"
SHORT_PUT = PUT.replace(")", ",max_hands=2)")
MENTEUR = "poker_menteur(suits=2,ranks=3,hand_size=2,draw=1,claims=coarse,target=1)"
RUNGER = "runger(rungs=2,hand_size=2,rank_set=A9K,suits=2)"
LEARNED = MENTEUR.replace("coarse", "main")
MODEL = LEARNED.replace(")", ",truth=contains)")
NEVER_BLUFFS = {"player": 0, "at": {"0": "Pass"}}

# For each kind: the game, a game like it, and how it is solved.
KINDS = {
    "cfr": ("kuhn_poker", "kuhn_poker(players=3)", {"method": "cfr", "iterations": 30}),
    "cfr checkpoint": ("kuhn_poker", "matrix_rps", {"method": "dcfr", "stop": "Solving"}),
    "lp": ("kuhn_poker", "matrix_rps", {"method": "lp"}),
    "locked": ("kuhn_poker", "matrix_rps", {"lock": NEVER_BLUFFS, "iterations": 30}),
    "not zero-sum": ("matrix_pd", "matrix_sh", {"iterations": 30}),
    "efg": (DATA / "bluff.efg", "kuhn_poker", {}),
    "mccfr": ("matrix_rps", "matrix_mp", {"method": "mccfr", "iterations": 50}),
    "network": ("matrix_rps", "matrix_mp", {"method": "self-play", "iterations": 1}),
    "minimax": (UPTAKE, OTHER_UPTAKE, {}),
    "minimax in part": (UPTAKE, OTHER_UPTAKE, {}),
    "minimax after": ("tic_tac_toe", "connect_four(rows=2,columns=2)", {"after": [4, 0, 8, 2, 1]}),
    "liar": (LIAR, LIAR.replace(")", ",lies=0)"), {"method": "specialist"}),
    "liar by cfr": (LIAR, "liar(small)", {"method": "specialist", "iterations": 10}),
    "gops": ("gops(cards=3,score0=1)", "gops(cards=3,score0=2)", {}),
    "gops abridged": ("gops(cards=4,returns=margin)", "gops(cards=4)", {"after": "3d"}),
    "gops checkpoint": ("gops(cards=3)", "gops(cards=4)", {"stop": "Working"}),
    "runger": (RUNGER, RUNGER.replace("A9K", "A8K"), {"method": "specialist"}),
    "put": (SHORT_PUT, SHORT_PUT.replace(")", ",score0=1)"), {"target": 1e-3}),
    "put checkpoint": (PUT, PUT.replace("ranks=2", "ranks=3"), {"target": 1e-3, "stop": "Solving"}),
    "menteur": (MENTEUR, MENTEUR.replace("target=1", "target=2"), {}),
    "menteur model": (MODEL, MENTEUR, {"iterations": 2}),
    "menteur network": (LEARNED, MENTEUR, {"iterations": 2}),
    "book": (BOOK, OTHER_BOOK, {}),
    "book checkpoint": (BOOK, OTHER_BOOK, {"stop": "Filling"}),
}
LIMITS_OF_QUICK = [
    (table, "QUICK_POSITIONS"),
    (table, "QUICK_HISTORIES"),
    (book_checking, "QUICK_BOARDS"),
    (gops_verify, "QUICK_POSITIONS"),
    (liar_verify, "MOST_SETS_FOR_QUICK"),
    (menteur_verify, "QUICK_POSITIONS"),
    (put_verify, "QUICK_SEQUENCES"),
]


def honest_table(kind, monkeypatch):
    game, _, options = KINDS[kind]
    monkeypatch.setattr(openings, "BOOK_CARDS", 10)
    if kind == "minimax in part":
        monkeypatch.setattr(solve, "WHOLE_TREE_HISTORIES", 0)
    if kind in ("menteur model", "menteur network"):
        monkeypatch.setattr(training, "LESSONS", 1)
        monkeypatch.setattr("rehydrate_solvers.specialists.poker_menteur.MOST_STAGES", 0)
    options, stages = dict(options), []
    stop = options.pop("stop", "never")

    def on_progress(now):
        stages.append(stop in now.stage)
        budget.interrupted = sum(stages) >= 2

    budget = Budget(on_progress=on_progress)
    table = Job(Request(rehydrate.load_game(game), **options), budget).run()
    assert table.header.finished == (stop == "never")
    if kind == "gops abridged":
        whole, table = table, abridged(table, largest_layer=20)
        assert len(table.extras) < len(whole.extras)
    return table


def choices_in(table):
    """Those of some random games."""
    rng, found = random.Random(0), {}
    for _ in range(12):
        state = table.root()
        while not state.is_terminal():
            found |= {(state.history_str(), player): state for player in movers(state)}
            moves = [rng.choice(state.legal_actions(player)) for player in movers(state)]
            state = after_moves(state, moves or [chance_action(state, rng)])
    return [(state, player) for (_, player), state in found.items()]


def near(first, second):
    return first == pytest.approx(second, abs=2e-6 if isinstance(first, list) else 2e-9)


def figures_in(table):
    evidence = table.header.evidence
    names = ("round_value", "cut_exploitability", "best_responses")
    lock = {name: evidence.get("lock", {}).get(name) for name in ("exploitability", "players")}
    return {name: evidence.get(name) for name in names} | lock


def falsehoods(forged, honest, choices):
    """Where a table says other than an honest one of the same position."""
    gap = honest.exploitability
    if not all(map(near, forged.values, honest.values)):
        yield "value"
    if not near(forged.exploitability, gap) or (forged.status == "exact" and gap > 1e-8):
        yield "exploitability"
    gap = figures_in(honest)["exploitability"] or gap
    if forged.target_met and gap > forged.header.settings.get("target", 0) + 1e-8:
        yield "target"
    for name, figure in figures_in(forged).items():
        if figure is not None and not near(figure, figures_in(honest)[name]):
            yield name
    for state, player in choices:
        true, row = honest.stored_row(state, player), forged.stored_row(state, player)
        if row is None and forged.method == "minimax":
            continue  # exact search answers
        if honest.method == "minimax" and not honest.specialist:
            yield from falsehoods_by_minimax(state, row)
        elif row is None and true is None:
            continue
        elif None in (row, true) or row[:4] != true[:4] or not near(row.values, true.values):
            yield f"row {true.key}"
        elif not near(row.probabilities, true.probabilities):
            yield f"play at {true.key}"


def falsehoods_by_minimax(state, row, known={}):  # noqa: B006
    def value(state):
        key = (str(state.get_game()), getattr(state, "position_key", state.history_str)())
        if key not in known:
            best = min if state.current_player() else max
            children = (value(state.child(action)) for action in state.legal_actions())
            known[key] = state.returns()[0] if state.is_terminal() else best(children)
        return known[key]

    sign = -1 if row.player else 1
    for action, played, stated in zip(row.actions, row.probabilities, row.values, strict=True):
        true = sign * value(state.child(action))
        if not (math.isnan(stated) or near(stated, true)) or (
            played and true < sign * value(state)
        ):
            yield f"row {row.key}"


def outcome(kind, path, honest, choices, quick, arrays_are_honest):
    try:
        forged = rehydrate.load_table(path)
    except rehydrate.RehydrateError as refusal:
        return "refused" if str(path) in str(refusal) else f"MISSED: nameless {refusal}"
    verdict = rehydrate.verify(forged, quick=quick)
    if not verdict.ok:
        return "caught"
    if forged.status == "estimated":
        claims_nothing = forged.exploitability is None and not forged.target_met
        return "unchecked" if claims_nothing and verdict.unchecked else "MISSED: estimate"
    if quick and verdict.unchecked:
        return "unchecked"
    if not same_game(forged.game, honest.game) or forged.header.after != honest.header.after:
        options = {name: value for name, value in KINDS[kind][2].items() if name != "stop"}
        honest = rehydrate.solve(forged.game, **options | {"after": forged.header.after})
        choices = choices_in(honest)
    elif honest.status == "estimated":
        return "MISSED: an estimate passes as proved"
    elif arrays_are_honest and forged.header.keys == honest.header.keys:
        choices = choices[:3]
    false = next(falsehoods(forged, honest, choices), None)
    if kind == "put" and str(false).startswith(("row", "play")):
        # It is another strategy. Put stores no action values, and works them out from that.
        values, gap = certified(forged.game, forged.action_probabilities)
        false = None if near(values, forged.values) and near(gap, forged.exploitability) else false
    return "harmless" if false is None else f"MISSED: {false}"


@pytest.mark.parametrize("kind", KINDS)
def test_a_forgery_is_refused_caught_owned_up_to_or_harmless(kind, monkeypatch):
    monkeypatch.setattr("rehydrate_solvers.self_play.actors.SpielActor.trial_steps", 1500)
    honest, path, rng = honest_table(kind, monkeypatch), Path("forged"), random.Random(kind)
    honest.save("honest")
    for module, limit in LIMITS_OF_QUICK:
        monkeypatch.setattr(module, limit, 2)
    for quick in (False, True):
        verdict = rehydrate.verify("honest", quick=quick)
        assert verdict.ok
        assert verdict.unchecked or not (honest.status == "estimated" or verdict.values is None)
    choices, found, honest_arrays = choices_in(honest), collections.defaultdict(list), None
    for what, header, arrays in forgeries(Path("honest"), KINDS[kind][1], rng):
        honest_arrays = honest_arrays or arrays
        write_forged(path, header, arrays)
        for quick in [False, True][: 1 + (rng.random() < 0.2)]:
            try:
                with warnings.catch_warnings(action="error"):
                    result = outcome(kind, path, honest, choices, quick, arrays is honest_arrays)
            except Exception as error:
                result = f"MISSED: {error!r:.100}"
            found[result].append(what + " (quick)" * quick)
    print(kind, {result: len(cases) for result, cases in found.items()})
    assert {result: cases for result, cases in found.items() if "MISSED" in result} == {}
    assert len(found["refused"]) > 50
    assert len(found["caught"]) > 10
