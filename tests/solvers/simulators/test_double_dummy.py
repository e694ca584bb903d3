import functools
import random

from rehydrate_games.parts import Suit, ace_down, mask_of
from rehydrate_solvers.simulators.double_dummy import leaders_tricks


@functools.cache
def naive_tricks(leader, other, trumps):
    """The leader's, by trying every card."""

    def after(led, reply):
        rest = leader - {led}, other - {reply}
        if reply.rank > led.rank if reply.suit == led.suit else reply.suit == trumps:
            return len(leader) - 1 - naive_tricks(*rest[::-1], trumps)
        return 1 + naive_tricks(*rest, trumps)

    def replies(led):
        return [card for card in other if card.suit == led.suit] or other

    return max((min(after(led, reply) for reply in replies(led)) for led in leader), default=0)


def test_the_compiled_search_agrees_with_trying_every_card():
    rng = random.Random(0)
    for size in [1, 2, 3, 4, 5, 6] * 25 + [7] * 5:
        cards = tuple(rng.sample(ace_down(rng.choice([2, 3, 4]), 13), 2 * size))
        hands, trumps = (cards[:size], cards[size:]), rng.choice(list(Suit))
        expected = naive_tricks(*map(frozenset, hands), trumps)
        assert leaders_tricks(*map(mask_of, hands), trumps) == expected
