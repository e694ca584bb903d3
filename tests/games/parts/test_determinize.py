"""Users' games with secrets: no bot may learn them, whichever hook the game has."""

import ast
import collections
import dataclasses
import importlib
import random
import re
import warnings
from pathlib import Path

import pytest

import conformance
import rehydrate
import rehydrate_games
from helpers import ROOT, random_game
from rehydrate_games import parts
from rehydrate_games.parts import (
    ALL_CARDS,
    EVERYONE,
    NOBODY,
    About,
    HandRules,
    Limits,
    Packet,
    Rules,
    Settings,
    Suit,
    Zone,
    deck_of,
    only,
    register,
    sole_winner,
)
from rehydrate_games.parts.determinize import replay
from rehydrate_games.parts.spiel.game import REGISTRY, determinizations, state_after
from rehydrate_solvers.arena.baselines import Baseline
from rehydrate_solvers.support.spiel import check_supported


@pytest.fixture(autouse=True)
def _forget_the_games():
    known = set(REGISTRY)
    yield
    for name in set(REGISTRY) - known:
        del REGISTRY[name]


@dataclasses.dataclass(frozen=True)
class Spades(Settings):
    ranks: int = 4

    @property
    def deck(self):
        return deck_of([Suit.SPADES], range(2, 2 + self.ranks))

    @property
    def limits(self):
        return Limits(actions=52, moves=30, draws=True, shown=30)


class Doors(Rules):
    """Player 0 hides behind one of three doors, and player 1 opens one."""

    about = About("doors", "Doors", "", "", Spades, "", True)
    door = None

    def packets(self):
        return [Packet(1, only(0)), Packet(1, only(1))]

    def set_up(self, piles):
        pass

    def moves(self):
        return [0, 1, 2]

    def play(self, door):
        if self.player:
            self.finish(sole_winner(int(door == self.door)), "Over.")
        else:
            self.door, self.player = door, 1

    def label(self, door):
        return f"door {door}"

    def public_label(self, door):
        return None if self.player else "hide"

    def zones(self):
        return []

    def prompt(self):
        return "Choose."


class Creep(Doors):
    """Player 0 takes up to two steps that nobody is told of, and then says so."""

    door = 0

    def moves(self):
        return [0, 1, 2] if self.player else [0, 1][: 3 - self.door]

    def play(self, action):
        if self.player:
            super().play(action)
        else:
            self.door, self.player = self.door + action, 1 - action

    def public_label(self, action):
        return "" if action and not self.player else None


