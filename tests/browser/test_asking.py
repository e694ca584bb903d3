"""The explorer and the pages of advice. Each of the lobby's questions takes under ten clicks."""

import random
import re

import pytest
from playwright.sync_api import expect

import rehydrate
from clicking import click_to_the_end, sit_down

pytestmark = pytest.mark.browser


def pick(page, *cards):
    for card in cards:
        page.locator(f'.rh-deck [data-name^="{card}"]').click()


def explore(page, served, title):
    page.goto(served.url)
    page.locator(".rh-strategies a", has_text=title).click()


def test_a_hand_of_liar_is_looked_up_among_a_handful_and_played(page, served):
    explore(page, served, "Liar!")
    expect(page.locator(".rh-range")).to_contain_text("126 hands in all")
    expect(page.locator(".rh-hand")).to_have_count(7)
    page.get_by_text("Pick a hand").click()
    pick(page, "KS", "KH", "QD", "JS")
    expect(page.locator(".rh-hand.rh-chosen .rh-chip")).to_have_text(["J♠", "K♠", "K♥", "Q♦"])
    expect(page.locator("button.rh-advice").last).to_contain_text("guess")
    page.get_by_role("button", name="Play from here").click()
    expect(page.locator("[data-phase=yours]")).to_be_visible()
    (table,) = served.api.tables.values()
    assert set(re.findall(r"\b[JQK][SHD]\b", table.session.state.information_state_string(0))) == {
        *("KS", "KH", "QD", "JS")
    }


def test_put_is_asked_about_a_hand_at_a_score_on_a_phone(page, served):
    page.set_viewport_size({"width": 390, "height": 720})
    page.goto(served.url)
    page.get_by_role("link", name="Ask about a hand of Put").click()
    page.get_by_label("Score of Opponent").fill("4")
    page.keyboard.press("Tab")
    expect(page.locator(".rh-screen")).to_have_attribute("data-story", re.compile("score 0-4"))
    pick(page, "2", "2", "2")
    expect(page.locator("button.rh-advice").first).to_contain_text(re.compile(r"put.*42\.9%"))
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.reload()
    expect(page.locator("button.rh-advice").first).to_contain_text("put")
    page.get_by_label("Type the answer").fill("play K")
    page.keyboard.press("Enter")
    expect(page.locator(".rh-mistake")).to_contain_text("not a legal move")
    assert "400" in page.errors.pop()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("heading", name="Your cards?")).to_be_visible()


def test_leduc_shows_a_king_as_a_card_and_its_address_keeps_the_line(page, served):
    explore(page, served, "Leduc")
    expect(page.locator(".rh-holding .rh-chip")).to_have_text([re.compile(r) for r in "JQK"])
    page.locator(".rh-hand").last.click()
    expect(page.locator(".rh-coach h2")).to_contain_text(re.compile("Player 0 to move, with K"))
    page.locator("button.rh-advice", has_text="Raise").dblclick()
    expect(page.locator(".rh-coach h2")).to_contain_text("Player 1 to move")
    page.reload()
    expect(page.locator(".rh-crumbs button").last).to_have_text("P0 Raise")
    page.go_back()
    expect(page.locator(".rh-coach h2")).to_contain_text(re.compile("Player 0 to move, with K"))


def test_a_table_that_is_solved_meanwhile_is_listed_and_its_hands_are_filtered(page, served):
    page.goto(served.url)
    rehydrate.solve("kuhn_poker(players=3)", iterations=50, out="cache/three.safetensors")
    page.reload()
    page.get_by_role("link", name="Your table three").click()
    expect(page.locator(".rh-hand")).to_have_count(4)
    page.get_by_label("Filter the hands").fill("k")
    expect(page.locator(".rh-holding")).to_have_text([re.compile("K")])


def test_a_review_links_a_move_to_its_position(page, served):
    sit_down(page, served, "runger")
    click_to_the_end(page, random.Random(0))
    page.get_by_role("button", name="Review the game").click()
    page.get_by_role("link", name=re.compile("xplore")).click()
    expect(page.get_by_role("heading", name="Runger: strategy")).to_be_visible()
    expect(page.locator(".rh-coach h2")).to_contain_text("Player 0 to move")
