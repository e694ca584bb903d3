"""A notebook that has run, as an article: prose and outputs lead, and code is folded."""

import base64
import copy
import itertools
import posixpath
import re
import struct
import urllib.parse
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from bs4 import BeautifulSoup, Tag
from markupsafe import Markup

from rehydrate.site.prose import from_markdown, highlighted, parsed
from rehydrate.web.markup import render

PICTURES = {"image/svg+xml": "svg", "image/png": "png", "image/jpeg": "jpg", "image/gif": "gif"}
WIDGET = "application/vnd.jupyter.widget-view+json"
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
WIDEST_IN_COLUMN = 900  # pixels; a wider plot spreads into the margins
_ESCAPE_CODE = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")


class Picture(NamedTuple):
    content: bytes
    ending: str

    @property
    def size(self) -> tuple[int, int] | None:
        is_png = self.content[12:16] == b"IHDR" and len(self.content) >= 24
        return struct.unpack(">II", self.content[16:24]) if is_png else None


class Plot(NamedTuple):
    picture: Picture
    image: Tag
    is_chosen: bool  # as the thumbnail, by a tag on its cell


class Article:
    """An image that came with the notebook has the `src` "picture:N", an index of `pictures`."""

    def __init__(self, name: str, page: str, notebook: Any, untitled: str = "") -> None:
        self.name, self.page = name, page
        self.pictures: list[Picture] = []
        self.plots: list[Plot] = []
        self.body, self._heading, self._sentence = parsed(""), "", ""
        for cell in notebook.cells:
            self._add_cell(cell)
        title = next(filter(text_of, self.body.select(".prose > h1")), None)
        self.answer = self._answer_after(title)
        if title is None:
            title = self.body.new_tag("h1")
            title.string = untitled or PurePosixPath(name).stem
        self.body.insert(0, title.extract())
        self.title, self.title_text = title, text_of(title)
        self.answer_text = "" if self.answer is None else text_of(self.answer)
        self._name_headings()

    @property
    def thumbnail(self) -> Plot | None:
        """The chosen plot, or else the one with most in it among those that fit the frame."""

        def fitness(plot: Plot) -> tuple[bool, bool, int]:
            width, height = plot.picture.size or (3, 2)
            return plot.is_chosen, height <= width <= 2.4 * height, len(plot.picture.content)

        return max(self.plots, key=fitness, default=None)

    @property
    def sections(self) -> list[tuple[str, str]]:
        return [(str(one["id"]), text_of(one)) for one in self.body.select(".prose > h2")]

    def file_of(self, plot: Plot) -> str:
        """Its name within the site, once the article's links have been pointed there."""
        from_page = urllib.parse.unquote(str(plot.image["src"]))
        return posixpath.join(posixpath.dirname(self.page), from_page)

    def _add_cell(self, cell: Any) -> None:
        if cell.cell_type == "markdown":
            self._add_prose(cell.source, cell.get("attachments", {}))
        elif cell.cell_type == "code" and cell.source.strip():
            self.body.append(parsed(_folded_code(cell)))
            for output in _shown(cell.outputs):
                if "data" in output:
                    self._add_data(output.data, output.metadata, cell.metadata)
                else:
                    self._add("output", parsed(_preformatted(output.text)))

    def _add(self, kind: str, content: BeautifulSoup) -> None:
        for table in content.find_all("table"):
            table.wrap(content.new_tag("div", attrs={"class": "scrolls", "tabindex": "0"}))
        block = self.body.new_tag("div", attrs={"class": kind})
        block.extend(list(content.children))
        self.body.append(block)

    def _add_prose(self, text: str, attachments: dict[str, Any]) -> None:
        prose = from_markdown(text)
        for image in prose.find_all("img", src=re.compile("^attachment:")):
            name = urllib.parse.unquote(str(image["src"]).removeprefix("attachment:"))
            if (found := self._picture(attachments.get(name, {}))) is not None:
                image["src"], image["alt"] = found, image.get("alt") or name
        for element in prose.find_all([*HEADINGS, "p"]):
            if element.name != "p":
                self._heading, self._sentence = text_of(element), ""
            elif words := text_of(element):
                self._sentence = words
        self._add("prose", prose)

    def _add_data(self, data: Any, about: Any, cell_about: Any) -> None:
        if WIDGET in data:
            note = "A live widget stands here. Download the notebook and run it to use it."
            self._add("output", parsed(f'<p class="note">{note}</p>'))
        elif "text/html" in data:
            self._add("output", parsed(str(data["text/html"])))
        elif text := data.get("text/markdown") or data.get("text/latex"):
            self._add_prose(str(text), {})
        elif (source := self._picture(data)) is not None:
            stated = [about[kind] for kind in PICTURES if isinstance(about.get(kind), dict)]
            self._add_plot(source, stated[0] if stated else {}, cell_about)
        elif "text/plain" in data:
            self._add("output", parsed(_preformatted(str(data["text/plain"]))))

    def _add_plot(self, source: str, stated: dict[str, Any], cell_about: Any) -> None:
        picture, number = self.pictures[-1], len(self.plots) + 1
        width, height = picture.size or (None, None)
        if "width" in stated or "height" in stated:
            width, height = stated.get("width"), stated.get("height")
        context = f"Figure {number}: {self._heading}".rstrip(":. ") + f". {self._sentence}"
        alt = stated.get("alt") or cell_about.get("alt") or shortened(context.strip(), 300)
        content = parsed(f'<figure><a href="{source}"><img src="{source}"></a></figure>')
        assert content.img is not None
        given = {"alt": alt, "width": width, "height": height}
        content.img.attrs |= {key: str(value) for key, value in given.items() if value is not None}
        self.plots.append(Plot(picture, content.img, "thumbnail" in cell_about.get("tags", ())))
        is_wide = not stated and picture.size is not None and picture.size[0] > WIDEST_IN_COLUMN
        self._add("output wide" if is_wide else "output", content)

    def _picture(self, data: dict[str, Any]) -> str | None:
        for kind, ending in PICTURES.items():
            if isinstance(data.get(kind), str | list):
                text = "".join(data[kind])
                try:
                    is_text = text.lstrip().startswith("<")
                    content = text.encode(errors="replace") if is_text else base64.b64decode(text)
                except ValueError:
                    continue
                self.pictures.append(Picture(content, ending))
                return f"picture:{len(self.pictures) - 1}"
        return None

    def _answer_after(self, title: Tag | None) -> Tag | None:
        """The first paragraph. If it leads the page, the code that made it is moved below it."""
        paragraphs = self.body.find_all("p") if title is None else title.find_all_next("p")
        for paragraph in paragraphs:
            block = paragraph.parent
            if block is not None and block.get("class") == ["prose"] and text_of(paragraph):
                if paragraph.find_previous(HEADINGS) is title:
                    paragraph["class"] = "answer"
                    if (code := block.find_previous_sibling()) and code.name == "details":
                        block.insert_after(code)
                return paragraph
        return None

    def _name_headings(self) -> None:
        taken = {str(element["id"]) for element in self.body.find_all(id=True)}
        for heading in self.body.find_all(HEADINGS, id=False):
            base = slug(text_of(heading)) or "section"
            names = itertools.chain([base], (f"{base}-{number}" for number in itertools.count(1)))
            name = next(name for name in names if name not in taken)
            taken.add(name)
            heading["id"] = name


