"""The first claim of Poker Menteur in packs of growing size. See first_claim.py.

- results/poker_menteur-packs.csv: by pack. `fewest_lies` and `most_lies` span all equilibria.
- results/poker_menteur-bluffing.csv: the value of bluffing with each share of the deals.
"""

import numpy as np

import rehydrate
from first_claim import FirstClaim
from rehydrate.analysis import shipped_table
from rehydrate_solvers.specialists.poker_menteur.hands import Hands
from rehydrate_solvers.specialists.poker_menteur.learned.training import trained
from writing import write_csv

# By cards in the hand and claims, the numbers of ranks. Each pack has four suits.
EXACT = {(4, "coarse"): range(2, 6), (4, "main"): range(2, 6), (5, "main"): range(2, 5)}
LEARNED = {(5, "main"): (3, 4, 5, 7, 9, 11)}
LESSONS = 30  # a quarter of what `solve` gives a network
BLUFFING = np.linspace(0, 0.6, 13)


def guides():
    for status, ladders in (("exact", EXACT), ("estimated", LEARNED)):
        for (size, claims), rungs in ladders.items():
            for ranks in rungs:
                name = f"poker_menteur(ranks={ranks},hand_size={size},claims={claims})"
                print(name, status, flush=True)
                if status == "exact":
                    table = rehydrate.solve(name)
                    assert table.status == status
                    yield status, table.specialist.guide
                else:
                    yield status, trained(Hands(rehydrate.load_game(name).settings), LESSONS)
    yield "estimated", shipped_table("poker_menteur(claims=main)").specialist.guide


def pack_of(guide, status):
    settings = guide.hands.settings
    sizes = {"cards": len(settings.deck), "hand": settings.hand_size}
    return sizes | {"claims": settings.claims, "status": status}


def main():
    packs, bluffing = [], []
    for status, guide in guides():
        pack, first = pack_of(guide, status), FirstClaim(guide)
        packs.append(pack | first.summary(status))
        bluffing += [
            pack | {"bluffs": q, "value": first.worth(first.bluffing(q))} for q in BLUFFING
        ]
    detailed = shipped_table("poker_menteur").specialist.guide
    value = detailed.stage(detailed.hands.opening).value
    write_csv("poker_menteur-packs", [*packs, pack_of(detailed, "estimated") | {"value": value}])
    write_csv("poker_menteur-bluffing", bluffing)


if __name__ == "__main__":
    main()
