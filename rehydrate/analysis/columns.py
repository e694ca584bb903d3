"""The intervals that a file of results/ keeps in three columns."""

from typing import TYPE_CHECKING, Any

from rehydrate.analysis.estimates import Estimate
from rehydrate_games.errors import RehydrateError, unknown
from rehydrate_solvers.request import check_whole
from rehydrate_solvers.support.intervals import standard_errors

if TYPE_CHECKING:
    import pandas


def estimates_in(frame: "pandas.DataFrame", column: str, together: int = 1) -> dict[Any, Estimate]:
    """By row, from the columns `column`, `column_low` and `column_high`.

    `together` widens 95% intervals so that this many hold at once, by Bonferroni's rule. That takes
    each mean to be normally distributed.
    """
    check_whole("together", together, least=1, optional=False)
    ends = ("", "_low", "_high")
    known = [str(name) for name in frame if all(f"{name}{end}" in frame for end in ends)]
    if column not in known:
        raise unknown("column", str(column), known)
    if not frame.index.is_unique:
        raise RehydrateError("Two rows have the same name. Give the frame a unique index.")
    extra = standard_errors(together=together) / standard_errors() - 1
    rows = frame[[column + end for end in ends]].astype(float).itertuples()
    return {
        name: Estimate(mean, low + extra * (low - mean), high + extra * (high - mean))
        for name, mean, low, high in rows
    }
