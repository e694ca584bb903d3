"""A model of one player: our own advice, tilted by the traits that their moves have shown.

A move's logit is a sum: of its log-probability and its loss by our advice, each with a weight, and
of the weight of each trait that it has. With no data the first weight is 1 and the rest are 0.
"""

import math
import re
import threading
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyspiel

from rehydrate_games.parts.spiel.game import CardState
from rehydrate_games.parts.spiel.state import bare
from rehydrate_games.parts.view import top_cards
from rehydrate_solvers.bots.advice import Advice
from rehydrate_solvers.bots.adviser import Adviser
from rehydrate_solvers.bots.habits import size_of, verb_of
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.reader import Answer, Reader, rows_in_self_play
from rehydrate_solvers.tables.rows import Array, Row, Texts
from rehydrate_solvers.tables.table import StrategyTable
from rehydrate_solvers.tables.verdict import Verdict

METHOD = "model"  # and the keys of its table
SIMULATIONS = 10  # for our own advice, where it searches
FLOOR = 0.01  # the probability that is spread over all moves, so that each can be tilted up
RARE = 0.02  # a move that we never make is dropped below this
WORDS = 30  # of an information state, in a game with no view
UNTILTED = (1.0, 0.0)


class Choice(NamedTuple):
    """For each legal move."""

    advice: list[Advice]
    numbers: Array  # [move, 2]: the log-probability, and minus its share of the worst loss
    traits: list[list[str]]


def adviser_for(game: pyspiel.Game) -> Adviser:
    return Adviser(game, None, 0, None, SIMULATIONS)


def choice_at(adviser: Adviser, state: pyspiel.State, player: int) -> Choice:
    advice = adviser.advise(state, player, with_values=True)
    known = [move.value for move in advice if move.value is not None] or [0.0]
    best, span = max(known), max(known) - min(known)
    span = max(span, 1e-3 * spiel.half_range(adviser.game))  # rounding is no loss
    numbers = [
        (
            math.log(move.probability + FLOOR / len(advice)),
            -1.0 if move.value is None else (move.value - best) / span,
        )
        for move in advice
    ]
    return Choice(advice, np.array(numbers), _traits(adviser.game, state, player, advice))


def _traits(
    game: pyspiel.Game, state: pyspiel.State, player: int, advice: list[Advice]
) -> list[list[str]]:
    """In words, from what the player can see. Stored models hold these texts: do not reword."""
    position = bare(state)
    key = " ".join(spiel.key_of(position, player, spiel.knowledge_key_kind(game)).split())
    if isinstance(state, CardState):
        view = position.view(player)
        places = [f"when {fact.name} is {fact.number}" for fact in view.facts]
        tops = top_cards(view)
    else:
        places = [f"after {word}" for word in re.findall(r"\[.*?]|\w+", key)[-WORDS:]]
        tops = []
    habits = getattr(position, "habits", {})
    usual = {name: play(position) for name, play in habits.items()}
    traits = []
    for place, move in enumerate(advice):
        verb, size = verb_of(move.label), size_of(move.label)
        own = [name for name, action in usual.items() if action == move.action]
        own += [f'"{verb}"', f'"{move.label}"', *(f'"{verb}" {when}' for when in places)]
        if size is not None:
            own += [f'"{verb}" {size}', *(f'"{verb}" {size} {when}' for when in places)]
            own += [f'"{verb}" {size - top.rank:+} on {name}' for name, top in tops]
        own += ["the first move listed"] * (place == 0)
        own += ["the last move listed"] * (place == len(advice) - 1)
        traits.append([*dict.fromkeys(own), f'"{move.label}" at: {key}'])
    return traits


class Model(Reader):
    is_played_as_it_is = True

    def __init__(self, game: pyspiel.Game, table: StrategyTable) -> None:
        arrays, self.game, self._status = table.extras, game, table.status
        weights = arrays["model.weights"]
        names = Texts(arrays["model.trait_text"], arrays["model.trait_start"])
        is_sound = weights.shape == (len(UNTILTED) + len(names),) and np.all(abs(weights) < 1e6)
        if not is_sound or table.method != METHOD:
            raise ValueError("its weights do not fit its traits")
        self._leanings, tilts = np.split(weights.astype(float), [len(UNTILTED)])
        self.tilts = {names[trait]: tilt for trait, tilt in enumerate(tilts.tolist())}
        self._adviser, self._lock = adviser_for(game), threading.Lock()

    def answer(self, position: spiel.State, player: int, budget: Budget) -> Answer:
        """The values are those of our own advice."""
        state = position
        if not isinstance(state, pyspiel.State):
            state = self.game.new_initial_state()
            state.position = position
        with self._lock:
            advice, numbers, traits = choice_at(self._adviser, state, player)
        tilts = [sum([self.tilts.get(trait, 0.0) for trait in own]) for own in traits]
        logits = numbers @ self._leanings + tilts
        odds = np.exp(logits - logits.max())
        is_ours = np.array([move.probability > 0 for move in advice])
        odds *= is_ours | (odds >= min(RARE * odds.sum(), 0.25))
        actions, labels = [move.action for move in advice], [move.label for move in advice]
        values = [math.nan if move.value is None else move.value for move in advice]
        row = Row(player, "", actions, labels, (odds / odds.sum()).tolist(), values)
        return Answer(row, "estimated")

    def shown(self, state: pyspiel.State) -> pyspiel.State:
        """Our own bot may need the history."""
        return state

    def rows(self) -> Iterator[Row]:
        return rows_in_self_play(self.game, self)

    def verify(self, budget: Budget, quick: bool) -> Verdict:
        if self._status != "estimated":
            return Verdict([f"A model cannot be {self._status}."])
        return Verdict(unchecked=["A model claims nothing but to be like its records."])
