"""A trial of a C++ bot or policy, before it is let into this process."""

import random
from collections.abc import Sequence

from rehydrate_solvers.arena import contract
from rehydrate_solvers.arena.match import MatchRunner
from rehydrate_solvers.arena.players import BotMaker
from rehydrate_solvers.support import native, spiel

TRIAL_STEPS = 300


def try_out(maker: BotMaker, seats: Sequence[int]) -> None:
    """Raises RehydrateError for one that would crash. Any other fault shows itself later."""

    def play_at_random() -> None:
        rng, start = random.Random(0), maker.game.new_initial_state()
        bots = {seat: maker.bot(seat, 0) for seat in seats}
        state = start
        for _ in range(TRIAL_STEPS * maker.starts_anywhere(bots[seats[0]])):
            for seat in set(spiel.movers(state)) & set(seats):
                maker.ask(bots[seat], state, seat)
            state = start if state.is_terminal() else spiel.random_step(state, rng)
        if len(seats) == maker.game.num_players():
            MatchRunner(maker.game, None, [maker, maker], 0).play_deal(0)

    if maker.is_outsider and contract.is_native(maker.bot(seats[0], 0)):
        with maker.blamed():
            native.check_survives(play_at_random)
