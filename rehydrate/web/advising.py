"""Advice at a real table. The page keeps the story, so the server keeps only its advisers."""

import functools
import threading
from collections.abc import Callable

import pyspiel

from rehydrate.session.messages import worded
from rehydrate.story.advising import Counsel
from rehydrate.story.asking import names_for
from rehydrate.story.follow import follow
from rehydrate.web.board import drawn
from rehydrate.web.lobby import own_game
from rehydrate.web.replies import (
    Reply,
    advice_as_json,
    deck_as_json,
    takes_a_score,
    variant_in_words,
)
from rehydrate.web.scene import LONGEST_LOG
from rehydrate.web.thinking import unless_busy
from rehydrate_games.parts.cards.card import join_cards
from rehydrate_solvers.tables.table import StrategyTable

Means = Callable[[pyspiel.Game], tuple[StrategyTable | None, float | None]]


class AdvicePages:
    def __init__(self, means_for: Means) -> None:
        self._means_for, self._thinking = means_for, threading.Lock()
        self._counsel = functools.lru_cache(maxsize=2)(self._new_counsel)

    def story(self, name: str, text: str) -> Reply:
        game = own_game(name)
        story = follow(game, text)
        state, question, seat = story.state, story.question, story.seat
        names = names_for(seat, game.num_players())
        options = [
            {
                "action": o.action,
                "label": o.label,
                "words": o.words,
                "cards": join_cards(o.cards, " ").split(),
            }
            for o in (question.options if question else ())
            if o.is_likely
        ]
        return {
            "title": game.about.title,
            "variant": variant_in_words(game),
            "names": names,
            "seat": seat,
            "scores": story.scores,
            "takes_score": takes_a_score(game),
            "story": story.text(),
            "before": story.text(story.answers[:-1]) if story.answers else None,
            "question": question
            and {"text": question.text, "size": question.size, "options": options},
            "is_own_turn": story.is_own_turn,
            "deck": deck_as_json(game),
            "felt": "" if state is None else drawn(state, seat, names, story.narrator()),
            "prompt": worded(state.view(seat).prompt, names) if state and story.is_own_turn else "",
            "log": [line._asdict() for line in story.lines()[-LONGEST_LOG:]],
        }

    def advice(self, name: str, text: str) -> Reply:
        with unless_busy(self._thinking):
            story = follow(own_game(name), text)
            advice = self._counsel(name).advise(story)
        names = names_for(story.seat, story.game.num_players())
        return advice_as_json(advice, story.state, story.seat, names)

    def _new_counsel(self, name: str) -> Counsel:
        table, think_seconds = self._means_for(game := own_game(name))
        return Counsel(game, table, think_seconds=think_seconds)
