import re

import pytest


@pytest.mark.parametrize(
    ("game", "shown"),
    [
        ("abstrac(ranks=3)", r"Score +you: 0 x 0 = 0, bot: 0 x 0 = 0"),
        ("chinese_ten(small)", r"You turn up \S+\."),
        ("thirty_one(lives=1,max_turns=3)", r"Lives +you: 1, bot 1: 1, bot 2: 1"),
    ],
)
def test_each_player_has_one_name(run, game, shown):
    _, out, _ = run("play", game, "--level", "random", "--seed", "1", typed="2\n1\n" * 8)
    play = out.partition("You are player 0.")[2]
    assert re.search(shown, play)
    assert not re.search(r"[Pp]layers? \d", play)
