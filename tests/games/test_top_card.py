import itertools
import random
import types

import pytest

import rehydrate
from helpers import labels, played, random_game
from rehydrate.session.session import Session
from rehydrate_games.top_card import KING, RANKS, Target
from tables_of_cards import cards_in_zones, deal, determinizations, stock_of

ALSO_CONFORMS = ["small,shot_clock=10,decks=2"]


def table(parameters, top, *hands):
    """Ranks alone, which take the suits in turn."""
    suits = {rank: itertools.cycle("SHDC") for rank in "A23456789TJQK"}
    cards = [rank + next(suits[rank]) for rank in "".join([top, *hands, "JJJJ"])]
    return f"top_card(players={len(hands)},hand_size={len(hands[0])},{parameters},{deal(*cards)})"


def plays(state, so_far=""):
    """Each whole play, with the top card last."""
    found = []
    for label, action in labels(state).items():
        verb, _, rank = label.partition(" ")
        found += plays(state.child(action), so_far + rank) if verb == "under" else [so_far + rank]
    return sorted(found)


def sizes(state):
    return [len(hand) for hand in state.position.hands]


def test_a_card_or_a_sum_matches():
    exact = ["24A", "25", "52", "7", "A24", "A42"]
    assert plays(played(table("", "7", "A24578", "9999TT"))) == exact
    over = ["25A", "7A", "8", "A25", "A52", "A7"]
    assert plays(played(table("one_over=true", "7", "A24578", "9999TT"))) == sorted(exact + over)


def test_a_king_is_worth_at_least_one():
    game = table("low_kings=true", "2", "A2K", "999")
    assert plays(played(game)) == ["2", "AK", "K", "KA"]
    assert played(game, "under A", "top K").position.sips == (1, 0)
    assert played(game, "top K").position.sips == (0, 0)
    assert list(labels(played(game, "top K"))) == [f"name {value}" for value in range(1, 13)]


def test_matches_agree_with_trying_every_set_of_cards():
    rng = random.Random(0)
    for _ in range(300):
        hand = tuple(sorted(rng.choices([*RANKS[:7], KING], k=rng.randint(1, 6))))
        target = Target(rng.randint(1, 9), rng.random() < 0.5, rng.random() < 0.5)
        goals, expected = {target.value, target.value + target.one_over}, set()
        for cards in (c for n in range(6) for c in itertools.combinations(hand, n + 1)):
            plain, kings = [c.low_rank for c in cards if c != KING], cards.count(KING)
            totals = range(sum(plain) + kings, 99 if kings else sum(plain) + 1)
            if goals & set(totals) or (
                target.doubles and not kings and plain == [target.value] * 2
            ):
                expected.add(cards)
        assert sorted(target.matches(hand)) == sorted(expected)
        assert target.is_missed_by(hand) == (not expected)


def test_fewer_cards_than_the_player_before_earn_a_bonus():
    moves = ("under A", "under 2", "top 4")
    game = table("", "7", "A249", "4999", "TTTT")
    assert list(labels(played(game, *moves, "top 4"))) == ["sip for player 0", "sip for player 2"]
    state = played(game, *moves, "top 4", "sip for player 0", "give two cards to player 2")
    assert (state.position.sips, sizes(state), state.current_player()) == ((1, 0, 0), [1, 3, 6], 2)
    state = played(table("", "7", "A249", "TTTT", "4999"), *moves, "draw", "top 4")
    assert (state.position.sips, sizes(state), state.current_player()) == ((0, 1, 0), [1, 6, 3], 0)


def test_with_two_players_the_picks_are_automatic():
    state = played(table("", "7", "349", "499"), "under 3", "top 4", "top 4")
    assert (state.position.sips, sizes(state), state.current_player()) == ((1, 0), [3, 2], 0)


@pytest.mark.parametrize(("kind", "returns"), [("win", [1, -0.5, -0.5]), ("sips", [1.5, 1.5, -3])])
def test_the_winner_hands_out_three_sips(kind, returns):
    game = f"top_card(players=3,hand_size=2,returns={kind},deal=7S-5H-2H-9C-9D-QS-JS)"
    assert (
        played(
            game, "under 2", "top 5", "sip for player 2", "sip for player 2", "sip for player 2"
        ).returns()
        == returns
    )


def test_a_double_makes_the_others_sip():
    assert plays(played(table("", "5", "559", "TTT", "QQQ"))) == ["5"]
    state = played(table("doubles=true", "5", "559", "TTT", "QQQ"), "under 5", "top 5")
    assert (state.position.sips, state.position.used) == ((0, 1, 1), 2)


