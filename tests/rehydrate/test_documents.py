import re

import nbclient
import nbformat
import pytest

from helpers import ROOT


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.name)
def test_a_notebook_runs_and_prints_what_it_shows(path):
    def shown(notebook):
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        texts = [output.get("data", {}).get("text/markdown") for output in outputs]
        return texts, sum("image/png" in output.get("data", {}) for output in outputs)

    notebook = nbformat.read(path, as_version=4)
    committed = shown(notebook)
    nbclient.NotebookClient(notebook, timeout=300).execute()
    assert shown(notebook) == committed
    assert committed[1] > 0


def test_the_python_manual_runs():
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert names["table"].solved


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]:
        for target in re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
