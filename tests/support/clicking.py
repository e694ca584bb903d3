"""Playing in a browser as a person does: by what is lit up and what is on a button."""

from playwright.sync_api import expect

SETTLED = ".rh-screen:is([data-phase=yours], [data-phase=over], [data-phase=handover])"


def sit_down(page, served, game, **fields):
    scene = served.ask("start", game=game, **{"level": "random", "seed": 1} | fields)
    page.goto("about:blank")
    page.goto(f"{served.url}#/table/{scene['key']}")
    expect(page.locator(SETTLED)).to_be_visible()
    return served.api.tables[scene["key"]]


def version(page):
    return page.locator(".rh-screen").get_attribute("data-version")


def wait_past(page, old):
    page.locator(f'{SETTLED}:not([data-version="{old}"])').wait_for()


def click_a_move(page, rng):
    """Click lit places and buttons at random until a move is made."""
    old, choices = version(page), page.locator(".rh-offered, .rh-move")
    while page.locator(f'.rh-screen[data-version="{old}"]:not([aria-busy])').count():
        choices.nth(rng.randrange(choices.count())).click()
    wait_past(page, old)


def click_to_the_end(page, rng):
    while not page.locator(".rh-ending").count():
        click_a_move(page, rng)
