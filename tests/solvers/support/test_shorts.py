import numba
import numpy as np

from rehydrate_solvers.support import shorts


@numba.njit
def worked_on(rows):
    a, b = shorts.load(rows, 0), shorts.load(rows, 1)
    shorts.store(rows, 2, 3 * a - b + (a < b) ^ (a | 5) & b << 2)
    shorts.store(rows, 3, shorts.where(a >= 0, shorts.following(b), shorts.counts(a)))
    shorts.store(rows, 4, b >> shorts.numbers())
    return shorts.which(a & 1), shorts.largest(a)


def test_shorts_work_as_numpy_does():
    rows = np.random.default_rng(0).integers(-(2**15), 2**15, (5, shorts.WIDTH), np.int16)
    odd, most = worked_on(rows)
    a, b = rows[:2]
    counts = [int(number).bit_count() for number in a.view(np.uint16)]
    assert list(rows[2]) == list(3 * a - b + (a < b) ^ (a | 5) & b << 2)
    assert list(rows[3]) == list(np.where(a >= 0, [*b[1:], b[-1]], counts))
    assert list(rows[4].view(np.uint16)) == list(b.view(np.uint16) >> np.arange(shorts.WIDTH))
    assert (odd, most) == (sum(int(n & 1) << lane for lane, n in enumerate(a)), a.max())
