"""Twenty public games from Gambit and OpenSpiel, against values found with other solvers.

Their licences keep the files out of this project. Set REHYDRATE_EFG_FILES to a folder of them.
"""

import os
from fractions import Fraction
from pathlib import Path

import pytest

import rehydrate
from helpers import all_states, naive_returns

FOLDER = os.environ.get("REHYDRATE_EFG_FILES")
pytestmark = pytest.mark.skipif(not FOLDER, reason="REHYDRATE_EFG_FILES is not set")

# Nodes, information sets by player, the payoff of uniform play, and the value or why there is none.
FILES = {
    "2_player_chance_nonterm_outcomes_and_missing_term_outcomes": (21, [2, 3], "1/6", "1/3"),
    "2smp": (31, [5, 5], "0", "0"),
    "4cards": (109, [8, 8], "9/8", "23/24"),
    "AM-driver-one-infoset": (5, [1, 0], "9/4", "imperfect recall"),
    "centcs6": (13, [3, 3], "501/320", "8/5"),
    "chance_in_middle_with_nonterm_outcomes": (31, [5, 2], "-1/10", "32/55"),
    "commas": (15, [1, 2], "9/2", "not constant-sum"),
    "e07": (31, [2, 2], "383/40", "44/5"),
    "guess_the_ace": (11, [2, 1], "-250", "0"),
    "kuhn_poker": (58, [6, 6], "1/8", "-1/18"),
    "kuhn_poker_with_raise": (76, [9, 6], "-1/8", "-1/18"),
    "large_payoff_game": (15, [2, 2], "2500000000000000000", "1"),
    "leduc_poker": (2041, [144, 144], "-5/64", "-0.08560642407800051"),
    "myerson1991_fig2_1": (11, [2, 1], "1/4", "1/3"),
    "nim": (15, [4, 3], "-3/8", "-1"),
    "selten1975_fig1": (9, [1, 1, 1], "3/2", "three players"),
    "vonstengel2022_fig10_1": (11, [2, 1], "5", "9"),
    "vonstengel2022_fig10_12": (11, [1, 2], "5/12", "1/3"),
    "wichardt2008": (15, [2, 1], "-5/2", "imperfect recall"),
    "zerosum_efg_from_sequence_form_STOC94_paper": (21, [3, 2], "49/4", "13"),
}
REFUSALS = {
    "imperfect recall": "imperfect recall",
    "not constant-sum": "not constant-sum",
    "three players": "3 players",
}


@pytest.mark.parametrize("name", FILES)
def test_a_public_file(name):
    nodes, infosets, uniform, value = FILES[name]
    game = rehydrate.load_game(Path(FOLDER, f"{name}.efg"))
    states = list(all_states(game.new_initial_state()))
    assert len(states) == nodes
    for player, count in enumerate(infosets):
        assert (
            len({s.information_state_string() for s in states if s.current_player() == player})
            == count
        )
    evenly = naive_returns(
        states[0], lambda s: dict.fromkeys(s.legal_actions(), 1 / len(s.legal_actions()))
    )
    assert evenly[0] == pytest.approx(float(Fraction(uniform)))
    if value in REFUSALS:
        with pytest.raises(rehydrate.RehydrateError, match=REFUSALS[value]):
            rehydrate.solve(game, method="lp")
        return
    table = rehydrate.solve(game, method="lp")
    assert table.status == "exact"
    assert table.value == pytest.approx(float(Fraction(value)), abs=1e-9)
    assert rehydrate.verify(table).ok
    assert rehydrate.solve(game).value == pytest.approx(table.value, abs=3e-4)
