"""Reading `.nfg` text into a tree, in which each player moves in turn and sees no other's move.

Strategies are counted or named. Then come either every profile's payoffs, or a list of outcomes and
every profile's outcome, where 0 pays nothing. The first player's strategy changes fastest.
"""

import math
from fractions import Fraction

from rehydrate_games.efg.reader import InfoSet, Tree
from rehydrate_games.efg.tokens import Tokens
from rehydrate_games.errors import quoted

MOST_PAYOFFS = 500_000  # profiles times players: 500 strategies each for two

Payoffs = tuple[Fraction, ...]


def read_normal_form(text: str, source: str) -> Tree:
    """`source` names the text in errors."""
    tokens = Tokens(text, source)
    tree = Tree(*tokens.header("NFG", "1"))
    players, strategies = len(tree.players), tokens.braced(lambda: _strategies(tokens))
    if len(strategies) != players:
        raise tokens.error(f"{players} players need as many sets of strategies")
    profiles = math.prod(map(len, strategies))
    if profiles * players > MOST_PAYOFFS:
        raise tokens.error(f"a game may have at most {MOST_PAYOFFS:,} payoffs")
    tokens.optional_string()
    if tokens.at("{"):
        listed = tokens.braced(lambda: _outcome(tokens, players), may_be_empty=True)
        outcomes = [(Fraction(0),) * players, *listed]
        payoffs = [outcomes[_outcome_number(tokens, len(listed))] for _ in range(profiles)]
    else:
        payoffs = [tuple([tokens.number() for _ in range(players)]) for _ in range(profiles)]
    if tokens.ahead is not None:
        raise tokens.error(f"{quoted(tokens.take(''))} follows the last of {profiles} profiles")
    _grow(tree, [tuple(map(str, own)) for own in strategies], payoffs)
    return tree


def _strategies(tokens: Tokens) -> list[str] | range:
    if tokens.at("{"):
        return tokens.braced(lambda: tokens.string("a strategy's name or }"))
    if not (count := tokens.whole("the number of strategies")):
        raise tokens.error("each player needs a strategy")
    return range(1, count + 1)


def _outcome(tokens: Tokens, players: int) -> Payoffs:
    if tokens.take("an outcome or }") != "{":
        raise tokens.error('an outcome must come here, as in { "name" 1, -1 }')
    tokens.optional_string()
    payoffs = []
    while not tokens.at("}"):
        payoffs.append(tokens.number())
    tokens.take("}")
    if len(payoffs) != players:
        raise tokens.error(f"an outcome needs {players} payoffs, not {len(payoffs)}")
    return tuple(payoffs)


def _outcome_number(tokens: Tokens, outcomes: int) -> int:
    if (number := tokens.whole("an outcome's number")) > outcomes:
        raise tokens.error(f"there is no outcome {number}: the list has {outcomes}")
    return number


def _grow(tree: Tree, strategies: list[tuple[str, ...]], payoffs: list[Payoffs]) -> None:
    sets = [InfoSet(p, 1, tree.players[p], labels, ()) for p, labels in enumerate(strategies)]
    steps = [math.prod(map(len, strategies[:player])) for player in range(len(sets))]
    nothing, tree.depth = (Fraction(0),) * len(sets), len(sets)
    waiting = [(-1, 0, 0)]  # a parent, the player, and the profile so far
    while waiting:
        parent, player, profile = waiting.pop()
        node, is_leaf = len(tree.sets), player == len(sets)
        tree.add(
            parent, None if is_leaf else sets[player], payoffs[profile] if is_leaf else nothing
        )
        for choice in reversed(range(0 if is_leaf else len(strategies[player]))):
            waiting.append((node, player + 1, profile + choice * steps[player]))
