import random

import pytest

import rehydrate
from helpers import count_histories, labels, naive_value, played, random_game
from rehydrate_games.last_man_standing import Step
from rehydrate_games.parts.cards.card import join_cards, parse_cards

ALSO_CONFORMS = ["size=5,players=3,kings=true,collect=true,capture=win,beaming=true"]

FIVE = "7S-8S-9S-TS-JS-QS-KS-7H-8H-9H-TH-JH-QH-KH-7D-8D-9D-TD-JD-QD-KD-7C-8C-9C-TC-JC-QC-KC"
# The small board is JS QS KS / QH KH JH / KD JD QD, and the kings start the redeal.
TO_THE_REDEAL = ("start on KS", "start on KD", "go to QS", "remove KS", "go to JD", "remove KD")


def small(*moves, rules=""):
    return played(f"last_man_standing(small,{rules})", *moves)


def on(rows, tokens, rules="", **changes):
    """A position with player 0 about to start a turn. `..` is a hole."""
    size, players = rows.count("/") + 1, len(tokens)
    position = rehydrate.load_game(f"last_man_standing(size={size},players={players},{rules})")
    position = position.opening.copied()
    names = rows.replace("/", " ").split()
    position.board = tuple(None if name == ".." else parse_cards(name)[0] for name in names)
    position.tokens, position.dealing = tokens, False
    position.deal = position.deal._replace(piles=())
    vars(position).update(changes)
    position.start_turn()
    return position


def menu(position):
    return {position.label(action): action for action in position.legal_actions()}


def after(position, *moves):
    for move in moves:
        position = position.child(menu(position)[move])
    return position


def board(position):
    return " ".join(".." if card is None else card.name for card in position.board)


def test_removing_the_card_under_a_token_wins():
    assert small("start on KS", "start on KD", "go to QS", "remove KD").returns() == [1, -1]


def test_ending_on_the_rank_of_the_opponent_loses():
    moves = ("start on JS", "start on QD", "go to QS")
    assert small(*moves).legal_actions() == [49 + 0, 49 + 5, 49 + 7]
    assert small(*moves, "remove JH", "go to JD", "remove QS").returns() == [-1, 1]


def test_a_king_can_remove_its_suit():
    moves = ("start on KS", "start on QD", "go to JH")
    assert [a - 49 for a in small(*moves).legal_actions()] == [2, 4, 6]
    assert [a - 49 for a in small(*moves, rules="kings=true").legal_actions()] == [0, 1, 2, 4, 6]


def test_the_small_game():
    assert count_histories(small()) == 8847
    assert naive_value(small("start on KS")) == 1
    assert naive_value(small("start on JS", "start on QD")) == -1


