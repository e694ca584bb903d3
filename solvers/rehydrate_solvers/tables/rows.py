"""A table's rows as flat arrays, sorted by key so that a mapped file needs no index."""

import bisect
import dataclasses
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Row(NamedTuple):
    player: int
    key: str
    actions: list[int]
    labels: list[str]
    probabilities: list[float]
    values: list[float]  # the player's own expected return after each action; NaN if not known


@dataclasses.dataclass(frozen=True)
class Texts:
    """Strings as one run of UTF-8. String i is `data[start[i]:start[i + 1]]`."""

    data: Array
    start: Array

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Texts":
        return cls.of_bytes([text.encode() for text in texts])

    @classmethod
    def of_bytes(cls, texts: list[bytes]) -> "Texts":
        start = starts(np.fromiter(map(len, texts), np.int64, len(texts)))
        return cls(np.frombuffer(b"".join(texts), np.uint8), start)

    def __len__(self) -> int:
        return len(self.start) - 1

    def __getitem__(self, index: int) -> str:
        start = self.start
        return str(self.data.data[start.item(index) : start.item(index + 1)], errors="replace")


def starts(lengths: Array) -> Array:
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)


def regrouped(first: Array, order: Array) -> tuple[Array, Array]:
    """Put groups `first[i]:first[i + 1]` in this order. Returns new starts, and old indices."""
    lengths = np.diff(first)[order]
    new_first = starts(lengths)
    return new_first, np.repeat(first[order] - new_first[:-1], lengths) + np.arange(new_first[-1])


@dataclasses.dataclass(frozen=True)
class Rows:
    """Row i owns entries `first[i]:first[i + 1]`. Rows are sorted by player and then by key."""

    player: Array
    keys: Texts
    first: Array
    action: Array
    label: Array  # an index into `labels`
    labels: Texts
    probability: Array
    value: Array

    @classmethod
    def of(cls, rows: Iterable[Row]) -> "Rows":
        ordered = sorted(rows, key=lambda row: (row.player, row.key))
        numbers: dict[str, int] = {}
        labels = [numbers.setdefault(text, len(numbers)) for row in ordered for text in row.labels]
        return cls(
            player=np.array([row.player for row in ordered], np.int16),
            keys=Texts.of(row.key for row in ordered),
            first=starts(np.array([len(row.actions) for row in ordered], np.int64)),
            action=np.array([a for row in ordered for a in row.actions], np.int64),
            label=np.array(labels, np.int32),
            labels=Texts.of(numbers),
            probability=np.array([p for row in ordered for p in row.probabilities], np.float64),
            value=np.array([v for row in ordered for v in row.values], np.float64),
        )

    def __len__(self) -> int:
        return len(self.player)

    def __getitem__(self, index: int) -> Row:
        entries = slice(self.first[index], self.first[index + 1])
        return Row(
            int(self.player[index]),
            self.keys[index],
            self.action[entries].tolist(),
            [self.labels[number] for number in self.label[entries].tolist()],
            self.probability[entries].tolist(),
            self.value[entries].tolist(),
        )

    def __iter__(self) -> Iterator[Row]:
        return (self[index] for index in range(len(self)))

    def find(self, player: int, key: str) -> Row | None:
        index = self.index(player, key)
        return None if index is None else self[index]

    def index(self, player: int, key: str) -> int | None:
        def sort_key(index: int) -> tuple[int, str]:
            return self.player.item(index), self.keys[index]

        index = bisect.bisect_left(range(len(self)), (player, key), key=sort_key)
        return index if index < len(self) and sort_key(index) == (player, key) else None

    def arrays(self) -> dict[str, Array]:
        return {
            "player": self.player,
            "key_text": self.keys.data,
            "key_start": self.keys.start,
            "first": self.first,
            "action": self.action,
            "label": self.label,
            "label_text": self.labels.data,
            "label_start": self.labels.start,
            "probability": self.probability,
            "value": self.value,
        }

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array]) -> "Rows":
        """Raises ValueError or KeyError if the arrays do not fit each other."""
        plain = ("player", "first", "action", "label", "probability", "value")
        rows = cls(
            keys=Texts(arrays["key_text"], arrays["key_start"]),
            labels=Texts(arrays["label_text"], arrays["label_start"]),
            **{name: arrays[name] for name in plain},
        )
        for name, array in rows.arrays().items():
            kind = "f" if name in ("probability", "value") else "u" if "text" in name else "i"
            if array.ndim != 1 or array.dtype.kind != kind:
                raise ValueError(f"the array {name} has the wrong type")
        entries = len(rows.action)
        if not (
            len(rows.keys) == len(rows) == len(rows.first) - 1
            and len(rows.label) == len(rows.probability) == len(rows.value) == entries
            and _spans(rows.first, entries)
            and np.all(np.diff(rows.first) > 0)
            and all(_spans(texts.start, len(texts.data)) for texts in (rows.keys, rows.labels))
            and np.all((rows.label >= 0) & (rows.label < len(rows.labels)))
        ):
            raise ValueError("its arrays do not fit each other")
        return rows


def _spans(start: Array, length: int) -> bool:
    return (
        len(start) > 0
        and start[0] == 0
        and start[-1] == length
        and np.diff(start).min(initial=0) >= 0
    )


def row_without_values(
    player: int, key: str, labels: dict[int, str], probabilities: Sequence[float]
) -> Row:
    unknown = [math.nan] * len(labels)
    return Row(player, key, list(labels), list(labels.values()), list(probabilities), unknown)
