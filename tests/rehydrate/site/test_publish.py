"""Most notebooks here are prose alone, which needs no kernel. tests/rough has the rest."""

import base64
import collections
import errno
import importlib.util
import json
import os
import shutil
from pathlib import Path

import nbformat
import pytest

import rehydrate
from notebooks import code, contents, notebook_text, outputs_of, prose, write
from rehydrate.site import folder, sources
from rehydrate.site.article import Article
from rehydrate.site.prose import from_markdown
from site_checking import Page, broken_links

DOT = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)
BOOKS, SITE = Path("books"), Path("site")


def published(*cells):
    write(BOOKS / "one.ipynb", *cells)
    return rehydrate.publish(BOOKS, SITE), Page(SITE / "one.html")


def refusal(out=SITE):
    before = contents(Path.cwd())
    with pytest.raises(rehydrate.RehydrateError) as refused:
        rehydrate.publish(BOOKS, out)
    assert contents(Path.cwd()) == before
    return str(refused.value)


def test_a_notebook_is_run_here_and_a_failure_keeps_the_site(run, monkeypatch):
    spec = Path("jupyter/kernels/python3/kernel.json")
    spec.parent.mkdir(parents=True)
    spec.write_text('{"argv": ["false"], "language": "python", "display_name": "Broken"}')
    monkeypatch.setenv("JUPYTER_PATH", str(Path("jupyter").resolve()))
    monkeypatch.setattr("rehydrate.cli.publishing.IMPORTED", imported := [])
    monkeypatch.setattr("rehydrate.cli.options.IMPORTED", imported)
    Path("marks_the_kernel.py").write_text("import sys; sys.mark = 6")
    stale = {"output_type": "stream", "name": "stdout", "text": "stale"}
    cells = [
        prose("# What is six times seven?"),
        code(
            "import os, sys\nfrom IPython.display import Image, Markdown\n"
            "os.write(1, b'low noise')\nMarkdown(f'It is **{sys.mark * 7}**.')",
            [stale],
        ),
        prose("## A dot\nIt is black."),
        code("Image('dot.png')"),
        code("1 / 0", tags=["raises-exception"]),
    ]
    write(BOOKS / "deep/one.ipynb", *cells)
    (BOOKS / "deep/dot.png").write_bytes(DOT)
    before = contents(BOOKS)
    arguments = ("publish", BOOKS, "--out", SITE, "--import", "marks_the_kernel.py")

    status, said, noise = run(*arguments, "--json")
    assert status == 0, noise
    assert all(line.startswith("Running") for line in noise.splitlines())
    (page,) = json.loads(said)["pages"]
    assert (page["title"], page["answer"]) == ("What is six times seven?", "It is 42.")
    assert (page["page"], page["plots"]) == ("deep/one.html", 1)
    assert "Figure 1: A dot. It is black." in Page(SITE / "index.html").all("img", "alt")
    assert "ZeroDivisionError" in Page(SITE / "deep/one.html").text
    nbformat.validate(nbformat.read(SITE / "deep/one.ipynb", 4))
    assert "stale" not in str(outputs_of(SITE / "deep/one.ipynb"))
    assert (broken_links(SITE), contents(BOOKS)) == ([], before)

    whole = contents(SITE)
    write(BOOKS / "deep/one.ipynb", prose("# New"), code("\nodds = {}\nodds['ace']"))
    status, said, noise = run(*arguments)
    assert (status, said, contents(SITE)) == (2, "", whole)
    assert "one.ipynb, cell 2 ('odds = {}'), failed with KeyError: 'ace'." in noise.splitlines()[-1]
    assert not list(Path.cwd().glob(".rehydrate-*"))


