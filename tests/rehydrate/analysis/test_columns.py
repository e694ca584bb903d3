import pandas
import pytest

from rehydrate import RehydrateError
from rehydrate.analysis import estimates_in

# A standard error of 1, so the margins are those of a table of the normal distribution.
FRAME = pandas.DataFrame({"lead": 3, "lead_low": 1.04, "lead_high": 4.96, "games": 9}, ["gops"])


def test_columns_become_estimates():
    assert estimates_in(FRAME, "lead") == {"gops": (3, 1.04, 4.96)}


def test_five_at_once_are_each_99_percent_intervals():
    widened = estimates_in(FRAME, "lead", together=5)["gops"]
    assert widened == pytest.approx((3, 3 - 2.576, 3 + 2.576), abs=1e-3)


@pytest.mark.parametrize(
    ("frame", "column", "together", "words"),
    [
        (FRAME, "games", 1, "lead"),
        (FRAME, "lead", 0, "together"),
        (pandas.concat([FRAME, FRAME]), "lead", 1, "same name"),
    ],
)
def test_mistakes_are_named(frame, column, together, words):
    with pytest.raises(RehydrateError, match=words):
        estimates_in(frame, column, together)
