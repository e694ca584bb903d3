import random

import pytest

import rehydrate
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.specialists import exact_search

# From an independent solver, written in C.
REFERENCE = [
    ("", "QH-KC-AS-9C-AD-JS-9S-JC-TS-TC-9H-9D-QS-JH-JD-QC-TH-TD-KD-KS-AH-AC-KH-QD", 21),
    ("", "KD-TS-KH-QC-JC-AS-QD-JD-JS-9C-JH-QH-TH-AH-QS-AD-TC-TD-AC-9H-9D-KS-9S-KC", 38),
    ("", "QC-TH-AD-QS-9C-KD-AC-KS-TD-JC-JH-9H-9S-TS-KC-TC-JD-AH-9D-KH-QH-JS-AS-QD", 12),
    ("", "AS-JS-KS-JH-KH-TC-9C-9S-JC-QD-AH-TH-TS-JD-KD-AD-9D-QH-KC-QS-QC-9H-AC-TD", 22),
    ("", "TS-KC-TC-QH-AC-JS-9C-JH-AD-KS-JD-AS-9D-QS-JC-KD-AH-TD-KH-TH-QC-QD-9H-9S", 4),
    ("", "QD-JS-9D-KS-JD-QH-JC-AD-AS-AH-JH-AC-QC-TC-KH-TS-9H-9C-KD-KC-QS-TH-TD-9S", 48),
    ("", "AC-TC-AS-JH-KD-9H-TH-JS-9C-KS-QS-JD-9D-TD-QH-KH-QC-TS-QD-AD-AH-JC-KC-9S", 42),
    ("", "AH-QD-JH-TH-9S-KS-AC-JD-TC-QS-TS-TD-AS-JC-KH-JS-AD-KD-9C-9H-QH-9D-KC-QC", 53),
    ("", "TH-JD-KD-QD-QH-QS-JC-AD-JH-QC-9C-TC-KS-TS-9H-9S-AC-TD-JS-9D-AH-KC-AS-KH", 54),
    ("", "JS-9C-TD-QS-9D-QH-JH-TC-KH-AH-AS-KC-JC-TH-AD-QC-9S-9H-AC-KD-KS-JD-QD-TS", 36),
    ("", "QS-QC-JH-TH-JS-KD-9C-KS-AD-QH-9S-TD-KC-TC-AH-AC-AS-JD-TS-9H-JC-KH-QD-9D", 24),
    ("", "TD-9D-KC-TH-TC-JH-AD-KD-TS-9S-JC-QC-9H-AH-AC-KS-KH-QD-QS-JD-QH-JS-9C-AS", 48),
    (
        "allow_pass=False",
        "9D-AD-AS-AC-9H-QS-QD-AH-KC-KD-KH-9C-QH-TC-QC-JD-TH-KS-TD-TS-JH-JC-9S-JS",
        0,
    ),
    (
        "allow_pass=False",
        "9S-KH-QS-JS-TH-JH-AH-9C-QD-AD-TC-KS-AC-QH-KC-9D-9H-JC-QC-AS-TS-TD-JD-KD",
        39,
    ),
    ("three_kind=2", "QH-TC-QS-QC-JC-KS-9C-TD-AC-9S-AH-AS-TS-TH-JH-KH-KD-JS-9H-9D-JD-QD-KC-AD", 50),
    ("ranks=3", "AS-QC-KD-AC-QD-KS-KH-AH-KC-QH-AD-QS", 0),
    ("ranks=4,allow_pass=False", "QH-KH-JC-AS-KC-AC-JH-KD-KS-AD-JS-JD-QS-QC-AH-QD", 12),
    ("ranks=5,three_kind=2", "JS-QS-KC-QH-TH-KD-QC-JH-JD-TS-QD-TC-AS-AD-AH-AC-KH-TD-JC-KS", 10),
    ("ranks=3", "AS-KH-QD-AC-KS-QH-AD-KC", 1.625),
]


@pytest.mark.parametrize(("parameters", "deal", "value"), REFERENCE)
def test_reference_values(parameters, deal, value):
    game = rehydrate.load_game(f"abstrac({parameters},deal={deal})")
    assert exact_search(game).value(game.opening, Budget()) == pytest.approx(value, abs=1e-9)


@pytest.mark.parametrize("parameters", ["", "ranks=4,three_kind=8", "ranks=5,three_kind=0"])
def test_sets_of_bits_score_as_the_rules_do(parameters):
    game, rng = rehydrate.load_game(f"abstrac({parameters})"), random.Random(0)
    search, deck = exact_search(game), game.settings.deck
    for _ in range(1000):
        cards = tuple(rng.sample(deck, rng.randint(0, len(deck))))
        assert search.points(search.bits(cards)) == game.settings.points(cards)


def test_large_takes_first_keep_the_search_small():
    game = rehydrate.load_game(f"abstrac(deal={REFERENCE[0][1]})")
    search = exact_search(game)
    search.value(game.opening, Budget())
    assert search.positions < 10_000


def test_the_small_game_is_solved_with_its_shuffle():
    table = rehydrate.solve("abstrac(small)")
    assert (table.status, table.value) == ("exact", pytest.approx(1.625))
    assert table.root().is_chance_node()