def test_a_king_may_be_barred_from_finishing():
    moves = ("under K", "top 2")
    assert played(table("", "7", "2K", "99"), *moves).returns() == [1, -1]
    assert played(table("", "7", "2K", "99"), "under 2", "top K", "name 1").returns() == [1, -1]
    state = played(table("face_card_finish=true", "7", "2K", "99"), *moves, "name 12")
    assert (sizes(state), state.position.target.value, state.current_player()) == ([1, 2], 12, 1)
    assert played(table("face_card_finish=true", "Q", "Q", "9"), "top Q").is_terminal()


def test_the_dealer_names_the_target_for_a_king():
    game = table("", "K", "23", "45", "67")
    assert played(game).current_player() == 2
    assert list(labels(played(game, "name 3"))) == ["top 3"]


def test_lateness_costs_one_sip_and_not_the_turn():
    game = table("shot_clock=10", "7", "79", "99")
    assert list(labels(played(game))) == ["top 7", "late"]
    state = played(game, "late")
    assert (list(labels(state)), state.position.sips) == (["top 7"], (1, 0))


@pytest.mark.parametrize(("seconds", "moves"), [(9, ["top 7"]), (11, ["late", "top 7"])])
def test_a_person_who_is_slow_is_made_late(seconds, moves, monkeypatch):
    clock = types.SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr("rehydrate.session.session.time", clock)
    session = Session(rehydrate.load_game(table("shot_clock=10", "7", "79", "99")), 0, "random", 0)
    session.deal()
    clock.monotonic = lambda: seconds
    session.advance(labels(session.state)["top 7"])
    assert [move.label for move in session.moves if move.player == 0] == moves


def test_on_a_free_target_any_cards_of_one_rank_may_be_laid():
    state = rehydrate.load_game(table("free_target=3", "2", "A99Q", "4455")).new_initial_state()
    assert set(labels(state)) == {"under 9", "top A", "top 9", "top Q"}
    state = rehydrate.load_game(table("free_target=3", "4", "A99Q", "4455")).new_initial_state()
    assert set(labels(state)) == {"draw"}


def test_at_the_turn_limit_the_fewest_cards_share_the_win():
    state = played(table("max_turns=3", "7", "79", "79", "99"), "top 7", "top 7", "draw")
    assert (state.returns(), state.position.sips) == ([0.5, 0.5, -1], (0, 0, 1))


def test_six_players_use_two_decks():
    assert [len(rehydrate.load_game(f"top_card(players={n})").settings.deck) for n in (5, 6)] == [
        52,
        104,
    ]


@pytest.mark.parametrize("parameters", ["rank_set=K", "players=7,decks=1", "rank_set=234"])
def test_a_deck_that_cannot_work_is_refused(parameters):
    with pytest.raises(rehydrate.RehydrateError, match="rank"):
        rehydrate.load_game(f"top_card({parameters})")


def test_a_failed_turn_shows_in_every_determinized_hand():
    cards = ("7", "4", "9", "Q", "2", "2", "2")
    state = played("top_card(players=2,hand_size=3)", *(f"deal {c}" for c in cards), "draw")
    hands = {position.hands[0] for position in determinizations(state, 1)}
    assert len(hands) > 10
    for hand in hands:
        sums = {
            sum(c.low_rank for c in some)
            for n in (1, 2, 3)
            for some in itertools.combinations(hand, n)
        }
        assert 7 not in sums
        assert KING not in hand


def test_no_card_is_lost_or_doubled_and_long_games_resample():
    game = rehydrate.load_game(
        "top_card(players=3,doubles=true,face_card_finish=true,max_turns=120)"
    )
    for seed in range(3):
        states = random_game(game, random.Random(seed))
        for state in (state for state in states if not state.is_chance_node()):
            cards = cards_in_zones(state, "Hand", "Pile", "Under") + stock_of(state)
            assert tuple(sorted(cards)) == game.settings.kinds
        last = next(state for state in reversed(states) if state.current_player() >= 0)
        assert len({position.hands for position in determinizations(last, 0, count=2)}) > 1


def test_action_numbers_and_strings_are_pinned():
    game = table("", "7", "2K9", "399", "TTT")
    assert rehydrate.load_game(game).num_distinct_actions() == 56
    state = played(
        game,
        "under 2",
        "top K",
        "name 3",
        "top 3",
        "sip for player 2",
        "give two cards to player 0",
        "draw",
    )
    assert state.history() == [1, 25, 28, 15, 41, 47, 38]
    assert state.information_state_string(0) == (
        "Player 0: 7 2 9 K ?? ?? ?? ?? ?? ??; 0 under 2; 0 top K; 0 name 3; 1 top 3; "
        "Player 1 used fewer cards: one player sips, one draws two.; 1 sip for player 2; "
        "1 give two cards to player 0 J J; 2 draw ?? ??"
    )
