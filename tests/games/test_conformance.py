import ast
import contextlib
import dataclasses
from pathlib import Path

import pytest

import conformance
import rehydrate
from helpers import slow
from rehydrate_games.liar import Liar
from rehydrate_games.parts import Fact, Limits, sole_winner
from rehydrate_games.parts.spiel import state as state_module
from rehydrate_games.parts.spiel.game import REGISTRY, CardState
from rehydrate_games.uptake import Uptake, UptakeSettings

# OpenSpiel's own simulation makes every tensor at every step, so long games are cut short.
CAPS = {"rounds": 2, "lives": 1, "max_turns": 16, "max_steps": 16, "max_hands": 3}


def settings_to_check():
    """Default and small, at the fewest and most players, then each variant switched on."""
    for name, game in sorted(REGISTRY.items()):
        about = game.rules.about
        fields = {field.name: field for field in dataclasses.fields(about.settings)}
        caps = [
            f"{cap}={n}" for cap, n in CAPS.items() if cap in fields and fields[cap].default > n
        ]
        counts = [f"players={n}" for n in sorted({about.players[0], about.players[-1]})]
        yield f"{name}(small)"
        for players in counts if "players" in fields else [""]:
            yield f"{name}({','.join([*caps, players])})"
            yield pytest.param(f"{name}({players})", marks=slow, id=f"whole {name}({players})")
        for field in fields.values():
            allowed = field.metadata.get("allowed")
            others = [not field.default] if isinstance(field.default, bool) else []
            others += allowed[1:] if isinstance(allowed, tuple) else []
            for value in others:
                sizes = [
                    f"{name}({size},{field.name}={value})" for size in ("small", ",".join(caps))
                ]
                if loading := [size for size in sizes if loads(size)]:
                    yield loading[0]
                else:
                    assert f"{field.name}={value}" in "".join(more_settings(name)), sizes[0]
        yield from (f"{name}({parameters})" for parameters in more_settings(name))


def more_settings(name):
    """The `ALSO_CONFORMS` of a game's own tests: variants that no single switch turns on."""
    source = ast.parse((Path(__file__).parent / f"test_{name}.py").read_text(encoding="utf-8"))
    lists = [
        n.value
        for n in source.body
        if isinstance(n, ast.Assign) and ast.unparse(n.targets[0]) == "ALSO_CONFORMS"
    ]
    return ast.literal_eval(lists[0]) if lists else []


def loads(name):
    with contextlib.suppress(rehydrate.RehydrateError):
        return bool(rehydrate.load_game(name))


@pytest.mark.parametrize("name", list(settings_to_check()))
def test_every_game_conforms(name):
    game = rehydrate.load_game(name)
    for check in conformance.CHECKS:
        check(game)


@pytest.mark.parametrize("name", sorted(REGISTRY))
def test_whole_games_end_within_their_bounds(name):
    conformance.stays_within_bounds(rehydrate.load_game(name))


def then(owner, method, change):
    """A fault: `change(self, result)` replaces what a method returns."""
    real = getattr(owner, method)
    return owner, method, lambda self, *arguments: change(self, real(self, *arguments))


def shares_a_list(self, piles, set_up=Liar.set_up):
    set_up(self, piles)
    self.notes = []


def plays_anything(self, action):
    if action in self.position.legal_actions():
        self.position = self.position.child(action)


def forgets_last_move(self, text):
    return text.rpartition(";")[0] if ";" in text and not self.final_returns else text


def without_first_event(opening, position):
    position = position.copied()
    position.log = position.log[1:]
    return position


FAULTS = {
    "a card in the prompt": (
        "liar",
        conformance.hides_hidden_cards,
        then(Liar, "prompt", lambda self, text: f"{text} {self.hidden}"),
    ),
    "a card in the tensor alone": (
        "liar",
        conformance.hides_hidden_cards,
        then(Liar, "facts", lambda self, facts: [*facts, Fact("x", sum(self.hidden), "")]),
    ),
    "a hint of a card in the information state": (
        "liar",
        conformance.hides_hidden_cards,
        then(Liar, "information_state_string", lambda self, text: f"{text} {sum(self.hidden)}"),
    ),
    "a forgotten move": (
        "liar",
        conformance.has_perfect_recall,
        then(Liar, "information_state_string", forgets_last_move),
    ),
    "no resampling": (
        "liar",
        conformance.resamples_what_is_hidden,
        (CardState, "resample_from_infostate", lambda self, player, sampler: self.clone()),
    ),
    "data shared between clones": (
        "liar",
        conformance.clones_are_independent,
        (Liar, "set_up", shares_a_list),
    ),
    "data lost in a pickle": (
        "liar",
        conformance.survives_serialising_and_pickling,
        then(state_module, "replayed", without_first_event),
    ),
    "an illegal action taken": (
        "uptake",
        conformance.refuses_illegal_actions,
        (CardState, "_apply_action", plays_anything),
    ),
    "a return out of bounds": (
        "liar",
        conformance.stays_within_bounds,
        (Liar, "end", lambda self, **_: self.finish(sole_winner(0, 2), "Over.")),
    ),
    "a game that runs too long": (
        "uptake",
        conformance.stays_within_bounds,
        (UptakeSettings, "limits", Limits(625, 3, 13)),
    ),
    "a key that leaves out a row": (
        "uptake",
        conformance.position_keys_merge_only_alike_positions,
        then(Uptake, "layout", lambda self, text: text[:-10]),
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(fault, monkeypatch):
    name, check, patch = FAULTS[fault]
    monkeypatch.setattr(*patch)
    with pytest.raises(AssertionError):
        check(rehydrate.load_game(name))