@pytest.mark.parametrize(
    ("size", "deal", "reserves", "redeal_card", "centre"),
    [
        (7, "9S-4H-9D", "9S 9D", "4H", None),
        (7, "4H-9S-9D", "9D 9S", "4H", None),
        (7, "4H-9S-5D", "4H 9S", "5D", None),
        (3, "QS-KS-QH-KH-KD-QD-KC-QC-JS-JH-JD-JC", "JH JD", "KD", "JC"),
        (3, "QS-KS-QH-KH-JS-QD-KC-QC-KD-JH-JD-JC", "JH JD", "QS", "JS"),
    ],
)
def test_the_exchange(size, deal, reserves, redeal_card, centre):
    game, last = rehydrate.load_game(f"last_man_standing(size={size})"), parse_cards(deal)
    cards = [card for card in game.settings.deck if card not in last] + list(last)
    position = game.with_parameters(deal=join_cards(cards)).opening
    assert join_cards(sum(position.reserves, ()), " ") == reserves
    assert join_cards(position.redeal_pile) == redeal_card
    assert centre in (None, position.board[size**2 // 2].name)


def test_a_reserve_must_leave_a_move_and_a_stuck_player_is_out():
    rows = "JS .. KS / .. KH .. / KD JD QD"
    position = on(rows, (0, 8), reserves=(parse_cards("QC"), ()))
    assert list(menu(position)) == ["pick QC"]
    assert list(menu(after(position, "pick QC"))) == ["place b1", "place a2"]
    assert list(menu(after(position, "pick QC", "place a2"))) == ["go to QC"]
    assert on(rows, (0, 8)).returns() == (-1, 1)


def test_only_one_reserve_a_turn():
    position = on("JS QS .. / .. KH .. / KD JD QD", (0, 8), reserves=(parse_cards("QC KC"), ()))
    assert list(menu(after(position, "pick QC", "place c2"))) == ["go to QS"]


def test_the_card_under_your_own_token_stays():
    position = on("JS JH KS / QH KH QS / KD JD QD", (0, 8))
    assert list(menu(after(position, "go to JH"))) == ["remove JS", "remove JD"]


def test_the_redeal_fills_the_holes_in_reading_order():
    moves = (*TO_THE_REDEAL, "go to KH", "remove QS", "go to QD", "remove JS", "go to QH")
    ordered = small(*moves, "remove KH", rules="redeal=ordered").position
    assert board(ordered) == "JS QS KS QH KH JH KD JD QD"
    assert board(small(*moves, "remove KH").position) == ".. .. .. QH .. JH .. JD QD"
    shuffled = small(*moves, "remove KH", rules="redeal=shuffle")
    cards = parse_cards("JS QS KS KH KD JC QC KC")
    assert shuffled.chance_outcomes() == [(card, 1 / 8) for card in cards]
    for card in parse_cards("KC QC JC JS KS"):
        shuffled.apply_action(card)
    assert board(shuffled.position) == "KC QC JC QH JS JH KS JD QD"
    assert (shuffled.current_player(), shuffled.position.redeal_pile) == (1, ())


def test_if_cards_run_short_the_farthest_holes_stay_open():
    rows = "KS QS .. / .. .. .. / .. JD QD"
    pile, order = parse_cards("KH KD KC"), parse_cards("KC KD KH KS")
    position = on(rows, (0, 8), "redeal=ordered", redeal_pile=pile, first_order=order)
    assert board(after(position, "go to QS", "remove KS")) == "KC QS KD .. KH KS .. JD QD"


def test_four_collected_cards_make_a_reserve():
    rows, three = "JS QS KS / QH KH .. / KD .. QD", parse_cards("JH JD JC")
    position = on(rows, (0, 6), "collect=true", collections=(three, ()))
    position = after(position, "go to QS", "remove JS")
    assert list(menu(position)) == ["pick JS", "pick JH", "pick JD", "pick JC"]
    position = after(position, "pick JD")
    assert (position.reserves[0], position.collections[0]) == (parse_cards("JD"), ())
    assert (len(position.discards), position.player) == (3, 1)


@pytest.mark.parametrize(("capture", "returns"), [("win", (1, -1)), ("lose", (-1, 1))])
def test_moving_onto_a_token(capture, returns):
    rows = "JS QS KS / QH KH JH / KD JD QD"
    assert "go to QS" not in menu(on(rows, (0, 1)))
    assert after(on(rows, (0, 1), f"capture={capture}"), "go to QS").returns() == returns
    jumping = on(rows, (0, 7), f"capture={capture},beaming=true")
    assert after(jumping, "jump to JD").returns() == returns


def test_beaming_starts_after_the_redeal_and_removes_the_card_left():
    rows = "JS JH KS / QH KH QS / KD JD QD"
    position = on(rows, (0, 2), "beaming=true")
    assert list(menu(position)) == ["go to JH", "go to QH", "jump to JD"]
    jumped = after(position, "jump to JD")
    assert (jumped.board[0], jumped.player) == (None, 1)
    assert len(menu(on(rows, (0, 2), "beaming=true", redeal_pile=parse_cards("KC")))) == 2


def test_with_more_players_the_last_two_share_the_reserves():
    name = f"last_man_standing(size=5,players=3,deal={FIVE})"
    assert played(name).legal_actions() == [0, 1, 5]
    assert played(name, "start on 7S").legal_actions() == [3, 4, 9]
    state = played(name, "start on 7S", "start on TS", "start on TC", "go to 8S", "remove 7S")
    assert not any(state.position.reserves)
    position = after(state.position, "go to JS", "remove TC")
    assert (position.player, list(menu(position))) == (0, ["pick JC", "pick QC"])
    assert str(after(position, "pick QC").reserves) == "((QC,), (JC,), ())"


def test_sizes_that_cannot_be():
    for parameters, words in (("size=4", "3, 5 or 7"), ("size=3,players=3", "more room")):
        with pytest.raises(rehydrate.RehydrateError, match=words):
            rehydrate.load_game(f"last_man_standing({parameters})")


def test_no_card_is_lost_or_doubled():
    rng, steps = random.Random(0), set()
    for rules in ("", "players=4,collect=true", "collect=true,beaming=true,reserves=false") * 10:
        game = rehydrate.load_game(f"last_man_standing(size=5,{rules})")
        for state in random_game(game, rng)[len(game.settings.deck) :]:
            p = state.position
            piles = [p.unclaimed, p.redeal_pile, p.discards, *p.reserves, *p.collections]
            cards = [card for card in sum(piles, p.board) if card is not None]
            assert sorted(cards) == list(game.settings.deck)
            assert all(p.board[cell] is not None for cell in p.tokens if cell is not None)
            steps.add(p.step)
        assert state.returns().count(1) == 1
    assert steps >= set(Step) - {Step.PROMOTE}


def test_what_tables_store_does_not_change():
    moves = ("start on JS", "start on KD", "go to QS", "remove JS", "pick QC", "place a1")
    state = small(*moves, rules="reserves=true")
    assert state.history() == [0, 6, 1, 49, 147, 150]
    assert list(labels(state)) == ["go to QH", "go to JD"]
    assert state.position_key() == "1 QCQSKSQHKHJHKDJDQD 1 6 JC/////KC/ GO .."
    assert state.information_state_string(0).endswith(
        "QC KC; 0 start on JS; 1 start on KD; 0 go to QS; 0 remove JS; 1 pick QC; 1 place a1"
    )
