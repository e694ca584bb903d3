import random

import pytest

import rehydrate
from helpers import labels, played, random_game
from rehydrate_games.chinese_ten import card_points
from rehydrate_games.parts.cards.card import ALL_CARDS, parse_cards
from tables_of_cards import cards_in_zones, deal, determinizations, stock_of


def dealt(table, hand, stock, parameters=""):
    """The other cards fill the hands."""
    named = parse_cards(f"{table} {hand} {stock}")
    rest = [card.name for card in ALL_CARDS[:52] if card not in named][: 24 - len(hand.split())]
    return f"chinese_ten({parameters},{deal(table, hand, *rest, stock)})"


def test_the_player_chooses_among_several_matches():
    name = dealt("3H 3S KD 5C", "7D", "QC")
    assert labels(played(name, "play 7D")) == {"claim 3S": 53, "claim 3H": 66}
    assert played(name, "play 7D", "claim 3H").position.scores == (10, 0)
    assert played(name, "play 7D", "claim 3S").position.scores == (7, 0)


def test_the_choice_also_comes_for_the_stock_card():
    state = played(dealt("3H 3S KD 5C", "QC", "7D"), "play QC")
    assert (state.current_player(), list(labels(state))) == (0, ["claim 3S", "claim 3H"])
    assert state.child(53).current_player() == 1


@pytest.mark.parametrize("card", ["4C", "TS", "QS"])
def test_only_a_pair_that_makes_ten_or_two_alike_from_ten_up_match(card):
    state = played(dealt("4H 2D JS 8C", card, "KC"), f"play {card}")
    assert set(state.position.table) == set(parse_cards(f"4H 2D JS 8C {card} KC"))


def test_the_stock_card_can_claim_the_card_just_played():
    position = played(dealt("KD QC JC TC", "6H", "4D"), "play 6H").position
    assert (position.scores, position.table) == ((10, 0), parse_cards("KD TC JC QC"))


@pytest.mark.parametrize(
    ("players", "six_cards", "all_cards"), [(2, 40, 210), (3, 70, 240), (4, 110, 280)]
)
def test_black_aces_score_with_more_players(players, six_cards, all_cards):
    assert sum(card_points(c, players) for c in parse_cards("AS 9H AC 9D AD 9C")) == six_cards
    game, rng = rehydrate.load_game(f"chinese_ten(players={players})"), random.Random(0)
    while (last := random_game(game, rng)[-1].position).table:
        pass
    assert sum(last.scores) == all_cards


def test_three_of_a_kind_are_swept_only_if_that_is_asked_for():
    cards = ("KS KH KD 2C", "KC", "QC")
    assert len(played(dealt(*cards), "play KC").legal_actions()) == 3
    assert played(dealt(*cards, "sweep=true"), "play KC").position.scores == (20, 0)
    sevens = played(dealt("3S 3H 3D 2C", "7C", "QC", "sweep=true"), "play 7C")
    assert list(labels(sevens)) == ["claim 3S", "claim 3H", "claim 3D"]


def test_a_sweep_gives_four_of_a_kind_to_the_dealer():
    position = played(dealt("5S 5H 5D 5C", "", "", "sweep=true,players=3")).position
    assert (position.scores, position.table) == ((0, 0, 10), ())
    assert len(played(dealt("3S 3H 3D 3C", "", "", "sweep=true")).position.table) == 4


@pytest.mark.parametrize(
    ("parameters", "mend"),
    [
        ("rank_set=A5K", "Add 9"),
        ("suits=3", "2 or 4"),
        ("table_size=5", "Try table_size=0"),
        ("players=3,rank_set=K", "needs 10 cards"),
    ],
)
def test_parameters_that_do_not_fit_are_refused(parameters, mend):
    with pytest.raises(rehydrate.RehydrateError, match=mend):
        rehydrate.load_game(f"chinese_ten({parameters})")


@pytest.mark.parametrize("players", [2, 3, 4])
def test_no_card_is_lost_and_hands_and_stock_run_out_together(players):
    game = rehydrate.load_game(f"chinese_ten(players={players},returns=margin)")
    states = random_game(game, random.Random(players))
    for state in (state for state in states if not state.is_chance_node()):
        cards = cards_in_zones(state, "Hand", "Table", "To match", "Claimed") + stock_of(state)
        assert sorted(cards) == list(game.settings.deck)
    first, *others = states[-1].position.scores
    assert cards_in_zones(states[-1], "Hand") == stock_of(states[-1]) == []
    assert states[-1].returns()[0] == pytest.approx(first - sum(others) / len(others))


def test_resampling_deals_only_cards_not_yet_seen():
    states = random_game(rehydrate.load_game("chinese_ten"), random.Random(0))
    state = next(state for state in states[60:] if state.current_player() == 0)
    unseen = sorted([*state.position.hands[1], *stock_of(state)])
    found = list(determinizations(state, 0, 5))
    assert all(sorted(position.hands[1] + position.deal.stock) == unseen for position in found)
    assert len({position.hands[1] for position in found}) > 5


def test_action_numbers_and_strings_are_pinned():
    name = f"chinese_ten(small,{deal('AH 5S', '9S KH', '9H 5H')})"
    assert labels(played(name)) == {"play 5S": 3, "play AH": 25}
    assert played(name, "play AH").information_state_string(1) == (
        "Player 1: ?? ?? 9S KH; 0 play AH 9H; Player 0 turns up 9H.; Player 0 claims 9H AH for 30."
    )
