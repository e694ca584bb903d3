import random

import pytest

import rehydrate
from helpers import all_states, labels, played, random_game, slow
from rehydrate.session.session import Session
from rehydrate_games.diy_card_game.wares import parse_wares
from rehydrate_games.parts.cards.masks import mask_of

ALSO_CONFORMS = ["version=2,players=3,max_turns=12", "version=3,players=3,max_turns=12"]

HANDS = "1a-2b-4c-2c-2d-6h"
FULL_TABLE = "players=4,stores=2,deal=1a-1b-2a-2b-3a-3b-4a-4b-5a-5b-6a-6b"


def at(parameters, *moves):
    return played(f"diy_card_game({parameters})", *moves)


def hands(state):
    return [" ".join(map(str, state.position.hand_of(p))) for p in range(state.num_players())]


def dealt_in_secret(parameters, *moves):
    return at(parameters, *[f"deal {card}" for card in HANDS.split("-")], *moves)


def determinizations(state, player, count=60):
    rng = random.Random(0)
    return [state.resample_from_infostate(player, rng.random) for _ in range(count)]


def test_winning_hands():
    settings = rehydrate.load_game("diy_card_game").settings
    cases = ("1a 2a 4a 6a", "3a 3c 3d 3h", "1a 2b 3c 4d 5e 6e", "1a 2a 3a 4b 5b 5c 5d")
    found = [settings.winning_set(mask_of(parse_wares(hand))) for hand in cases]
    assert found == ["4 of a store", "4 of a value", "every value", ""]


def test_an_ask_earns_one_extra_turn():
    deal, ask = "deal=2a-2b-5c-2c-2d-6h", ("ask player 1", "ask for 2")
    assert list(labels(at(deal, *ask))) == ["hand over 2c", "hand over 2d"]
    first = (*ask, "hand over 2d")
    assert list(labels(at(deal, *first))) == ["shop", "no, end the turn", "ask player 1"]
    assert at(deal, *first, *ask, "hand over 2c").returns() == [1, -1]
    assert at(deal, *first, "ask player 1", "ask for 6", "hand over 6h").current_player() == 1


def test_a_failed_ask_shops_in_version_1_alone():
    ask = ("ask player 1", "ask for 5")
    assert hands(at(f"deal={HANDS}-3f", *ask, "yes, keep it"))[0] == "1a 2b 3f 4c"
    assert at(f"version=2,deal={HANDS}", *ask).current_player() == 1
    assert list(labels(at(FULL_TABLE, *ask))) == [f"ask player {p}" for p in (0, 2, 3)]


def test_a_card_put_back_can_be_drawn_again():
    odds = dict(at(f"deal={HANDS}-3f", "shop", "no, put it back", "shop").chance_outcomes())
    assert odds[parse_wares("3f")[0]] == 1 / 42 == 1 / len(odds)


def test_every_exact_payment_and_no_other():
    def payments(state):
        for label, action in labels(state).items():
            rests = payments(state.child(action)) if label.startswith("offer") else [""]
            yield from (f"{label} {rest}".strip() for rest in rests)

    assert sorted(payments(at(f"version=2,deal={HANDS}-5d", "shop"))) == [
        "no, walk away",
        "offer 1a offer 2b yes, pay 2 coins",
        "offer 1a offer 4c yes, pay 0 coins",
        "offer 2b yes, pay 3 coins",
        "offer 4c yes, pay 1 coin",
    ]
    state = at(f"version=2,deal={HANDS}-5d", "shop", "offer 4c", "yes, pay 1 coin")
    assert (hands(state)[0], state.position.coins, state.position.bank) == ("1a 2b 5d", (2, 3), 37)


def test_an_owner_may_refuse_cards_but_not_coins():
    start = (f"version=2,deal={HANDS}", "ask player 1", "ask for 2")
    assert list(labels(at(*start, "yes, pay 2 coins"))) == ["hand over 2c", "hand over 2d"]
    offer = (*start, "offer 2b", "yes, pay 0 coins")
    assert list(labels(at(*offer))) == ["no, refuse", "hand over 2c", "hand over 2d"]
    assert hands(at(*offer, "no, refuse")) == ["1a 2b 4c", "2c 2d 6h"]
    state = at(*start, "offer 1a", "yes, pay 1 coin", "hand over 2d")
    assert (hands(state), state.position.coins) == (["2b 2d 4c", "1a 2c 6h"], (2, 4))


@pytest.mark.parametrize(
    ("version", "moves", "hand", "coins"),
    [
        (2, ["roll 4"], "1a 2b", 3),
        (2, ["roll 6"], "1a 2b 4c", 9),
        (3, ["roll 4"], "1a 2b", 7),
        (3, ["roll 6", "take from the mall", "deal 4c"], "1a 2b 4c", 3),
        (3, ["roll 6", "take from player 1", "deal 6h"], "1a 2b 6h", 3),
    ],
)
def test_gambling(version, moves, hand, coins):
    state = at(f"version={version},deal={HANDS}", "gamble", "stake 4c", *moves)
    assert (hands(state)[0], state.position.coins[0], state.current_player()) == (hand, coins, 1)


def test_the_bank_pays_what_it_has():
    assert at(f"version=2,deal={HANDS}", "cash in", "cash 4c").position.coins == (7, 3)
    assert at(f"version=2,supply=4,deal={HANDS}", "cash in", "cash 4c").position.coins == (5, 3)


