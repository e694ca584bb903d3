"""Writing a game in Gambit's extensive-form format, a node at a time."""

from fractions import Fraction
from pathlib import Path

import pyspiel

from rehydrate.exports.nodes import TreeNode, game_of, too_large
from rehydrate_games.parts.seats import CHANCE, TERMINAL
from rehydrate_games.parts.spiel.state import bare
from rehydrate_games.registry import short_name
from rehydrate_solvers import tree_size
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.table import StrategyTable

SUIT_LETTERS = str.maketrans("♠♥♦♣", "SHDC")


def write_efg(source: StrategyTable | pyspiel.Game, path: Path, budget: Budget) -> None:
    game = game_of(source)
    expected = tree_size.estimate_histories(game.new_initial_state())
    kind, players = spiel.knowledge_key_kind(game), range(game.num_players())
    sets: list[dict[str, int]] = [{} for _ in players]
    outcomes: dict[tuple[float, ...], int] = {}
    waiting, written, chance_nodes = [TreeNode(bare(game.new_initial_state()))], 0, 0
    with path.open("w", encoding="utf-8") as file:
        names = " ".join(f'"Player {player}"' for player in players)
        file.write(f'EFG 2 R {_quoted(short_name(game))} {{ {names} }}\n""\n\n')
        while waiting:
            if max(expected, written / 2) > tree_size.MOST_TO_WALK:
                raise too_large(game, "an .efg file", tree_size.MOST_TO_WALK)
            node = waiting.pop()
            player, branches = node.player, list(node.branches())
            labels = [_quoted(label) for _, label, _ in branches]
            if player == TERMINAL:
                returns = tuple(node.state.returns())
                number = outcomes.setdefault(returns, len(outcomes) + 1)
                file.write(f't "" {number} "" {{ {" ".join(map(str, map(_exact, returns)))} }}\n')
            elif player == CHANCE:
                chance_nodes += 1
                odds = [_exact(odds or 0) for *_, odds in branches]
                odds[odds.index(max(odds))] += 1 - sum(odds)  # Gambit wants a sum of exactly 1
                listed = " ".join(f"{a} {b}" for a, b in zip(labels, odds, strict=True))
                file.write(f'c "" {chance_nodes} "" {{ {listed} }} 0\n')
            else:
                key = spiel.key_of(node.state, player, kind)
                number = sets[player].setdefault(key, len(sets[player]) + 1)
                file.write(
                    f'p "" {player + 1} {number} {_quoted(key)} {{ {" ".join(labels)} }} 0\n'
                )
            waiting += [node.child(action) for action, *_ in reversed(branches)]
            written += 1
            if written % 10_000 == 0:
                budget.report("Writing nodes", written, max(expected, written))


def _exact(number: float) -> Fraction:
    """1/3 for the float nearest to it, and the printed decimal for any other float."""
    simple = Fraction(number).limit_denominator(10**7)
    return simple if float(simple) == number else Fraction(repr(number))


def _quoted(text: str) -> str:
    """Gambit 16.7 takes only printable ASCII, with single spaces and none at the ends."""
    words = "".join(letter if letter.isprintable() else " " for letter in text).split()
    plain = " ".join(words).translate(SUIT_LETTERS).encode("ascii", "xmlcharrefreplace").decode()
    return '"' + plain.replace("\\", "\\\\").replace('"', '\\"') + '"'
