"""Checking a table: each stage's bounds must follow, by a best response, from the next ones'.

Carrying bounds back through a hand keeps their order and shrinks their errors, since a hand is not
always drawn. So bounds that agree with each other at every stage are those of the whole match.
"""

from collections.abc import Mapping

from rehydrate_solvers.budget import Budget
from rehydrate_solvers.specialists.put.building import tree_of
from rehydrate_solvers.specialists.put.induction import bounds_of
from rehydrate_solvers.specialists.put.packing import unpack
from rehydrate_solvers.specialists.put.stages import Schedule, Solved, Stage, shape_of
from rehydrate_solvers.tables.verdict import AGREE_WITHIN, Verdict

QUICK_SEQUENCES = 5_000_000
NAMES = ("lower bound", "value", "upper bound", "odds of a draw")


def check_stages(
    schedule: Schedule, solved: Mapping[Stage, Solved], budget: Budget, quick: bool
) -> Verdict:
    verdict, tree = Verdict(), tree_of(shape_of(schedule.settings))
    stages = [stage for stage in reversed(schedule.stages) if stage in solved]
    if len(stages) < len(solved):
        verdict.faults.append(f"{len(solved) - len(stages)} stages are not of this match.")
    if quick and len(stages) > (most := max(1, QUICK_SEQUENCES // tree.size)):
        skipped = f"{len(stages) - most} of its {len(stages)} stages"
        verdict.unchecked.append(f"The best responses at {skipped} are long, and were skipped.")
        stages = stages[:most]
    for done, stage in enumerate(stages):
        budget.report("Finding best responses", done, len(stages))
        part = solved[stage]
        try:
            stakes = schedule.stakes(stage, lambda later: solved[later].bounds)
            strategy = unpack(tree, part.stakes, part.packed)
        except KeyError as missing:
            verdict.faults.append(f"The stage {missing.args[0]} is missing.")
            continue
        except ValueError as error:
            verdict.faults.append(f"When {stage}, {error}.")
            continue
        true = (*bounds_of(strategy, stakes), strategy.most_draws())
        verdict.faults += [
            f"When {stage}, the {name} should be {number:.12g}, but the table says {stated:.12g}."
            for name, number, stated in zip(NAMES, true, (*part.bounds, part.draws), strict=True)
            if not abs(number - stated) <= AGREE_WITHIN
        ]
    return verdict
