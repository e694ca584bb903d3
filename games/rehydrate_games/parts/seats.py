"""Players by number: who sees a thing, who sits next, and wording that names several."""

import functools
from collections.abc import Sequence

from rehydrate_games.parts.words import says

# OpenSpiel's player numbers, as plain integers because they are compared at every step.
CHANCE, SIMULTANEOUS, TERMINAL = -1, -2, -4


class Audience(int):
    """A bit mask of players. Any integer serves, but one of these is surely no player's number."""


EVERYONE: int = -1
NOBODY: int = Audience(0)


@functools.cache
def only(player: int) -> int:
    return Audience(1 << player)


def sees(viewer: int | None, audience: int) -> bool:
    """The viewer None stands behind the table and sees everything."""
    return viewer is None or bool(audience >> viewer & 1)


def next_among(players: Sequence[int], seat: int) -> int:
    """The first of these players, listed in rising order, who sits after this seat.

    >>> next_among([0, 2], 0), next_among([0, 2], 2)
    (2, 0)
    """
    for player in players:
        if player > seat:
            return player
    return players[0]


def players_who(players: Sequence[int], one_does: str, several_do: str, you_do: str = "") -> str:
    """A sentence about one player or more. Without `you_do`, screens leave it as it is.

    >>> players_who([0, 1, 3], "is out", "are out")
    'Players 0, 1 and 3 are out.'
    """
    words = says(f"{{Who}} [{one_does}|{you_do}|{several_do}].", who=players)
    return words if you_do else "".join(words)
