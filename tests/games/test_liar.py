import collections
import random

import pytest

import rehydrate
from helpers import labels, played

DEAL = "deal=JS-QS-KH-JD-KS-JH-QD-KD-QH"
GAME = f"liar({DEAL})"
LIE_THEN_TRUTH = [
    *("lay JS ask spades", "say 2", "accept"),
    *("lay KD ask kings", "say 1", "accept"),
    "lay JD ask diamonds",
]

ALSO_CONFORMS = ["suits=4,ranks=5,hand_size=3,lies=2"]


def test_opening_moves():
    kinds = collections.Counter(label.split()[0] for label in labels(played(GAME)))
    assert kinds == {"lay": 8, "guess": 5}
    assert played(GAME, "guess QH").returns() == [1, -1]
    assert played(GAME, "guess KS").returns() == [-1, 1]


@pytest.mark.parametrize(("answer", "asker_gets"), [(0, 1), (1, -1), (2, 1)])
def test_a_challenge_wins_against_a_lie(answer, asker_gets):
    assert list(labels(played(GAME, "lay JS ask spades"))) == ["say 0", "say 1", "say 2"]
    state = played(GAME, "lay JS ask spades", f"say {answer}", "challenge")
    assert state.returns() == [asker_gets, -asker_gets]


@pytest.mark.parametrize(("challenge", "returns"), [("last", [-1, 1]), ("any", [1, -1])])
def test_a_lie_is_used_up(challenge, returns):
    name = f"liar(challenge={challenge},{DEAL})"
    assert list(labels(played(name, *LIE_THEN_TRUTH))) == ["say 1"]
    assert played(name, *LIE_THEN_TRUTH, "say 1", "challenge").returns() == returns


def test_a_player_with_no_cards_must_guess():
    moves = ["lay QS ask spades", "say 0", "accept", "lay QH ask hearts", "say 0", "accept"]
    assert list(labels(played("liar(suits=2,ranks=2,deal=KS-QS-QH-KH)", *moves))) == ["guess KH"]


def test_the_small_tree_has_the_known_size():
    def histories(position):
        below = sum(histories(position.child(action)) for action in position.legal_actions())
        return below + (not position.dealing)

    assert histories(rehydrate.load_game("liar(small)").opening) == 479_712


def test_resampling_draws_evenly_among_the_pasts_that_fit():
    """With no lies, hearing "one spade" rules out a hidden KS and nothing else."""
    cards = [f"deal {card}" for card in ["JS", "QS", "KH", "JD", "KS", "JH", "QD", "KD", "QH"]]
    state, rng = played("liar(lies=0)", *cards, "lay JS ask spades", "say 1"), random.Random(0)
    determinizations = [state.resample_from_infostate(0, rng.random) for _ in range(800)]
    counts = collections.Counter(position.position.hidden[0].name for position in determinizations)
    assert set(counts) == {"JH", "QH", "QD", "KD"}
    assert all(150 < count < 250 for count in counts.values())


def test_what_tables_store_does_not_change():
    state = played(GAME, *LIE_THEN_TRUTH[:3])
    assert state.history() == [8, 4, 0]
    assert state.information_state_string(1) == (
        "Player 1: ?? ?? ?? ?? KS JH QD KD ??; 0 lay JS ask spades; 1 say 2; 0 accept"
    )
