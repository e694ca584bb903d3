"""Several people at one screen, and what outlasts a restart. Requests are made as the page does."""

import random
import shutil
from pathlib import Path

import pytest

import rehydrate
from helpers import DATA
from rehydrate.web.api import Api
from rehydrate.web.saved import SavedGames
from rehydrate_solvers.support.spiel import hides_nothing
from serving import at

PEOPLE = [{"seat": 0, "name": "Ann"}, {"seat": 1, "name": "Ben"}]
HIDDEN = [name for name in rehydrate.game_names() if not hides_nothing(rehydrate.load_game(name))]


class Page:
    def __init__(self):
        self.restart()

    def restart(self):
        self.api = Api(SavedGames(Path("records")))

    def ask(self, request, **fields):
        status, reply = self.api.ask(request, fields | {"curtain": True})
        assert status in (200, 409), reply
        return reply.get("scene", reply)


@pytest.mark.parametrize("name", HIDDEN)
def test_nothing_private_is_sent_but_to_the_person_who_has_just_asked(name):
    page, rng, asked, shown = Page(), random.Random(name), None, 0
    scene = page.ask("start", game=name, people=PEOPLE, level="random", seed=5)
    for _ in range(40):
        if scene["phase"] == "over":
            scene, asked = page.ask("again", key=scene["key"]), None
        if scene["felt"] or scene["log"] or scene["moves"] or scene["prompt"]:
            assert scene["viewer"] == asked
            shown += 1
        upset = rng.choice(["undo", "reload", "restart", "stale", *[None] * 12])
        if upset == "undo" and scene["can_undo"]:
            scene, asked = page.ask("undo", **at(scene)), None
        elif upset == "reload":
            scene, asked = page.ask("look", key=scene["key"]), None
        elif upset == "restart":
            page.restart()
        elif upset == "stale":
            scene, asked = page.ask("move", key=scene["key"], version="old", action=0), None
        elif scene["phase"] == "handover":
            scene, asked = page.ask("hand_over", **at(scene)), scene["movers"][0]
        elif scene["phase"] == "yours":
            scene = page.ask("move", **at(scene), action=rng.choice(scene["moves"])["action"])
        else:
            scene = page.ask("step", **at(scene))
    assert shown


def test_a_restart_loses_neither_a_secret_bid_nor_the_next_click():
    page = Page()
    scene = page.ask("start", game="gops", people=PEOPLE, seed=1)
    bids = []
    for _ in PEOPLE:
        bids.append(scene["moves"][3]["words"])
        scene = page.ask("move", **at(scene), action=scene["moves"][3]["action"])
        page.restart()
    assert [line["text"] for line in scene["log"] if line["kind"] == "move"] == bids


def test_a_save_that_fails_is_shown_and_the_game_goes_on():
    page = Page()
    scene = page.ask("start", game="gops", people=PEOPLE)
    assert not scene["unsaved"]
    shutil.rmtree("records")
    Path("records").touch()
    scene = page.ask("move", **at(scene), action=scene["moves"][0]["action"])
    assert (scene["phase"], scene["unsaved"][:29]) == ("yours", "This game is not being saved.")


def test_the_lobby_has_every_game_once_with_its_result():
    page = Page()
    for _ in range(8):
        scene = page.ask("start", game="uptake(small)", level="random", seed=0)
        page.ask("move", **at(scene), action=scene["moves"][0]["action"])
        ended = page.ask("open", text=(DATA / "record-1.json").read_text())
    games = page.ask("lobby")["recent"]
    assert len(games) == 9
    assert [game["result"] for game in games if game["over"]] == [ended["ending"]["headline"]]


def test_people_who_share_a_name_are_told_apart():
    people = [{"seat": 0, "name": "Bot"}]
    assert Page().ask("start", game="put", people=people)["names"] == ["Bot (0)", "Bot (1)"]


def test_in_real_time_a_click_counts_though_a_bot_has_moved_meanwhile():
    page, live = Page(), {"real_time": True}
    first = page.ask("start", game="james_bond", level="easy", seed=1, **live)
    later = page.ask("step", **at(first), **live)
    scene = page.ask("move", **at(first), action=1, **live)
    assert [line["player"] for line in scene["log"] if line["kind"] == "move"] == [1, 0]
    assert first["clock"]["tick"] != later["clock"]["tick"] == scene["clock"]["tick"]
    assert page.ask("move", **at(first), action=2, **live)["log"] == scene["log"]
    assert page.ask("look", key=scene["key"])["clock"] is None


@pytest.mark.parametrize("name", ["speed", "james_bond", "pit"])
def test_a_race_reaches_its_end_and_leaves_an_ordinary_record(name):
    page, rng, live = Page(), random.Random(0), {"real_time": True}
    scene = page.ask("start", game=f"{name}(max_steps=60)", level="random", seed=0, **live)
    while scene["phase"] != "over":
        if scene["clock"] and (not scene["moves"] or rng.random() < 0.5):
            scene = page.ask("step", **at(scene), **live)
        else:
            scene = page.ask(
                "move", **at(scene), action=rng.choice(scene["moves"])["action"], **live
            )
        if rng.random() < 0.1:
            page.restart()
    opened = Page().ask("open", **page.ask("record", key=scene["key"]))
    assert opened["ending"] == scene["ending"]


def test_a_notebooks_lobby_leads_back_to_the_game_in_play():
    api = Api(None)
    key = api.ask("start", {"game": "put"})[1]["key"]
    assert [game["key"] for game in api.ask("lobby", {})[1]["recent"]] == [key]
