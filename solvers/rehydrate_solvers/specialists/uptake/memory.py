"""The answers that Uptake's search has found.

A table has buckets of four entries, one cache line. An entry is the two words of a key, with the
answer under the first and three bits of cost under the second. Threads share the tables without
locks, so the second word is masked by the first: a half-written entry then fits no key
(Hyatt and Mann, 2002).
"""

from typing import Any, NamedTuple

from rehydrate_solvers.specialists.uptake.board import UNFINISHED, Ints, index
from rehydrate_solvers.support.jit import helper, highest, prefetch


class Memory(NamedTuple):
    """Tables by the number of cards left."""

    large: Ints
    middle: Ints
    small: Ints  # fits the processor's cache: main memory is slower than searching these again


@helper
def scrambled(word: int) -> int:
    word *= 0x2545F4914F6CDD1D
    return (word ^ word >> 32) * 0x1E3779B97F4A7C15


@helper
def locate(table: Ints, low: int, high: int) -> tuple[Any, int, int]:
    """A key's bucket, and its two words as they are stored."""
    second = (high << 3 ^ scrambled(low)) & ~7
    return index(scrambled(second) >> 36 & len(table) - 1), low << 1, second


@helper
def expect(table: Ints, low: int, high: int) -> None:
    """Send for a key's bucket, so that it arrives while other work is done."""
    prefetch(table, locate(table, low, high)[0])


@helper
def recall(table: Ints, low: int, high: int) -> int:
    bucket, first, second = locate(table, low, high)
    answer = UNFINISHED
    for slot in range(0, 8, 2):
        stored = table[bucket, slot]
        found = (stored & ~1 == first) & (table[bucket, slot + 1] & ~7 == second)
        answer = stored & 1 if found else answer
    return answer


@helper
def remember(table: Ints, low: int, high: int, answer: int, positions: int) -> None:
    """Store an answer in place of the one that was cheapest to find."""
    bucket, first, second = locate(table, low, high)
    cheapest = 64
    for slot in range(0, 8, 2):
        cheapest = min(cheapest, (table[bucket, slot + 1] & 7) << 3 | slot)
    table[bucket, index(cheapest & 7)] = first | answer
    table[bucket, index((cheapest & 7) + 1)] = second | min(7, 1 + highest(positions) // 2)