def test_nothing_is_taken_from_an_empty_hand():
    moves = ("shop", "no, walk away", "cash in", "cash 2a", "gamble", "stake 1a", "roll 6")
    assert list(labels(at("version=3,hand_size=1,deal=1a-2a-3a", *moves))) == ["take from the mall"]


def test_a_hand_completed_by_a_payment_waits_for_its_turn():
    rules = "version=2,need=3,deal=1c-4a-5b-2c-2d-6c"
    moves = ("ask player 1", "ask for 2", "offer 1c", "yes, pay 1 coin", "hand over 2d")
    assert at(rules, *moves).returns() == [-1, 1]
    assert not at(f"players=3,{rules}".replace("2c", "3d-3e-6f-2c"), *[
        move.replace("player 1", "player 2") for move in moves
    ]).is_terminal()  # fmt: skip
    drawn = at(f"max_turns=1,{rules}", *moves)
    assert (drawn.is_terminal(), drawn.returns()) == (True, [0, 0])


def test_who_sees_what():
    third = ("deal 3a", "deal 4d", "deal 5e")
    moves = ("ask player 1", "ask for 2", "offer 1a", "yes, pay 1 coin", "hand over 2d")
    state = dealt_in_secret("version=3,players=3", *third, *moves)
    buyer, seller, other = map(state.information_state_string, range(3))
    assert "2d" in buyer
    assert "1a" in seller
    assert other.endswith("0 offer a 1 ??; 0 yes, pay 1 coin; 1 hand over a 2 ??")
    stake = dealt_in_secret("version=3", "gamble", "stake 4c")
    assert stake.information_state_string(1).endswith("0 gamble; 0 stake a card")


def test_resampling_keeps_the_answers_and_the_cards_passed():
    moves = ("ask player 1", "ask for 6", "hand over 6h", "ask player 1", "ask for 5", "deal 3f")
    moves += ("yes, keep it", "ask player 0", "ask for 4", "hand over 4c", "no, end the turn")
    theirs = [
        hands(position)[1].split() for position in determinizations(dealt_in_secret("", *moves), 0)
    ]
    assert all("4c" in hand and not any(card[0] == "5" for card in hand) for hand in theirs)
    assert len(set(map(tuple, theirs))) > 40


def test_resampling_reaches_every_past_that_fits_and_no_other():
    rules = "version=3,players=3,stores=2,values=3,hand_size=1,max_turns=2,coins=0"
    moves = ("deal 1a", "deal 2a", "deal 3a", "shop", "deal 3b", "no, walk away", "gamble")
    state = at(rules, *moves, "stake 2a", "roll 3", "take from player 2", "deal 3a")
    known, found = state.information_state_string(0), [at(rules)]
    for _ in state.history():
        children = [before.child(action) for before in found for action in before.legal_actions()]
        found = [s for s in children if known.startswith(s.information_state_string(0))]
    fitting = {tuple(position.history()) for position in found}
    assert {tuple(position.history()) for position in determinizations(state, 0, 200)} == fitting
    assert len(fitting) == 12


@pytest.mark.parametrize(
    "rules",
    ["", "players=5", "version=2,players=3", "version=3,players=4,stores=3,need=3", "version=3"],
)
def test_no_card_or_coin_is_lost_and_resampling_fits_throughout(rules):
    game, rng = rehydrate.load_game(f"diy_card_game(max_turns=60,{rules})"), random.Random(1)
    for _ in range(3):
        states = random_game(game, rng)
        for state in states:
            assert sorted(sum(state.position.places, ())) == list(game.settings.deck)
            assert min(*state.position.coins, state.position.bank) >= 0
        for state in [*rng.sample(states, 5), states[-1]]:
            player = rng.randrange(game.num_players())
            position = state.resample_from_infostate(player, rng.random)
            assert position.information_state_string(player) == state.information_state_string(
                player
            )


def test_a_secret_deal_also_fixes_the_first_draws():
    session = Session(rehydrate.load_game(f"diy_card_game(deal={HANDS}-3f)"), 0, "random", seed=0)
    for action in [None] * 6 + [0, None]:
        session.advance(action)
    assert session.state.information_state_string(0).endswith("1a 2b 4c ?? ?? ??; 0 shop 3f")


@slow
def test_the_size_of_the_small_game():
    assert round(sum(1 for _ in all_states(at("small"))), -3) == 129_000


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ("players=5,stores=2", "at most 4 players"),
        ("players=4,stores=2,values=3", "cannot make 4 hands"),
        ("coins=22", "at most supply"),
        ("deal=1a-1A", "more than once"),
        ("deal=1j", "no such card"),
        ("deal=7a", "not a card"),
        ("deal=AS", "not a card"),
    ],
)
def test_parameters_that_do_not_fit(parameters, words):
    with pytest.raises(rehydrate.RehydrateError, match=words):
        at(parameters)


def test_what_tables_store_does_not_change():
    state = dealt_in_secret("", "ask player 1", "ask for 2", "hand over 2d", "shop", "deal 3f")
    assert state.get_game().num_distinct_actions() == 61
    assert state.history() == [0, 17, 50, 18, 19, 87, 6, 8, 24, 0, 37]
    assert state.information_state_string(0) == (
        "Player 0: 1a 2b 4c ?? ?? ??; 0 ask player 1; 0 ask for 2; Player 1 has a 2."
        "; 1 hand over a 2 2d; 0 shop 3f"
    )
