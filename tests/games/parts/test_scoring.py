import pytest

from rehydrate_games.parts.scoring import margins, result_in_words, win_shares


@pytest.mark.parametrize(
    ("scores", "shares", "leads", "news"),
    [
        ([2, 4], (-1, 1), (-2, 2), "Player 1 wins with 4."),
        ([3, 3], (0, 0), (0, 0), "A draw, at 3 each."),
        ([3, -13, -17], (1, -0.5, -0.5), (18, -6, -12), "Player 0 wins with 3."),
        ([1, 0, 1], (0.5, -1, 0.5), (0.5, -1, 0.5), "Players 0 and 2 share the win with 1."),
    ],
)
def test_final_scores(scores, shares, leads, news):
    assert (win_shares(scores), margins(scores), result_in_words(scores)) == (shares, leads, news)
