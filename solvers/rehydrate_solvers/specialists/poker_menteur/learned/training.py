"""Fitted value iteration: solve stages from the network's values, and fit it to what they give."""

import random
from collections.abc import Iterator

import numpy as np

from rehydrate_games.parts.cards.card import Cards
from rehydrate_solvers.specialists.poker_menteur.hands import Hands, Situation
from rehydrate_solvers.specialists.poker_menteur.learned.dealer import dealer_of
from rehydrate_solvers.specialists.poker_menteur.learned.draws import COUNTS
from rehydrate_solvers.specialists.poker_menteur.learned.network import (
    BATCH,
    USUAL_VALUE,
    Fitter,
    Samples,
    unpacked,
)
from rehydrate_solvers.specialists.poker_menteur.learned.stage import (
    LearnedGuide,
    Solution,
    Takes,
)
from rehydrate_solvers.tables.rows import Array

LESSONS, LESSON = 240, 128  # a lesson is some stages, and then a fit
REPLAYS = 48  # of each stage
RATE, DECAY = 1.5e-3, 0.05
EFFORT, GAP = 1.0, 2e-3
REMEMBERED = 0.6  # the latest share of the stages. Older ones were solved from worse values.
GOES_ON, STRAYS, NAMES_ITSELF = 0.8, 0.25, 0.5
HOPELESS, HOPELESS_KEPT = 0.35, 0.1  # a chance so low that it is mostly the value, too


class Student:
    """Wanders through rounds, with more throws and claims than good play makes."""

    is_capped = True

    def __init__(self, guide: LearnedGuide, fitter: Fitter, room: int, seed: int) -> None:
        self.guide, self.fitter, self.seed = guide, fitter, seed
        self.hands, self.dealer, self.done = guide.hands, guide.dealer, np.zeros(1, np.int64)
        self.samples = Samples(
            np.zeros(room, np.int64),
            np.zeros((room, self.hands.settings.ranks), np.int8),
            np.zeros(room, np.int64),
            np.zeros((COUNTS, 2, room), np.float32),
            np.full((room, COUNTS), np.nan, np.float32),
        )
        self.error = 0.0  # lately, on stages that it had not yet seen
        spare = len(self.hands.settings.deck) - self.hands.settings.hand_size
        self._has_a_choice = self.dealer.pack.most and spare and len(self.dealer.claims) > 1

    @property
    def state(self) -> dict[str, Array]:
        """All that a checkpoint needs."""
        fitter = {name: getattr(self.fitter, name) for name in ("weights", "moments", "updates")}
        return fitter | self.samples._asdict() | {"done": self.done}

    def lesson(self, progress: float, stages: int = LESSON) -> None:
        """`progress` is the share of the training that is over."""
        if not self._has_a_choice:
            self.done += stages
            return
        rng, samples = random.Random(f"{self.seed} {self.done[0]}"), self.samples
        first, errors = int(self.done[0]), []
        walk = self._walk(rng)
        for at in range(first, first + stages):
            takes, samples.target[at], error = next(walk)
            samples.hand[at], samples.stock[at] = takes.outcomes.hand[0], takes.outcomes.stock[0]
            samples.claimed[at], samples.chances[..., at] = takes.claimed[0], takes.chances[..., 0]
            errors.append(error)
        self.done += stages
        self.error += (float(np.mean(errors)) - self.error) * max(0.1, stages / self.done.item())
        oldest = int(first * (1 - REMEMBERED))
        picks = np.random.default_rng(rng.getrandbits(63)).integers(
            oldest, first + stages, max(stages * REPLAYS // BATCH, 1) * BATCH
        )
        self.fitter.fit(samples, picks, self.is_capped, RATE * (1 - progress), DECAY)

    def study(
        self, situation: Situation, takes: Takes, count: int
    ) -> tuple[Solution, Array, float]:
        """The stage with this many cards thrown, what the heads should give, and their error."""
        throws = self.dealer.throws(situation.hand, count)
        solution = self.guide.solved(situation, throws, EFFORT, GAP, False)
        target = np.full(COUNTS, np.nan)
        target[count] = solution.value - USUAL_VALUE
        return solution, target, abs(solution.value - takes.by_count[count, 0, 0])

    def _walk(self, rng: random.Random) -> Iterator[tuple[Takes, Array, float]]:
        while True:
            situation, thrown = self.hands.opening, Cards()
            while True:
                situation = self._next(situation, thrown, rng)
                takes = self.guide.take_at(situation)
                chances, values = takes.chances[1:, 0, 0], takes.by_count[1:, 0, 0]
                is_hopeless = chances.max() < HOPELESS
                if situation.claim == self.hands.top_claim or not situation.most:
                    break
                if is_hopeless and rng.random() > HOPELESS_KEPT:
                    break
                # Mostly a count that is the best, or that may yet prove so.
                best = values.max()
                weights = 0.03 + 0.2 * (chances > best) + 1.0 * (values > best - 0.06)
                count = 1 + rng.choices(range(situation.most), weights[: situation.most])[0]
                solution, target, error = self.study(situation, takes, count)
                yield takes, target, error
                if is_hopeless or rng.random() > GOES_ON:
                    break
                odds = None if rng.random() < STRAYS else solution.chosen.tolist()
                thrown = rng.choices(solution.throws, odds)[0]

    def _next(self, situation: Situation, thrown: Cards, rng: random.Random) -> Situation:
        """A hand names itself, or claims what another draw might, or a little less."""
        hands, claims = self.hands, self.dealer.claims
        hand, stock = hands.redrawn(situation, thrown, rng)
        least, level = self.dealer.least(situation), self.dealer.pack.level
        claimed = level[hands.number(hand)] if rng.random() < NAMES_ITSELF else -1
        for _ in range(4):
            if claimed < least:
                claimed = level[hands.number(hands.redrawn(situation, thrown, rng)[0])]
                claimed -= rng.randrange(4) * (rng.random() < STRAYS)
        return hands.situation(hand, stock, int(claims[max(claimed, least)]))


def usual_lessons(hands: Hands) -> int:
    """With fewer claims there is less to learn."""
    return max(LESSONS // {"coarse": 4, "main": 2, "detailed": 1}[hands.settings.claims], 1)


def new_student(hands: Hands, lessons: int, seed: int) -> Student:
    fitter = Fitter(dealer_of(hands).pack, seed)
    return Student(LearnedGuide(hands, fitter.weights), fitter, lessons * LESSON, seed)


def trained(hands: Hands, lessons: int, seed: int = 0) -> LearnedGuide:
    student = new_student(hands, lessons, seed)
    for lesson in range(lessons):
        student.lesson(lesson / lessons)
    return LearnedGuide(hands, unpacked(student.fitter.packed))
