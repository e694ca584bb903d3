"""OpenSpiel's own pokers, whose cards are only numbers, as cards and as a view."""

import pyspiel

from rehydrate_games.parts.cards.card import ACE, KING, RANK_LETTERS, Card, card_named, rank_plural
from rehydrate_games.parts.seats import CHANCE, only
from rehydrate_games.parts.view import Fact, View, Zone
from rehydrate_solvers.support import spiel

SMALL_POKERS = ("kuhn_poker", "leduc_poker")  # quick enough to solve when they are opened
_POKERS = (*SMALL_POKERS, "universal_poker")


def is_poker(game: pyspiel.Game) -> bool:
    return game.get_type().short_name in _POKERS and game.num_players() < len(RANK_LETTERS)


def card_of(state: pyspiel.State, action: int) -> Card | None:
    """The card that chance deals by this action. The top rank is the king, as is the custom."""
    game = state.get_game()
    if not is_poker(game):
        return None
    name, ranks = game.get_type().short_name, game.num_players() + 1
    if name == "universal_poker":
        return card_named(state.action_to_string(CHANCE, action)[-2:].upper())
    has_suits = name == "leduc_poker" and not game.get_parameters()["suit_isomorphism"]
    rank, suit = divmod(action, 1 + has_suits)
    top = KING if ranks < len(RANK_LETTERS) else ACE
    return card_named(RANK_LETTERS[top - ranks + rank - 1] + "SH"[suit])


def rank_in_words(card: Card) -> str:
    return rank_plural(card.rank).removesuffix("s")


def labels_of(state: pyspiel.State, player: int) -> dict[int, str]:
    """Less the "player=0 move=" of some."""
    labels = spiel.labels_of(state, player)
    if not is_poker(state.get_game()):
        return labels
    return {action: label.rpartition("=")[2] for action, label in labels.items()}


def view_of(state: pyspiel.State, viewer: int | None) -> View | None:
    """None for any other game."""
    game = state.get_game()
    if not is_poker(game):
        return None
    seats, each = game.num_players(), game.get_parameters().get("numHoleCards", 1)
    cards, moves, replay = list[Card](), list[tuple[int, str]](), game.new_initial_state()
    for action in state.history():
        if (player := replay.current_player()) != CHANCE:
            moves.append((player, labels_of(replay, player)[action].lower()))
        elif (card := card_of(replay, action)) is not None:
            cards.append(card)
        replay.apply_action(action)
    hands = [tuple(cards[seat * each : (seat + 1) * each]) for seat in range(seats)]
    zones = [
        Zone("Hand", hand, only(seat), seat).shown_to(viewer) for seat, hand in enumerate(hands)
    ]
    zones.append(Zone("Board", tuple(cards[seats * each :]), optional=True))
    said = {
        seat: ", ".join(label for mover, label in moves if mover == seat) for seat in range(seats)
    }
    to_move = next(iter(spiel.movers(state)), None)
    return View(viewer, tuple(zones), (Fact("", 0, "").of_each("", said),), (), to_move, "", (), ())
