"""What every game must do. Each check takes a game and raises if the game fails it."""

import array
import collections
import copy
import itertools
import pickle
import random
import re

import pyspiel

from helpers import after_moves, chance_action, movers, random_game
from rehydrate import RehydrateError
from rehydrate_games.parts.cards.card import Card, replaced
from rehydrate_games.parts.seats import CHANCE

MOST_GAMES, MOST_STEPS, STATES_PER_GAME, STEPS_OF_RECALL = 6, 500, 6, 60
RANKS_ARE_TOLD = {"diy_card_game"}  # its rules tell all the rank of a card passed face down


def _games(game):
    """Played once for each game object, and fewer if they are long."""
    rng, games = random.Random(1), vars(game).setdefault("random_games", [])
    while len(games) < 2 or (len(games) < MOST_GAMES and sum(map(len, games)) < MOST_STEPS):
        games.append(random_game(game, rng))
    return games


def _some_states(game):
    """The start, the end and a spread of the rest, so that long matches stay quick."""
    for number, states in enumerate(_games(game)):
        stride = 1 + len(states) * len(_games(game)) // (STATES_PER_GAME * MOST_GAMES)
        yield from [*states[number % stride :: stride], states[-1]]


def _some_viewpoints(game):
    """States, each with two of its players."""
    for number, state in enumerate(_some_states(game)):
        yield from ((state, (number + turn) % game.num_players()) for turn in range(2))


def _observers(game):
    if "observers" not in vars(game):
        kinds = [pyspiel.IIGObservationType(perfect_recall=recall) for recall in (True, False)]
        game.observers = [game.make_py_observer(kind) for kind in kinds]
    return game.observers


def _tensors(state, player):
    """Straight from the observers. OpenSpiel fills each one twice, and copies it to a list."""
    observers = _observers(state.get_game())
    for observer in observers:
        observer.set_from(state, player)
    return [observer.tensor.tobytes() for observer in observers]


def _seen_by(state, player):
    return (
        state.information_state_string(player),
        state.observation_string(player),
        _tensors(state, player),
        state.view(player),
        state.legal_actions(player) if movers(state) else None,
    )


def _everything(state):
    players = {0, state.num_players() - 1, max(state.current_player(), 0)}
    seen = [_seen_by(state, player) for player in sorted(players)]
    return str(state), state.history(), state.legal_actions(), state.returns(), seen


def open_spiel_simulation(game):
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)
    for state, player in itertools.islice(_some_viewpoints(game), 1, None, 15):
        served = state.information_state_tensor(player), state.observation_tensor(player)
        assert [array.array("f", tensor).tobytes() for tensor in served] == _tensors(state, player)


def clones_are_independent(game):
    for state in _some_states(game):
        before, clone = _everything(state), state.clone()
        assert _everything(clone) == before
        for action in state.legal_actions()[:4]:
            state.clone().apply_action(action)
        assert _everything(state) == before, "a move on a clone changed the original"
        for name, value in vars(state.position).items():
            assert not isinstance(value, list | dict | set) or name == "_legal", (
                f"{name} can change"
            )


def survives_serialising_and_pickling(game):
    assert str(pyspiel.load_game(str(game))) == str(game)
    for copied in (pickle.loads(pickle.dumps(game)), copy.deepcopy(game)):
        assert copied.settings == game.settings
    for state in itertools.islice(_some_states(game), 0, None, 5):
        text = pyspiel.serialize_game_and_state(game, state)
        for copied in (
            pyspiel.deserialize_game_and_state(text)[1],
            pickle.loads(pickle.dumps(state)),
        ):
            assert _everything(copied) == _everything(state)


def stays_within_bounds(game):
    for *earlier, last in _games(game):
        by_chance = sum(state.is_chance_node() for state in earlier)
        assert by_chance <= game.max_chance_nodes_in_history()
        assert len(earlier) - by_chance <= game.max_game_length(), "the game ran too long"
        assert all(game.min_utility() <= r <= game.max_utility() for r in last.returns())
        assert abs(sum(last.returns())) < 1e-9
        for state in earlier:
            assert not any(state.returns())
            for player in movers(state) or [CHANCE]:
                actions = state.legal_actions(player)
                assert actions == sorted(set(actions))
                assert len({state.action_to_string(player, a) for a in actions}) == len(actions)
                if player == CHANCE:
                    assert abs(sum(odds for _, odds in state.chance_outcomes()) - 1) < 1e-9
                else:
                    assert actions[-1] < game.num_distinct_actions()


