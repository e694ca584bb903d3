import random

import pytest

import rehydrate
from helpers import labels, played, random_game
from rehydrate_games.gin_rummy import GinRummy
from rehydrate_solvers import tree_size
from rehydrate_solvers.bots import adviser
from tables_of_cards import cards_in_zones, deal, determinizations, stock_of

ALSO_CONFORMS = ["ranks=5,hand_size=4,knock_below=12,rounds=3,target=9,max_turns=4,wall=8"]

KNOCKER = "4S 5S 6S 9H 9D 9C JC QC KC 7D"
OTHER = "7S 8S 2H 3H 4H KS KH KD 5D 6C"
DRAW, KNOCK = "draw from stock", "knock QH"
MELDS = ("meld 4S 5S 6S", "meld 9H 9D 9C", "meld JC QC KC")
FOUR_NINES = ("meld 4S 5S 6S", "meld 9S 9H 9D 9C", "meld JC QC KC")


def game(knocker=KNOCKER, other=OTHER, rules="rounds=1"):
    """Player 0 draws QH if they draw from the stock."""
    return f"gin_rummy({rules},returns=margin,{deal('AD', knocker, other, 'QH')})"


def scores(name, melds):
    return played(name, DRAW, KNOCK, *melds, "done").position.scores


def test_a_knock_needs_less_than_ten():
    hand = "AS 2S 3S 5H 6H 7H JC QC KC"
    assert KNOCK in labels(played(game(f"{hand} 9D"), DRAW))
    assert KNOCK not in labels(played(game(f"{hand} TD"), DRAW))
    assert KNOCK in labels(played(game(f"{hand} TD", rules="knock_below=11"), DRAW))


def test_the_opponent_lays_off_and_the_knocker_scores_the_difference():
    state = played(game(), DRAW, KNOCK, *MELDS, "done")
    assert state.returns() == [4, -4]
    assert "lays off 7S 8S; keeps 5D 6C. That is 11 against 7." in state.position.announcements()[0]


def test_a_tie_is_an_undercut():
    other = OTHER.replace("6C", "2C")
    assert scores(game(other=other), MELDS) == (0, 10)
    assert scores(game(other=other.replace("5D", "3D"), rules="undercut_bonus=25"), MELDS) == (
        0,
        27,
    )


def test_gin_is_open_to_lay_offs_unless_it_is_safe():
    gin = KNOCKER.replace("7D", "9S")
    assert scores(game(gin), FOUR_NINES) == (31, 0)
    assert scores(game(gin, rules="gin_safe=true"), FOUR_NINES) == (46, 0)
    assert scores(game(gin, rules="gin_bonus=0"), FOUR_NINES) == (11, 0)


def test_gin_can_be_undercut_unless_it_is_safe():
    gin, other = KNOCKER.replace("7D", "9S"), "AH 2H 3H 4H KS KH KD 5D 6D 7D"
    assert scores(game(gin, other), FOUR_NINES) == (0, 10)
    assert scores(game(gin, other, "gin_safe=true"), FOUR_NINES) == (20, 0)


def test_the_knocker_must_stay_under_the_limit():
    name = game(
        "4S 5S 6S 4H 4D AH AC JC QC KC", rules="knock_below=11", other=OTHER.replace("4H", "8H")
    )
    state = played(name, DRAW, KNOCK)
    assert list(labels(state)) == ["meld 4S 5S 6S", "meld JC QC KC"]
    assert list(labels(played(name, DRAW, KNOCK, "meld 4S 5S 6S", "meld JC QC KC"))) == ["done"]


def test_a_long_run_is_laid_as_two():
    name = game("AS 2S 3S 4S 5S 6S JC QC KC 7D")
    assert scores(name, ["meld AS 2S 3S", "meld 4S 5S 6S", "meld JC QC KC"]) == (4, 0)


def test_the_card_from_the_pile_cannot_go_back_even_to_knock():
    moves = labels(played(game(), "take AD from pile"))
    assert {"discard 7D", "knock 7D"} <= set(moves)
    assert not {"discard AD", "knock AD"} & set(moves)


def draw_and_discard(state):
    """Until the round ends."""
    rounds, turns = state.position.rounds_played, 0
    while state.position.rounds_played == rounds or state.is_chance_node():
        turns += DRAW in labels(state)
        state.apply_action(state.legal_actions()[-1 if state.is_chance_node() else 0])
    return turns


