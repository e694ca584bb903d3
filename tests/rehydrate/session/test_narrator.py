"""What screens are told of a game: its words, its cards' faces, and how its rounds end."""

import hashlib
import json
import random
import re
from collections import Counter

import pytest

import rehydrate
from helpers import DATA
from rehydrate.session.messages import events_in, facts_in_words, move_in_words, story, worded
from rehydrate.session.narrator import screen_view
from rehydrate.session.review import chance_of_winning, decisions, judge
from rehydrate.session.session import Session
from rehydrate_games.parts import Card, says
from rehydrate_games.parts.text.typed_moves import find_typed
from rehydrate_solvers.support import spiel

STORED = json.loads((DATA / "format-1" / "stored-words.json").read_text())
NAMES = ["You", "Ann", "Ben", "Cy"]


def playing(name, steps=250, seed=0):
    """Yields the session at each choice, and at the end."""
    game, rng = rehydrate.load_game(name), random.Random(seed)
    session = Session(game, dict.fromkeys(range(game.num_players()), ""), "random", seed)
    for _ in range(steps):
        session.deal()
        yield session
        if (state := session.state).is_terminal():
            return
        session.apply({p: rng.choice(spiel.actions_of(state, p)) for p in spiel.movers(state)})


def told(name, *moves, viewer=0):
    session = next(playing(name))
    for move in moves:
        labels = spiel.labels_of(session.state, mover := session.state.current_player())
        session.apply({mover: next(action for action in labels if labels[action] == move)})
        session.deal()
    return [line.text for line in story(events_in(session), viewer, NAMES)], session


@pytest.mark.parametrize("name", STORED)
def test_information_states_and_observations_are_worded_as_released(name):
    position, rng, text = rehydrate.load_game(name).opening, random.Random(0), ""
    for step in range(400):
        if not position.is_terminal():
            position = position.child(rng.choice(position.legal_actions()))
            text += str(position.view(0)) * (step % 7 == 0)
    text += position.information_state_string(0) + position.information_state_string(1)
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == STORED[name]


@pytest.mark.parametrize("name", STORED)
def test_a_screen_speaks_of_players_by_name_and_its_words_can_be_typed(name):
    texts = []
    for session in playing(name):
        state = session.state
        view = screen_view(state.position, 0)
        texts += [text for fact in facts_in_words(view, NAMES) for text in fact[1:]]
        texts += [worded(zone.name, NAMES) for zone in view.zones]
        for seat in spiel.movers(state)[:1]:
            labels = spiel.labels_of(state, seat)
            words = {action: move_in_words(state, seat, action, NAMES) for action in labels}
            texts += [worded(view.prompt, NAMES), *words.values()]
            for action in list(labels)[-3:]:
                for typed in (words[action], labels[action]):
                    assert find_typed(typed, state.position, labels, words) == [action]
    texts += [line.text for line in story(events_in(session), 0, NAMES)]
    wrong = r"[Pp]layers? \d|[{}\[\]|]|\b[Yy]ou (\w+[^s]s|is|has)\b|\bNone\b"
    assert [text for text in texts if re.search(wrong, text)] == []


@pytest.mark.parametrize(
    ("who", "shown"),
    [
        (0, "You win your trick."),
        (1, "{0} wins {0}'s trick."),
        ([1, 0], "{0} and you share {0} and your trick."),
    ],
)
def test_a_verb_agrees_with_its_players_and_a_name_is_only_a_name(who, shown):
    news = says("{Who} [wins|win|share] {who's} trick.", who=who)
    assert worded(news, ["You", "{who} [a|b]"]) == shown.format("{who} [a|b]")


