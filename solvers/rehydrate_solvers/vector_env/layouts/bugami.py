"""Bugami."""

import numpy as np

from rehydrate_games import bugami as rules
from rehydrate_solvers.simulators import bugami as sim
from rehydrate_solvers.vector_env.layout import Groups, Layout, Pieces, Sight, one_hot


def observe(s: Sight) -> Pieces:
    playing, in_trick = s[sim.BIDDERS] == 0, s[sim.TRICK] != 0
    bids = np.where(playing[:, None], s.each(sim.BIDS), -1)  # they are secret until all are in
    return {
        "hand": s.cards(s.own(sim.HAND)),
        "bidders": s[sim.BIDDERS],
        "bids": one_hot(bids, rules.MISERE + 1),
        "trick": s.cards(s[sim.TRICK]),
        "winning_card": s.card(np.where(in_trick, s[sim.BEST], -1)),
        "winning_seat": s.seat(np.where(in_trick, s[sim.HOLDER], -1)),
        "tricks": s.each(sim.TRICKS),
        "won": s.cards(s.each(sim.WON)),
        "void": s.cards(s.each(sim.VOID)),
    }


GROUPS = Groups(
    "stage plain_suit:3 bug_suit:3 bidders standing tricks_left bugs_out rival_standing:2 "
    "rival_bid best_rival lead holder_standing winning_card",
    "misere bid_suit:3 higher_unseen lower_unseen length followers neighbours suit_out gain:2 "
    "lead:2 bugs_taken",
    lambda s: (14 + s.hand_size + 2 * s.seats, max(9, 3 + min(s.hand_size, 13))),
)
LAYOUT = Layout(observe, {"play": 0, "bid": rules.BID}, GROUPS)