def has_perfect_recall(game):
    """Equal information states mean equal pasts, among the states of games and their siblings."""
    pasts = {}
    for states in _games(game):
        own = [0] * game.num_players()  # each player's past turns, hashed
        turns = [pair for pair in itertools.pairwise(states) if movers(pair[0])]
        for state, following in turns[:STEPS_OF_RECALL]:
            made = tuple(following.history()[len(state.history()) :])
            for place, mover in enumerate(movers(state)):
                key, actions = state.information_state_string(mover), state.legal_actions(mover)
                actions = sorted({*actions[:3], *actions[-3:], made[place]})
                children = [after_moves(state, replaced(made, place, a)) for a in actions]
                for action, child in zip(actions, children, strict=True):
                    past = (mover, hash((own[mover], key, action)))
                    known = child.information_state_string(mover)
                    assert known.startswith(key), "a player forgot what they saw"
                    assert pasts.setdefault(known, past) == past, "a player forgot what they did"
                tensors = {tuple(child.information_state_tensor(mover)) for child in children[:2]}
                assert len(tensors) == len(children[:2]), "the tensor forgot a move"
                own[mover] = hash((own[mover], key, made[place]))


def _unseen_cards(state, player):
    """Cards that the zones of the true state hide from the player, and that they never saw."""
    if state.get_game().settings.faces:
        return []  # the name of a kind says nothing of one card
    position = state.position
    zones = [zone for zone in state.view(None).zones if not zone.seen_by >> player & 1]
    shown = {event[1] for event in position.log if event[0] == CHANCE and event[3] >> player & 1}
    for step, before in zip(state.full_history(), _positions(state), strict=False):
        if step.player >= 0 and (step.player == player or not before.public_label(step.action)):
            shown.update(before.touches(step.action))
    cards = (card for zone in zones for card in zone.cards if isinstance(card, Card))
    return sorted(card for card in cards if card not in shown)


def _positions(state):
    return itertools.accumulate(
        state.history(), lambda position, a: position.child(a), initial=state.get_game().opening
    )


def _with_cards_exchanged(state, player, rng):
    """The same moves on a deal with two unseen cards exchanged. None if they do not fit it."""
    deal, game = state.position.deal, state.get_game()
    piles = [*(list(pile.drawn) for pile in deal.piles), list(deal.stock)]
    hidden = [i for i, pile in enumerate(deal.piles) if not pile.packet.seen_by >> player & 1]
    hidden = [i for i in [*hidden, -1] if piles[i]]
    if len(hidden) < 2:
        return None
    (first, i), (second, j) = (
        (piles[n], rng.randrange(len(piles[n]))) for n in rng.sample(hidden, 2)
    )
    first[i], second[j] = second[j], first[i]
    swap = {} if game.settings.faces else {first[i]: second[j], second[j]: first[i]}
    dealt = (
        card
        for cards, pile in zip(piles, deal.piles, strict=False)
        for card in (cards if pile.packet.ordered else sorted(cards))
    )
    other = game.new_initial_state()
    for step, real in zip(state.full_history(), _positions(state), strict=False):
        action = next(dealt) if real.dealing else step.action
        if other.current_player() != step.player or other.position.dealing != real.dealing:
            return None
        if step.player >= 0 and real.public_label(action) is not None and real.touches(action):
            touched = sorted(swap.get(card, card) for card in real.touches(action))
            twins = [
                a for a in other.legal_actions() if sorted(other.position.touches(a)) == touched
            ]
            action = action if action in twins else next(iter(twins), None)
            if (
                game.about.name in RANKS_ARE_TOLD
                and touched[0].rank != real.touches(step.action)[0].rank
            ):
                return None
        if action not in other.legal_actions():
            return None
        other.apply_action(action)
    return other if other.history() != state.history() else None


def _told(state, player):
    """What the rules show outright: cards, and whose turn it is."""
    shown = [
        event[1] for event in state.position.log if event[0] == CHANCE and event[3] >> player & 1
    ]
    return shown, state.current_player()


