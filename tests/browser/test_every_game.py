"""Each game at full size, by clicks alone. Long ones have their limit on turns lowered."""

import os
import random
import re

import pytest
from playwright.sync_api import expect

import rehydrate
from clicking import IN_VIEW, click_a_move, click_to_the_end, phase, sit_down, version, wait_past
from rehydrate.web.game_session import Manner
from rehydrate_solvers.support.spiel import hides_nothing

pytestmark = pytest.mark.browser

SCREENS = {"desktop": {"width": 1280, "height": 800}, "phone": {"width": 390, "height": 720}}
HIDDEN = [name for name in rehydrate.game_names() if not hides_nothing(rehydrate.load_game(name))]
PEOPLE = [{"seat": 0, "name": "Ann"}, {"seat": 1, "name": "Ben"}]
# Notes whose cards each frame holds, whenever the page changes.
WATCHING = """new MutationObserver(() => {
  const { phase } = document.querySelector(".rh-screen")?.dataset ?? {};
  const seat = document.querySelector(".rh-near [data-seat]")?.dataset.seat;
  const holdsCards = document.querySelector(".rh-play :is([data-card], .rh-chip)");
  if (holdsCards && phase !== "round" && phase !== "over") noteFrame(Number(seat));
}).observe(document, { childList: true, subtree: true })"""


def shortened(name):
    limits = {"max_turns", "max_steps"} & set(rehydrate.load_game(name).get_parameters())
    return {} if os.environ.get("REHYDRATE_SLOW_TESTS") else dict.fromkeys(limits, 12)


@pytest.fixture
def page(page):
    page.add_init_script("try { localStorage.setItem('rehydrate race', 'turns') } catch {}")
    return page


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("name", rehydrate.game_names())
def test_a_round_is_played_to_its_end_by_what_is_in_view(page, served, name, screen):
    page.set_viewport_size(SCREENS[screen])
    page.goto(f"{served.url}#/game/{name}")
    expect(page.locator(".rh-rules")).to_contain_text("Parameters")
    assert not re.search(r"[Pp]layer \d|\bType ", page.locator(".rh-rules").inner_text())
    page.get_by_label("Level of the bots").select_option("random")
    for parameter, value in shortened(name).items():
        page.get_by_label(parameter.replace("_", " ").capitalize(), exact=False).first.fill(
            str(value)
        )
    page.locator("label", has_text="The same seed").locator("input").fill("1")
    page.get_by_role("button", name="Deal").click()
    expect(page.locator("[data-phase=yours]")).to_be_visible()
    if screen == "phone":
        heights = "[...document.querySelectorAll('.rh-button')].map((b) => b.offsetHeight)"
        assert min(page.evaluate(heights)) >= 44
    click_to_the_end(page, random.Random(0))
    assert page.evaluate("document.documentElement.scrollWidth") <= SCREENS[screen]["width"]
    assert page.evaluate(IN_VIEW, ".rh-ending h2")
    assert page.evaluate(IN_VIEW, ".rh-ending button")
    assert not re.search(r"[Pp]layers? \d", page.locator(".rh-play").inner_text())
    assert not page.locator(".rh-seat .rh-fan .rh-back").count()
    if pictures := os.environ.get("REHYDRATE_PICTURES"):
        page.screenshot(path=f"{pictures}/{name}-{screen}.png")
    if phase(page) == "round":
        old = version(page)
        page.get_by_role("button", name="Next round").click()
        wait_past(page, old)


@pytest.mark.parametrize("name", HIDDEN)
def test_no_response_or_frame_is_of_someone_who_has_not_just_asked(page, served, name):
    frames, responses, rng, asker, shown = [], [], random.Random(name), None, 0
    page.expose_function("noteFrame", frames.append)
    page.add_init_script(WATCHING)
    page.on("response", lambda response: "/api/" in response.url and responses.append(response))
    sit_down(page, served, name, people=PEOPLE, seed=5)
    upsets = ["undo", "reload", "restart", "refusal"]
    for upset in [None] * 3 + rng.sample(upsets + [None] * 10, 14):
        page.evaluate("1")  # lets the page's last notes arrive
        for scene in [r.json() for r in responses if not r.url.endswith("leave")]:
            scene = scene.get("scene", scene)
            if scene["phase"] not in ("round", "over") and not scene["covered"]:
                assert scene["viewer"] == asker
            elif scene["covered"]:
                assert not any(scene[part] for part in ("felt", "log", "moves", "prompt"))
        assert set(frames) <= {asker}
        shown, old, at = shown + len(frames), version(page), phase(page)
        frames.clear()
        responses.clear()
        if at == "over":
            break
        if upset == "restart":
            served.api.tables.clear()  # all that a restart loses
        elif upset == "reload":
            asker = None
            page.reload()
            page.locator(".rh-curtain, .rh-ending").wait_for()
            wait_past(page, "")
        elif upset in ("undo", "refusal") and page.get_by_role("button", name="Undo").is_enabled():
            if upset == "refusal":
                served.api._found(page.url.rpartition("/")[2], Manner(pauses=True))._changed()
            asker = None
            page.keyboard.press("u")
            wait_past(page, old)
        elif at == "yours":
            click_a_move(page, rng)
        elif at == "round":
            asker = None
            page.get_by_role("button", name="Next round").click()
            wait_past(page, old)
        else:
            if not page.locator(".rh-curtain").count():
                page.get_by_role("button", name="Hide my cards").click()
            show = page.get_by_role("button", name="Show ")
            asker = int("Ben" in show.inner_text())
            show.click()
            wait_past(page, old)
    assert shown
    assert all("409" in page.errors.pop() for _ in list(page.errors))
