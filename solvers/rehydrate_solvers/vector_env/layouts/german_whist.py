"""German Whist."""

from rehydrate_solvers.simulators import german_whist as sim
from rehydrate_solvers.vector_env.layout import Groups, Layout, Pieces, Sight, one_hot, sizes


def observe(s: Sight) -> Pieces:
    return {
        "hand": s.cards(s.own(sim.HAND)),
        "trumps": one_hot(s[sim.TRUMPS], 4),
        "prize": s.card(s[sim.PRIZE]),
        "led": s.card(s[sim.LED]),
        "known": s.cards(s.each(sim.KNOWN)),
        "unseen": s.cards(s[sim.STOCK] | s.hidden(sim.HAND, sim.KNOWN)),
        "room": s.each(sim.ROOM, 4),
        "stock": sizes(s[sim.STOCK]),
        "tricks": s.each(sim.TRICKS),
    }


GROUPS = Groups(
    "stage lead hand_size prize prize_suit led suit_lengths:4 unseen_suit:2 hand_card:2 "
    "known_card:2 unseen_card",
    "card higher_out neighbours known lower_out role top_run - late:7",
    lambda s: (12 + len(s.deck), 7),
)
LAYOUT = Layout(observe, {"play": 0}, GROUPS)