def hides_hidden_cards(game):
    """Compares deals directly, since the resampler could share a leak."""
    rng, compared = random.Random(5), 0
    openings = [next((s for s in states if movers(s)), states[0]) for states in _games(game)]
    first_views = [(state, n % game.num_players()) for n, state in enumerate(openings)]
    for state, player in [*first_views, *_some_viewpoints(game)] * game.hidden_cards:
        if state.is_chance_node() or state.is_terminal() or state.position.shuffles > 1:
            continue
        view, seen = state.view(player), _seen_by(state, player)
        named = set(re.findall(r"\w+", f"{seen[:2]} {view.zones} {view.facts} {view.prompt}"))
        assert not named & {c.name for c in _unseen_cards(state, player)}, "a hidden card is named"
        for _ in range(3 if compared else 20):
            other = _with_cards_exchanged(state, player, rng)
            if other is not None and _told(other, player) == _told(state, player):
                compared += 1
                assert _seen_by(other, player) == seen, "a hidden card shows"
    ends_with_the_deal = not any(map(movers, openings))
    assert compared or not game.hidden_cards or game.settings.deal or ends_with_the_deal


def resamples_what_is_hidden(game):
    rng, changed = random.Random(2), 0
    for state, player in _some_viewpoints(game):
        position = state.resample_from_infostate(player, rng.random)
        assert _seen_by(position, player) == _seen_by(state, player)
        changed += position.history() != state.history()
    has_secrets = game.hidden_cards and len(game.settings.fixed_cards) < len(game.settings.deck)
    assert changed or not has_secrets, "resampling changes nothing"
    assert game.hidden_cards or not changed


def resamples_from_what_is_seen_alone(game):
    """Two states that look alike, and one seed, give one determinization."""
    for state, player in itertools.islice(_some_viewpoints(game), 0, None, 5):
        twin = state.resample_from_infostate(player, random.Random(6).random)
        if game.hidden_cards and state.position.shuffles == 1:
            first, second = (
                s.resample_from_infostate(player, random.Random(7).random) for s in (state, twin)
            )
            assert first.history() == second.history(), "resampling reads a hidden card"


def refuses_illegal_actions(game):
    rng = random.Random(3)
    numbers = range(max(game.num_distinct_actions(), game.max_chance_outcomes()) + 6)
    for state in _some_states(game):
        players = movers(state) or [state.current_player()]
        *others, legal = (state.legal_actions(player) for player in players)
        before = _everything(state)
        for action in [-7, 10**6, *rng.sample([a for a in numbers if a not in legal], 5)]:
            try:
                if others:
                    state.apply_actions([*(actions[0] for actions in others), action])
                else:
                    state.apply_action(action)
            except RehydrateError:
                continue
            raise AssertionError(f"illegal action {action} was taken")
        assert _everything(state) == before


def views_offer_the_legal_moves(game):
    shape = None
    for state, player in _some_viewpoints(game):
        view = state.view(player)
        legal = state.legal_actions(player) if player in movers(state) else []
        assert [move.action for move in view.moves] == legal
        assert view.prompt
        names = [zone.name for zone in view.zones] + [fact.name for fact in view.facts]
        assert names == (shape := shape or names)
        places = {(zone.name, zone.owner) for zone in view.zones}
        assert all(spot[:2] in places for move in view.moves for spot in move.targets)
        zones = state.view(None).dressed().zones
        cards = [card for zone in zones for card in zone.cards if isinstance(card, Card)]
        copies = max(collections.Counter(cards).values(), default=0)
        assert copies <= game.settings.packs, "a card is in two places"


def position_keys_merge_only_alike_positions(game):
    if game.hidden_cards:
        return
    rng, futures = random.Random(4), {}
    start = game.new_initial_state()
    while start.is_chance_node():
        start.apply_action(chance_action(start, rng))
    for _ in range(max(4, 4 * MOST_STEPS // len(_games(game)[0]))):
        state = start.clone()
        while movers(state):
            actions = state.legal_actions()[: 16 if state.is_simultaneous_node() else None]
            future = [state.child(action).position_key() for action in actions]
            assert futures.setdefault(state.position_key(), future) == future, "keys collide"
            state.apply_action(rng.choice(state.legal_actions()))


CHECKS = [
    open_spiel_simulation,
    clones_are_independent,
    survives_serialising_and_pickling,
    stays_within_bounds,
    has_perfect_recall,
    hides_hidden_cards,
    resamples_what_is_hidden,
    resamples_from_what_is_seen_alone,
    refuses_illegal_actions,
    views_offer_the_legal_moves,
    position_keys_merge_only_alike_positions,
]
