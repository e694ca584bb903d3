"""Pointing an article's links into the site, so that none is broken and nothing is fetched."""

import hashlib
import os
import posixpath
import urllib.parse
from collections.abc import Iterable
from pathlib import Path

from bs4 import Tag

from rehydrate.site.article import Article, Picture, slug
from rehydrate_games.errors import quoted

FETCHED = ("src", "poster", "data", "href", "xlink:href")  # unless they are a link's
FOLLOWED_SCHEMES = ("", "http", "https", "mailto", "ftp", "tel", "doi")


class Unusable(Exception):
    """Says why, as the end of a sentence."""


class Targets:
    """What links may lead to: the articles, and the files that are copied for them."""

    def __init__(self, folder: Path, reserved: Iterable[str]) -> None:
        self.folder = folder
        self.articles: dict[str, Article] = {}
        self.files: dict[str, bytes | Path] = {}  # by their names in the site
        self.warnings: list[str] = []
        # Names are told apart as a disk that ignores letter case would.
        self._taken = {name.casefold() for name in reserved}
        self._copies: dict[str, str] = {}

    def article_at(self, name: str) -> Article | None:
        """By the name of its notebook, or of its page if no file of the folder has that."""
        article = self.articles.get(name)
        is_shadowed = article and name != article.name and os.path.exists(self.folder / name)
        return None if is_shadowed else article

    def picture(self, picture: Picture) -> str:
        """Named by its content, so that no browser shows an old plot on a new page."""
        name = f"assets/{hashlib.sha256(picture.content).hexdigest()[:16]}.{picture.ending}"
        return self.copy_of(name, picture.content)

    def copy_of(self, name: str, content: bytes | Path) -> str:
        if name not in self._copies:
            self._copies[name] = self.claim(name)
            self.files[self._copies[name]] = content
        return self._copies[name]

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    def claim(self, name: str) -> str:
        """That name if it is free, or else one with a number."""
        stem, ending = posixpath.splitext(name)
        number = 1
        while name.casefold() in self._taken:
            number += 1
            name = f"{stem}-{number}{ending}"
        self._taken.add(name.casefold())
        return name


def address(target: str, page: str) -> str:
    """A relative address from one file of the site to another."""
    path = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{page}"))
    return urllib.parse.quote(os.fsencode(path))


def relink(article: Article, site: Targets) -> None:
    for element in article.body.find_all(["base", "meta", "title"]):
        if element.find_parent("svg") is None:
            element.extract()
    for element in article.body.find_all(True):
        element.attrs.pop("srcset", None)
        if element.name == "img" and not element.get("alt"):
            source = str(element.get("src", ""))
            name = "" if ":" in source else urllib.parse.unquote(posixpath.basename(source))
            element["alt"] = element.get("title") or name or "A picture"
        for key in FETCHED:
            if key in element.attrs and (key != "data" or element.name == "object"):
                given = str(element[key]).strip()
                try:
                    element[key] = _leading_in(given, element.name == "a", article, site)
                except Unusable as reason:
                    site.warn(f"{article.name}: {quoted(given)} {reason}.")
                    _take_out(element, given, article)
                    break


def _leading_in(given: str, is_link: bool, article: Article, site: Targets) -> str:
    if (parts := _split(given)) is None:
        raise Unusable("is not an address")
    if parts.scheme == "picture" and parts.path in map(str, range(len(article.pictures))):
        return address(site.picture(article.pictures[int(parts.path)]), article.page)
    if parts.scheme == "data" or (given.startswith("#") and not is_link):
        return given
    if parts.scheme or parts.netloc:
        if parts.scheme not in FOLLOWED_SCHEMES:
            raise Unusable("cannot be opened from a site")
        if not is_link:
            raise Unusable("is not fetched, so that the site works offline. Save it in the folder")
        return given if parts.scheme else f"https:{given}"
    path = urllib.parse.unquote(parts.path).replace("\\", "/")
    name = posixpath.normpath(posixpath.join(posixpath.dirname(article.name), path))
    if (target := site.article_at(name) if path else article) is not None:
        anchor = _anchor(urllib.parse.unquote(parts.fragment), target)
        if anchor is None:
            site.warn(f"{article.name}: {quoted(given)} names no heading of {target.name}.")
        page = address(target.page, article.page) if path or not anchor else ""
        return page + (f"#{urllib.parse.quote(anchor)}" if anchor else "")
    if name == "." or (name == "index.html" and not os.path.exists(site.folder / name)):
        return address("index.html", article.page)
    copy = address(site.copy_of(name, _file_in(site.folder, name)), article.page)
    return copy + (f"#{parts.fragment}" if parts.fragment else "")


def _split(given: str) -> urllib.parse.SplitResult | None:
    try:
        return None if "\0" in urllib.parse.unquote(given) else urllib.parse.urlsplit(given)
    except ValueError:
        return None


def _anchor(fragment: str, target: Article) -> str | None:
    if not fragment or target.body.find(id=fragment) or target.body.find("a", {"name": fragment}):
        return fragment
    return slug(fragment) if target.body.find(id=slug(fragment)) else None


def _file_in(folder: Path, name: str) -> Path:
    """Only what lies in plain sight in the folder is published."""
    path = Path(os.path.realpath(folder / name))
    if name.startswith(("/", "../")) or not path.is_relative_to(folder.resolve()):
        raise Unusable("is outside the folder, so it is not published. Copy it in")
    if any(part.startswith(".") for part in Path(name).parts):
        raise Unusable("is a hidden file, so it is not published. Rename it")
    if not os.path.isfile(path):
        raise Unusable("is not a file in the folder")
    if not os.access(path, os.R_OK):
        raise Unusable("cannot be read")
    return path


def _take_out(element: Tag, given: str, article: Article) -> None:
    """A link leaves its words. A picture leaves its description, linked if it is on the web."""
    is_on_the_web = given.lower().startswith(("http://", "https://"))
    if element.name == "a":
        element.name, element.attrs = "span", {}
    elif element.name in ("script", "link"):
        element.extract()
    else:
        words = str(element.get("alt") or given)
        as_link = is_on_the_web and element.find_parent("a") is None
        element.replace_with(
            note := article.body.new_tag("a" if as_link else "span", attrs={"class": "note"})
        )
        note.string = given if is_on_the_web and words == "A picture" else words
        if as_link:
            note["href"] = given
