import json
import random
import re
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

import rehydrate
from clicking import click_a_move, click_to_the_end, phase, sit_down, version, wait_past
from helpers import DATA
from rehydrate.session.record import load_record
from rehydrate.session.session import Session
from rehydrate.web.card_svg import SHAPES, spoken
from rehydrate_solvers.bots.compiled_search import TrainedPlayer
from rehydrate_solvers.tables.cache import cache_path
from serving import at

pytestmark = pytest.mark.browser

EIGHT = "uptake(rows=3,cols=3,deal=3H-2C-4C-5H-2H-5C-4H-3C)"
LIAR = "liar(deal=JS-QS-KH-JD-KS-JH-QD-KD-QH)"
MARKUP = "<img src=x onerror=f()>"


@pytest.fixture
def solved():
    """With a table in the cache, the coach's advice does not depend on the time that it has."""
    rehydrate.solve(EIGHT, out=cache_path(rehydrate.load_game(EIGHT)))


def button(page, name):
    return page.get_by_role("button", name=name)


def own_moves(table):
    return [move.label for move in table.session.moves if move.player == 0]


@pytest.mark.parametrize("name", ["liar", "poker_menteur"])
def test_a_game_is_played_to_the_end_by_clicking(page, served, name):
    table, rng = sit_down(page, served, name, level="best"), random.Random(4)
    while click_to_the_end(page, rng) or phase(page) == "round":
        old = version(page)
        button(page, "Next round").click()
        wait_past(page, old)
    won = table.session.state.returns()[0] > 0
    assert table.session.state.is_terminal()
    expect(page.locator(".rh-ending h2")).to_have_text("You win" if won else "Bot wins")


def test_a_reload_keeps_the_game(page, served):
    page.emulate_media(reduced_motion="no-preference")  # so that one test has the cards slide
    sit_down(page, served, "uptake")
    click_a_move(page, random.Random(0))
    before = page.locator(".rh-play").aria_snapshot()
    page.reload()
    expect(page.locator(".rh-log li")).to_have_count(2)
    assert page.locator(".rh-play").aria_snapshot() == before


def test_a_double_click_makes_one_move(page, served):
    """The next step of the claim puts another button under the pointer."""
    table, old = sit_down(page, served, "poker_menteur"), version(page)
    page.locator(".rh-move").nth(4).hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        wait_past(page, old)
    assert page.locator(".rh-move:hover").count() == 1
    page.reload()
    expect(page.locator(".rh-move-line")).to_have_count(1)
    assert len(own_moves(table)) == 1


def test_a_stale_move_is_refused_and_the_table_catches_up(page, served):
    table = sit_down(page, served, LIAR)
    scene = table.scene()
    elsewhere = served.ask("move", **at(scene), action=scene["moves"][0]["action"])
    served.ask("step", **at(elsewhere))
    before = list(table.session.moves)
    page.get_by_role("button", name="guess").first.click()
    expect(page.get_by_role("alert")).to_contain_text("changed nothing")
    expect(button(page, "challenge")).to_be_visible()
    assert table.session.moves == before
    assert "409" in page.errors.pop()


def test_no_response_names_a_card_that_the_player_has_not_seen(page, served):
    responses = []
    page.on("response", lambda response: "/api/" in response.url and responses.append(response))
    table, rng = sit_down(page, served, "gin_rummy", seed=424242), random.Random(0)
    button(page, "Ask the coach").click()
    for _ in range(6):
        expect(page.locator("button.rh-advice").first).to_be_visible()
        click_a_move(page, rng)
    expect(page.locator("button.rh-advice").first).to_be_visible()
    texts = [response.text() for response in responses]
    sent = " ".join(texts).replace(json.dumps(SHAPES)[1:-1], "")  # whose curves read like cards
    known, deck = table.session.state.information_state_string(0), table.session.game.settings.deck
    named = {c.name for c in deck if re.search(rf"\b{c.name}\b|{spoken(c)}", sent)}
    assert named == {card.name for card in deck if card.name in known}
    assert 10 < len(named) < 26
    assert "424242" not in sent


def test_markup_in_a_name_stays_text(page, served):
    sit_down(page, served, LIAR, people=[{"seat": 0, "name": MARKUP}])
    button(page, "guess Q♥").click()
    for place in (".rh-near .rh-name", ".rh-log", ".rh-ending h2"):
        expect(page.locator(place)).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0


def test_markup_in_a_label_stays_text(page, served):
    Path("odd.efg").write_text(
        f'EFG 2 R "{MARKUP}" {{ "" }} p "" 1 1 {{ "{MARKUP}" "b" }} 0 t "" 1 {{ 1 }} t "" 0'
    )
    table = served.api.seat(Session(rehydrate.load_game("odd.efg"), 0, "best", 0))
    page.goto(f"{served.url}#/table/{table.key}")
    button(page, MARKUP).click()
    button(page, "Review the game").click()
    expect(page.locator(".rh-advice.rh-chosen")).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0
    page.goto("about:blank")
    page.set_content(rehydrate.solve("odd.efg")._repr_html_())
    expect(page.locator(".rh-key")).to_contain_text(MARKUP)


def test_the_keyboard_alone_moves_asks_the_coach_and_undoes(page, served, solved):
    table, old = sit_down(page, served, EIGHT), version(page)
    page.keyboard.press("c")
    expect(page.locator("button.rh-advice").first).to_contain_text(
        re.compile(r"2♥ takes 4♣.*100%.*\+4")
    )
    expect(page.locator(".rh-coach")).to_contain_text("Exact")
    for wanted in ("2 of hearts", "4 of clubs"):
        for _ in range(8):
            page.keyboard.press("ArrowRight")
            if page.locator(f':focus[aria-label^="{wanted}"]').count():
                break
        page.keyboard.press("Enter")
    wait_past(page, old)
    assert own_moves(table) == ["2H takes 4C"]
    expect(page.get_by_role("status")).to_contain_text("You: 2 of hearts takes 4 of clubs")
    page.keyboard.press("u")
    expect(page.locator(".rh-log li")).to_have_count(0)


