"""Chinese Ten."""

from rehydrate_games import chinese_ten as rules
from rehydrate_solvers.simulators import chinese_ten as sim
from rehydrate_solvers.vector_env.layout import Groups, Layout, Pieces, Sight, sizes

MOST_LEFT = 21  # cards that fit no other: four each of four ranks, and one of the five that pair


def observe(s: Sight) -> Pieces:
    return {
        "hand": s.cards(s.own(sim.HAND)),
        "table": s.cards(s[sim.TABLE]),
        "fishing": s.card(s[sim.FISHING]),
        "has_turned_up": s[sim.HAS_TURNED_UP],
        "unseen": s.cards(s[sim.STOCK] | s.hidden(sim.HAND, sim.KNOWN)),
        "stock": sizes(s[sim.STOCK]),
        "points": s.each(sim.CLAIMED),
    }


GROUPS = Groups(
    "stage stock lead unseen_points hand_card:3 - table_card:3",
    "kind trail:7 - catch:7 rank",
    lambda s: (4 + 3 * min(len(s.deck), s.hand_size + s.table_size + MOST_LEFT), 9),
)
LAYOUT = Layout(observe, {"play": rules.PLAY, "claim": rules.CLAIM}, GROUPS)