def test_odd_names_and_links_lead_to_pages_and_files():
    odd = "sub folder/50% <b>é #1?.ipynb"
    write(BOOKS / odd, prose("## Deep Part\n[up](../10.ipynb) ![](../a%20b.png) [x](../2.html)"))
    links = "[a](<sub folder/50%25 %3Cb%3Eé %231%3F.ipynb#Deep-Part>) [b](data.csv) [c](index.html)"
    attached = {"p q.png": {"image/png": base64.b64encode(DOT).decode()}}
    write(
        BOOKS / "10.ipynb", prose(f"# Ten\n{links} ![](attachment:p%20q.png)", attachments=attached)
    )
    for name in ("2", "Index", ".ipynb_checkpoints/2-checkpoint", "env/share/theirs"):
        write(BOOKS / f"{name}.ipynb")
    for name in ("a b.png", "data.csv", "index.html", "unlinked.csv", "env/pyvenv.cfg"):
        (BOOKS / name).write_bytes(DOT)
    inside = BOOKS / "site"
    for _ in range(2):
        site = rehydrate.publish(BOOKS, inside)
        assert [page.notebook for page in site.pages] == ["2.ipynb", "10.ipynb", "Index.ipynb", odd]
    assert (site.warnings, broken_links(inside)) == ([], [])
    assert "50% <b>é #1?" in Page(inside / "index.html").text
    assert any(
        link.endswith(".html#deep-part") for link in Page(inside / "10.html").all("a", "href")
    )
    copies = [name for name, content in contents(inside).items() if content == DOT]
    assert {name for name in copies if "assets" not in name} == {
        "a b.png",
        "data.csv",
        "index-3.html",
    }
    assert len(copies) == 4


def test_what_cannot_be_published_is_left_out_with_a_warning():
    BOOKS.mkdir()
    for secret in (Path("secret.txt"), BOOKS / ".env"):
        secret.write_text("hush")
    (BOOKS / "alias.txt").symlink_to(Path("secret.txt").resolve())
    targets = ["../secret.txt", "alias.txt", ".env", "gone.csv", "#nowhere", "x%00y"]
    text = " ".join(f"[link]({target})" for target in targets)
    text += ' ![far](https://example.org/a.png) <a href="javascript:alert(1)">x</a>'
    site, page = published(prose(text))
    assert len(site.warnings) == len(targets) + 2
    assert broken_links(SITE) == []
    assert b"hush" not in b"".join(contents(SITE).values())
    assert "https://example.org/a.png" in page.all("a", "href")
    assert page.all("img", "src") == ["assets/site.svg"]


def test_titles_stay_text_and_formulas_become_mathml():
    title = 'Is <b>a</b> < "b" & <script>alert(1)</script>?'
    body = '<p onclick="alert(1)">Yes <script>alert(2)</script></p>\n\n$\\frac{a}{b}$ $\\text{<i>}$'
    site, page = published(prose(f"# {title}\n{body} $\\frac{{a$\n\n<div><table>"), prose("End"))
    assert site.pages[0].title == title
    index = Page(SITE / "index.html")
    assert title in index.text
    tags = collections.Counter(name for name, _ in page.tags + index.tags)
    assert [tags[name] for name in ("script", "b", "i", "mfrac")] == [1, 0, 0, 1]
    assert page.all("*", "onclick") == []
    assert "\\frac{a" in page.text


def test_outputs_are_shown_in_their_richest_form():
    def shown(kind, content):
        return nbformat.v4.new_output("display_data", {kind: content, "text/plain": "fallback"})

    outputs = [
        nbformat.v4.new_output("stream", text="10%\r\x1b[31m<done>"),
        nbformat.v4.new_output("stream", text="!\n"),
        nbformat.v4.new_output("stream", name="stderr", text="careful"),
        shown("text/html", "<table><tr><td>cell"),
        shown("text/latex", "$x^2$"),
        shown("image/svg+xml", "<svg/>"),
        shown("application/vnd.jupyter.widget-view+json", {}),
    ]
    cell = nbformat.v4.new_code_cell("pass", outputs=outputs, metadata={"alt": "A line"})
    body = Article("a.ipynb", "a.html", nbformat.v4.new_notebook(cells=[cell])).body
    assert body.select_one(".output pre").text == "<done>!"
    assert "careful" in body.details.text
    assert (body.td.text, body.msup.text, body.img["alt"]) == ("cell", "x2", "A line")
    assert "widget" in body.text
    assert "fallback" not in body.text


@pytest.mark.parametrize("can_swap", [True, False])
def test_a_new_site_replaces_only_the_old_one_s_files(monkeypatch, can_swap):
    if not can_swap:
        monkeypatch.setattr(folder, "exchange", lambda *_: False)
    (SITE / ".git").mkdir(parents=True)
    theirs = {".git/HEAD": b"ref", "CNAME": b"cards"}
    for name, content in theirs.items():
        (SITE / name).write_bytes(content)
    write(BOOKS / "old/gone.ipynb")
    published(prose("# First"))
    (SITE / "notes.txt").write_bytes(theirs.setdefault("notes.txt", b"mine"))
    inode = SITE.stat().st_ino
    shutil.rmtree(BOOKS / "old")
    published(prose("# Second"))
    rehydrate.publish(BOOKS, "fresh")
    assert contents(SITE) == contents(Path("fresh")) | theirs
    assert not (SITE / "old").exists()
    assert SITE.stat().st_ino == inode