def test_two_people_pass_the_screen(page, served):
    sit_down(
        page, served, LIAR, people=[{"seat": 0, "name": "North"}, {"seat": 1, "name": "South"}]
    )
    expect(page.locator(".rh-card")).to_have_count(0)
    button(page, "Show North's cards").click()
    button(page, "jack of spades").click()
    button(page, "ask for spades").click()
    button(page, "Hide my cards").click()
    expect(page.locator(".rh-card")).to_have_count(0)
    expect(page.locator(".rh-curtain")).to_have_css("border-top-color", "rgb(74, 51, 32)")
    button(page, "Show South's cards").click()
    expect(page.get_by_label("king of spades")).to_be_visible()
    expect(page.get_by_label("king of hearts")).to_have_count(0)
    for go_back in (page.reload, lambda: button(page, "Undo").click()):
        go_back()
        expect(page.locator(".rh-curtain")).to_be_visible()
        expect(page.locator(".rh-card")).to_have_count(0)
    expect(button(page, "Show North's cards")).to_be_visible()


def test_a_record_is_opened_reviewed_and_saved(page, served, solved):
    page.goto(served.url)
    page.locator("input[type=file]").set_input_files(DATA / "record-1.json")
    button(page, "Review the game").click()
    expect(page.locator(".rh-prompt")).to_contain_text("It cost 6. The coach prefers 2♥ takes 4♣.")
    button(page, "Close").click()
    with page.expect_download() as download:
        button(page, "Save the record").click()
    saved = Path(download.value.path())
    assert load_record(saved).moves == load_record(DATA / "record-1.json").moves
    assert json.loads(saved.read_text())["version"] == 1
    button(page, "Play again").click()
    expect(page.locator("[data-phase=yours]")).to_be_visible()


def test_the_card_that_is_clicked_is_the_one_that_leaves(page, served):
    sit_down(page, served, "put(deal=KS-KH-KD-4C-5C-6C)")
    button(page, "king of hearts").click()
    played = page.get_by_label("You: Played")
    expect(played.get_by_label("king of hearts")).to_be_visible()
    served.api.tables.clear()
    page.reload()
    expect(played.get_by_label("king of hearts")).to_be_visible()


def test_a_run_of_four_is_melded_by_its_four_cards(page, served):
    table = sit_down(page, served, "rummy(hand_size=5,deal=KD-4H-5H-6H-7H-9C)")
    for places in (["draw from the stock"], [*(f"{n} of hearts" for n in (5, 7, 4, 6)), "Runs"]):
        old = version(page)
        for place in places:
            button(page, place).click()
        wait_past(page, old)
    assert own_moves(table)[1:] == ["meld 4H 5H 6H", "lay 7H on run"]


def test_in_real_time_the_bots_move_by_the_clock_and_a_click_is_a_turn(page, served):
    page.clock.install()
    page.goto(served.url)
    button(page, "Play James Bond").click()
    button(page, "Start").click()
    (table,) = served.api.tables.values()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 0.2)
    for pile in ("1st", "2nd", "3rd"):
        page.get_by_label(f"You: {pile} pile").click()
        expect(page.locator(".rh-log")).to_contain_text(f"You: pick up the {pile} pile")
    assert {move.player for move in table.session.moves if move.player >= 0} == {0}
    page.clock.resume()
    expect(page.locator(".rh-log")).to_contain_text("Bot: pick up")
    assert Session.resumed(table.session.record()).moves


def test_a_blunder_is_marked_at_once_and_on_the_reviews_graph(page, served, solved):
    table = sit_down(page, served, EIGHT, level="best")
    page.keyboard.press("c")
    page.locator("button.rh-advice").last.click()
    expect(page.locator(".rh-blunder")).to_contain_text("The coach prefers 2♥ takes 4♣.")
    wait_past(page, "")
    click_to_the_end(page, random.Random(0))
    button(page, "Review the game").click()
    expect(page.locator(".rh-course .rh-bad")).to_have_count(1)
    assert table.session.state.returns()[0] < 0


def test_a_person_called_jd_is_not_a_card(page, served):
    sit_down(page, served, LIAR, people=[{"seat": 0, "name": "JD"}])
    button(page, "guess Q♥").click()
    expect(page.locator(".rh-ending p").first).to_contain_text("JD")
    expect(page.locator(".rh-ending .rh-chip")).to_have_text(["Q♥"])


def test_back_keeps_the_options_and_the_house_rule_is_preselected(page, served):
    page.goto(f"{served.url}#/game/top_card")
    expect(page.get_by_label("Free target")).to_have_value("5")
    page.get_by_label("Players").first.select_option("6")
    page.get_by_label("Seat 5", exact=True).select_option("Person")
    button(page, "Deal").click()
    expect(page.locator(".rh-curtain")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Seat 5", exact=True)).to_have_value("Person")


def test_the_page_says_when_a_bot_is_compiling(page, served, monkeypatch):
    compiled, load = threading.Event(), TrainedPlayer.__init__
    monkeypatch.setattr(
        TrainedPlayer, "__init__", lambda *given: compiled.wait(60) and load(*given)
    )
    try:
        scene = served.ask("start", game="dracula", people=[{"seat": 1, "name": "South"}])
        page.goto(f"{served.url}#/table/{scene['key']}")
        expect(page.get_by_text("Compiling this game's bot")).to_be_visible()
    finally:
        compiled.set()
    expect(page.get_by_text("Compiling this game's bot")).to_have_count(0)
