"""The one replayer: it plays a game again, so that one player sees just what they saw before.

It follows that player's log, and not the true history, so that even an unannounced move is no
guide. What they missed comes from a `Determinization`. What that leaves open is tried at random,
going back where it does not fit.
"""

import functools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.cards.card import Cards
from rehydrate_games.parts.chance import Sampler, shuffled
from rehydrate_games.parts.determinize.reshuffle import reshuffler
from rehydrate_games.parts.rules import Determinization, Determinizer, LogEntry, Rules
from rehydrate_games.parts.seats import CHANCE, SIMULTANEOUS

History = Sequence[tuple[int, int]]  # each actor with their action
Step = tuple[int, ...]  # one action, or one for each player. None at all stops the replay.

MOST_STEPS = 2_000_000
FRESH_START = 50  # attempts; those between keep the deals that already fit


class NothingFits(RehydrateError, RuntimeError):
    """The replayer gave up."""


class Replay(NamedTuple):
    position: Any
    actions: tuple[int, ...]
    matched: int  # events of the player's log


class Replayer:
    def __init__(
        self, opening: Rules[Any], position: Rules[Any], history: History, player: int
    ) -> None:
        self.opening, self.position, self.history, self.player = opening, position, history, player
        self.seen, self.has_secret_moves = self._seen(position.log), position.has_secret_moves
        self.most_steps = MOST_STEPS
        self.keeps_moves = False  # for a `resampler` that has put its own secret moves in `history`

    @functools.cached_property
    def past(self) -> list[Replay]:
        """The true game, step by step."""
        position, actions = self.opening, tuple(action for _, action in self.history)
        past, made = [Replay(position, (), 0)], 0
        while made < len(actions):
            at_once = position.current_player() == SIMULTANEOUS != self.history[made][0]
            step = actions[made : made + (position.settings.seats if at_once else 1)]
            position, made = _after(position, step), made + len(step)
            past.append(Replay(position, actions[:made], 0))
        return past

    def using(self, determinizer: Determinizer | None) -> Callable[[Sampler], Replay]:
        """None stands for the default, which knows nothing of the game."""
        if determinizer is not None:
            return functools.partial(self._replay, determinizer, False)
        default = reshuffler([replay.position for replay in self.past], self.player)
        return functools.partial(self._replay, default, True)

    def _replay(self, determinizer: Determinizer, checks_view: bool, sampler: Sampler) -> Replay:
        steps = attempts = 0
        while steps < self.most_steps:
            plan = determinizer(sampler)
            deals = list(plan.deals)
            if plan.secret_move or attempts % FRESH_START == 0:
                start = self._start(len(deals))
            # Most attempts are short, since a bad deal is commoner than a need to go far back.
            limit = steps + 2 * (len(self.seen) + 10) / (0.02 + sampler())
            stack, attempts = [(start, self._steps(start, plan, deals, sampler))], attempts + 1
            while stack and steps < limit:
                (replay, options), steps = stack[-1], steps + 1
                if (step := next(options, None)) is None:
                    stack.pop()
                elif not step and self._looks_alike(replay.position, checks_view):
                    return replay
                elif step and (following := self._follow(replay, step)):
                    stack.append((following, self._steps(following, plan, deals, sampler)))
                    if following.position.shuffles > start.position.shuffles:
                        start = following
        raise NothingFits(
            f"No hidden cards and moves were found that fit all that player {self.player} has "
            f"seen, so a bot cannot search {self.position.about.name} fairly. Give the game a "
            "`determinizer`, or solve it and give the bot the table."
        )

    def _start(self, deals: int) -> Replay:
        """Where the last so many deals begin."""
        position, actions, kept = self.opening, Step(), self.position.shuffles - deals
        if kept > 0:
            position, actions, _ = next(r for r in self.past if r.position.shuffles > kept)
        return Replay(position, actions, len(self._seen(position.log)))

    def _steps(
        self, replay: Replay, plan: Determinization, deals: list[Sequence[Cards]], sampler: Sampler
    ) -> Iterator[Step]:
        """What may happen next, in the order in which to try it."""
        position, actions, matched = replay
        actor, is_over = position.current_player(), matched == len(self.seen)
        _, next_actor, told = ("", None, None) if is_over else self.seen[matched]
        moves = [told] if told is not None and next_actor == actor else []
        if actor == SIMULTANEOUS and not is_over:
            together = self.seen[matched : matched + position.settings.seats]
            if all(action in position.moves_of(p) for p, (*_, action) in enumerate(together)):
                return iter([tuple(action or 0 for *_, action in together)])
        elif actor == CHANCE and not (moves or is_over):
            moves = self._cards(position, deals, sampler)
        elif actor >= 0 and self.keeps_moves:
            moves = [action for _, action in self.history[len(actions) :][:1]]
        elif actor >= 0 and plan.secret_move:
            if not is_over and (not moves or _is_secret(position, moves[0])):
                moves = [plan.secret_move(position)]
        elif actor >= 0 and actor != self.player and self.has_secret_moves:
            moves += [a for a in position.legal_actions() if a != told and _is_secret(position, a)]
            return iter(shuffled([*zip(moves), *[()] * is_over], sampler))
        return iter([*zip(moves), ()]) if is_over else zip(moves)

    def _cards(self, position: Any, deals: list[Sequence[Cards]], sampler: Sampler) -> list[int]:
        if position.dealing and position.shuffles <= self.position.shuffles:
            piles, deal = deals[position.shuffles - self.position.shuffles - 1], position.deal
            planned = piles[deal.complete] if deal.complete < len(piles) else ()
            if cards := planned[len(deal.open_pile.drawn) :]:
                return [int(cards[0])]
        odds = dict(position.chance_outcomes())
        return sorted(odds, key=lambda card: -math.log1p(-sampler()) / odds[card])

    def _follow(self, replay: Replay, step: Step) -> Replay | None:
        """None if the player would notice."""
        before, actions, matched = replay
        if len(step) == 1 and step[0] not in before.legal_actions():
            return None
        position = _after(before, step)
        for event in self._seen(position.log[len(before.log) :]):
            if matched == len(self.seen) or event[0] != self.seen[matched][0]:
                return None
            matched += 1
        return Replay(position, actions + step, matched)

    def _seen(self, log: Sequence[LogEntry]) -> list[tuple[str, int, int | None]]:
        """The words, the actor and any known action of each event that the player noticed."""
        return [
            (text, actor, action) if sees else (rest, actor, None)
            for actor, action, text, audience, rest in log
            if (text if (sees := audience >> self.player & 1) else rest)
        ]

    def _looks_alike(self, other: Rules[Any], checks_view: bool) -> bool:
        true, player = self.position, self.player
        return (
            other.current_player() == true.current_player()
            and other.information_state_string(player) == true.information_state_string(player)
            and (not checks_view or other.view(player) == true.view(player))
        )


def _after(position: Any, step: Step) -> Any:
    return position.joint_child(step) if step[1:] else position.child(*step)


def _is_secret(position: Rules[Any], action: int) -> bool:
    return action in position.legal_actions() and position.public_label(action) is not None