def test_other_people_s_files_are_refused_by_name():
    published(prose("# First"))
    write(BOOKS / "two.ipynb", code("raise SystemError('refusals come before any cell')"))
    Path("docs").mkdir()
    Path("docs/guide.md").write_text("mine")
    assert "docs holds guide.md" in refusal("docs")
    assert "is a file" in refusal("docs/guide.md")
    assert "Cannot write" in refusal("docs/guide.md/site")
    assert "holds the notebooks" in refusal(".")
    assert "holds the notebooks" in refusal(BOOKS)
    (SITE / "two.html").write_text("mine")
    assert "two.html is in the way" in refusal()
    (SITE / "index.html").write_text("edited")
    assert "index.html was changed" in refusal()
    (SITE / folder.MANIFEST).write_text('{"files": {"../docs/guide.md": []}}')
    assert "is damaged" in refusal()


def test_a_full_disk_is_reported_early_or_late_and_costs_nothing(monkeypatch):
    published(prose("# First"))
    write(BOOKS / "one.ipynb", prose("# Second"))
    with monkeypatch.context() as patch:
        usage = shutil.disk_usage(".")._replace(free=1000)
        patch.setattr(shutil, "disk_usage", lambda _: usage)
        assert "the disk has 1.0 kB free" in refusal()
    writes = iter(range(3))

    def fill_up(_):
        if next(writes, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fill_up)
    assert "No space left" in refusal()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_marks_and_windows_line_ends_change_nothing(encoding):
    published(prose("# Café?\n\nOui.\n"))
    plain = contents(SITE)
    text = notebook_text(prose(["# Café?\r\n", "\r\n", "Oui.\r\n"]))
    (BOOKS / "one.ipynb").write_text(text, encoding=encoding, newline="\r\n")
    rehydrate.publish(BOOKS, SITE)
    assert contents(SITE) == plain


BAD = {
    "is empty": " \n",
    "not valid JSON": notebook_text(prose("cut"))[:-9],
    "not a notebook": "[1, 2]",
    "format 3": '{"nbformat": 3, "worksheets": []}',
    "lacks its cells": '{"nbformat": 4}',
    "is in 'R'": notebook_text(metadata={"kernelspec": {"name": "ir", "language": "R"}}),
    "cell 2 has no type": notebook_text(prose(""), prose([7])),
    "damaged in cell 1": notebook_text(code("", tags="one")),
    "nested over 100": "[" * 200_000,
    "over 100 deep": '{"nbformat": 4, "metadata": ' + "[" * 150 + "]" * 150 + "}",
    "over 5,000 cells": notebook_text(*[7] * 5001),
    "over the limit of 1 MB": " " * 1_000_001,
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_notebook_is_refused_in_one_line(run, monkeypatch, cause):
    monkeypatch.setattr(sources, "MOST_BYTES", 1_000_000)
    write(BOOKS / "bad.ipynb").write_text(BAD[cause])
    status, _, said = run("publish", BOOKS, "--out", SITE)
    assert (status, said.count("\n"), SITE.exists()) == (2, 1, False)
    assert "bad.ipynb" in said
    assert cause in said


def test_a_missing_folder_notebook_or_extra_is_named(monkeypatch):
    assert "does not exist" in refusal()
    BOOKS.mkdir()
    assert "holds no notebook" in refusal()
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    assert "pip install" in refusal()


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("With 2$p$ chips, the edge is $x^2$ and the cost $y$.", ["p", "x^2", "y"]),
        ("It costs $5, or $6 if $ n $ is odd.", ["n"]),
        ("Bet 5$, 6$ or $7-$8 on $x$.", ["x"]),
    ],
)
def test_prose_between_dollars_is_not_a_formula(text, formulas):
    assert [found["alttext"] for found in from_markdown(text).find_all("math")] == formulas


def test_a_bare_address_is_a_link_and_a_file_s_name_is_not():
    links = from_markdown("See https://example.org/a_b, and rules.py.").find_all("a")
    assert [link["href"] for link in links] == ["https://example.org/a_b"]
