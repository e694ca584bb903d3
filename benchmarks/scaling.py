"""How time and memory grow with a game, and what an export needs beside its table."""

import tempfile
import tracemalloc
from pathlib import Path

import rehydrate
from measure import print_header, print_machine, print_row, timed
from rehydrate_solvers.budget import Budget, Progress
from rehydrate_solvers.request import Request
from rehydrate_solvers.sequence_form.build import walk
from rehydrate_solvers.sequence_form.solve import Problem, solve_problem

GAMES = ("liars_dice(dice_sides=4)", "liars_dice(dice_sides=5)", "liars_dice")
ITERATIONS = 300


def bytes_used(request: Request) -> tuple[int, int, int]:
    """The peaks while iterating, over the whole solve, and over a CSV export of the table."""
    peaks = []

    def note_peak(progress: Progress) -> None:
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.reset_peak()

    tracemalloc.start()
    problem = Problem.unlocked(request, walk(request.game, Budget()))
    table = solve_problem(problem, Budget(on_progress=note_peak))
    # The first peak is of the walk, and the last of making the table.
    note_peak(Progress("done"))
    tracemalloc.stop()
    with tempfile.TemporaryDirectory() as folder:
        tracemalloc.start()
        rehydrate.export(table, Path(folder, "rows.csv"))
        exporting = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    return max(peaks[1:-1]), max(peaks), exporting


def main() -> None:
    print_machine()
    bytes_used(Request(rehydrate.load_game("kuhn_poker"), iterations=50))
    print("Size is sequences plus payoff entries. The other columns are for each unit of size.")
    titles = ("walk, µs", "iteration, CPU ns", "bytes while solving", "bytes at the peak")
    print_header("game", "size", *titles, "export, kB in all")
    for name in GAMES:
        request = Request(rehydrate.load_game(name), iterations=ITERATIONS)
        form, walking = timed(walk, request.game, Budget())
        _, solving = timed(solve_problem, Problem.unlocked(request, form), Budget())
        size = form.sequences + len(form.leaf_chance)
        iterating, peak, exporting = bytes_used(request)
        costs = (walking.cpu * 1e6, solving.cpu * 1e9 / ITERATIONS, iterating, peak)
        print_row([name, f"{size:,}", *(f"{cost / size:.1f}" for cost in costs), exporting // 1000])


if __name__ == "__main__":
    main()
