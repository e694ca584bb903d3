"""Markdown, formulas and code as HTML that needs no script."""

import functools
import html
import re
import warnings
from typing import Any
from xml.etree import ElementTree

import pygments
from bs4 import BeautifulSoup
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

# Any other tag in Markdown is shown as it was typed.
PROSE_TAGS = """
a abbr audio b big blockquote br caption center cite code col colgroup dd del details div dl dt em
figcaption figure font h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre q s samp small source
span strike strong sub summary sup table tbody td tfoot th thead tr tt u ul var video
"""
_OTHER_TAG = re.compile(rf"<(?!!--|/?(?:{'|'.join(PROSE_TAGS.split())})[\s/>])", re.IGNORECASE)

# A formula has a space inside both of its dollars or neither. "$5 or $6" and "5$, 6$" are money.
_FORMULA = re.compile(
    r"""\$\$
    | \$ (?![\s,.;:)/]) (?:\\.|[^$\\])+ (?<!\s) \$ (?!\d)
    | (?<!\d) \$ \s (?:\\.|[^$\\])+ (?<=\s) \$ (?!\s*\d)""",
    re.VERBOSE,
)


def parsed(markup: str) -> BeautifulSoup:
    """Tags that were left open are closed, so that one cell cannot swallow the page."""
    with warnings.catch_warnings(action="ignore"):  # that short markup looks like a file's name
        return BeautifulSoup(markup, "html.parser")


def from_markdown(text: str) -> BeautifulSoup:
    soup = parsed(_markdown().render(text))
    for element in soup.find_all(True):
        element.attrs = {key: value for key, value in element.attrs.items() if key[:2] != "on"}
    return soup


def highlighted(code: str, language: str = "python", *_: object) -> str:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        return html.escape(code)
    return str(pygments.highlight(code, lexer, HtmlFormatter(nowrap=True)))


def formula(tex: str, block: bool) -> str:
    """As MathML, which browsers draw by themselves. TeX that does not convert is shown as code."""
    plain = re.sub(r"\\(begin|end)\{aligned\}", r"\\\1{align*}", tex)
    braces = re.sub(r"\\.", "", tex)
    try:
        if braces.count("{") != braces.count("}"):
            raise ValueError
        root = convert_to_element(plain, display="block" if block else "inline")
        for element in root.iter():
            element.text = element.text and html.unescape(element.text)
        root.set("alttext", tex)
        return ElementTree.tostring(root, "unicode", short_empty_elements=False)
    except Exception:  # the converter's errors share no base class
        return f"<code>{html.escape(tex)}</code>"


@functools.cache
def _markdown() -> MarkdownIt:
    def raw_html(_: Any, tokens: Any, index: int, *__: Any) -> str:
        text: str = tokens[index].content
        in_title = tokens[index].type == "html_inline" and tokens[index].meta.get("in_title")
        return html.escape(text) if in_title else _OTHER_TAG.sub("&lt;", text)

    def mark_titles(state: Any) -> None:
        for opening, inline in zip(state.tokens, state.tokens[1:], strict=False):
            if (opening.type, opening.tag) == ("heading_open", "h1"):
                for token in inline.children or ():
                    token.meta["in_title"] = True

    def plain_dollar(state: Any, silent: bool) -> bool:
        if state.src[state.pos] != "$" or _FORMULA.match(state.src, state.pos, state.posMax):
            return False
        state.pending += "" if silent else "$"
        state.pos += 1
        return True

    markdown = MarkdownIt("commonmark", {"highlight": highlighted, "linkify": True})
    markdown.enable(["table", "strikethrough", "linkify"])
    assert markdown.linkify is not None
    markdown.linkify.set({"fuzzy_link": False})  # or rules.py would be a site in Paraguay
    markdown.use(amsmath_plugin, renderer=lambda tex: formula(tex, block=True))
    markdown.use(
        dollarmath_plugin,
        allow_labels=False,
        double_inline=True,
        renderer=lambda tex, options: formula(tex, options["display_mode"]),
    )
    markdown.inline.ruler.before("math_inline", "plain_dollar", plain_dollar)
    markdown.core.ruler.push("mark_titles", mark_titles)
    markdown.add_render_rule("html_inline", raw_html)
    markdown.add_render_rule("html_block", raw_html)
    return markdown
