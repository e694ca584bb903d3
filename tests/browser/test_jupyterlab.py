import os
import re
import secrets
import subprocess
import sys

import nbformat
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

CELLS = [
    "import rehydrate\n"
    'table = rehydrate.play("liar(deal=JS-QS-KH-JD-KS-JH-QD-KD-QH)", level="random")\n'
    "table",
    "table.state",
]
OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--ServerApp.jpserver_extensions={'jupyter_lsp': False}",
]


@pytest.fixture
def notebook_url(tmp_path):
    kernel = {"name": "python3", "display_name": "Python 3"}
    cells = [nbformat.v4.new_code_cell(cell) for cell in CELLS]
    nbformat.write(
        nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), "a.ipynb"
    )
    token = secrets.token_hex()
    private = {
        f"JUPYTER_{part}_DIR": str(tmp_path / part) for part in ("CONFIG", "DATA", "RUNTIME")
    }
    private |= {"IPYTHONDIR": str(tmp_path / "ipython"), "JUPYTER_TOKEN": token}
    command = [sys.executable, "-m", "jupyterlab", *OPTIONS]
    with subprocess.Popen(
        command, env=os.environ | private, stderr=subprocess.PIPE, text=True
    ) as lab:
        try:
            found = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in lab.stderr)
            yield f"{next(filter(None, found))[0]}/lab/tree/a.ipynb?token={token}"
        finally:
            lab.terminate()
            lab.communicate()


def test_the_widget_plays_a_move_and_a_state_draws_itself(notebook_url, blank_page):
    page = blank_page
    page.set_viewport_size({"width": 1400, "height": 1500})
    page.goto(notebook_url)
    expect(page.get_by_text("(ipykernel) | Idle")).to_be_visible()  # until then no cell can run
    page.locator(".jp-Cell .cm-content").first.click()
    page.keyboard.press("Shift+Enter")
    page.get_by_role("button", name="jack of spades").click()
    page.get_by_role("button", name="ask for spades").click()
    expect(page.locator(".rh-log")).to_contain_text("Bot: say")
    page.locator(".jp-Cell .cm-content").nth(1).click()
    page.keyboard.press("Shift+Enter")
    face_up = page.locator(".rh-picture").get_by_label("Face up")
    expect(face_up.get_by_label("jack of spades")).to_be_visible()
