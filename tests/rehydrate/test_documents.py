"""What can be checked of the manual without running it. tests/rough/test_manual.py runs it."""

import importlib.util
import re
import shlex
from urllib.parse import unquote, urlsplit

import pytest

import manual
import rehydrate
from helpers import ROOT
from interface import commands
from rehydrate.analysis import estimates_in, read_result

every_page = pytest.mark.parametrize("page", manual.PAGES, ids=manual.name_of)


@every_page
def test_links_lead_to_a_file_and_a_heading(page):
    for link in map(urlsplit, manual.links(page)):
        if not link.scheme:
            target = page.parent / unquote(link.path) if link.path else page
            assert target.exists(), link.geturl()
            assert not link.fragment or unquote(link.fragment) in manual.anchors(target), link


@every_page
def test_every_command_and_game_that_a_page_names_exists(page):
    for language, text in manual.blocks(page):
        if language not in ("sh", "console", "python"):
            assert not re.search(r"(?m)^(\$|rehydrate|python|import) ", text), "It is never run."
        for line, _ in manual.shell_lines(language, text):
            for command in line.split(" && "):
                check_command(command, is_whole=True)
    for span in manual.code_spans(page):
        check_command(span, is_whole=False)
        check_game(span)


def test_the_readme_gives_each_bot_s_measured_strength():
    text, strength = (ROOT / "README.md").read_text(encoding="utf-8"), read_result("strength")
    listed = dict(re.findall(r"(?m)^\| .*docs/games/(\w+)\.md.* \| (.*) \|$", text))
    measured = estimates_in(strength.set_index("game"), "best_v_peer")
    assert listed == {game: f"{estimate:+.2f}" for game, estimate in measured.items()}


def check_command(text, is_whole):
    """Running text may give part of a command, with capitals for what the reader fills in."""
    if not text.startswith(("rehydrate ", "python ", "dask ")):
        return
    match shlex.split(text):
        case ["rehydrate", "--version" | "--help"]:
            pass
        case ["rehydrate", name, *arguments]:
            command = commands()[name]
            known = {flag for each in command.params for flag in each.opts + each.secondary_opts}
            assert flags_in(arguments) <= known | {"--help"}, text
            if is_whole and "--import" not in arguments:
                command.make_context(name, list(arguments))
            for argument in arguments:
                check_game(argument)
        case ["dask", name, *arguments]:
            module = importlib.import_module(f"distributed.cli.dask_{name}")
            module.main.make_context(name, arguments)
        case ["python", "-m", module, *_]:
            assert importlib.util.find_spec(module), text
        case ["python", script, *arguments] if "/" in script and "NAME" not in script:
            source = (ROOT / script).read_text(encoding="utf-8")
            if "from evidence import" in source:  # which reads the options
                source += (ROOT / "benchmarks" / "evidence.py").read_text(encoding="utf-8")
            assert all(f'"{flag}"' in source for flag in flags_in(arguments)), text


def flags_in(arguments):
    return {argument for argument in arguments if argument.startswith("--")}


def check_game(text):
    named = re.fullmatch(r"(\w+)\(.+\)", text)
    if named and named[1] in rehydrate.game_names() and "..." not in text:
        rehydrate.load_game(text)


@pytest.mark.parametrize(
    "command",
    [
        "rehydrate slove liar",
        "rehydrate solve liar --tagret 1",
        "rehydrate solve liar --target small",
        "rehydrate solve 'liar(rank=2)'",
        "rehydrate census uptake",
        "python benchmarks/strength.py --quickly",
        "dask scheduler --hots 127.0.0.1",
    ],
)
def test_a_false_example_would_be_noticed(command):
    with pytest.raises(Exception):  # noqa: B017, PT011 (each library has its own)
        check_command(command, is_whole=True)
