"""Verish' Ne Verish'."""

import numpy as np

from rehydrate_games import verish_ne_verish as rules
from rehydrate_solvers.simulators import verish_ne_verish as sim
from rehydrate_solvers.tables.rows import Array
from rehydrate_solvers.vector_env.layout import Groups, Layout, Pieces, Sight, one_hot


def observe(s: Sight) -> Pieces:
    def by_rank(tallies: Array) -> Array:
        return tallies[..., None] >> 4 * np.arange(13) & 15

    is_named = np.isin(s[sim.STEP], (sim.PLAYING, sim.ANSWERING))
    claimant = np.where(s[sim.CLAIM] != 0, s[sim.CLAIMANT], -1)
    claims = s[sim.CLAIM][:, None] * (s.seats == claimant[:, None])
    hands, put_in = by_rank(s.each(sim.HAND)), by_rank(s.each(sim.PUT_IN) + claims)
    return {
        "hand": hands[:, 0],
        "step": one_hot(s[sim.STEP], sim.DISCARDING + 1),
        "named": one_hot(np.where(is_named, s[sim.NAMED], -1), 13),
        "putting": by_rank(s[sim.PUTTING]),
        "own_put_in": put_in[:, 0],
        "unseen": by_rank(s[sim.ASIDE]) + (hands + put_in)[:, 1:].sum(1),
        "hand_sizes": hands.sum(2),
        "put_in": put_in.sum(2),
        "claimed": by_rank(s[sim.CLAIM]).sum(1),
        "claimant": s.seat(claimant),
        "plays_left": s[sim.MAX_TURNS] - s[sim.TURNS],
    }


GROUPS = Groups(
    "stage hand_size rival_size lead pile plays_left ranks_held rank - named_copies:2 - claim:2 "
    "rival_put plays own_put rival_hand",
    "answer name put copies:2 passed_over",
    lambda s: (26, 3),
)
LAYOUT = Layout(
    observe,
    {
        "name": rules.NAME,
        "put": rules.PUT,
        "done": rules.DONE,
        "accept": rules.ACCEPT,
        "challenge": rules.CHALLENGE,
        "discard": rules.DISCARD,
        "keep": rules.KEEP,
    },
    GROUPS,
)
