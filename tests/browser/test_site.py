"""Our notebooks, run once and published, and their site followed link by link in Chromium."""

import contextlib
import functools
import http.server
import threading
import urllib.parse

import pytest

import rehydrate
from helpers import ROOT
from notebooks import outputs_of, prose, write

pytestmark = pytest.mark.browser

SURVEY = """() => ({
    links: [...document.querySelectorAll("a[href]")].map(link => link.href),
    anchors: [...document.querySelectorAll("[id]")].map(element => element.id),
    blank: [...document.images].filter(i => !i.naturalWidth || !i.alt).map(image => image.src),
    unsaid: [...document.querySelectorAll(".output figure img")]
        .filter(i => i.clientWidth < 0.8 * i.naturalWidth && !i.closest(".shrunk")).length,
    overflows: document.documentElement.scrollWidth > innerWidth,
})"""


class QuietFiles(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def addresses_of(site):
    """The site on disk, and under a sub-path of a server."""
    handler = functools.partial(QuietFiles, directory=site.parents[1])
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            path = urllib.parse.quote(f"{site.parent.name}/{site.name}")
            yield f"{site.as_uri()}/", f"http://127.0.0.1:{server.server_port}/{path}/"
        finally:
            server.shutdown()


def crawl(chromium, site, root):
    """Open each page that the index leads to, on a phone. Returns the pages and their faults."""
    faults, surveys, waiting, wanted = set(), {}, [f"{root}index.html"], set()

    def guard(route):
        if route.request.url.startswith(root):
            return route.continue_()
        faults.add(("outside request", route.request.url))
        return route.abort()

    with chromium.new_context(viewport={"width": 360, "height": 740}) as context:
        context.set_default_timeout(120_000)
        context.route("**/*", guard)
        page = context.new_page()
        page.on("console", lambda said: said.type == "error" and faults.add(("error", said.text)))
        page.on("pageerror", lambda error: faults.add(("error", str(error))))
        while waiting:
            if (address := waiting.pop()) in surveys:
                continue
            page.goto(address)
            page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
            survey = surveys[address] = page.evaluate(SURVEY)
            faults.update(("image", source) for source in survey["blank"])
            faults.update([("a shrunk plot does not say so", address)] * survey["unsaid"])
            faults.update([("too wide", address)] * survey["overflows"])
            for link in survey["links"]:
                target, anchor = urllib.parse.urldefrag(link)
                if target.startswith("https:"):
                    continue  # a citation, which only a reader's click would fetch
                name = urllib.parse.unquote(target.removeprefix(root))
                if not (target.startswith(root) and (site / name).is_file()):
                    faults.add(("link", link))
                elif name.endswith(".html"):
                    waiting.append(target)
                    wanted.add((target, urllib.parse.unquote(anchor)))
    for target, anchor in wanted:
        if anchor and anchor not in surveys[target]["anchors"]:
            faults.add(("anchor", f"{target}#{anchor}"))
    return {urllib.parse.unquote(address.removeprefix(root)) for address in surveys}, faults


def shown(path):
    """A notebook's words and its count of plots. Printing may arrive in any number of pieces."""
    words, printed, plots = [], "", 0
    for output in outputs_of(path):
        data = output.get("data", {})
        printed += "".join(output.get("text", ""))
        if "image/png" in data:
            plots += 1
        elif data:
            words.append("".join(data.get("text/markdown") or data["text/plain"]))
    return words, printed, plots


def test_our_notebooks_show_what_is_committed_and_their_site_is_whole(chromium, tmp_path):
    """One test, so that the notebooks run once however many workers pytest has."""
    site = tmp_path / "some one" / "cards"
    published = rehydrate.publish(ROOT / "notebooks", site)
    names = [path.name for path in sorted(ROOT.glob("notebooks/*.ipynb"))]
    assert [page.notebook for page in published.pages] == names
    assert published.warnings == []
    with addresses_of(site) as roots:
        for root in roots:
            pages = {"index.html", *(page.page for page in published.pages)}
            assert crawl(chromium, site, root) == (pages, set())
    changed = []
    for page in published.pages:
        now, committed = shown(site / page.notebook), shown(ROOT / "notebooks" / page.notebook)
        assert page.answer
        assert page.plots == now[2] > 0
        if now != committed:
            new = [words for words in now[0] if words not in committed[0]]
            changed.append(f"{page.notebook} now shows {new or now[1:]}")
    assert not changed, "\n".join(changed)


def test_the_crawl_finds_each_kind_of_fault(chromium, tmp_path):
    site = tmp_path / "some one" / "cards"
    write(tmp_path / "books/a.ipynb", prose("# Why?\nBecause $x^2$.\n## Part\n[Here](#Part)"))
    rehydrate.publish(tmp_path / "books", site)
    page = (site / "a.html").read_text(encoding="utf-8")
    faulty = """<a href="gone.html">a</a> <a href="index.html#gone">b</a> <a href="/a.html">c</a>
        <img src="gone.png" alt="d"> <link rel="stylesheet" href="../beside.css">
        <div style="width: 900px">e</div></article>"""
    with addresses_of(site) as roots:
        for root in roots:
            (site / "a.html").write_text(page, encoding="utf-8")
            assert crawl(chromium, site, root) == ({"index.html", "a.html"}, set())
            (site / "a.html").write_text(page.replace("</article>", faulty), encoding="utf-8")
            kinds = sorted(kind for kind, _ in crawl(chromium, site, root)[1] if kind != "error")
            assert kinds == ["anchor", "image", "link", "link", "outside request", "too wide"]
