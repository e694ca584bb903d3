"""Advice from what one player has seen, held to the true state that they could not see."""

import random
from pathlib import Path

import pytest

import rehydrate
from helpers import DATA, movers, random_game
from rehydrate.story.advising import Counsel
from rehydrate.story.follow import LONGEST_STORY, follow
from rehydrate_solvers.deals import with_deal_drawn
from rehydrate_solvers.support.spiel import random_step

REAL_TIME = ["james_bond", "pit", "speed"]
GIN = "AS 2S 3S 7H 7D 9C TC QD KD 4H; 5C"
WHIST = "2S 3S 4S 5S 6S 2H 3H 4H 5H 2D 3D 4D 5D; 2C"


def turns_of(game, rng, most=150):
    """Of one random game, each state with each player who is to move in it."""
    state, turns = game.new_initial_state(), []
    while not state.is_terminal() and len(turns) < most:
        turns += [(state, seat) for seat in movers(state)]
        state = random_step(state, rng)
    return turns


@pytest.mark.parametrize("name", sorted(set(rehydrate.game_names()) - set(REAL_TIME)))
def test_an_information_state_or_its_typed_form_gives_just_the_legal_moves(name):
    game, rng = rehydrate.load_game(name), random.Random(0)
    turns = turns_of(game, rng) + turns_of(game, rng)
    for seat in range(game.num_players()):
        own = [state for state, mover in turns if mover == seat]
        for state in rng.sample(own, min(2, len(own))):
            seen = state.information_state_string(seat)
            for story in (found := follow(game, seen), follow(game, found.text())):
                assert (story.seat, story.is_own_turn) == (seat, True)
                assert story.state.legal_actions(seat) == state.legal_actions(seat)
            assert found.state.information_state_string(seat) == seen


@pytest.mark.parametrize("name", ["gin_rummy", "bugami", "bartok", "gops(players=3,cards=6)"])
def test_sampled_advice_covers_the_legal_moves_and_repeats(name):
    game = rehydrate.load_game(name)
    state, seat = turns_of(game, random.Random(1), 12)[-1]
    first, again = (
        rehydrate.advise(game, state.information_state_string(seat), simulations=8) for _ in "ab"
    )
    assert [move.action for move in first] == state.legal_actions(seat)
    assert first == again


@pytest.mark.parametrize(
    "name", ["liar", "put", "runger", "ohio", "leduc_poker", "gops(cards=5)", "uptake(small)"]
)
def test_a_solved_table_answers_as_it_does_in_the_true_state(name):
    game, rng = with_deal_drawn(rehydrate.load_game(name), 0), random.Random(2)
    counsel = Counsel(game)
    states = [state for _ in range(3) for state in random_game(game, rng)[:14] if movers(state)]
    for state in rng.sample(states, min(6, len(states))):
        seat = rng.choice(movers(state))
        asked = counsel.advise(follow(game, state.information_state_string(seat), seat))
        true = rehydrate.make_bot(game, seat).advise(state)
        assert [(m.action, m.status) for m in asked] == [(m.action, m.status) for m in true]
        for figure in ("probability", "value"):
            figures = [getattr(move, figure) for move in true]
            assert [getattr(move, figure) for move in asked] == pytest.approx(figures)


@pytest.mark.parametrize("name", REAL_TIME)
def test_a_game_without_turns_is_refused_in_one_line(name, run):
    status, _, complaint = run("advise", name, "--seen", "AS")
    assert (status, complaint.count("\n")) == (2, 1)
    assert "has no turns" in complaint


@pytest.mark.parametrize(
    "seen", ["2-2-2 at 0-4", "score 0 to 4\r\n2h, 2♠, 2D\r\n", "I have two two two ???; score: 0-4"]
)
def test_a_score_is_that_of_the_game_which_starts_there(seen):
    game = rehydrate.load_game("put(score1=4,deal=2S-2H-2D-5C-6C-7C)")
    true = rehydrate.advise("put(score1=4)", game.new_initial_state().information_state_string(0))
    asked = rehydrate.advise("put", seen)
    assert [move.label for move in asked] == [move.label for move in true]
    assert [m.value for m in asked] == pytest.approx([m.value for m in true], abs=2e-3)
    assert max(asked, key=lambda move: move.probability).label == "put"


@pytest.mark.parametrize(
    ("game", "returns"),
    [
        ("gin_rummy(rounds=1,returns=margin)", [26, -26]),
        ("german_whist", [-1, 1]),
        ("poker_menteur(target=1)", [-1, 1]),
    ],
)
def test_a_round_in_a_player_s_own_words_comes_to_its_result(game, returns):
    text = (DATA / "stories" / f"{game.partition('(')[0]}.txt").read_text(encoding="utf-8")
    story = follow(rehydrate.load_game(game), text)
    assert (story.seat, story.question, story.state.returns()) == (1, None, returns)


@pytest.mark.parametrize(
    ("claim", "steps"),
    [
        ("They claimed a pair of nines with a 6", "pair, rank 9, rank 6, stop"),
        ("two pair, kings and 9s", "two pair, rank king, rank 9, stop"),
        ("pair of 10s with an ace", "pair, rank 10, rank ace, stop"),
        ("a flush", "flush, stop"),
    ],
)
def test_a_claim_is_read_as_it_is_spoken(claim, steps):
    story = follow(rehydrate.load_game("poker_menteur"), f"{claim}; take", 1)
    assert ", ".join(story.answers) == f"{steps}, take"


@pytest.mark.parametrize(
    ("game", "seen", "step", "reason"),
    [
        ("gin_rummy", f"{GIN}; draw; 7H; discard 4H", "Step 4", "7H"),
        ("gin_rummy", f"{GIN}; draw; 8H; discard 2C", "Step 5", "do not hold 2C"),
        ("gin_rummy", "AS 2S 3S", "Step 1", "needs 10 cards, not 3"),
        ("german_whist", f"{WHIST}; 2S; 9C; 9H; 8D; KS", "Step 7", "none of that suit"),
        ("gin_rummy", f"{GIN}; take 7H", "Step 3", "not a legal move"),
        ("put", "2 2 2; play K", "Step 2", "not a legal move"),
        ("liar", "JS QS KH 7D", "Step 1", "no 7D"),
    ],
)
def test_an_impossible_story_is_refused_at_the_step_that_breaks_it(game, seen, step, reason):
    with pytest.raises(rehydrate.RehydrateError, match=f"^{step}, .*{reason}"):
        rehydrate.advise(game, seen)


def test_a_story_past_the_limit_is_refused():
    with pytest.raises(rehydrate.RehydrateError, match=f"{LONGEST_STORY:,} characters"):
        rehydrate.advise("liar", "JS;" * LONGEST_STORY)


def test_a_live_game_keeps_what_was_typed_through_a_mistake_an_undo_and_a_break(run):
    options = ("advise", "liar", "--seat", 1, "--save", "game.txt")
    typed = "kh js qs jd\nlay JS ask spades\nlay KD ask kings\nundo\nlay QD ask queens\n"
    status, printed, _ = run(*options, typed=typed)
    assert status == 0
    assert "Your cards?" in printed
    assert printed.count("Nothing was added") == 1
    saved = Path("game.txt").read_text(encoding="utf-8")
    assert saved.splitlines() == ["seat 1", "KH JS QS JD", "lay QD ask queens"]
    assert run(*options)[0] == 2
    assert run(*options, "--resume", typed="undo\n")[0] == 0
    assert Path("game.txt").read_text(encoding="utf-8").splitlines() == saved.splitlines()[:-1]
