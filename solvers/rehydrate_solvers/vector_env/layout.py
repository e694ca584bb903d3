"""The words in which a game says what its mover sees. Every array has a row for each game."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from rehydrate_solvers.simulators.kernel import PLAYER, ROUND, SCORES, VALUES
from rehydrate_solvers.simulators.protocol import Simulation
from rehydrate_solvers.tables.rows import Array
from rehydrate_solvers.vector_env import kernel


class Bits(NamedTuple):
    """Masks that stand for rows of zeros and ones."""

    masks: Array
    columns: Array  # by bit


Pieces = dict[str, Array | Bits]


class Groups(NamedTuple):
    """Names for the groups of `describe`, in order. "lead:2" is two groups, and "-" is unused."""

    position: str
    move: str
    most: Callable[[Any], tuple[int, int]]  # features of a position and of a move, by the settings


class Layout(NamedTuple):
    observe: Callable[["Sight"], Pieces]  # only what the mover has seen
    first_actions: dict[str, int]  # of each kind, in rising order
    groups: Groups


class Sight:
    """States from their movers' side. Where there is an entry for each seat, the mover's leads."""

    def __init__(self, simulation: Simulation, states: Array) -> None:
        self.settings: Any = simulation.game.settings
        self._states = states
        seats, cards = self.settings.seats, max(52, max(self.settings.deck) + 1)
        self.seats = (self[PLAYER][:, None] + np.arange(seats)) % seats
        self._rows = np.arange(len(states))[:, None]
        self._card_at = np.argsort(simulation.simulator.bit_of)[:cards]

    def __getitem__(self, place: int) -> Array:
        return self._states[:, place]

    def span(self, place: int, length: int) -> Array:
        return self._states[:, place : place + length]

    def each(self, place: int, length: int = 1) -> Array:
        """Of a place that is by seat, where a seat may have several entries."""
        if length == 1:
            return self._states[self._rows, place + self.seats]
        places = place + length * self.seats[:, :, None] + np.arange(length)
        return self._states[self._rows[:, :, None], places]

    def own(self, place: int) -> Array:
        return self._states[self._rows[:, 0], place + self[PLAYER]]

    def hidden(self, hands: int, known: int) -> Array:
        """The others' cards, less those known, as one set. It is safe to show with the stock."""
        return np.bitwise_or.reduce((self.each(hands) & ~self.each(known))[:, 1:], axis=1)

    def cards(self, masks: Array) -> Bits:
        return Bits(masks, self._card_at)

    def card(self, bits: Array) -> Bits:
        return one_hot(bits, 0)._replace(columns=self._card_at)

    def seat(self, seats: Array) -> Array:
        return self.seats == seats[:, None]

    def pieces(self, layout: Layout) -> Pieces:
        seat = one_hot(self[PLAYER], self.settings.seats)
        shared: Pieces = {"seat": seat, "round": self[ROUND], "scores": self.each(SCORES)}
        return shared | layout.observe(self)


def one_hot(numbers: Array, width: int) -> Bits:
    """-1 is all zeros."""
    return Bits(1 << numbers + 1 >> 1, np.arange(width))


def sizes(masks: Array) -> Array:
    counted = masks.copy()
    kernel.count_bits(counted.reshape(-1))
    return counted


def slices_of(pieces: Pieces) -> dict[str, slice]:
    slices, first = {}, 0
    for name, piece in pieces.items():
        size = (
            piece.masks[0].size * len(piece.columns) if isinstance(piece, Bits) else piece[0].size
        )
        slices[name] = slice(first, first := first + size)
    return slices


def observation_of(pieces: Pieces) -> Array:
    slices, games = slices_of(pieces), len(pieces["round"])
    observation = np.zeros((games, max(piece.stop for piece in slices.values())), np.float32)
    for name, piece in pieces.items():
        if isinstance(piece, Bits):
            masks = np.ascontiguousarray(piece.masks).reshape(games, -1)
            kernel.spread_bits(masks, piece.columns, observation, slices[name].start)
        else:
            observation[:, slices[name]] = piece.reshape(games, -1)
    return observation


def numbered(names: str) -> tuple[dict[str, range], int]:
    """The features of each named group, and how many there are in all."""
    groups, first = {}, 0
    for name, _, size in (word.partition(":") for word in names.split()):
        groups[name] = range(first, first := first + VALUES * int(size or 1))
    groups.pop("-", None)
    return groups, first
