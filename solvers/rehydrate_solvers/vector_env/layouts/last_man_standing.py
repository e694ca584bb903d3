"""Last Man Standing."""

import numpy as np

from rehydrate_games import last_man_standing as rules
from rehydrate_solvers.simulators import last_man_standing as sim
from rehydrate_solvers.vector_env.layout import Bits, Groups, Layout, Pieces, Sight, one_hot


def observe(s: Sight) -> Pieces:
    cells = np.arange(s.settings.size**2)
    is_asked = np.isin(s[sim.STEP], (sim.PLACING, sim.REMOVING, sim.PROMOTING))
    return {
        "step": one_hot(s[sim.STEP], sim.CLAIMING + 1),
        "ranks": Bits(s.span(sim.OF_RANK, 13), cells),
        "suits": Bits(s.span(sim.OF_SUIT, 4), cells),
        "tokens": Bits(s.each(sim.TOKEN), cells),
        "in_question": s.card(np.where(is_asked, s[sim.IN_QUESTION], -1)),
        "reserves": s.cards(s.each(sim.RESERVES)),
        "collected": s.cards(s.each(sim.COLLECTED)),
        "unclaimed": s.cards(s[sim.UNCLAIMED]),
        "redeal_pile": s.cards(s[sim.REDEAL_PILE]),
    }


GROUPS = Groups(
    "stage cards tokens removable board:9 board_removing:9",
    "go remove pick place after_going:9 after_removing:9",
    lambda s: (13, 10),
)
LAYOUT = Layout(
    observe,
    {"go": rules.GO, "remove": rules.REMOVE, "pick": rules.PICK, "place": rules.PLACE},
    GROUPS,
)
