"""Which files make a site, and what each is called."""

import functools
import os
import posixpath
from collections.abc import Callable
from pathlib import Path
from typing import Any

import nbformat

from rehydrate.site.article import Article, excerpt
from rehydrate.site.links import Targets, address, relink
from rehydrate.site.sources import MOST_BYTES, Source
from rehydrate.web.markup import STATIC, render
from rehydrate_games.parts.text.files import read_text

INDEX, README = "index.html", "README.md"
SHARED = {
    "assets/site.css": Path(__file__).with_name("site.css"),
    "assets/site.svg": STATIC / "icon.svg",
}


class Site:
    def __init__(self, folder: Path, sources: list[Source]) -> None:
        self.folder, self.sources = folder, sources
        self.targets = Targets(folder, reserved=[INDEX, *SHARED])
        self._downloads = [self.targets.claim(source.name) for source in sources]
        self._pages = [self.targets.claim(f"{n[: -len('.ipynb')]}.html") for n in self._downloads]

    def fixed_names(self) -> list[str]:
        """Those that are known before the notebooks run."""
        return [INDEX, *SHARED, *self._downloads, *self._pages]

    def likely_size(self) -> int:
        """A notebook's plots stand once in its download and once on its page."""
        return 20_000 + sum(5_000 + 2 * os.path.getsize(source.path) for source in self.sources)

    def write(self, add: Callable[[str, bytes | Path], None]) -> list[Article]:
        """Call this once the notebooks have run. `add` takes each file's name and content."""
        articles = [
            Article(source.name, page, source.notebook)
            for source, page in zip(self.sources, self._pages, strict=True)
        ]
        self.targets.articles = {name: one for one in articles for name in (one.page, one.name)}
        preface = self._preface()
        for article in (*articles, preface):
            relink(article, self.targets)
        for name, content in (self.targets.files | SHARED).items():
            add(name, content)
        folders: dict[str, list[Article]] = {}
        for article, source, download in zip(articles, self.sources, self._downloads, strict=True):
            folders.setdefault(posixpath.dirname(article.name), []).append(article)
            add(download, (nbformat.v4.writes(source.notebook) + "\n").encode(errors="replace"))
            page = _page("article", article, articles=articles, preface=preface, download=download)
            add(article.page, page)
        add(INDEX, _page("index", preface, articles=articles, folders=folders, excerpt=excerpt))
        return articles

    def _preface(self) -> Article:
        """The title and first paragraph of the folder's README, or else the folder's name."""
        path = self.folder / README
        text = read_text(path, MOST_BYTES) if os.path.isfile(path) else ""
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text)])
        preface = Article(README, INDEX, notebook, self.folder.resolve().name)
        kept = [part.extract() for part in (preface.title, preface.answer) if part is not None]
        preface.body.clear()
        preface.body.extend(kept)
        return preface


def _page(template: str, article: Article, **values: Any) -> bytes:
    from_here = functools.partial(address, page=article.page)
    page = render(f"site/templates/{template}.html", article=article, address=from_here, **values)
    return page.encode(errors="replace")
