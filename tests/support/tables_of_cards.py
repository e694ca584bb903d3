"""For games with hidden hands: following the cards, and drawing those out of sight."""

import random

import rehydrate
from helpers import labels
from rehydrate_games.parts.cards.card import Card, parse_cards
from rehydrate_games.parts.families.melds import meld_mask
from rehydrate_solvers.deals import Dealer, without_secret_deal


def mask(text):
    return meld_mask(parse_cards(text))


def deal(*parts):
    return "deal=" + "-".join(" ".join(parts).split())


def cards_in_zones(state, *names):
    zones = [zone for zone in state.view(None).zones if zone.name in names]
    return [card for zone in zones for card in zone.cards if isinstance(card, Card)]


def stock_of(state):
    return [*state.position.deal.on_top, *state.position.deal.stock]


def determinizations(state, player, count=15):
    """Positions from the whole resampling and from the bots' quick one, in turn."""
    sampler, determinize = random.Random(0).random, state.position.imaginer(player)
    for _ in range(count):
        twin = state.resample_from_infostate(player, sampler)
        assert twin.information_state_string(player) == state.information_state_string(player)
        for position in (twin.position, determinize(sampler)):
            assert [z.shown_to(player) for z in position.zones()] == list(state.view(player).zones)
            yield position


def choice(state, simulations=1):
    """The bot's move. With one simulation that is its rule of thumb, or its network's."""
    bot = rehydrate.make_bot(state.get_game(), state.current_player(), simulations=simulations)
    bot.adviser.table = None  # a small game would be solved on the spot
    return state.action_to_string(bot.step(state))


def secretly_dealt(name, *moves):
    """The position after these moves, with the deal unknown to a bot."""
    game, secret = without_secret_deal(rehydrate.load_game(name))
    state, dealer, moves = game.new_initial_state(), Dealer(0, secret), list(moves)
    while state.is_chance_node() or moves:
        by_chance = state.is_chance_node()
        state.apply_action(dealer.action(state) if by_chance else labels(state)[moves.pop(0)])
    return state
