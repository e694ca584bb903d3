"""What scripts that measure every game share: the settings, and a CSV file with a row a game."""

import argparse
import csv
import json
import sys
import time
from pathlib import Path

import rehydrate
from rehydrate.terminal.progress import progress_bar
from rehydrate_games.errors import unknown
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.support.atomic_write import check_writable, replacing
from rehydrate_solvers.support.parallel import LocalWorkers

RESULTS = Path(__file__).parents[1] / "results"
MATCH_LENGTHS = ("rounds", "lives", "target")  # the first of these that a game has is set to 1
SETTINGS = {"put": "put"}  # in place of that rule: a put stakes the match, so it needs one
TEXTS = ("game", "setting", "peer", "peer_setting")


def one_round(name):
    defaults = rehydrate.load_game(name).settings.defaults()
    length = next((key for key in MATCH_LENGTHS if key in defaults), None)
    return SETTINGS.get(name, f"{name}({length}=1)" if length and defaults[length] > 1 else name)


def read_rows(path):
    if not path.exists():
        return {}
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return {
        row["game"]: {
            k: cell if k in TEXTS else json.loads(cell) for k, cell in row.items() if cell
        }
        for row in rows
    }


def write_rows(path, rows):
    columns = dict.fromkeys(key for row in sorted(rows.values(), key=len)[::-1] for key in row)
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows[name] for name in sorted(rows))


def cells(name, standing):
    return dict(zip((name, f"{name}_low", f"{name}_high"), standing[1:], strict=True))


def in_words(row, name):
    return f"{row[name]:+.2f} ({row[f'{name}_low']:+.2f} to {row[f'{name}_high']:+.2f})"


def finished(outcome, budget):
    if outcome.fault:
        raise rehydrate.RehydrateError(outcome.fault)
    if budget.interrupted:
        raise KeyboardInterrupt
    return outcome


def main(description, table, parts, summary):
    """`parts` maps a column to the function that measures it, and those beside it, for a game."""
    parser, known = argparse.ArgumentParser(description=description), rehydrate.game_names()
    parser.add_argument("names", nargs="*", metavar="GAME", help="default: every game")
    parser.add_argument("--only", choices=list(parts), help="measure just this part")
    parser.add_argument("--out", type=Path, default=RESULTS / table)
    parser.add_argument("--resume", action="store_true", help="skip what has been measured")
    parser.add_argument("--summary", action="store_true", help="play nothing")
    options = parser.parse_args()
    for name in set(options.names) - set(known):
        parser.error(str(unknown("game", name, known)))
    check_writable(options.out)
    try:
        for name in [] if options.summary else options.names or known:
            for column in [options.only] if options.only else parts:
                if not (options.resume and column in read_rows(options.out).get(name, ())):
                    _measure(name, parts[column], options.out)
    except KeyboardInterrupt:
        sys.exit("Interrupted. To carry on, repeat the command with --resume.")
    print(*summary(list(read_rows(options.out).values())), sep="\n")


def _measure(name, measure, path):
    budget, began = Budget(), time.perf_counter()
    row = {"game": name, "setting": one_round(name)}
    with LocalWorkers() as executor, progress_bar(sys.stderr.isatty()) as budget.on_progress:
        found = measure(read_rows(path).get(name, row), budget, executor)
    found = {
        key: round(cell, 4) if isinstance(cell, float) else cell for key, cell in found.items()
    }
    rows = read_rows(path)  # another run may have added to it
    if found:
        write_rows(path, rows | {name: rows.get(name, row) | found})
        print(f"{name}, {time.perf_counter() - began:.0f} s: {found}", flush=True)
