"""Six Card Golf."""

import numpy as np

from rehydrate_games import six_card_golf as rules
from rehydrate_solvers.simulators import six_card_golf as sim
from rehydrate_solvers.tables.rows import Array
from rehydrate_solvers.vector_env.layout import Bits, Groups, Layout, Pieces, Sight, one_hot


def observe(s: Sight) -> Pieces:
    def ranks(cards: Array) -> Bits:
        return one_hot(np.where(cards < 0, -1, cards % 13), 13)

    return {
        "grids": ranks(s.each(sim.GRID, 6)[:, :, : 2 * s.settings.columns]),
        "top": ranks(s[sim.TOP]),
        "held": ranks(s[sim.HELD]),
        "unseen": s.cards(s[sim.UNDEALT]),
        "flips_left": s[sim.FLIPS_LEFT],
        "turns_left": s[sim.MAX_TURNS] - s[sim.TURNS],
    }


GROUPS = Groups(
    "stage face_down lead points usual saving:2 turns_left plain_slot:2 own_card:2 rival_card:2",
    "kind own_saving rival_saving saving card partner replaced lead:2 face_down gift",
    lambda s: (19, 7),
)
LAYOUT = Layout(
    observe,
    {
        "flip": rules.FLIP,
        "stock": rules.STOCK,
        "pile": rules.PILE,
        "place": rules.PLACE,
        "discard": rules.DISCARD,
    },
    GROUPS,
)
