"""Describes what programs may rely on, in the form that pins.py compares."""

import contextlib
import enum
import functools
import importlib
import inspect
import io
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import typer.main

import notebooks
import rehydrate
from helpers import DATA
from rehydrate import cli
from serving import at, serving

MODULES = ("rehydrate", "rehydrate.analysis", "rehydrate_games.parts")
LIAR = "liar(deal=JS-QS-KH-JD-KS-JH-QD-KD-QH)"
UPTAKE = "uptake(rows=3,cols=3,deal=3H-2C-4C-5H-2H-5C-4H-3C)"


def python_names():
    found, modules = {}, [importlib.import_module(name) for name in MODULES]
    public = [getattr(module, name) for module in modules for name in module.__all__]
    for module in modules:
        found[module.__name__] = unordered(module.__all__)
        for name in module.__all__:
            thing, full_name = getattr(module, name), f"{module.__name__}.{name}"
            if inspect.isclass(thing) and ours(thing):
                found |= members(full_name, thing, public=public)
                if not issubclass(thing, (int, enum.Enum, Exception)):
                    found[f"{full_name}()"] = parameters(thing)
            elif callable(thing) and ours(thing):
                found[f"{full_name}()"] = parameters(thing)
    return found


def ours(thing):
    return thing.__module__.startswith("rehydrate")


def unordered(items):
    return ["*", *sorted(set(items))]


def parameters(function):
    placed, named = [], []
    for each in inspect.signature(function).parameters.values():
        text = str(each.replace(annotation=each.empty))
        is_placed = each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)
        if each.name != "self":
            (placed if is_placed else named).append(text)
    return [*placed, "*", *named] if named else placed


def members(name, kind, instance=None, public=()):
    """A class's attributes and its methods' parameters. A public parent is only named."""
    fields = list(getattr(kind, "_fields", ())) if issubclass(kind, tuple) else []
    parents = [base for base in kind.__mro__[1:] if base in public]
    hidden = [base for base in kind.__bases__ if ours(base) and base.__name__.startswith("_")]
    bases = [base for each in (kind, *hidden) for base in each.__bases__]
    parents += [base for base in bases if not ours(base) and base is not object]
    names = set(getattr(instance, "__dict__", ()))
    for base in filter(ours, kind.__mro__):
        if not any(base in parent.__mro__ for parent in parents):
            names |= {*vars(base), *inspect.get_annotations(base)}
    names = {attribute for attribute in names - set(fields) if not attribute.startswith("_")}
    found = {name: fields + unordered([*names, *(f"is a {base.__name__}" for base in parents)])}
    for attribute in names:
        if inspect.isfunction(method := getattr(kind, attribute, None)) or inspect.ismethod(method):
            found[f"{name}.{attribute}()"] = parameters(method)
    return found


def game_parameters():
    found = {}
    for name in rehydrate.game_names():
        defaults = rehydrate.load_game(name).get_type().parameter_specification
        found[f"{name}()"] = unordered(f"{key}={value!r}" for key, value in defaults.items())
        small = rehydrate.load_game(f"{name}(small)").changed_parameters
        found[f"{name}(small)"] = unordered(f"{key}={value!r}" for key, value in small.items())
    return found


@functools.cache
def commands():
    return typer.main.get_command(cli.app).commands


def command_arguments():
    found = {}
    for name, command in {"": typer.main.get_command(cli.app), **commands()}.items():
        placed, flags = [], []
        for each in command.params:
            ending = "..." * (each.multiple or each.nargs == -1)
            ending += " VALUE" * (each.param_type_name == "option" and not each.is_flag)
            ending += "" if each.required else f"={each.default!r}"
            if each.param_type_name == "argument":
                placed.append(each.name.upper() + ending)
            else:
                flags += [flag + ending for flag in each.opts + each.secondary_opts]
        found[f"rehydrate {name}".strip() + "()"] = placed + unordered(flags)
    return found


def returned_objects():
    """Their classes are not public, and may move, but what a caller does with them is."""
    game, table = rehydrate.load_game(UPTAKE), rehydrate.solve("kuhn_poker")
    with ThreadPoolExecutor(1) as executor:
        bots = ["best", "easy", "random"]
        outcome = rehydrate.arena("kuhn_poker", bots, games=12, executor=executor)
        census = rehydrate.census("uptake(small)", 1, out="deals.parquet", executor=executor)
        sweep = rehydrate.sweep("runger", {"players": [2]}, games=2, solve=False, executor=executor)
    env = rehydrate.vector_env("gin_rummy", 1)
    objects = {
        "arena": outcome,
        "arena.paces[]": outcome.paces[0],
        "arena.ratings[]": outcome.ratings[0],
        "arena.standings[]": outcome.standings[0],
        "census": census,
        "census.rows[]": census.rows[0],
        "exploit": rehydrate.exploit("kuhn_poker", "random"),
        "load_game": game,
        "load_game.new_initial_state": game.new_initial_state(),
        "make_bot": rehydrate.make_bot("kuhn_poker"),
        "solve.header": table.header,
        "solve.rows[]": next(iter(table.rows)),
        "sweep": sweep,
        "vector_env": env,
        "vector_env.reset": env.reset(),
        "verify": rehydrate.verify(table),
    }
    found = members("play", type(rehydrate.play()))
    lazy = [n for n, a in vars(type(table)).items() if isinstance(a, functools.cached_property)]
    found["solve"] = unordered(name for name in [*vars(table), *lazy] if not name.startswith("_"))
    for name, thing in objects.items():
        found |= members(name, type(thing), thing)
    return found


