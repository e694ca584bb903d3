"""The part of a user's game's first trial that asks whether its secrets are kept."""

import ast
import inspect
import random
import textwrap
from collections.abc import Iterator
from typing import Any

from rehydrate_games.parts.chance import drawn
from rehydrate_games.parts.determinize.replay import NothingFits
from rehydrate_games.parts.seats import EVERYONE, Audience
from rehydrate_games.parts.spiel.game import (
    CardGame,
    CardState,
    determinizations,
    has_own_determinizer,
    replayer_of,
    state_after,
)

GAMES, STATES_A_GAME, SAMPLES, MOST_STEPS = 3, 6, 24, 20_000
RECORDS = {"log", "deal", "clues", "earlier"}  # of the past, which no search reads
AS_A_MASK = "`seen_by` takes an audience, not a player's number: write only({0}) for player {0}."


def audience_fault(game: CardGame) -> str | None:
    """Catches `seen_by=1` for `only(1)`. As a mask 1 is player 0, so this takes a second sign."""
    seats, places = game.num_players(), set[tuple[int, int | None, bool]]()
    for state in _states(game, random.Random(0)):
        packets = [(pile.packet.seen_by, pile.packet.to) for pile in state.position.deal.piles]
        for audience, owner in packets + [(z.seen_by, z.owner) for z in state.position.zones()]:
            places.add((audience, owner, isinstance(audience, Audience)))
    plain = {audience for audience, _, is_named in places if not is_named}
    if max(plain, default=0) >= seats:
        return None  # no player has that number, so the author knows masks
    suspects = {n for n, owner, is_named in places if n == owner and not is_named}
    if plain >= set(range(seats)) or any(n > 0 and is_named for n, _, is_named in places):
        suspects |= plain & _typed_audiences(game)
    dealt = [pile.packet for pile in game.opening.deal.piles]
    if [p.seen_by for p in dealt if type(p.seen_by) is int and p.seen_by >= 0] == [*range(seats)]:
        suspects.add(1)
    return AS_A_MASK.format(min(suspects - {0})) if suspects - {0} else None


def doubts(game: CardGame) -> Iterator[str]:
    """What may be wrong, though the game can be solved and played."""
    if (typed := _typed_audiences(game)) - {0} and max(typed) < game.num_players():
        yield AS_A_MASK.format(max(typed))
    rng = random.Random(0)
    states = [state for state in _states(game, rng) if state.current_player() >= 0]
    moves = (event for state in states for event in state.position.log if event[0] >= 0)
    if not game.about.hidden_cards and any(event[3] != EVERYONE for event in moves):
        yield "it has secret moves, which bots see unless `About` has hidden_cards=True."
    for state in rng.sample(states, min(len(states), GAMES * STATES_A_GAME)) * game.hidden_cards:
        if doubt := _unfairness(state, rng):
            yield f"it cannot be resampled fairly. {doubt} Solving it is not affected."
            return


def _unfairness(state: CardState, rng: random.Random) -> str | None:
    """Sets a game's own draws for one state beside those for another that looks the same."""
    player, game = state.current_player(), state.get_game()
    replayer = replayer_of(state, player)
    replayer.most_steps = MOST_STEPS
    is_own = has_own_determinizer(state.position, player)
    try:
        actions = replayer.using(None)(rng.random).actions
    except NothingFits:
        slow = "Few deals fit what a player sees, so bots may give up: define `determinizer`."
        return None if is_own else slow
    if not is_own:
        return None
    pair = (state, state_after(game, actions))
    first, second = (vars(twin.position) for twin in pair)
    kept = {n for n in first.keys() & second.keys() - RECORDS if first[n] != second[n]}
    for twin in pair:
        determinize = determinizations(twin, player)
        for _ in range(SAMPLES * bool(kept)):
            sample, true = determinize(rng.random), twin.position
            kept = {n for n in kept if n[0] != "_" and getattr(sample, n, ()) == getattr(true, n)}
    return f"Bots see the true `{min(kept)}`, which player {player} cannot." if kept else None


def _states(game: CardGame, rng: random.Random) -> Iterator[CardState]:
    for _ in range(GAMES):
        state = game.new_initial_state()
        while not state.is_terminal() and state.move_number() < MOST_STEPS:
            yield state
            odds = state.chance_outcomes() if state.is_chance_node() else None
            if state.is_simultaneous_node():
                state, players = state.clone(), range(game.num_players())
                state.apply_actions([rng.choice(state.legal_actions(p)) for p in players])
            else:
                action = drawn(odds, rng.random) if odds else rng.choice(state.legal_actions())
                state = state.child(action)


def _typed_audiences(game: CardGame) -> set[int]:
    """The bare numbers that the source of the rules gives as `seen_by`."""
    try:
        source = ast.parse(textwrap.dedent(inspect.getsource(game.rules)))
    except (OSError, TypeError, SyntaxError):
        return set()
    given: list[Any] = []
    for call in (node for node in ast.walk(source) if isinstance(node, ast.Call)):
        if place := {"Packet": 1, "Zone": 2}.get(ast.unparse(call.func).rpartition(".")[2]):
            given += call.args[place : place + 1]
            given += [word.value for word in call.keywords if word.arg == "seen_by"]
    values = [node.value for node in given if isinstance(node, ast.Constant)]
    return {value for value in values if isinstance(value, int)}
