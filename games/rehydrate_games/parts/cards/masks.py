"""Sets of small numbers, such as cards or seats, as masks with a bit for each."""

from collections.abc import Iterable, Iterator


def mask_of(numbers: Iterable[int]) -> int:
    """None may repeat."""
    return sum([1 << number for number in numbers])


def numbers_in(mask: int) -> Iterator[int]:
    """In rising order."""
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1
