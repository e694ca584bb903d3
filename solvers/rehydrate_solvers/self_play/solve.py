"""The method `self-play`."""

import collections
import random
import statistics
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyspiel

from rehydrate_games.parts.seats import TERMINAL
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.budget import Budget, thread_count
from rehydrate_solvers.driver import Driver, Result, Step, Steps
from rehydrate_solvers.self_play.actors import LONGEST_GAME, SIMULATOR, actor_for
from rehydrate_solvers.self_play.features import kind_for
from rehydrate_solvers.self_play.learner import Learner
from rehydrate_solvers.self_play.reader import Network, packed, take_over, unpacked
from rehydrate_solvers.self_play.trial import Trial
from rehydrate_solvers.simulators import simulation_of
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.rows import Array

USUAL_SECONDS = 180
SECONDS_BETWEEN_LOOKS = 5  # at its strength, for the progress bar
SHARE_FOR_TRIAL, BRIEF_TRIAL_SECONDS = 0.1, 0.5
TRIAL_LUCK = 1 << 60  # keeps the trial's deals apart from those of training
SLOW_PATH = "This game has no simulator, so it was played in Python on one core, far more slowly."


def solve_by_self_play(driver: Driver) -> Steps:
    """The rate of learning falls to zero as the budget is used, so a run that ends is finished."""
    request, budget, game = driver.request, driver.budget, driver.request.game
    kind = SIMULATOR if simulation_of(game) else kind_for(game)
    driver.notes += [SLOW_PATH] * (kind != SIMULATOR)
    yield Step("Compiling", timed=False)
    with budget.apart("build"):
        unit = 1.0 if kind == SIMULATOR else usual_return(game, budget.for_share(0.1))
        luck = random.Random(request.seed).getrandbits(59)
        judge = actor_for(game, kind, unit, luck + TRIAL_LUCK)
        actors = [actor_for(game, kind, unit, luck + (part << 40)) for part in range(judge.parts)]
        for actor in actors:
            actor.budget = budget
        learner = Learner(actors, luck)
        learner.warm_up()
    progress = _resume(driver, learner)  # the share that is done

    def result(trial: Trial) -> Result:
        return result_of(
            learner, trial, "self-play", asked=request.method, features=kind, unit=unit
        )

    def new_trial(within: Budget) -> Trial:
        judge.room.luck[0], judge.budget = luck + TRIAL_LUCK, within
        return Trial(judge, unpacked(packed(learner.result, learner.updates)))

    def brief_trial() -> Trial:
        trial = new_trial(Budget(BRIEF_TRIAL_SECONDS))
        collections.deque(trial.play(0.05))
        return trial

    last, seconds = request.iterations or np.inf, budget.seconds
    if last == seconds == np.inf:
        seconds = USUAL_SECONDS
    began = budget.elapsed
    seconds = max(seconds - began - min(SHARE_FOR_TRIAL * budget.seconds, 3), 1e-3)
    before, looked, strength, threads = progress[0], 0.0, "", min(thread_count(), judge.parts)
    with ThreadPoolExecutor(threads) as pool:
        while progress[0] < 1 and learner.steps[0] < last:
            learner.step(progress[0], pool, threads)
            by_time = before + (1 - before) * (budget.elapsed - began) / seconds
            progress[0] = min(max(by_time, learner.steps[0] / last), 1)
            if budget.elapsed > looked + SECONDS_BETWEEN_LOOKS:
                if returns := brief_trial().against_random:
                    strength = f", {statistics.fmean(returns):+.2f} against random play"
                looked = budget.elapsed
            detail = f"{learner.decisions[0]:,} decisions{strength}"
            yield Step("Training", progress[0], 1, detail, lambda: result(brief_trial()), False)
    trial = new_trial(Budget(max(budget.left, 0)))
    for done in trial.play(min(0.1 + learner.steps[0] / 1000, 3)):  # a short solve stays short
        yield Step("Trying it out", done, 1, f"{len(trial.returns):,} games", timed=False)
    return result(trial)


def result_of(learner: Learner, trial: Trial, method: str, **settings: object) -> Result:
    found = Result(method, "network", trial.values, settings=settings, evidence=trial.evidence())
    found.arrays.update(packed(learner.result, learner.updates))
    found.settings.update(iterations=int(learner.steps[0]), decisions=int(learner.decisions[0]))
    return found


def _resume(driver: Driver, learner: Learner) -> Array:
    """A checkpoint goes on where it stopped. A finished network starts another run."""
    earlier = driver.earlier
    if earlier is not None and not isinstance(earlier.reader, Network):
        raise driver.cannot_resume("another method")
    if earlier is not None and earlier.header.finished:
        take_over(learner, earlier)
        driver.earlier, learner.decisions[0] = None, earlier.header.settings["decisions"]
        driver.notes.append("The network that was there has been trained further.")
    elif earlier is not None and earlier.header.seed != driver.request.seed:
        raise driver.cannot_resume("another seed")
    for name in ("weights", "average", "moments", "updates", "steps", "decisions", "mean_square"):
        driver.keep(name, getattr(learner, name))
    for part, actor in enumerate(learner.actors):
        driver.keep(f"game{part}", actor.state)
    return driver.keep("progress", np.zeros(1))


def usual_return(game: pyspiel.Game, budget: Budget | None = None) -> float:
    """The root of the mean square in random play."""
    rng, steps, returns = random.Random(0), 0, list[float]()
    while steps < LONGEST_GAME and not (returns and budget and budget.spent):
        state = bare(game.new_initial_state())
        while state.current_player() != TERMINAL and (steps := steps + 1) < 4 * LONGEST_GAME:
            state = spiel.random_step(state, rng)
            if budget is not None and budget.overdue:
                break
        returns, steps = [*returns, *state.returns()], steps + 1
    return float(np.sqrt(np.mean(np.square(returns)))) or spiel.largest_return(game)
