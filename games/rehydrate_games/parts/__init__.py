"""What games share. The names here are for game authors: see docs/adding-a-game.md.

Read `rules` first, then `settings`, `dealing` and `view`. The other files, by subject:

    Cards         cards, decks, rank_sets, pieces, bit_sets
    Base classes  hands, rounds, match, chance_events, simultaneous, real_time, trails
    Results       scoring, seats
    OpenSpiel     game, position, observer, display
    Users' input  loading, opening, typed_moves, text_files, arguments, trial, errors
    Families      tricks; melds, rummies; poker_hands; inventing, invented_rules, typed_rules
    One game's    bundles (Pit), wares (the DIY Card Game)

The rest draw hidden cards that fit what a player saw, with the random choices of `chance`:

    resampling          shuffles and replays, where there are no draws and no secret moves
    clues, guessing     hands that draw and shed, for `hands`
    passages            cards that pass unseen and all differ, for `trails`
    face_down, routing  the same with many cards alike, in Verish' Ne Verish'
    passed_hand         the throws of Poker Menteur
    secret_trades       the bundles of Pit
    secret_rules        the rules of Mini Mao
"""

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.cards.card import (
    Card,
    Cards,
    Suit,
    deck_of,
    replaced,
    without,
    without_all,
)
from rehydrate_games.parts.cards.deal import Packet
from rehydrate_games.parts.cards.decks import ace_down, ace_up, named_ranks, rank_kind, set_of_ranks
from rehydrate_games.parts.chance_events import ChanceRules
from rehydrate_games.parts.hands import HandRules
from rehydrate_games.parts.rounds import Match, Rounds
from rehydrate_games.parts.rules import About, Rules
from rehydrate_games.parts.scoring import sole_winner
from rehydrate_games.parts.seats import CHANCE, EVERYONE, NOBODY, SIMULTANEOUS, only
from rehydrate_games.parts.settings import Limits, Settings, one_of, whole_number
from rehydrate_games.parts.simultaneous import SimultaneousRules
from rehydrate_games.parts.spiel.game import register
from rehydrate_games.parts.view import Blank, Fact, Move, Spot, View, Zone

__all__ = [
    "CHANCE",
    "EVERYONE",
    "NOBODY",
    "SIMULTANEOUS",
    "About",
    "Blank",
    "Card",
    "Cards",
    "ChanceRules",
    "Fact",
    "HandRules",
    "Limits",
    "Match",
    "Move",
    "Packet",
    "RehydrateError",
    "Rounds",
    "Rules",
    "Settings",
    "SimultaneousRules",
    "Spot",
    "Suit",
    "View",
    "Zone",
    "ace_down",
    "ace_up",
    "deck_of",
    "named_ranks",
    "one_of",
    "only",
    "rank_kind",
    "register",
    "replaced",
    "set_of_ranks",
    "sole_winner",
    "whole_number",
    "without",
    "without_all",
]
