"""Seeded nonsense for every parser. Each must give a sound result or refuse in one line."""

import contextlib
import json
import os
import random
from pathlib import Path

import pytest

import rehydrate
from helpers import DATA, random_game
from rehydrate.session.record import parse_record
from rehydrate.session.session import Session
from rehydrate.story.follow import follow
from rehydrate.web.api import Api
from rehydrate_games.efg.game import EfgGame
from rehydrate_games.parts.cards.card import ALL_CARDS, join_cards, parse_cards
from rehydrate_games.parts.families.rule_parser import read_rules
from rehydrate_games.parts.spiel.game import REGISTRY
from rehydrate_games.parts.text.typed_moves import find_move, find_steps
from rehydrate_games.registry import game_string
from rehydrate_solvers.arena.players import BotSpec, ThinkingTime
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.sequence_form.build import walk
from rehydrate_solvers.sequence_form.locks import LockedSets, read_locks
from rehydrate_solvers.support.spiel import labels_of, movers, state_after

SCALE = 20 if os.environ.get("REHYDRATE_SLOW_TESTS") else 1
SCRAPS = [*"()=,-.;:*?/\\'\" \n\t\0~²٣ßİ♥\ufeff\udcff", "", "0", "1", "-1", "10", "9" * 5000]
SCRAPS += ["nan", "true", "small", "AS", "2h", "RJ", "1a", "ban", "%s", "{}"]
VALUES = [None, True, 0, 1, -1, 2, 2**70, 10**400, 0.5, float("nan"), "", "1", "\udcff", "a\0"]
VALUES += [[], [0], [[]], [{}], {}, {"seat": 1}, "liar", "*"]


@contextlib.contextmanager
def or_refused():
    try:
        yield
    except rehydrate.RehydrateError as error:
        if not (20 < len(str(error)) < 11_000 and "\n" not in str(error)):
            raise


def garbled(text, rng):
    for _ in range(rng.randint(1, 2)):
        start = rng.randint(0, len(text))
        text = text[:start] + rng.choice(SCRAPS) + text[start + rng.randint(0, 3) :]
    return text


def altered(value, rng):
    """JSON with one part replaced or left out."""
    if not (isinstance(value, list | dict) and value and rng.random() < 0.9):
        return (
            garbled(value, rng)
            if isinstance(value, str) and rng.random() < 0.5
            else rng.choice(VALUES)
        )
    copy = value.copy()
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy[key] = altered(value[key], rng)
    if rng.random() < 0.1:
        del copy[key]
    return copy


def some_parameters(name, rng):
    game = rehydrate.load_game(f"{name}(small)")
    chosen = dict(game.changed_parameters) if rng.random() < 0.5 else {}
    fields = game.settings._fields()
    for key in rng.sample(sorted(fields), min(len(fields), rng.randint(1, 3))):
        allowed = fields[key].metadata.get("allowed")
        if allowed:
            chosen[key] = rng.choice([allowed[0], allowed[-1], rng.choice(allowed[:14])])
        elif isinstance(fields[key].default, bool):
            chosen[key] = rng.choice(["true", "No"])
        else:
            deck = game.settings.deck
            some = join_cards(rng.sample(deck, rng.randint(0, len(deck))))
            chosen[key] = rng.choice([some, some, "ban.C.H", "SH-D", "A23", "3-2"])
    return ",".join(f"{key}={value}" for key, value in chosen.items())


@pytest.mark.parametrize("name", sorted(REGISTRY))
def test_a_game_that_loads_can_be_played_and_named_again(name):
    rng, loaded = random.Random(name), 0
    for trial in range(8 * SCALE):
        text = f"{name}({some_parameters(name, rng) if trial else 'small'})"
        game = None
        with or_refused():
            game = rehydrate.load_game(garbled(text, rng) if trial % 2 else text)
        if game is not None:
            loaded += 1
            assert rehydrate.load_game(game_string(game)).settings == game.settings, text
            position = game.opening
            for _ in range(80):
                if position.current_player() < -1:
                    break
                position = position.child(rng.choice(position.legal_actions()))
            position.view(0)
    assert loaded


def test_cards_are_read_as_written_or_refused():
    rng = random.Random(0)
    for _ in range(500 * SCALE):
        meant = tuple(rng.choices(ALL_CARDS, k=rng.randint(1, 6)))
        words = [rng.choice([card.name, card.name.lower(), card.pretty]) for card in meant]
        text = rng.choice(["", " ", ", ", "-", "\r\n", "\t", " / ", "\u00a0"]).join(words)
        assert parse_cards(text) == meant, text
        with or_refused():
            # Two edits of up to three characters touch at most four cards.
            assert abs(len(parse_cards(garbled(text, rng))) - len(meant)) <= 4


def test_invented_rules_read_back_as_themselves():
    rng = random.Random(0)
    for _ in range(500 * SCALE):
        rules = None
        with or_refused():
            rules = read_rules(garbled("Ban clubs on ♥; 2.require.same-color.10", rng))
        if rules is not None:
            assert read_rules("-".join(map(str, rules))) == rules