@pytest.mark.parametrize(("rules", "turns"), [("", 29), (",wall=5", 26), (",max_turns=5", 5)])
def test_a_void_round_shows_nothing_and_the_other_player_starts(rules, turns):
    state = played(f"gin_rummy(rounds=2{rules})")
    assert draw_and_discard(state) == turns
    assert (state.position.scores, state.current_player()) == ((0, 0), 1)
    draw_and_discard(state)
    assert state.returns() == [0, 0]
    assert len({position.hands[1] for position in determinizations(state, 0, 2)}) > 1


def test_the_match_ends_at_the_target():
    moves = (DRAW, KNOCK, *MELDS, "done")
    assert played(game(rules="target=4"), *moves).is_terminal()
    assert played(game(rules="target=5"), *moves).is_chance_node()
    assert played(game(rules="target=4").replace("margin", "win"), *moves).returns() == [1, -1]


def test_a_stock_no_larger_than_the_wall_is_refused():
    with pytest.raises(rehydrate.RehydrateError, match="need 53 cards, not 52"):
        rehydrate.load_game("gin_rummy(wall=31)")


def test_our_game_has_the_name_and_open_spiel_s_is_still_there():
    assert isinstance(rehydrate.load_game("gin_rummy").opening, GinRummy)
    theirs = rehydrate.load_game("open_spiel:gin_rummy")
    assert (theirs.get_type().short_name, theirs.num_distinct_actions()) == ("gin_rummy", 241)
    assert len(random_game(theirs, random.Random(0))[-1].returns()) == 2


@pytest.mark.parametrize("rules", ["rounds=1", "ranks=6,hand_size=5,min_meld=2,rounds=4"])
def test_no_card_is_lost_or_doubled(rules):
    game, rng = rehydrate.load_game(f"gin_rummy({rules})"), random.Random(0)
    for state in [s for _ in range(3) for s in random_game(game, rng) if not s.is_chance_node()]:
        cards = cards_in_zones(state, "Hand", "Pile", "Knock") + stock_of(state)
        assert sorted(cards) == list(game.settings.deck)


def test_only_the_player_who_drew_is_told_the_card_and_their_deadwood():
    state = played(game(), DRAW)
    mine, theirs = ({f.name: f.text for f in state.view(player).facts} for player in range(2))
    assert (mine["You drew"], mine["Your deadwood"]) == ("QH", "17: 7D QH")
    assert (theirs["You drew"], theirs["Your deadwood"]) == ("", "26: 5D 6C 7S 8S")


def test_the_bot_gives_up_solving_a_game_that_only_looks_small(monkeypatch):
    """Random players knock at once, but the two could swap discards for forty turns."""
    monkeypatch.setattr(adviser, "MOST_TO_WALK_UNASKED", 1)
    rules = "ranks=2,suits=3,hand_size=1,knock_below=40,max_turns=40,wall=0,rounds=1"
    state = played(f"gin_rummy({rules},min_meld=2,deal=2S-2D)", "deal AS")
    monkeypatch.setattr(tree_size, "estimate_histories", lambda *_, **__: 1000)
    advice = rehydrate.make_bot(state.get_game(), 0, simulations=2).advise(state)
    assert {move.status for move in advice} == {"estimated"}


def test_action_numbers_and_strings_are_pinned():
    name = f"gin_rummy(small,{deal('2S', 'AS 3H', '4S 4H', '3S')})"
    assert labels(played(name)) == {DRAW: 0, "take 2S from pile": 1}
    assert labels(played(name, DRAW)) == {
        "discard 3S": 3,
        "discard AS": 14,
        "discard 3H": 16,
        "knock 3S": 55,
        "knock AS": 66,
        "knock 3H": 68,
    }
    assert labels(played(name, DRAW, "knock AS")) == {"meld 3S 3H": 129}
    assert played(name, DRAW, "knock AS", "meld 3S 3H", "done").information_state_string(1) == (
        "Player 1: 2S ?? ?? 4S 4H; 0 draw from stock ??; 0 knock AS 3S 3H; 0 meld 3S 3H; 0 done"
        " 4S 4H; Player 1 melds 4S 4H; keeps nothing. That is 0 against 0. Player 1 scores 10 "
        "for the undercut. Player 1 wins with 10."
    )


@pytest.mark.parametrize("may", [False, True])
def test_the_card_just_taken_may_be_discarded_only_by_the_option(may):
    state = played(
        f"gin_rummy(discard_taken={may},hand_size=2,deal=KD-2S-9H-4C-7D)", "take KD from pile"
    )
    assert ("discard KD" in labels(state)) == may