def slug(text: str) -> str:
    """Jupyter's name for a heading and GitHub's give the same slug."""
    return "-".join(re.sub(r"[^\w\s-]", "", text.casefold()).replace("-", " ").split())


def excerpt(element: Tag) -> Markup:
    """Its words, emphasis and formulas, without the addresses that hold only on its own page."""
    element = copy.copy(element)
    for inner in element.find_all(["img", "video", "audio"]):
        inner.extract()
    for inner in element.find_all("a"):
        inner.unwrap()
    return Markup(element.decode_contents())


def text_of(element: Tag) -> str:
    return " ".join(element.get_text().split())


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rsplit(" ", 1)[0] + "…"


def _shown(outputs: list[Any]) -> list[Any]:
    """Printed text is joined, since a kernel sends it in pieces. An allowed error is text too."""
    shown: list[Any] = []
    for output in outputs:
        if output.output_type == "error":
            shown.append(type(output)(text=f"{output.ename}: {output.evalue}"))
        elif output.get("name") == "stdout" and shown and shown[-1].get("name") == "stdout":
            shown[-1] = type(output)(name="stdout", text=shown[-1].text + output.text)
        elif output.get("name") != "stderr":
            shown.append(output)
    return shown


def _folded_code(cell: Any) -> Markup:
    """Warnings and progress bars are folded away with the code."""
    code = cell.source.strip("\n")
    noise = "".join(output.text for output in cell.outputs if output.get("name") == "stderr")
    return render(
        "site/templates/code.html",
        code=highlighted(code),
        lines=code.count("\n") + 1,
        noise=_preformatted(noise) if noise.strip() else "",
        is_open="show-code" in cell.metadata.get("tags", ()),
    )


def _preformatted(text: str) -> Markup:
    """As a terminal would leave it: a carriage return starts its line again."""
    lines = _ESCAPE_CODE.sub("", text).rstrip().split("\n")
    kept = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines)
    return Markup('<pre class="printed" tabindex="0">{}</pre>').format(kept)