@pytest.mark.parametrize(
    ("name", "moves", "line"),
    [
        (
            "uptake(rows=2,cols=2,deal=2H-3C-2C-3H)",
            ["2H takes 3C", "2C takes 3H"],
            "last to move: Ann",
        ),
        (
            "bartok(players=2,hand_size=3,rules=ban.C.C,deal=5C-9C-2H-3H)",
            ["play 9C"],
            "Foul with 9C: a club may not go on a club. You take it back",
        ),
        (
            "bartok(players=2,hand_size=3,rules=feed.C.C,deal=5C-9C-2H-3H)",
            ["play 9C"],
            "Ann must draw 1 card.",
        ),
        (
            "mini_mao(players=2,hand_size=2,rules=1.ban.C.D,deal=5D-2H-KC-3H)",
            ["play 5D", "play KC"],
            "Ann's KC on 5D breaks Ann's secret rule.",
        ),
        (
            "top_card(players=2,hand_size=1,deal=2S-9H-9D)",
            ["draw"],
            "You take 1 sip for having no match.",
        ),
    ],
)
def test_a_penalty_or_a_tie_names_its_player_and_its_cause(name, moves, line):
    assert line in " ".join(told(name, *moves)[0])


def test_a_knock_ends_on_the_table_with_both_hands_laid_out():
    hands = "2S-3S-4S-2H-5S-9H-9D-9C"
    moves = "take AC from pile", "knock 2H", "meld 2S 3S 4S", "done"
    lines, session = told(f"gin_rummy(hand_size=4,deal=AC-{hands})", *moves)
    (view,) = [event.table for event in events_in(session) if event.kind == "round"]
    laid = {(z.name, z.owner): " ".join(map(str, z.cards)) for z in view.zones if z.cards}
    assert laid["Melds", 0] == "2S 3S 4S"
    assert (laid["Laid off", 1], laid["Deadwood", 0]) == ("5S", "AC")
    assert "Ann scores 11 for the undercut: a difference of 1 and a bonus of 10." in lines[-2]


def test_a_rounds_end_keeps_a_rule_secret():
    *_, session = playing("mini_mao(players=2,hand_size=1)", steps=12)
    view = next(event.table for event in events_in(session) if event.kind == "round")
    assert not [fact for fact in view.facts if "may" in fact.text]


@pytest.mark.parametrize(
    "name", ["put", "speed", "james_bond", "pit", "top_card", "verish_ne_verish", "obstacle_race"]
)
def test_a_card_keeps_its_face(name):
    before, shuffles = {}, 0
    for session in playing(name):
        narrator, position = session.narrator(), session.state.position
        zones = narrator.dressed(screen_view(position, None)).zones
        now = {(z.name, z.owner): [c for c in z.cards if isinstance(c, Card)] for z in zones}
        assert not Counter(card for cards in now.values() for card in cards) - Counter(
            position.settings.deck
        )
        for place, cards in before.items() if position.shuffles == shuffles else ():
            kind = (lambda c: c.rank) if position.ignores_suits else position.settings.kind_of
            gone = Counter(cards) - Counter(now[place])
            assert Counter(map(kind, gone.elements())) == Counter(map(kind, cards)) - Counter(
                map(kind, now[place])
            )
        before, shuffles = now, position.shuffles


@pytest.mark.parametrize(
    "name", ["gops(players=3,cards=6)", "bartok", "gin_rummy", "poker_menteur(players=3)", "speed"]
)
def test_a_review_repeats_exactly(name):
    *_, session = playing(name, steps=4, seed=1)
    first, second = (Session.resumed(session.record(), think_seconds=0.1) for _ in range(2))
    forwards = [judge(first, made) for made in decisions(first)]
    assert forwards == [judge(second, made) for made in decisions(second)[::-1]][::-1] != []


@pytest.mark.parametrize("name", rehydrate.game_names())
def test_a_chance_of_winning_is_given_only_where_results_are_wins_and_losses(name):
    *_, session = playing(f"{name}(small)")
    returns = session.state.returns()
    chances = [chance_of_winning(session.game, value) for value in returns]
    if chances[0] is not None and name != "put" and len(set(returns)) > 1:
        assert 0 in chances or 1 in chances
        assert chances.index(max(chances)) == returns.index(max(returns))
    elif chances[0] is None:
        assert session.game.max_utility() > 1
