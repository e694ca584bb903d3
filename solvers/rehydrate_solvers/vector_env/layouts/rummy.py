"""Rummy."""

import numpy as np

from rehydrate_games import rummy as rules
from rehydrate_games.parts.families.rummy import DISCARD, PILE, STOCK
from rehydrate_solvers.simulators import rummy as sim
from rehydrate_solvers.vector_env.layout import Groups, Layout, Pieces, Sight, one_hot, sizes


def observe(s: Sight) -> Pieces:
    ring, depth = s.span(sim.QUEUE, 64), s[sim.LAST] - s[sim.BOTTOM]
    from_top = (s[sim.LAST][:, None] - 1 - np.arange(64)) & 63
    pile = ring * (from_top < depth[:, None])
    return {
        "hand": s.cards(s.own(sim.HAND)),
        "step": one_hot(s[sim.HAS_DRAWN] + s[sim.HAS_LAID], 3),
        "top": s.cards((pile * (from_top == 0)).sum(1)),
        "pile": s.cards(pile.sum(1)),
        "taken": s.cards(s[sim.TAKEN]),
        "sets": s.cards(s[sim.SETS]),
        "runs": s.cards(s[sim.RUNS]),
        "known": s.cards(s.each(sim.KNOWN)),
        "spurned": s.cards(s.each(sim.SPURNED)),
        "hand_sizes": sizes(s.each(sim.HAND)),
        "stock": sizes(s[sim.UNDEALT]) + s[sim.BOTTOM] - s[sim.FIRST],
        "turns_left": s[sim.MAX_TURNS] - s[sim.TURNS],
    }


GROUPS = Groups(
    "stage hand_size loose helpers fewest rival pips loose_pips stock fitting turns_left "
    "known_pips",
    "kind loose prospects helpers loose_pips deadwood -:2 draw_fit draw_pips rank own_fit "
    "danger known_fit spurned_fit opened laid_pips",
    lambda s: (12, 11),
)
LAYOUT = Layout(
    observe,
    {
        "stock": STOCK,
        "pile": PILE,
        "discard": DISCARD,
        "meld": rules.MELD,
        "lay_on_set": rules.LAY_ON_SET,
        "lay_on_run": rules.LAY_ON_RUN,
    },
    GROUPS,
)
