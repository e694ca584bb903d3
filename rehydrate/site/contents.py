"""Which files make a site, and what each is called."""

import hashlib
import os
import posixpath
from collections.abc import Callable
from pathlib import Path

import nbformat

from rehydrate.site import layout
from rehydrate.site.article import Article, Picture
from rehydrate.site.links import relink
from rehydrate.site.sources import MOST_BYTES, Source
from rehydrate.web.markup import STATIC
from rehydrate_games.parts.text.files import read_text

SHARED = {layout.STYLE: Path(__file__).with_name("site.css"), layout.ICON: STATIC / "icon.svg"}
README = "README.md"


class Site:
    def __init__(self, folder: Path, sources: list[Source]) -> None:
        self.folder, self.sources = folder, sources
        self.warnings: list[str] = []
        # Names are told apart as a disk that ignores letter case would.
        self._taken = {name.casefold() for name in (layout.INDEX, *SHARED)}
        self._downloads = [self._claim(source.name) for source in sources]
        self._pages = [self._claim(f"{name[: -len('.ipynb')]}.html") for name in self._downloads]
        self._copies: dict[str, str] = {}
        self._articles: dict[str, Article] = {}

    def fixed_names(self) -> list[str]:
        """Those that are known before the notebooks run."""
        return [layout.INDEX, *SHARED, *self._downloads, *self._pages]

    def likely_size(self) -> int:
        """A notebook's plots stand once in its download and once on its page."""
        return 20_000 + sum(5_000 + 2 * os.path.getsize(source.path) for source in self.sources)

    def write(self, add: Callable[[str, bytes | Path], None]) -> list[Article]:
        """Call this once the notebooks have run. `add` takes each file's name and content."""
        self._add = add
        articles = [
            Article(source.name, page, source.notebook)
            for source, page in zip(self.sources, self._pages, strict=True)
        ]
        self._articles = {name: one for one in articles for name in (one.page, one.name)}
        preface = self._preface()
        for article in (*articles, preface):
            relink(article, self)
        for name, path in SHARED.items():
            add(name, path)
        add(layout.INDEX, _encoded(layout.index_page(preface, articles)))
        for number, (source, download) in enumerate(
            zip(self.sources, self._downloads, strict=True)
        ):
            add(download, _encoded(nbformat.v4.writes(source.notebook) + "\n"))
            page = layout.article_page(preface.title_text, articles, number, download)
            add(articles[number].page, _encoded(page))
        return articles

    def article_at(self, name: str) -> Article | None:
        """By the name of its notebook, or of its page if no file of the folder has that."""
        article = self._articles.get(name)
        is_shadowed = article and name != article.name and os.path.exists(self.folder / name)
        return None if is_shadowed else article

    def picture(self, picture: Picture) -> str:
        """Named by its content, so that no browser shows an old plot on a new page."""
        name = f"assets/{hashlib.sha256(picture.content).hexdigest()[:16]}.{picture.ending}"
        return self.copy_of(name, picture.content)

    def copy_of(self, name: str, content: bytes | Path) -> str:
        if name not in self._copies:
            self._copies[name] = self._claim(name)
            self._add(self._copies[name], content)
        return self._copies[name]

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    def _claim(self, name: str) -> str:
        """That name if it is free, or else one with a number."""
        stem, ending = posixpath.splitext(name)
        number = 1
        while name.casefold() in self._taken:
            number += 1
            name = f"{stem}-{number}{ending}"
        self._taken.add(name.casefold())
        return name

    def _preface(self) -> Article:
        """The title and first paragraph of the folder's README, or else the folder's name."""
        path = self.folder / README
        text = read_text(path, MOST_BYTES) if os.path.isfile(path) else ""
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text)])
        preface = Article(README, layout.INDEX, notebook, self.folder.resolve().name)
        kept = [part.extract() for part in (preface.title, preface.answer) if part is not None]
        preface.body.clear()
        preface.body.extend(kept)
        return preface


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")
