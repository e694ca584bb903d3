"""Following a story in any game, by keeping whole states that fit it so far."""

import itertools
import random
from collections.abc import Callable, Iterable, Iterator

import pyspiel

from rehydrate.poker import card_of, labels_of, rank_in_words
from rehydrate.story import asking
from rehydrate.story.questions import Impossible, Option, Question, Teller
from rehydrate_games.parts.cards.card import Card
from rehydrate_games.parts.seats import CHANCE, sees
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.support import spiel

MOST_STATES = 2000  # of another game's, which cannot be resampled safely
MOST_RESAMPLES, RESAMPLES_TO_LIST = 400, 40

Step = Callable[[pyspiel.State], Iterable[pyspiel.State]]


class Sampled:
    def __init__(self, game: pyspiel.Game, seat: int, teller: Teller) -> None:
        self._game, self._seat, self._teller = game, seat, teller
        self._states, self._rng = [game.new_initial_state()], random.Random(0)

    @property
    def position(self) -> pyspiel.State:
        return self._states[0]

    def state_at(self, position: pyspiel.State) -> pyspiel.State:
        return position

    def step(self) -> None:
        state = self.position
        if not state.is_chance_node():
            self._move()
        elif not isinstance(state, CardState):
            self._outcome()
        elif not state.position.dealing:
            action = asking.told_event(state.position, self._teller)
            self._advance(lambda each: [each.child(action)])
        else:
            told = asking.told_deal(state.position, self._seat, self._teller)
            for _, cards in sorted((told | asking.unseen_fillers(state.position, told)).items()):
                for card in cards:
                    self._deal(card)

    def _deal(self, card: Card) -> None:
        fault = asking.seen_twice(card, self.position.position)
        self._advance(
            lambda each: [each.child(card)] if card in each.legal_actions() else [], fault
        )

    def _outcome(self) -> None:
        """Of OpenSpiel's own chance, which is seen if it shows in the information state."""
        state, seat = self.position, self._seat
        if not spiel.hides_nothing(self._game):
            seen = {state.child(a).information_state_string(seat) for a in state.legal_actions()}
            if len(seen) == 1 and len(state.legal_actions()) > 1:
                self._advance(lambda each: map(each.child, each.legal_actions()))
                return
        outcomes = sorted({action for each in self._states for action in each.legal_actions()})
        options = [poker_option(state, action) for action in outcomes]
        is_first = not self._teller.answers
        text = asking.OWN_CARDS if is_first and options[0].cards else "What came up?"
        action = self._teller.choose(state, Question(text), [options]).action
        self._advance(lambda each: [each.child(action)] if action in each.legal_actions() else [])

    def _move(self) -> None:
        state, teller, chosen, logged = self.position, self._teller, dict[int, Option](), ""
        for mover in teller.order(spiel.movers(state), self._seat):
            likely = itertools.islice(self._candidates(), len(self._states) + RESAMPLES_TO_LIST)
            offers = (
                [
                    option._replace(logged=logged + option.logged)
                    for option in self._options(each, mover)
                ]
                for each in ([state] if mover == self._seat else likely)
            )
            question = asking.about_a_move(mover, self._seat, self._game.num_players())
            chosen[mover] = teller.choose(bare(state), question, offers)
            logged = chosen[mover].logged
        as_typed = Teller.order(teller, list(chosen), self._seat)
        teller.answers[-len(chosen) :] = [chosen[mover].label for mover in as_typed]

        def moved(each: pyspiel.State) -> Iterator[pyspiel.State]:
            alike = [self._actions_like(each, mover, option) for mover, option in chosen.items()]
            for actions in itertools.product(*alike):
                yield spiel.after(each, dict(zip(chosen, actions, strict=True)))

        before, told = bare(state), None
        for child in (child for each in self._candidates() for child in moved(each)):
            if told is None:
                shown = self._shown(before, child)
                told = teller.cards(
                    before, "Which cards were shown?", len(shown) * self._asks(child)
                )
            if not told or self._shown(before, child) == told:
                break
        self._advance(
            lambda each: [c for c in moved(each) if not told or self._shown(before, c) == told]
        )

    def _options(self, state: pyspiel.State, mover: int) -> list[Option]:
        if isinstance(state, CardState):
            return asking.options_at(
                state.position, mover, self._seat, spiel.actions_of(state, mover)
            )
        labels = labels_of(state, mover)
        return [Option(action, label, label) for action, label in labels.items()]

    def _actions_like(self, state: pyspiel.State, mover: int, option: Option) -> list[int]:
        legal = list(spiel.actions_of(state, mover))
        is_turn = isinstance(state, CardState) and state.current_player() == mover != self._seat
        if is_turn and (
            alike := [a for a in legal if state.position.public_label(a) == option.label]
        ):
            return self._rng.sample(alike, len(alike))
        return [action for action in legal if action == option.action]

    def _shown(self, before: spiel.State, child: pyspiel.State) -> tuple[Card, ...]:
        if not isinstance(child, CardState):
            return ()
        by_number, entries = (
            child.position.settings.by_number,
            child.position.log[len(before.log) :],
        )
        cards = [
            by_number[n]
            for who, n, _, seen, _ in entries
            if who == CHANCE and sees(self._seat, seen)
        ]
        return tuple(sorted(cards))

    def _asks(self, child: pyspiel.State) -> bool:
        return not (self._teller.is_whole or child.is_terminal() or spiel.hides_nothing(self._game))

    def _candidates(self) -> Iterator[pyspiel.State]:
        yield from self._states
        if isinstance(state := self.position, CardState) and state.get_game().hidden_cards:
            for _ in range(MOST_RESAMPLES):
                yield state.resample_from_infostate(self._seat, self._rng.random)

    def _advance(self, step: Step, fault: Impossible | None = None) -> None:
        children: Iterator[pyspiel.State] = (
            child for each in self._candidates() for child in step(each)
        )
        is_card_game = isinstance(self.position, CardState)
        if (first := next(children, None)) is None:
            raise fault or Impossible("No hidden cards were found that fit it and all before it.")
        children = itertools.chain([first], children)
        if is_card_game:
            found = [
                next((child for child in children if self._teller.fits(child.position)), first)
            ]
        else:
            found = [
                child for child in children if child.current_player() == first.current_player()
            ]
            found = self._rng.sample(found, min(len(found), MOST_STATES))
        self._teller.accept(bare(found[0]))
        self._states = found


def poker_option(state: pyspiel.State, action: int) -> Option:
    if (card := card_of(state, action)) is None:
        label = state.action_to_string(CHANCE, action)
        return Option(action, label, label)
    return Option(action, card.name, rank_in_words(card), (card,), card.name[0])
