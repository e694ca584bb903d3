"""The cache of compiled kernels, and the bit intrinsics."""

import subprocess
import sys
from pathlib import Path

import numba

from rehydrate_solvers.support.jit import count, highest, lowest

FILES = {
    "sizes.py": "BASE = 1\n",
    "parts.py": """
import numba, numpy
from sizes import BASE
STEP, TABLE = 10 * BASE, numpy.array([100])
@numba.njit
def inner():
    return 1000
""",
    "main.py": """
import parts
from parts import STEP, inner
from rehydrate_solvers.support.jit import cached_njit, count
@cached_njit()
def total():
    return STEP + parts.TABLE[0] + inner() + count(1)
print(total(), "cached" if total.stats.cache_hits else "compiled")
""",
}


def test_a_kernel_is_compiled_again_only_when_something_that_it_uses_changes():
    def run():
        return subprocess.check_output([sys.executable, "-B", "main.py"], text=True).strip()

    for name, text in FILES.items():
        Path(name).write_text(text)
    assert [run(), run()] == ["1111 compiled", "1111 cached"]
    for name, old, new, total in [
        ("sizes.py", "1", "2", 1121),
        ("parts.py", "[100]", "[200]", 1221),
        ("parts.py", "1000", "2000", 2221),
    ]:
        Path(name).write_text(Path(name).read_text().replace(old, new))
        assert run() == f"{total} compiled"


def test_the_bits_of_a_word():
    facts = numba.njit(lambda bits: (count(bits), lowest(bits), highest(bits)))
    assert [facts(bits) for bits in (0, 0b101100, -1)] == [(0, 64, -1), (3, 2, 5), (64, 0, 63)]
