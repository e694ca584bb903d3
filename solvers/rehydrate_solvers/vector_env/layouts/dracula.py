"""Dracula."""

from rehydrate_solvers.simulators import dracula as sim
from rehydrate_solvers.vector_env.layout import Groups, Layout, Pieces, Sight


def observe(s: Sight) -> Pieces:
    rows, columns = s.span(sim.LINE, 3), s.span(sim.LINE + 3, 3)
    return {
        "hand": s.cards(s.own(sim.HAND)),
        "board": s.cards(rows[:, :, None] & columns[:, None, :]),
        "unseen": s.cards(s[sim.STOCK] | s.each(sim.HAND)[:, 1]),
    }


GROUPS = Groups(
    "stage lead unseen hand_card their_line:7 own_line:7",
    "card lead gain - their_line:7 their_old_score their_place own_line:7 own_old_score own_place",
    lambda s: (21 + s.hand_size, 13),
)
LAYOUT = Layout(observe, {"place": 0}, GROUPS)
