"""From final scores to returns that sum to zero, for any number of players."""

from collections.abc import Sequence

from rehydrate_games.parts.seats import players_who


def sole_winner(winner: int, points: float = 1) -> tuple[float, float]:
    """Returns for two players."""
    return (float(points), -float(points)) if winner == 0 else (-float(points), float(points))


def win_shares(scores: Sequence[float]) -> tuple[float, ...]:
    """The players with the top score share +1 and the rest share -1. If all tie, all get 0.

    >>> win_shares([3, -13, -17])
    (1.0, -0.5, -0.5)
    """
    top = max(scores)
    winners = scores.count(top)
    losers = len(scores) - winners
    if not losers:
        return (0.0,) * winners
    return tuple([1 / winners if score == top else -1 / losers for score in scores])


def margins(scores: Sequence[float]) -> tuple[float, ...]:
    """Each player's score less the mean score of the others.

    >>> margins([3, -13, -17])
    (18.0, -6.0, -12.0)
    """
    total, others = sum(scores), len(scores) - 1
    return tuple([score - (total - score) / others for score in scores])


RETURNS = {"win": win_shares, "margin": margins}  # by the value of a `returns` parameter


def result_in_words(scores: Sequence[int], lowest_wins: bool = False) -> str:
    """The news at the end of a game that the best score wins.

    >>> result_in_words([3, -13, 3])
    'Players 0 and 2 share the win with 3.'
    """
    top = min(scores) if lowest_wins else max(scores)
    winners = [player for player, score in enumerate(scores) if score == top]
    if len(winners) == len(scores):
        return f"A draw, at {top} each."
    return players_who(winners, f"wins with {top}", f"share the win with {top}", f"win with {top}")