class Sealed(HandRules):
    """In each trick player 0 sheds a card face down, and it is shown once player 1 has answered."""

    about = Doors.about
    laid = ()

    def packets(self):
        return self.hand_packets(self.settings.ranks // 3)

    def set_up(self, piles):
        pass

    def moves(self):
        return [int(card) for card in self.hand]

    def play(self, action):
        self.shed(self.player, ALL_CARDS[action])
        if self.player:
            self.show(self.laid, EVERYONE)
        self.laid = () if self.player else (ALL_CARDS[action],)
        if self.hands[1]:
            self.draw_to(self.player, 1, Sealed.pass_turn)
        else:
            self.finish(sole_winner(0), "Over.")

    def label(self, action):
        return f"play {ALL_CARDS[action]}"

    def public_label(self, action):
        return None if self.player else "play a card"

    def zones(self):
        return [Zone("Laid", self.laid, only(0)), *self.hand_zones()]

    def prompt(self):
        return "Play."


def loaded(rules, parameters=""):
    return rehydrate.load_game(f"{register(rules).about.name}({parameters})")


def first_turn_of_1(game, seed=0):
    return next(s for s in random_game(game, random.Random(seed)) if s.current_player() == 1)


def both_ways(state, player, count):
    """Positions as OpenSpiel gets them, and as a bot does."""
    sampler, determinize = random.Random(0).random, determinizations(state, player)
    yield [state.resample_from_infostate(player, sampler).position for _ in range(count)]
    yield [determinize(sampler) for _ in range(count)]


def test_a_secret_move_is_drawn_evenly():
    for positions in both_ways(first_turn_of_1(loaded(Doors)), 1, 300):
        doors = collections.Counter(position.door for position in positions)
        assert len(doors) == 3
        assert min(doors.values()) > 75


@pytest.mark.parametrize("steps", range(3))
def test_unannounced_moves_are_drawn_in_any_number(steps):
    game = loaded(Creep)
    state = state_after(game, [*first_turn_of_1(game).history()[:2], *[1] * steps, 0])
    for positions in both_ways(state, 1, 60):
        assert {position.door for position in positions} == {0, 1, 2}


def test_a_card_shed_in_secret_is_not_told_by_the_clues():
    for positions in both_ways(first_turn_of_1(loaded(Sealed, "ranks=6")), 1, 60):
        assert len({position.laid for position in positions}) == 4


@pytest.mark.parametrize(("rules", "ranks"), [(Doors, 4), (Creep, 4), (Sealed, 13)])
def test_states_that_look_alike_give_the_same_determinization(rules, ranks):
    game = loaded(rules, f"ranks={ranks}")
    for number, state in enumerate(random_game(game, random.Random(1))):
        player = 1 - number % 3 // 2
        twin = state.resample_from_infostate(player, random.Random(number).random)
        assert twin.information_state_string(player) == state.information_state_string(player)
        first, second = (
            s.resample_from_infostate(player, random.Random(2).random) for s in (state, twin)
        )
        assert first.history() == second.history()


def test_a_search_bot_wins_nothing_from_a_secret_move():
    game = loaded(Doors)
    dealt = first_turn_of_1(game).history()[:2]
    states = [state_after(game, [*dealt, door]) for door in range(3)]
    assert len({Baseline(game, "ismcts", None, 20, 1, 0).step(s) for s in states}) == 1


def test_the_manual_s_game_conforms_and_is_solved_and_fair():
    page = (ROOT / "docs" / "adding-a-game.md").read_text(encoding="utf-8")
    source = re.search(r"```python\n(# ambush.py.*?)```", page, re.DOTALL)[1]
    Path("ambush.py").write_text(source, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(".")
        importlib.import_module("ambush")
        game = rehydrate.load_game("ambush")
        for check in conformance.CHECKS:
            check(game)
    assert doubts_about(game) == []
    assert rehydrate.solve(game, method="lp").status == "exact"
    for positions in both_ways(first_turn_of_1(game), 1, 200):
        assert len({(position.laid, position.hands[0]) for position in positions}) == 4 * 3


def doubts_about(game):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        check_supported(game)
    return [str(warning.message) for warning in caught]


class KeepsHistory(Doors):
    resampler = staticmethod(lambda opening, position, history, *_: [a for _, a in history])


class KeepsPosition(Doors):
    def imaginer(self, player):
        return lambda sampler: self.copied()


@pytest.mark.parametrize("rules", [KeepsHistory, KeepsPosition])
def test_an_older_hook_is_used_and_the_trial_warns_if_it_leaks(rules):
    game = loaded(rules)
    state = first_turn_of_1(game)
    _, searched = both_ways(state, 1, 20)
    assert {position.door for position in searched} == {state.position.door}
    (doubt,) = doubts_about(game)
    assert "cannot be resampled fairly. Bots see the true `door`" in doubt


class OlderHooks(Doors, HandRules):
    """Builds on the hooks of HandRules, and draws the door itself."""

    def packets(self):
        return self.hand_packets(1)

    @staticmethod
    def resampler(opening, position, history, player, sampler):
        door = 2 if player else position.door
        history = [(actor, door if actor == 0 else action) for actor, action in history]
        return HandRules.resampler(opening, position, history, player, sampler)

    def imaginer(self, player):
        with_hands = super().imaginer(player)

        def draw(sampler):
            position = with_hands(sampler)
            position.door = 1
            return position

        return draw


def test_older_hooks_can_build_on_those_of_hand_rules():
    resampled, searched = both_ways(first_turn_of_1(loaded(OlderHooks)), 1, 30)
    for positions, door in ((resampled, 2), (searched, 1)):
        assert {position.door for position in positions} == {door}
        assert len({position.hands[0] for position in positions}) == 3


def test_a_program_can_call_the_older_hooks():
    game, sampler = loaded(Sealed, "ranks=6"), random.Random(0).random
    state = first_turn_of_1(game)
    history = [(step.player, step.action) for step in state.full_history()]
    actions = HandRules.resampler(game.opening, state.position, history, 1, sampler)
    assert state_after(game, actions).view(1) == state.view(1)
    assert state.position.imaginer(1)(sampler).hand == state.position.hand
    assert Rules.resampler is None
    assert first_turn_of_1(loaded(Doors)).position.imaginer(1) is None


class Needle(Doors):
    """Everyone hears a number that only one order of the deck gives."""

    def packets(self):
        return [Packet(13, NOBODY, ordered=True)]

    def set_up(self, piles):
        self.announce(str(sum(card.rank * 15**place for place, card in enumerate(piles[0]))))


def test_a_game_that_no_shuffle_fits_is_doubted_and_its_search_refused(monkeypatch):
    game = loaded(Needle, "ranks=13")
    (doubt,) = doubts_about(game)
    assert "define `determinizer`" in doubt
    monkeypatch.setattr(replay, "MOST_STEPS", 100)
    with pytest.raises(rehydrate.RehydrateError, match="cannot search doors fairly"):
        first_turn_of_1(game).resample_from_infostate(1, random.random)


class Undeclared(Doors):
    about = Doors.about._replace(hidden_cards=False)


def test_secret_moves_in_a_game_that_claims_to_hide_nothing_are_doubted():
    assert "hidden_cards=True" in doubts_about(loaded(Undeclared))[0]


class TypedNumber(Doors):
    def packets(self):
        return [Packet(1, seen_by=only(0)), Packet(1, seen_by=1)]


def seen_by(*audiences, owned=()):
    class Computed(Doors):
        def packets(self):
            return [Packet(1, audience) for audience in audiences]

        def zones(self):
            return [Zone("Hand", (), audience, owner) for owner, audience in owned]

    return Computed


@pytest.mark.parametrize("rules", [TypedNumber, seen_by(0, 1), seen_by(1, owned=[(1, 1)])])
def test_a_player_s_number_is_refused_as_an_audience(rules):
    with pytest.raises(rehydrate.RehydrateError, match=r"write only\(1\) for player 1"):
        check_supported(loaded(rules))


@pytest.mark.parametrize(
    "rules",
    [
        seen_by(only(0) | only(1), only(1)),
        seen_by(1 << 0, 1 << 1),
        seen_by(NOBODY, 1 << 0),
        seen_by(~only(0), only(0) & 3),
        seen_by(2, 1, owned=[(0, 2), (1, 1)]),
        seen_by(only(0), owned=[(1, only(0))]),
    ],
)
def test_masks_are_accepted_however_they_are_made(rules):
    assert doubts_about(loaded(rules)) == []


def test_our_games_import_only_what_is_public():
    root = Path(rehydrate_games.__file__).parent
    for path in root.rglob("*.py"):
        game = path.relative_to(root).parts[0].removesuffix(".py")
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8"))) if game in REGISTRY else ()
        for node in nodes:
            if isinstance(node, ast.Import):
                assert "rehydrate" not in ast.unparse(node), path
            elif isinstance(node, ast.ImportFrom) and node.module == parts.__name__:
                assert {alias.name for alias in node.names} <= set(parts.__all__), path
            elif isinstance(node, ast.ImportFrom) and (node.level or "rehydrate" in node.module):
                assert node.module.startswith(f"rehydrate_games.{game}."), path
