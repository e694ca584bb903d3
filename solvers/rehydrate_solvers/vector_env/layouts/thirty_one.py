"""Thirty One."""

from rehydrate_games import thirty_one as rules
from rehydrate_solvers.simulators import thirty_one as sim
from rehydrate_solvers.vector_env.layout import Groups, Layout, Pieces, Sight


def observe(s: Sight) -> Pieces:
    return {
        "hand": s.cards(s.own(sim.HAND)),
        "table": s.cards(s[sim.TABLE]),
        "taken": s.cards(s[sim.TAKEN]),
        "known": s.cards(s.each(sim.KNOWN)),
        "unseen": s.cards(s[sim.STOCK] | s.hidden(sim.HAND, sim.KNOWN)),
        "knocker": s.seat(s[sim.KNOCKER]),
        "passes": s[sim.PASSES],
        "turns_left": s[sim.MAX_TURNS] - s[sim.TURNS],
    }


GROUPS = Groups(
    "stage worth:2 turns passes best_swap:2 turns_left rival_outlook:16 rival_cards lead",
    "kind worth:2 gain lead:2 helpers next_swap gift rival_lead:2 table",
    lambda s: (5 + 2 * s.seats, 9),
)
LAYOUT = Layout(
    observe,
    {"pass": rules.PASS, "knock": rules.KNOCK, "take": rules.TAKE, "give": rules.GIVE},
    GROUPS,
)
