import collections
import itertools
import math

import pyspiel
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rehydrate
from rehydrate_games.parts import Settings
from rehydrate_games.parts.cards.card import join_cards, parse_cards
from rehydrate_games.parts.cards.deal import Deal, Packet
from rehydrate_games.parts.text.typed_moves import find_move, menu_numbers
from rehydrate_games.registry import game_string


@pytest.mark.parametrize(
    "text",
    [
        "TH-2C-KH",
        "10h 2c kh",
        "10♥, 2♣, K♥",
        "10♥\ufe0f 2♧ k♡",
        "th2ckh",
        "\ufeff 10H;\r\n2C / . / KH\n",
        "♥10 ♣2 ♥K",
        "10 h, 2 c, k h",
        "['TH', '2C', 'KH']",
        "10h\u00a02c\u2013kh",
    ],
)
def test_cards_as_people_type_them(text):
    assert join_cards(parse_cards(text)) == "TH-2C-KH"


@pytest.mark.parametrize("text", ["1H", "11H", "12H", "2H 3", "2H X 3C", "2Z", "???", "100H"])
def test_a_slip_is_never_read_as_another_card(text):
    with pytest.raises(rehydrate.RehydrateError):
        parse_cards(text)


def test_each_deal_of_hands_comes_once_at_even_odds():
    deals = collections.Counter()

    def deal(position, odds):
        if not position.dealing:
            deals[position.face_up, position.hands] += odds
            yield 1
        for action, share in position.chance_outcomes():
            yield from deal(position.child(action), odds * share)

    assert sum(deal(rehydrate.load_game("liar").opening, 1.0)) == len(deals) == 630
    assert all(math.isclose(odds, 1 / 630) for odds in deals.values())


@pytest.mark.parametrize(
    "name",
    [
        "Uptake( Rows = 2, cols=2, deal=2h, 3c, 3♥, 2♣, blocking=YES )",
        "rehydrate_uptake(blocking=True,cols=2,deal=2H-3C-3H-2C,rows=2)",
        "uptake(small,cols=2,blocking=1,deal='2h 3c 3h 2c')",
    ],
)
def test_names_as_people_type_them(name):
    game = rehydrate.load_game(name)
    assert game.short_name == "uptake(rows=2,cols=2,blocking=True,deal=2H-3C-3H-2C)"


@pytest.mark.parametrize(
    "name",
    [
        "open_spiel:gin_rummy",
        "turn_based_simultaneous_game(game=goofspiel(num_cards=3, players=2))",
    ],
)
def test_open_spiel_names_round_trip(name):
    game = rehydrate.load_game(name)
    assert str(rehydrate.load_game(game_string(game))) == str(game)


def test_open_spiel_itself_checks_our_parameters():
    with pytest.raises(rehydrate.RehydrateError, match="rows must be from 2 to 5"):
        pyspiel.load_game("rehydrate_uptake(rows=9)")


def test_no_public_observer_is_offered_in_place_of_a_private_one():
    public = pyspiel.IIGObservationType(False, True, pyspiel.PrivateInfoType.NONE)
    assert rehydrate.load_game("liar").make_py_observer(public) is None


PIECES = [*"(),= -'♥²", "rows", "deal", "ranks", "small", "hand_size", "2", "10", "2H", "KS", "-1"]


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.sampled_from(["uptake(", "liar(", ""]), st.lists(st.sampled_from(PIECES), max_size=9))
def test_any_name_loads_or_gives_one_line(start, pieces):
    try:
        message = str(rehydrate.load_game(f"{start}{''.join(pieces)})"))
    except rehydrate.RehydrateError as error:
        message = str(error)
    assert len(message.splitlines()) == 1


ASKS = {8: "lay JS ask spades", 9: "lay JS ask jacks", 20: "guess QH", 21: "guess TH"}


@pytest.mark.parametrize(
    ("typed", "action"),
    [
        ("js spades", 8),
        ("J♠ sp", 8),
        ("js, ask for jacks", 9),
        ("g qh", 20),
        ("10h", 21),
        ("3", 20),
    ],
)
def test_moves_as_people_type_them(typed, action):
    assert find_move(typed, ASKS) == action


@pytest.mark.parametrize("typed", ["js", "guess", "guess q", "guess kh", "9", "0", "", "!"])
def test_a_vague_or_wrong_move_is_refused(typed):
    with pytest.raises(rehydrate.RehydrateError):
        find_move(typed, ASKS)


def test_a_typed_number_means_the_same_as_answer_and_as_menu_entry():
    answers = {2: "say 0", 3: "say 1", 4: "say 2"}
    assert menu_numbers(answers) == {2: 0, 3: 1, 4: 2}
    assert find_move("1", answers) == 3
    assert menu_numbers({0: "pass", 1: "take 1", 2: "take 2"}) == {0: 3, 1: 1, 2: 2}
    assert menu_numbers({0: "JS", 1: "AS", 7: "7S", 11: "pass"}) == {0: 11, 1: 1, 7: 7, 11: 14}
    assert menu_numbers({0: "7S", 1: "9H"}) == {0: 1, 1: 2}


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_a_packet_of_like_cards_has_the_odds_of_a_shuffle(size):
    deck = tuple(sorted(parse_cards("2S 2S 2S 3S 4S 4S 5S")))

    def hands(deal, odds):
        if deal.open_pile is None:
            yield deal.piles[0].cards, odds
        else:
            for card, share in deal.odds():
                yield from hands(deal.with_card(card), odds * share)

    true = collections.Counter(itertools.combinations(deck, size))
    expected = {hand: count / true.total() for hand, count in true.items()}
    assert dict(hands(Deal.begin(deck, (), [Packet(size)]), 1)) == pytest.approx(expected)


@pytest.mark.parametrize(("packs", "times"), [(1, "once"), (2, "twice"), (3, "3 times")])
def test_a_deal_names_no_more_copies_than_the_deck_has(packs, times):
    class Packs(Settings):
        deck = parse_cards("AS") * packs

    with pytest.raises(rehydrate.RehydrateError, match=f"names AS more than {times}"):
        Packs.checked({"deal": "AS " * (packs + 1)})
