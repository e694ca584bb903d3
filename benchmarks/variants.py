"""Iterations that each member of the CFR family needs. One costs about the same in all."""

import rehydrate
from measure import CFR_GAMES, print_header, print_row
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.request import Request
from rehydrate_solvers.sequence_form.build import walk
from rehydrate_solvers.sequence_form.solve import Problem, solve_problem

METHODS = ("cfr+", "dcfr", "pcfr+", "auto")
MOST_ITERATIONS = 6000
GAMES = CFR_GAMES | {
    "kuhn_poker": "kuhn_poker",
    "goofspiel, 4 open cards": "goofspiel(num_cards=4,returns_type=point_difference)",
    "battleship, 2x2": (
        "battleship(board_width=2,board_height=2,ship_sizes=[2],ship_values=[1],num_shots=3)"
    ),
}


def main() -> None:
    print_header("iterations to 1e-4", *METHODS)
    for name, string in GAMES.items():
        game = rehydrate.load_game(string)
        form, counts = walk(game, Budget()), []
        for method in METHODS:
            request = Request(game, method, target=1e-4, iterations=MOST_ITERATIONS)
            table = solve_problem(Problem.unlocked(request, form), Budget())
            counts.append("over " * (not table.target_met) + str(table.convergence[-1][0]))
        print_row([name, *counts])


if __name__ == "__main__":
    main()
