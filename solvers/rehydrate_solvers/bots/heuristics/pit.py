"""Pit: collect a long suit that keeps coming, trade the rest in bulk, and pass the joker on."""

from collections.abc import Callable, Iterator, Sequence

from rehydrate_games.parts.cards.card import Card, Cards, without_all
from rehydrate_games.parts.chance import Sampler, one, shuffled
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_games.pit import FIRST_ACCEPT, OFFER, WITHDRAW, Pit
from rehydrate_games.pit.bundles import FIRST_BUNDLE, JOKER, KING, SUITS, bundles_in, longest_suit
from rehydrate_solvers.bots.heuristic import Heuristic, likely_shares

MEMORY = 30  # calls
FADING = 0.8  # what is left of a trade's lesson after the next
HORIZON = 30  # steps
ATTEMPTS = 200


def trades_of(position: Pit, player: int) -> Iterator[tuple[int, Cards, Cards]]:
    """A player's recent trades: the partner, what they gave and what they got."""
    for players, bundles in position.calls[-MEMORY:]:
        if len(players) == 2 and player in players:
            own = players.index(player)
            yield players[1 - own], bundles[own], bundles[1 - own]


def supply(position: Pit, player: int) -> list[float]:
    """How freely each kind has come to a player. Nobody parts with the suit that they collect."""
    received = [0.0] * (JOKER + 1)
    for _, _, got in trades_of(position, player):
        received = [FADING * amount for amount in received]
        received[got[0]] += 1
    return received


def prior_of_parting(bundle: Cards, target: Card) -> float:
    loss = bundle.count(target) + (KING in bundle)
    return 0.3 * (JOKER in bundle) + (-0.1 - 0.15 * loss if loss else 0.03 * len(bundle))


class PitHeuristic(Heuristic[Pit]):
    candidates = 4
    trust = 100.0  # the lots make rollouts noisy

    def priors(self, position: Pit) -> Sequence[float]:
        hand, standing = position.hand, position.offers[position.player]
        received = supply(position, position.player)
        target = max(SUITS, key=lambda suit: hand.count(suit) + 0.5 * received[suit])

        def prior(action: int) -> float:
            if action >= FIRST_BUNDLE:
                bundle = position.touches(action)
                # If nobody takes an offer, a smaller one may do.
                is_stale = position.is_offering and 0 < len(standing) <= len(bundle)
                return prior_of_parting(bundle, target) - 0.1 * is_stale
            if action >= FIRST_ACCEPT:
                size = len(position.offers[action - FIRST_ACCEPT])
                fitting = [bundle for bundle in bundles_in(hand) if len(bundle) == size]
                return 0.09 + max(prior_of_parting(bundle, target) for bundle in fitting)
            if action != OFFER:
                return -0.1 * (action == WITHDRAW)
            if not standing or target in standing or position.is_last_awake:
                return 0.1
            # Waiting lets the others stop the game, which suits only a likely leader.
            return 0.01 if longest_suit(hand) < position.settings.goal - 1 else -0.02

        return list(map(prior, position.legal_actions()))

    def evaluate(self, position: Pit, start: Pit) -> Sequence[float] | None:
        if position.final_returns or position.steps < start.steps + HORIZON:
            return position.final_returns or None
        return likely_shares(position.standings(), 3.0)

    def determinizer(self, state: CardState, player: int) -> Callable[[Sampler], Pit]:
        """Quicker than a replay, since its hands need to fit only the player's own trades."""
        position = state.position.without_past()
        assert isinstance(position, Pit)
        replayed = super().determinizer(state, player)
        if position.settings.deal:
            return replayed
        rivals = [seat for seat in range(position.settings.players) if seat != player]
        known = _known_cards(position, player)
        unknown = without_all(position.settings.kinds, sum(known, ()))
        trades = [
            sum(len(c.players) == 2 and r in c.players for c in position.calls) for r in rivals
        ]
        spurned = [{got[0] for p, _, got in trades_of(position, player) if p == r} for r in rivals]
        traders = list(zip(rivals, trades, spurned, strict=True))
        position.calls = tuple(call for call in position.calls if player in call.players)

        def determinize(sampler: Sampler) -> Pit:
            for _ in range(ATTEMPTS):
                hands, pool = list(map(list, known)), shuffled(unknown, sampler)
                for rival, count, unwanted in shuffled(traders, sampler):
                    # The more that a rival has traded, the more they hold of one suit.
                    suit = one([card for card in pool if card not in unwanted] or [JOKER], sampler)
                    gathered = sum(sampler() < 0.6 for _ in range(min(count, 6)))
                    room = len(position.hands[rival]) - len(hands[rival])
                    for _ in range(min(gathered, room, pool.count(suit))):
                        hands[rival].append(pool.pop(pool.index(suit)))
                pool = shuffled(pool, sampler)
                for hand, real in zip(hands, position.hands, strict=True):
                    hand += [pool.pop() for _ in range(len(real) - len(hand))]
                if drawn := _with_hands(position, hands, rivals, sampler):
                    return drawn
            return replayed(sampler)

        return determinize


def _known_cards(position: Pit, player: int) -> list[Cards]:
    """A player's own hand, and what they gave each rival who has not traded since."""
    known: list[Cards] = [()] * position.settings.players
    for players, bundles in position.calls:
        if len(players) == 2:
            for seat, got in zip(players, reversed(bundles), strict=True):
                known[seat] = got if player in players else ()
    known[player] = position.hands[player]
    return known


def _with_hands(
    position: Pit, hands: list[list[Card]], rivals: list[int], sampler: Sampler
) -> Pit | None:
    """None if a rival has won, or has no bundle for their standing offer."""
    drawn, offers = position.copied(), list(position.offers)
    drawn.hands = tuple(tuple(sorted(hand)) for hand in hands)
    for rival in rivals:
        hand, size = drawn.hands[rival], len(offers[rival])
        if size:
            fitting = [bundle for bundle in bundles_in(hand) if len(bundle) == size]
            if not fitting:
                return None
            target = max(SUITS, key=hand.count)
            offers[rival] = max(
                shuffled(fitting, sampler), key=lambda b: prior_of_parting(b, target)
            )
    drawn.offers = tuple(offers)
    return drawn if drawn.could_go_on() else None


HEURISTIC = PitHeuristic
