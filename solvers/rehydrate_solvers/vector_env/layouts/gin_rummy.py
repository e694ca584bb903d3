"""Gin Rummy."""

from rehydrate_games import gin_rummy as rules
from rehydrate_games.parts.families.rummy import DISCARD, PILE, STOCK
from rehydrate_solvers.simulators import gin_rummy as sim
from rehydrate_solvers.vector_env.layout import Groups, Layout, Pieces, Sight, one_hot, sizes


def observe(s: Sight) -> Pieces:
    return {
        "hand": s.cards(s.own(sim.HAND)),
        "step": one_hot(s[sim.STEP], sim.MELDING + 1),
        "top": s.cards(s[sim.TOP] & ~s[sim.TAKEN]),
        "taken": s.cards(s[sim.TAKEN]),
        "known": s.cards(s.each(sim.KNOWN)),
        "spurned": s.cards(s.each(sim.SPURNED)),
        "melded": s.cards(s[sim.SETS] | s[sim.RUNS]),
        "stock": sizes(s[sim.UNDEALT]),
        "turns_left": s[sim.MAX_TURNS] - s[sim.TURNS],
    }


GROUPS = Groups(
    "step deadwood:3 turns_left turns known helpers hope loose limit unseen_pips spurned_pips "
    "loose_card",
    "kind deadwood:2 change hope outlook knocking loose pile_card pile_fit rank own_fit danger "
    "known_fit spurned_fit meld_cost",
    lambda s: (12 + s.hand_size, 12),
)
LAYOUT = Layout(
    observe,
    {
        "stock": STOCK,
        "pile": PILE,
        "discard": DISCARD,
        "knock": rules.KNOCK,
        "done": rules.DONE,
        "meld": rules.MELD,
    },
    GROUPS,
)
