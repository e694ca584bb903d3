"""What a browser or a notebook is sent."""

import random
import re

import pytest

import rehydrate
from helpers import movers, played
from rehydrate.catalog import solved_status
from rehydrate.session.faces import Faces
from rehydrate.session.session import Session
from rehydrate.web.api import Api
from rehydrate.web.game_session import GameSession
from rehydrate_solvers.specialists import deal_search
from rehydrate_solvers.support.spiel import random_step

EIGHT = "uptake(rows=3,cols=3,deal=3H-2C-4C-5H-2H-5C-4H-3C)"


def replies_on_the_way_to(end, seat, seed):
    """All that the person is sent, when chance and the bots act as in the history of `end`."""
    history, session = end.history(), Session(end.get_game(), seat, "random", seed)

    def scripted(state):
        return dict(zip(movers(state) or [-1], history[len(state.history()) :], strict=False))

    session._dealer.action = lambda state: scripted(state)[-1]
    session.bots_choices = lambda state: {p: a for p, a in scripted(state).items() if p != seat}
    table = GameSession("key", session, lambda record: None)
    scenes = [table.scene()]
    while len(session.state.history()) < len(history):
        if scenes[-1]["phase"] == "yours":
            scenes.append(table.move(table.version, scripted(session.state)[seat]))
        else:
            scenes.append(table.step(table.version))
    return [scene | {"version": ""} for scene in scenes]


@pytest.mark.parametrize("name", rehydrate.game_names())
def test_games_that_differ_only_in_what_is_hidden_are_sent_alike(name, monkeypatch):
    monkeypatch.setattr(Faces, "follow", lambda *_: None)  # suits that play no part are shuffled
    game, rng, seat = Session(rehydrate.load_game(name), 0, "random", 0).game, random.Random(2), 1
    state, turns = game.new_initial_state(), []
    while len(turns) < 6 and not (turns and state.is_terminal()):
        state = game.new_initial_state() if state.is_terminal() else random_step(state, rng)
        turns += [state] * (seat in movers(state))
    real = turns[-1]
    twins = (real.resample_from_infostate(seat, rng.random) for _ in range(20))
    twin = next((twin for twin in twins if twin.history() != real.history()), real)
    assert replies_on_the_way_to(real, seat, seed=1) == replies_on_the_way_to(twin, seat, seed=2)


def table_of(name, seat=0):
    return GameSession("key", Session(rehydrate.load_game(name), seat, "random", 0), lambda _: None)


def places(board, style=""):
    found = re.findall(
        rf'class="rh-place{style}[^"]*" role="img" aria-label="(.*?)" data-key="(.*?)"', board
    )
    return {key: label for label, key in found}


def test_a_move_lists_its_card_and_then_its_target_and_is_marked_once_made():
    table = table_of(EIGHT)
    scene = table.scene()
    move = next(move for move in scene["moves"] if move["label"] == "2H takes 4C")
    touched = [places(scene["felt"])[key] for (key,) in move["steps"]]
    assert touched == ["2 of hearts, row 2 column 3", "4 of clubs, row 1 column 3"]
    marked = places(table.move(table.version, move["action"])["felt"], " rh-marked")
    assert list(marked.values()) == [
        "2 of hearts, row 1 column 3, just changed",
        "empty, row 2 column 3, just changed",
    ]


@pytest.mark.parametrize(("seconds", "told"), [(0, []), (1001, ["be late"])])
def test_a_shot_clock_costs_a_slow_person_a_move(seconds, told):
    table = table_of("top_card(shot_clock=1000)")
    table.session._since -= seconds
    move = table.scene()["moves"][0]
    log = table.move(table.version, move["action"])["log"]
    assert [line["text"] for line in log if line["player"] == 0] == [*told, move["words"]]


def test_either_of_two_equal_cards_makes_the_move():
    scene = table_of("put(deal=KS-KH-4D-KD-5C-6C)").scene()
    (keys,) = next(move["steps"] for move in scene["moves"] if move["label"] == "play K")
    assert [places(scene["felt"])[key].split()[0] for key in keys] == ["king", "king"]


def test_the_lobby_claims_only_what_is_proved():
    named = {name: solved_status(name).headline for name in rehydrate.game_names()}
    assert [named[name] for name in ("put", "gops", "uptake", "poker_menteur")] == [
        "solved",
        "variant solved",
        "any deal solved",
        "estimated",
    ]
    for name in (name for name in named if named[name] == "any deal solved"):
        assert deal_search(rehydrate.load_game(name)) is not None


def test_the_lobby_names_every_shuffled_game_with_a_search_of_its_own():
    games = {name: rehydrate.load_game(name) for name in rehydrate.game_names()}
    shuffled = [n for n, game in games.items() if game.opening.dealing and not game.hidden_cards]
    searched = [name for name in shuffled if deal_search(games[name]) is not None]
    assert searched == [name for name in games if solved_status(name).headline == "any deal solved"]


@pytest.fixture(scope="module")
def leduc():
    return rehydrate.solve("leduc_poker", iterations=30)


def test_the_explorer_lists_every_hand_with_the_tables_mix(leduc):
    """After a raise and a call, the board takes one of the six cards out of every hand."""
    _, reply = Api(None, [leduc]).ask("hands", {"table": 0, "path": [0, 1, 2, 1, 5]})
    assert reply["complete"]
    assert sorted(hand["path"][0] for hand in reply["hands"]) == [0, 1, 2, 3, 4]
    for hand in reply["hands"]:
        state = leduc.game.new_initial_state()
        for step, action in enumerate(hand["path"]):
            if step == 2:
                assert hand["reach"] == leduc.action_probabilities(state)[action]
            state.apply_action(action)
        mix = {move["action"]: move["probability"] for move in hand["moves"]}
        assert mix == leduc.action_probabilities(state)


def test_the_explorer_walks_moves_that_are_made_at_once():
    api, path = Api(None, [rehydrate.solve("goofspiel(num_cards=2)", iterations=5)]), []
    while "returns" not in (node := api.ask("position", {"table": 0, "path": path})[1]):
        choices = node.get("outcomes") or node["advice"]["moves"]
        path = [*node["path"], choices[0]["action"]]
    assert [step["player"] for step in node["line"]] == [-1, 0, 1]
    assert node["returns"] == [0, 0]


def test_states_and_tables_draw_themselves(leduc):
    picture = played(EIGHT, "2H takes 4C")._repr_html_()
    assert sum("of" in label.split() for label in places(picture).values()) == 7
    assert leduc._repr_html_().count('class="rh-hand"') == 3  # suits play no part


def test_the_widget_saves_and_resumes():
    first = rehydrate.play(EIGHT, level="random", record="game.json")
    (table,) = first._api.tables.values()
    table.move(table.version, first.state.legal_actions()[0])
    second = rehydrate.play(record="game.json", resume=True)
    assert second.state.history() == first.state.history() != []
    with pytest.raises(rehydrate.RehydrateError, match="resume=True"):
        rehydrate.play(EIGHT, record="game.json")
