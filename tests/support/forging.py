"""Every kind of change to a table's header and arrays, written with a fresh checksum."""

import copy
import functools
import json
import math
import operator

import numpy as np
import safetensors.numpy

import rehydrate
from rehydrate_solvers.tables import container
from rehydrate_solvers.tables.header import fingerprint
from rehydrate_solvers.tables.rows import Rows

ODD = [None, True, "x", -1, 0, 0.5, 10**400, math.nan, math.inf, [], [0.5, "x"], {}]
CHOICES = {
    "status": ["exact", "bounded", "estimated"],
    "method": ["minimax", "lp", "cfr+", "mccfr", "induction"],
    "keys": ["information_state", "position", "history", "specialist", "network"],
    "finished": [False, True],
    "target_met": [False, True],
}
FAKE_LOCK = {"lock": {"players": [0], "sets": 1, "exploitability": 0.0}}


def write_forged(path, header, arrays):
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    text = json.dumps(header | {"checksum": container._checksum(header, arrays)})
    path.unlink(missing_ok=True)  # the last one may still be mapped
    path.write_bytes(safetensors.numpy.save(arrays, {"rehydrate": text}))


def forgeries(path, other_game, rng):
    """Yields a description, a header and arrays."""
    header, arrays = container.read_container(path)
    table = rehydrate.load_table(path)
    for what, forged in _odd_fields(header, rng):
        yield what, forged, arrays
    for change in _claims(table, other_game, rng):
        yield str(change), header | change, arrays
    for name, array in arrays.items():
        yield f"no {name}", header, {other: a for other, a in arrays.items() if other != name}
        for what, forged in _odd_arrays(array, rng):
            yield f"{name} {what}", header, arrays | {name: forged}
    for what, forged in (*_dropped_together(arrays, rng), *_odd_rows(table, arrays, rng)):
        yield what, header, forged
    for name in ("locked", "convergence", "model_values", "efg"):
        yield f"a stray {name}", header, arrays | {name: np.ones(len(table.rows), np.uint8)}


def _places(value, place=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*place, key)
            yield from _places(value[key], (*place, key))


def _odd_fields(header, rng):
    for *outer, key in _places(header):
        old = functools.reduce(operator.getitem, outer, header)[key]
        nudged = [old + 1e-6, old - 1e-6, old / 2] if type(old) is float else []
        for new in [..., *nudged, *rng.sample(ODD, 3 if outer else 5)]:
            forged = copy.deepcopy(header)
            holder = functools.reduce(operator.getitem, outer, forged)
            if new is ...:
                del holder[key]
            else:
                holder[key] = new
            yield f"{[*outer, key]} = {new!r:.20}", forged


def _claims(table, other_game, rng):
    """Changes that make sense as a header: each alone, and as cover for a false figure."""
    header, state, after = table.header, table.root(), list(table.header.after)
    covers = [
        {name: choice}
        for name, choices in CHOICES.items()
        for choice in choices
        if choice != getattr(header, name)
    ]
    covers += [{"evidence": header.evidence | FAKE_LOCK}, {"after": after[:-1]}]
    covers += [{"status": "estimated", "exploitability": None, "target_met": False}]
    while not state.is_terminal():
        if state.is_simultaneous_node():
            state.apply_actions([rng.choice(state.legal_actions(player)) for player in (0, 1)])
        else:
            state.apply_action(rng.choice(state.legal_actions()))
        if len(state.history()) <= len(after) + 3 or state.is_terminal() or rng.random() < 0.2:
            yield {"after": state.history()}
    lies = [
        {"values": [v + 1e-3 * (-1) ** player for player, v in enumerate(header.values)]},
        {"exploitability": 0.0 if header.exploitability else 1e-3},
        {"target_met": True, "settings": header.settings | {"target": 1e-12}},
    ]
    yield from (cover | lie for cover in covers for lie in [{}, rng.choice(lies)])
    yield from lies
    proved = {"exploitability": 0.0, "target_met": True, "finished": True}
    for status in ("exact", "bounded"):
        for method in (header.method, "lp", "minimax"):
            yield proved | {"status": status, "method": method}
    other = rehydrate.load_game(other_game)
    yield {"game": other_game}
    yield {"game": other_game, "fingerprint": fingerprint(other)}


def _odd_arrays(array, rng):
    is_real = array.dtype.kind == "f"
    yield "of another kind", np.nan_to_num(array).astype(np.int64 if is_real else np.float64)
    yield "narrower", array.astype(np.float32 if is_real else np.int16)
    yield "in a column", array.reshape(-1, 1)
    yield "longer", np.concatenate([array, np.ones((1, *array.shape[1:]), array.dtype)])
    if not array.size:
        return
    yield from {"empty": array[:0], "shorter": array[:-1], "reversed": array[::-1]}.items()
    yield "all 0", np.zeros_like(array)
    yield "all 1", np.ones_like(array)
    for index in {rng.choice([0, array.size - 1]), *rng.choices(range(array.size), k=2)}:
        old = array.item(index)
        if is_real:
            news = [old + 1e-4, -old, *rng.sample([math.nan, math.inf, -math.inf, 1e300], 2)]
        else:
            limits = np.iinfo(array.dtype)
            news = [old ^ 1, rng.choice([limits.min, limits.max])]
        for new in news:
            forged = array.copy()
            forged.put(index, min(new, 1e38) if array.dtype == np.float32 and new == 1e300 else new)
            yield f"[{index}] = {new}", forged
        forged = array.copy()
        forged.put([index - 1, index], array.take([index, index - 1]))
        yield f"[{index}] swapped", forged


def _dropped_together(arrays, rng):
    """A board, a stage or a layer goes from every array that tells of it."""
    for length in {len(array) for array in arrays.values()} - {0}:
        for index in {0, length - 1, rng.randrange(length)}:
            cut = {n: np.delete(a, index, 0) for n, a in arrays.items() if len(a) == length}
            yield f"entry {index} of {length} dropped", arrays | cut
    for layer in {name.rpartition(".")[2] for name in arrays if name.startswith("values.")}:
        yield f"no layer {layer}", {n: a for n, a in arrays.items() if not n.endswith(f".{layer}")}


def _odd_rows(table, arrays, rng):
    rows = list(table.rows)
    yield "no rows", arrays | Rows.of([]).arrays()
    stray = [*rows, *rehydrate.solve("kuhn_poker", iterations=1).rows]
    yield "rows of another game", arrays | Rows.of(stray).arrays()
    for index in rng.sample(range(len(rows)), min(len(rows), 6)):
        row, others = rows[index], rows[:index] + rows[index + 1 :]
        count = len(row.actions)
        changes = {
            "dropped": [],
            "twice": [row, row],
            "turned": [row._replace(probabilities=[*row.probabilities[1:], row.probabilities[0]])],
            "uniform": [row._replace(probabilities=[1 / count] * count)],
            "without values": [row._replace(values=[math.nan] * count)],
        }
        for what, changed in changes.items():
            yield f"row {index} {what}", arrays | Rows.of(others + changed).arrays()