@pytest.mark.parametrize("name", sorted(REGISTRY))
def test_a_typed_move_is_the_one_meant_or_at_least_legal(name):
    rng, game = random.Random(name), rehydrate.load_game(f"{name}(small)")
    turns = [state for state in random_game(game, rng) if movers(state)]
    for state in rng.choices(turns, k=4 * SCALE):
        labels = labels_of(state, movers(state)[0])
        action = rng.choice(list(labels))
        assert find_move(f"\ufeff {labels[action].upper().replace(' ', '  ')}\r", labels) == action
        with or_refused():
            typed = garbled(labels[action], rng)
            if state.is_simultaneous_node():
                assert find_move(typed, labels) in labels
            else:
                assert find_steps(typed, state.position)[0] in labels


def test_after_gives_one_action_for_each_move():
    rng = random.Random(0)
    game = rehydrate.load_game("uptake(rows=3,cols=3,deal=3H-2C-4C-5H-2H-5C-4H-3C)")
    for _ in range(150 * SCALE):
        with or_refused():
            moves = garbled("3H takes 5C, 2c 4h; 2♥x4♣", rng)
            assert len(state_after(game, moves).history()) <= 4, moves


@pytest.mark.parametrize("name", ["gin_rummy", "german_whist", "poker_menteur"])
def test_a_story_that_is_followed_is_told_again_alike(name):
    rng, game, followed = random.Random(0), rehydrate.load_game(name), 0
    lines = (DATA / "stories" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    for _ in range(25 * SCALE):
        story = None
        with or_refused():
            story = follow(game, garbled("\n".join(lines[: rng.randint(1, len(lines))]), rng))
        if story is not None:
            followed += 1
            assert follow(game, story.text()).answers == story.answers
    assert followed


def test_a_record_that_opens_is_written_again_as_it_was_played():
    rng, text = random.Random(0), (DATA / "record-1.json").read_text()
    efg = Session(rehydrate.load_game(DATA / "bluff.efg"), 0, "random", 0).record().text()
    opened = 0
    for trial in range(200 * SCALE):
        fields = json.loads(efg if trial % 4 == 1 else text)
        session = None
        with or_refused():
            changed = json.dumps(altered(fields, rng)) if trial % 4 else garbled(text, rng)
            session = Session.resumed(parse_record(changed, "the record"))
        if session is not None:
            opened += 1
            again = Session.resumed(parse_record(session.record().text(), "the copy"))
            assert again.state.history() == session.state.history()
    assert opened


def test_a_lock_that_applies_is_a_strategy():
    rng, game = random.Random(0), EfgGame((DATA / "bluff.efg").read_text(), "bluff.efg")
    plays = {"1:1 high": "bet", "*low": {"bet": 0.25, "check": 0.75}}
    locks, applied = [{"player": 0, "at": plays}, {"player": 1, "habit": "uniform"}], 0
    for trial in range(200 * SCALE):
        text = json.dumps(altered(locks, rng)) if trial % 3 else garbled(json.dumps(locks), rng)
        Path("lock.json").write_text(text, errors="surrogateescape")
        with or_refused():
            locked = LockedSets(game, read_locks("lock.json"))
            form = walk(game, Budget(), visit=locked.visit)
            strategy, first = locked.apply(form)[1], form.tree.first
            assert strategy.min() >= 0
            assert [strategy[first[i] : first[i + 1]].sum() for i in range(3)] == pytest.approx(
                [1] * 3
            )
            applied += 1
    assert applied


def test_a_bots_name_gives_a_bot_or_a_refusal():
    rng, game = random.Random(0), rehydrate.load_game("kuhn_poker")
    for _ in range(100 * SCALE):
        name = garbled(
            rng.choice(["easy", "t.safetensors", "no_such_bots.py:new", "no_such_bots:new"]), rng
        )
        name = name.replace("\n", "")  # a refusal gives a path as it is
        with or_refused():
            assert BotSpec.named(name).maker(game, ThinkingTime()).bot(0, 0).player_id() == 0


def test_the_server_answers_any_body_with_json():
    rng = random.Random(0)
    api = Api(None, [rehydrate.load_table(DATA / "format-1/bluff.safetensors")], 0.001)
    start = {"game": "liar(small)", "parameters": {"ranks": 2}, "level": "random", "seed": 1}
    start["people"] = [{"seat": 0, "name": "Ann"}]
    statuses = set()
    for _ in range(8 * SCALE):
        scene = api.ask("start", start)[1]
        at = {"key": scene["key"], "version": scene["version"]}
        bodies = {
            "start": start,
            "game": {"name": "liar"},
            "open": {"text": (DATA / "record-1.json").read_text()},
            "move": at | {"action": scene["moves"][0]["action"]},
            "review": at | {"index": 0},
            "first_choice": {"table": 0},
            "story": {"game": "put(small)", "story": "seat 1; score 0-1; 2 3; play A"},
            "advice": {"game": "liar(small)", "story": "JS QH"},
            "play_from": {"id": "kuhn_poker", "path": [0, 1], "score": []},
            **dict.fromkeys(["next_round", "verdict"], at),
            **dict.fromkeys(["again", "look", "leave", "step", "undo", "hand_over", "record"], at),
            **dict.fromkeys(["position", "deal", "hands"], {"table": 0, "path": [0, 0]}),  # noqa: RUF024
        }
        for request, body in bodies.items():
            status, reply = api.ask(request, altered(body, rng))
            assert (status == 200) != ("error" in json.loads(json.dumps(reply, allow_nan=False)))
            statuses.add(status)
    assert {200, 400} <= statuses <= {200, 400, 404, 409}
