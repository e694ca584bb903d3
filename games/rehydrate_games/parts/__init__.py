"""What games share. A game imports from here alone: see docs/adding-a-game.md.

Read `rules` first, then `settings`, `cards/deal` and `view`. The rest, by subject:

    Base classes   hands, rounds, chance_events, simultaneous, real_time
    Small tools    scoring, seats, chance
    For screens    words, events
    cards/         cards, decks, dealing, masks, and cards of a game's own design
    families/      tricks; melds and rummy; the grammar, parser and making of invented rules
    determinize/   drawing what a player has not seen, for bots and for OpenSpiel
    spiel/         the OpenSpiel game, state and observer, and a new game's first trial
    text/          typed moves, openings and files

`melds`, `rummy`, `rule_grammar` and `passages` are public as modules, since their short names
make sense only there: write `melds.deadwood`.
"""

from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.cards.card import (
    ACE,
    ALL_CARDS,
    JACK,
    JOKER,
    JOKERS,
    KING,
    QUEEN,
    RANK_LETTERS,
    TEN,
    Card,
    Cards,
    Suit,
    card_named,
    deck_of,
    join_cards,
    parse_cards,
    plain_card_text,
    rank_plural,
    replaced,
    without,
    without_all,
)
from rehydrate_games.parts.cards.custom import piece
from rehydrate_games.parts.cards.deal import Deal, Packet, Pile
from rehydrate_games.parts.cards.decks import (
    ACE_LOW,
    RANK_KINDS,
    ace_down,
    ace_up,
    kind,
    named_ranks,
    rank_kind,
    set_of_ranks,
)
from rehydrate_games.parts.cards.masks import mask_of, numbers_in
from rehydrate_games.parts.chance import Sampler, one, picked, shuffled
from rehydrate_games.parts.chance_events import ChanceRules
from rehydrate_games.parts.determinize import passages
from rehydrate_games.parts.families import melds, rule_grammar, rummy
from rehydrate_games.parts.families.rule_grammar import Rule
from rehydrate_games.parts.families.rule_making import InventingRules, InventingSettings
from rehydrate_games.parts.families.rummy import RummiesSettings, RummyRules
from rehydrate_games.parts.families.tricks import SUIT_WORDS, TrickRules
from rehydrate_games.parts.hands import HandRules
from rehydrate_games.parts.real_time import WAIT, RealTime, RealTimeSettings
from rehydrate_games.parts.rounds import Match, Rounds
from rehydrate_games.parts.rules import About, Determinization, Determinizer, Rules
from rehydrate_games.parts.scoring import RETURNS, margins, result_in_words, sole_winner, win_shares
from rehydrate_games.parts.seats import (
    CHANCE,
    EVERYONE,
    NOBODY,
    SIMULTANEOUS,
    next_among,
    only,
    players_who,
    sees,
)
from rehydrate_games.parts.settings import Limits, RankSetSettings, Settings, one_of, whole_number
from rehydrate_games.parts.simultaneous import SimultaneousRules
from rehydrate_games.parts.spiel.game import register
from rehydrate_games.parts.view import Blank, Fact, Move, Sequel, Spot, View, Zone, tally_facts
from rehydrate_games.parts.words import counted, joined, ordinal, says

__all__ = [
    "ACE",
    "ACE_LOW",
    "ALL_CARDS",
    "CHANCE",
    "EVERYONE",
    "JACK",
    "JOKER",
    "JOKERS",
    "KING",
    "NOBODY",
    "QUEEN",
    "RANK_KINDS",
    "RANK_LETTERS",
    "RETURNS",
    "SIMULTANEOUS",
    "SUIT_WORDS",
    "TEN",
    "WAIT",
    "About",
    "Blank",
    "Card",
    "Cards",
    "ChanceRules",
    "Deal",
    "Determinization",
    "Determinizer",
    "Fact",
    "HandRules",
    "InventingRules",
    "InventingSettings",
    "Limits",
    "Match",
    "Move",
    "Packet",
    "Pile",
    "RankSetSettings",
    "RealTime",
    "RealTimeSettings",
    "RehydrateError",
    "Rounds",
    "Rule",
    "Rules",
    "RummiesSettings",
    "RummyRules",
    "Sampler",
    "Sequel",
    "Settings",
    "SimultaneousRules",
    "Spot",
    "Suit",
    "TrickRules",
    "View",
    "Zone",
    "ace_down",
    "ace_up",
    "card_named",
    "counted",
    "deck_of",
    "join_cards",
    "joined",
    "kind",
    "margins",
    "mask_of",
    "melds",
    "named_ranks",
    "next_among",
    "numbers_in",
    "one",
    "one_of",
    "only",
    "ordinal",
    "parse_cards",
    "passages",
    "picked",
    "piece",
    "plain_card_text",
    "players_who",
    "quoted",
    "rank_kind",
    "rank_plural",
    "register",
    "replaced",
    "result_in_words",
    "rule_grammar",
    "rummy",
    "says",
    "sees",
    "set_of_ranks",
    "shuffled",
    "sole_winner",
    "tally_facts",
    "whole_number",
    "win_shares",
    "without",
    "without_all",
]
