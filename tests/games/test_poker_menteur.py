import random
from collections import Counter

import pytest

import rehydrate
from helpers import labels, played, random_game
from rehydrate_games.parts.cards.card import parse_cards
from rehydrate_games.parts.text.typed_moves import find_steps
from rehydrate_games.poker_menteur.poker_hands import describe, in_words

EXAMPLE = "poker_menteur(target=1,deal=9S-9H-KD-6C-2S-9D-4C)"

ALSO_CONFORMS = ["players=3,ranks=5,claims=main,target=1,deal=AS-KS-QS-JS-TH"]


@pytest.mark.parametrize(("claims", "count"), [("coarse", 9), ("main", 348), ("detailed", 10_582)])
def test_the_full_deck_has_the_known_number_of_claims(claims, count):
    assert len(rehydrate.load_game(f"poker_menteur(claims={claims})").settings.all_claims) == count


def test_the_small_tree_has_the_known_size():
    def histories(position):
        below = sum(histories(position.child(action)) for action in position.legal_actions())
        return below + (not position.dealing)

    assert histories(rehydrate.load_game("poker_menteur(small)").opening) == 92_484


def test_hands_rise_in_the_usual_order():
    hands = {
        "AS KS QS JS 9H": "high card A with K Q J 9",
        "9S 9H KD 6C 2S": "pair of 9s with K 6 2",
        "3S 3H 2D 2C AS": "two pair, 3s and 2s with A",
        "2S 2H 2D 4C 3S": "three of a kind, 2s with 4 3",
        "AS 2H 3D 4C 5S": "straight, 5 high",
        "AS KH QD JC TS": "straight, A high",
        "7S 5S 4S 3S 2S": "flush, 7 high with 5 4 3 2",
        "2S 2H 2D AC AS": "full house, 2s over aces",
        "2S 2H 2D 2C 3S": "four of a kind, 2s with 3",
        "AH 2H 3H 4H 5H": "straight flush, 5 high",
    }
    descriptions = [describe(parse_cards(cards)) for cards in hands]
    assert descriptions == sorted(descriptions)
    assert list(map(in_words, descriptions)) == list(hands.values())


@pytest.mark.parametrize(
    ("claim", "at_least", "contains"),
    [
        ((1,), True, True),
        ((1, 8, 14), True, False),
        ((1, 9, 6), True, True),
        ((1, 9, 14), False, False),
        ((2,), False, False),
    ],
)
def test_which_claims_are_true(claim, at_least, contains):
    for truth, expected in (("at_least", at_least), ("contains", contains)):
        settings = rehydrate.load_game(f"poker_menteur(truth={truth})").settings
        assert settings.is_true(claim, parse_cards("9S 9H KD 6C 2S")) == expected


def test_a_whole_round_with_its_stored_numbers_and_strings():
    moves = ["pair", "rank 9", "stop", "take", "throw 6C 2S", "three of a kind", "rank 9"]
    state = played(EXAMPLE, *moves, "rank king", "stop")
    assert state.history() == [4, 19, 2, 1, 42, 6, 19, 23, 2]
    assert state.information_state_string(0) == (
        "Player 0: 2S 9S 9H KD 6C; 0 pair; 0 rank 9; 0 stop; 1 take ?? ?? ?? ?? ??; "
        "1 throw 2 cards ?? ??; 1 three of a kind; 1 rank 9; 1 rank king; 1 stop"
    )
    assert "1 take 2S 9S 9H KD 6C; 1 throw 6C 2S 9D 4C;" in state.information_state_string(1)
    assert state.child(labels(state)["challenge"]).returns() == [-1, 1]


def test_only_steps_that_can_end_in_a_raise_are_offered():
    state = played(EXAMPLE, "pair", "rank 9", "rank king", "stop", "take", "keep all", "pair")
    assert list(labels(state)) == [f"rank {r}" for r in (9, 10, "jack", "queen", "king", "ace")]
    assert list(labels(state.child(labels(state)["rank 9"]))) == ["rank king", "rank ace"]


def test_the_highest_claim_must_be_challenged():
    assert list(labels(played(EXAMPLE, "straight flush", "rank ace"))) == ["challenge"]


def test_a_short_stock_limits_the_throw():
    name = "poker_menteur(suits=2,ranks=3,claims=coarse,deal=AS-AH-KS-KH-QS-QH)"
    assert len(played(name, "high card", "take").legal_actions()) == 6
    assert list(labels(played(name, "high card", "take", "throw QS", "pair", "take"))) == [
        "keep all"
    ]


def test_the_loser_starts_the_next_round_and_pays_the_others():
    name = "poker_menteur(players=3,target=2,claims=coarse,deal=9S-9H-KD-6C-2S)"
    state = played(name, "high card", "take", "keep all", "pair", "challenge")
    assert (state.position.scores, state.position.player) == ((0, 0, 1), 2)
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[-1])  # the highest clubs, a straight flush
    for move in ("straight flush", "challenge"):
        state.apply_action(labels(state)[move])
    assert state.position.scores == (1, 0, 1)
    assert sorted(random_game(state.get_game(), random.Random(0))[-1].returns()) == [-1, 0.5, 0.5]


@pytest.mark.parametrize(
    ("before", "typed", "meant"),
    [
        ([], "pair 9 6 stop", ["pair", "rank 9", "rank 6", "stop"]),
        ([], "Claim two pair, kings and 9s", ["two pair", "rank king", "rank 9"]),
        ([], "straight q", ["straight", "rank queen"]),
        (["high card", "stop", "take"], "2s 6c", ["throw 6C 2S"]),
    ],
)
def test_several_steps_can_be_typed_at_once(before, typed, meant):
    steps = find_steps(typed, played(EXAMPLE, *before).position)
    assert steps == played(EXAMPLE, *before, *meant).history()[len(before) :]


@pytest.mark.parametrize("deal", ["", "AS-KS-QS-JS-TH-TS-AH-KH"])
def test_resampling_fits_long_rounds_of_secret_throws(deal):
    game, rng = (
        rehydrate.load_game(f"poker_menteur(players=4,ranks=8,target=1,deal={deal})"),
        random.Random(0),
    )
    for _ in range(3):
        state = game.new_initial_state()
        while state.position.deal.cards_left > 3:
            throws = state.is_chance_node() or state.legal_actions()[0] >= 25
            slow = labels(state).get("take", state.legal_actions()[0])
            state.apply_action(rng.choice(state.legal_actions()) if throws else slow)
            player = rng.randrange(4)
            position = state.resample_from_infostate(player, rng.random)
            assert position.information_state_string(player) == state.information_state_string(
                player
            )


def test_resampling_draws_evenly_among_the_throws_and_draws_that_fit():
    state = rehydrate.load_game("poker_menteur(small)").new_initial_state()
    for move in (
        "deal QS",
        "deal KS",
        "deal AS",
        "high card",
        "take",
        "throw QS",
        "deal KH",
        "pair",
    ):
        state.apply_action(labels(state)[move])
    rng = random.Random(0)
    hands = Counter(state.resample_from_infostate(0, rng.random).position.hand for _ in range(1800))
    assert len(hands) == 3 * 6
    assert 60 < min(hands.values()) <= max(hands.values()) < 140
