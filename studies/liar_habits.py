"""What the shipped Liar! table does against itself, summed exactly over the deals.

Writes results/liar-habits.csv. A row gives a situation, a deed, and the share of games with both.
"""

from collections import Counter

from rehydrate.analysis import shipped_table
from rehydrate_games.liar import ACCEPT, SAY
from rehydrate_solvers.specialists.liar.folding import roots, unlike_moves
from rehydrate_solvers.specialists.liar.public import ANSWER, TURN, ends_game, hand_after
from writing import write_csv

# `held` and `unlaid` count cards of the kind asked about: the mover's, and all but the face-up.
COLUMNS = ("turn", "step", "deed", "held", "unlaid", "said", "may_lie", "wins")
RAREST = 1e-7  # of games


def deed(public, hand, action, other):
    """The move in a player's terms. `wins` is for a move that ends the game."""
    turn = len(public.settings.deck) - public.unseen.bit_count() + (public.step == TURN)
    wins = int(public.wins(action, hand, other)) if ends_game(action) else None
    if public.step == TURN and ends_game(action):
        return turn, "move", "guess", None, None, None, None, wins
    if public.step == TURN:
        asked = public.after(action)
        return turn, "move", "ask", *of_the_kind(asked, hand_after(hand, action)), None, None, wins
    held, unlaid = of_the_kind(public, hand)
    if public.step == ANSWER:
        said, may_lie = action - SAY, int(len(public.moves(hand)) > 1)
        return turn, "answer", "truth" if said == held else "lie", held, unlaid, said, may_lie, wins
    verdict = "accept" if action == ACCEPT else "challenge"
    return turn, "verdict", verdict, held, unlaid, public.answers[1][-1][1], None, wins


def of_the_kind(public, hand):
    return (hand & public.subject).bit_count(), (public.unseen & public.subject).bit_count()


def tally(strategy, node, own, others, weight, counts):
    # A hand that fits none of the other's cannot be held here, and the table has no answer for it.
    own = {hand: p for hand, p in own.items() if others.keys() & node.public.other_hands(hand)}
    odds = {hand: dict(strategy.odds(node, hand)) for hand in own}
    for action, alike in unlike_moves(node).items():
        made = {hand: p * odds[hand][action] for hand, p in own.items() if odds[hand].get(action)}
        for hand, reach in made.items():
            for other in others.keys() & node.public.other_hands(hand):
                counts[deed(node.public, hand, action, other)] += (
                    weight * alike * reach * others[other]
                )
        if made and not ends_game(action):
            child = node.child(action)
            moved = {hand_after(hand, action): reach for hand, reach in made.items()}
            waiting = {hand: p for hand, p in others.items() if hand & child.public.unseen == hand}
            tally(strategy, child, waiting, moved, weight * alike, counts)


def main():
    table, counts = shipped_table("liar"), Counter()
    for root, chance in roots(table.game.settings):
        hands = dict.fromkeys(root.others, 1.0)
        tally(table.specialist.strategy, root, hands, hands, chance, counts)
    rows = [
        dict(zip(COLUMNS, key, strict=True), games=counts[key])
        for key in sorted(counts, key=str)
        if counts[key] >= RAREST
    ]
    write_csv("liar-habits", rows)


if __name__ == "__main__":
    main()