JSON_SAMPLES = {
    "games": [[]],
    "solve": [
        [UPTAKE],
        ["kuhn_poker", "--lock", DATA / "format-1" / "lock.json"],
        ["kuhn_poker", "--method", "cfr+", "--out", "kuhn.safetensors"],
    ],
    "verify": [["kuhn.safetensors"]],
    "export": [["kuhn.safetensors", "--out", "kuhn.csv"]],
    "advise": [["put", "--seen", "2 2 2; score 0-4"]],
    "review": [[DATA / "record-1.json"]],
    "model": [[DATA / "record-1.json", "--out", "model.safetensors"]],
    "arena": [["kuhn_poker", "best", "easy", "random", "--games", 12]],
    "exploit": [["kuhn_poker", "random"]],
    "census": [["uptake(small)", "--deals", 2]],
    "sweep": [["runger", "--vary", "players=2", "--games", 2, "--no-solve"]],
    "notebook": [["kuhn_poker"]],
    "publish": [["notebooks", "--out", "site"]],
}


def json_keys():
    found = {}
    notebooks.write(Path("notebooks", "one.ipynb"), notebooks.prose("# Why?\n\nBecause."))
    for name, samples in JSON_SAMPLES.items():
        for arguments in samples:
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                cli.app([name, *map(str, arguments), "--json"], standalone_mode=False)
            add_keys(found, name, json.loads(printed.getvalue()))
    return found


def add_keys(found, name, value):
    """An entry for each kind of object within `value`."""
    if isinstance(value, list):
        for item in value:
            add_keys(found, f"{name}[]", item)
    elif isinstance(value, dict):
        keys = [key for key in value if key.isidentifier()]  # any other is data
        found[name] = unordered([*found.get(name, [])[1:], *keys])
        for key in keys:
            add_keys(found, f"{name}.{key}", value[key])


def server_routes():
    """Makes each request of a real server. One that is refused fails."""
    found = {}
    with serving(Path("records"), [rehydrate.solve("kuhn_poker")]) as served:

        def ask(request, **fields):
            reply = served.ask(request, **fields)
            found[f"POST /api/{request} takes"] = unordered(fields)
            found[f"POST /api/{request} gives"] = unordered(reply)
            return reply

        assert served.request("GET", "/")[0] == 200
        found["GET /"] = []
        ask("lobby")
        ask("game", name="uptake")
        game = {"game": UPTAKE, "parameters": {}, "seed": 0, "level": "random"}
        people = [{"seat": 0, "name": "North"}, {"seat": 1, "name": "South"}]
        scene = ask("start", game=LIAR, people=people)
        laying = next(move["action"] for move in scene["moves"] if "lay" in move["label"])
        ask("hand_over", **at(ask("move", **at(scene), action=laying)))
        scene = ask("start", **game, people=people[:1])
        ask("hint", **at(scene))
        scene = ask("undo", **at(ask("move", **at(scene), action=scene["moves"][0]["action"])))
        while scene["phase"] != "over":
            if scene["phase"] == "yours":
                scene = ask("move", **at(scene), action=scene["moves"][0]["action"])
            else:
                scene = ask("step", **at(scene))
        ask("verdict", key=scene["key"])
        ask("leave", key=scene["key"])
        ask("look", key=scene["key"])
        ask("review", key=scene["key"], index=0)
        ask("open", text=ask("record", key=scene["key"])["text"])
        ask("again", key=scene["key"])
        ask("first_choice", table=0)
        ask("deal", table=0, path=[])
        for request in ("position", "hands"):
            ask(request, table=0, path=[0, 1])
        ask("play_from", id=ask("lobby")["tables"][0]["id"], path=[0, 1], score=[])
        for request in ("story", "advice"):
            ask(request, game="liar", story="JS QS KH JD")
        scene = served.ask("start", game="dracula", level="random", seed=0, pauses=True)
        while scene["phase"] != "round":
            moving = {"action": scene["moves"][0]["action"]} if scene["phase"] == "yours" else {}
            scene = served.ask("move" if moving else "step", **at(scene), **moving, pauses=True)
        ask("next_round", **at(scene), pauses=True)
    return found
