"""The pages of a site: the index, and the frame around an article."""

import copy
import posixpath
import urllib.parse

from bs4 import Tag

from rehydrate.site.article import Article, text_of, void
from rehydrate.site.links import address
from rehydrate.web.markup import Html, joined, tag

INDEX, STYLE, ICON = "index.html", "assets/site.css", "assets/site.svg"
# The browser itself refuses any outside request that a cell's own script or style would make.
POLICY = "default-src 'self' file: data: blob: 'unsafe-inline' 'unsafe-eval'"
FEWEST_SECTIONS_LISTED = 3
CODE_SWITCH = """
const all = document.getElementById("rehydrate-code"), cells = document.querySelectorAll(".code");
all.hidden = !cells.length;
all.onclick = () => {
  const open = all.ariaPressed != "true";
  all.ariaPressed = open;
  for (const cell of cells) cell.open = open;
};
"""


def index_page(preface: Article, articles: list[Article]) -> str:
    groups: dict[str, list[Html]] = {}
    for number, article in enumerate(articles, start=1):
        groups.setdefault(posixpath.dirname(article.name), []).append(_card(article, number))
    lists = [
        joined(tag("h2", "folder", folder) if folder else None, tag("ol", "cards", *cards))
        for folder, cards in groups.items()
    ]
    banner = tag("header", "banner", tag("div", "", Html(preface.body.decode())))
    body = joined(banner, tag("main", "index", *lists))
    return _document(INDEX, preface.title_text, preface.answer_text, body)


def article_page(site_title: str, articles: list[Article], number: int, download: str) -> str:
    article = articles[number]
    home = void("img", src=address(ICON, article.page), alt="Index", width=24, height=24)
    bar = joined(
        tag("a", "home", home, tag("span", "", site_title), href=address(INDEX, article.page)),
        tag("button", "", "Show all code", id="rehydrate-code", aria_pressed="false", hidden=""),
        tag("a", "", "Download", href=address(download, article.page), download=""),
    )
    neighbours = []
    for rel, word, place in (("prev", "Previous", number - 1), ("next", "Next", number + 1)):
        if 0 <= place < len(articles):
            title, href = articles[place].title_text, address(articles[place].page, article.page)
            neighbours.append(tag("a", "", tag("small", "", word), title, rel=rel, href=href))
    main = joined(
        _contents(article),
        tag("article", "", Html(article.body.decode())),
        tag("nav", "neighbours", *neighbours, aria_label="Other notebooks") if neighbours else None,
    )
    body = joined(
        tag("header", "bar", tag("div", "", bar)),
        tag("main", "page", main),
        tag("script", "", Html(f"{{{CODE_SWITCH}}}")),
    )
    return _document(article.page, article.title_text, article.answer_text, body)


def _card(article: Article, number: int) -> Html:
    picture = tag("span", "", "♠♥♣♦", aria_hidden="true")
    if (plot := article.thumbnail) is not None:
        from_page = urllib.parse.unquote(str(plot.image["src"]))
        source = address(posixpath.join(posixpath.dirname(article.page), from_page), INDEX)
        picture = void("img", src=source, alt=plot.image["alt"])
    words = joined(
        tag("small", "", str(number)),
        tag("h2", "", tag("a", "", _quoted(article.title), href=address(article.page, INDEX))),
        None if article.answer is None else tag("p", "", _quoted(article.answer)),
    )
    return tag("li", "card", tag("div", "thumbnail", picture), tag("div", "words", words))


def _quoted(element: Tag) -> Html:
    """Its words, emphasis and formulas, without the addresses that hold only on its own page."""
    element = copy.copy(element)
    for inner in element.find_all(["img", "video", "audio"]):
        inner.extract()
    for inner in element.find_all("a"):
        inner.unwrap()
    return Html(element.decode_contents())


def _contents(article: Article) -> Html | None:
    links = [
        tag("a", "", text_of(heading), href=f"#{urllib.parse.quote(str(heading['id']))}")
        for heading in article.body.select(".prose > h2")
    ]
    listed = tag("nav", "contents", tag("div", "", *links), aria_label="On this page")
    return listed if len(links) >= FEWEST_SECTIONS_LISTED else None


def _document(page: str, title: str, description: str, body: Html) -> str:
    head = (
        void("meta", charset="utf-8"),
        void("meta", http_equiv="Content-Security-Policy", content=POLICY),
        void("meta", name="viewport", content="width=device-width, initial-scale=1"),
        void("meta", name="description", content=description),
        tag("title", "", title),
        void("link", rel="stylesheet", href=address(STYLE, page)),
        void("link", rel="icon", href=address(ICON, page)),
    )
    whole = tag("html", "", tag("head", "", *head), tag("body", "", body), lang="en")
    return f"<!doctype html>\n{whole}\n"
