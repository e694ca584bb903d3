"""Playing in a browser as a person does: by what is lit up and what is on a button."""

from playwright.sync_api import expect

PHASES = ("yours", "over", "handover", "round")
SETTLED = f".rh-screen:is({', '.join(f'[data-phase={phase}]' for phase in PHASES)})"
# A point of each of these elements that a finger could touch without scrolling.
IN_VIEW = """(selector) => [...document.querySelectorAll(selector)].flatMap((element) => {
  const { left, top, width, height } = element.getBoundingClientRect();
  const points = [0.5, 0.2].map((share) => [left + share * width, top + height / 2]);
  return points.filter((at) => element.contains(document.elementFromPoint(...at))).slice(0, 1);
})"""


def sit_down(page, served, game, **fields):
    scene = served.ask("start", game=game, **{"level": "random", "seed": 1} | fields)
    page.goto("about:blank")
    page.goto(f"{served.url}#/table/{scene['key']}")
    expect(page.locator(SETTLED)).to_be_visible()
    return served.api.tables[scene["key"]]


def version(page):
    return page.evaluate("document.querySelector('.rh-screen').dataset.version")


def phase(page):
    return page.evaluate("document.querySelector('.rh-screen').dataset.phase")


def wait_past(page, old):
    page.wait_for_function(
        "(s) => document.querySelector(s)", arg=f'{SETTLED}:not([data-version="{old}"])'
    )


def click_a_move(page, rng):
    """Click lit places and buttons that are in view, at random, until a move is made."""
    old = version(page)
    while page.locator(f'.rh-screen[data-version="{old}"]:not([aria-busy])').count():
        assert page.evaluate(IN_VIEW, ".rh-prompt"), "the prompt is out of view"
        places = page.evaluate(IN_VIEW, ".rh-offered")
        assert places or not page.locator(".rh-offered").count(), "the cards are out of view"
        page.mouse.click(*rng.choice(places + page.evaluate(IN_VIEW, ".rh-move")))
    wait_past(page, old)


def click_to_the_end(page, rng):
    """Of a round, or of the game."""
    while phase(page) == "yours":
        click_a_move(page, rng)
