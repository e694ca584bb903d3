"""Whole games between quick, sensible players, and what is counted in each.

A deal's number seeds its shuffles and its players' lots, so two settings or two line-ups can meet
the same cards. Nothing goes by the clock, so every game repeats.
"""

import math
import random
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import rehydrate
from rehydrate.analysis import Estimate, share_of
from rehydrate_games import top_card
from rehydrate_games.parts.chance import one
from rehydrate_games.parts.seats import CHANCE, SIMULTANEOUS, TERMINAL
from rehydrate_games.parts.spiel.game import CardGame, CardState
from rehydrate_solvers.bots.adviser import Adviser
from rehydrate_solvers.bots.depth_limited import DepthLimited
from rehydrate_solvers.bots.heuristic import Heuristic, heuristic_of
from rehydrate_solvers.bots.search_budget import SearchBudget
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.deals import Dealer
from rehydrate_solvers.simulators import has_simulator
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.cache import trained_table

SEED = 0
SLIP = 0.25  # the share of a careless player's moves that are random
LIMITS = {"max_turns": "turns", "max_steps": "steps", "max_hands": "shuffles"}  # and their counters
# These rules of thumb read nothing hidden, so they are spared the cost of determinizing.
READ_NOTHING_HIDDEN = ("diy_card_game", "runger", "top_card")

Player = Callable[[CardState, int, random.Random], int]


class Tally(NamedTuple):
    """Of one game, with all players counted together."""

    returns: tuple[float, ...]
    turns: int  # unbroken runs of one player's moves, forced ones too
    decisions: int  # moves with a choice
    digits: float  # log10 of the product of the numbers of choices
    cut_off: bool  # by the game's limit on its length
    sips: int  # in Top Card

    def share(self, seat: int) -> float:
        """Of the win, which those with the top return split."""
        top = max(self.returns)
        return (self.returns[seat] == top) / self.returns.count(top)

    def edge(self, seat: int = 0) -> float:
        """A seat's share of the win, less a fair share."""
        return self.share(seat) - 1 / len(self.returns)

    @property
    def drawn(self) -> bool:
        return min(self.returns) == max(self.returns)


def at_random(state: CardState, seat: int, rng: random.Random) -> int:
    return one(spiel.actions_of(state.position, seat), rng.random)


def generous(state: CardState, seat: int, rng: random.Random) -> int:
    """For Top Card: leaves the highest target that it can, and then lays most cards."""
    position = state.position
    if position.step is top_card.Step.NAME:
        return position.legal_actions()[-1]
    if position.step is not top_card.Step.PLAY:
        return at_random(state, seat, rng)
    if not (plays := position.plays_open()):
        return top_card.DRAW
    return max(plays, key=lambda play: (play[-1], len(play)))[len(position.laid)]


class Sensible:
    """The cheapest player that knows the game. `kind` says what it goes by."""

    def __init__(self, game: CardGame) -> None:
        self.name, self.heuristic = game.about.name, heuristic_of(game)
        if has_simulator(game):
            usual = trained_table(game)
            self.kind, self.move = "network", self._by_network
            self.table = rehydrate.StrategyTable(game, usual.header, usual.rows, usual.extras)
        elif type(self.heuristic) is Heuristic:  # such a game has a specialist instead
            self.kind, self.move = "bot", self._by_bot
            self.adviser = Adviser(game, None, SEED, think_seconds=None, simulations=1)
        elif isinstance(self.heuristic, DepthLimited):
            self.kind, self.move = "short search", self._by_search
        else:
            self.kind, self.move = "rule of thumb", self._by_thumb

    def carelessly(self, state: CardState, seat: int, rng: random.Random) -> int:
        return (at_random if rng.random() < SLIP else self.move)(state, seat, rng)

    def _by_network(self, state: CardState, seat: int, rng: random.Random) -> int:
        return spiel.draw(self.table.action_probabilities(state, seat).items(), rng)

    def _by_bot(self, state: CardState, seat: int, rng: random.Random) -> int:
        advice = self.adviser.advise(state, seat, with_values=False)
        return spiel.draw([(move.action, move.probability) for move in advice], rng)

    def _by_search(self, state: CardState, seat: int, rng: random.Random) -> int:
        estimate = self.heuristic.search(state, seat, SearchBudget(str(rng.random()), Budget(), 1))
        actions = state.position.legal_actions()
        return spiel.draw(zip(actions, estimate.probabilities, strict=True), rng)

    def _by_thumb(self, state: CardState, seat: int, rng: random.Random) -> int:
        position = state.position
        if getattr(position, "inventors", ()):  # priors do not cover the choice of a new rule
            return self._by_search(state, seat, rng)
        if self.name not in READ_NOTHING_HIDDEN:
            position = self.heuristic.determinizer(state, seat)(rng.random)
        priors = self.heuristic.root_priors(state, position)
        most = max(priors)
        best = [
            a for a, prior in zip(position.legal_actions(), priors, strict=True) if prior == most
        ]
        return best[0] if len(best) == 1 else one(best, rng.random)


class Club:
    """Plays one setting of a game in any of the styles."""

    def __init__(self, setting: str) -> None:
        self.setting, self.game = setting, rehydrate.load_game(setting)
        self.seats, self.sensible = self.game.num_players(), Sensible(self.game)
        self.styles: dict[str, Player] = {
            "sensible": self.sensible.move,
            "careless": self.sensible.carelessly,
            "random": at_random,
            "generous": generous,
        }

    def tallies(self, deals: int, first: str, others: str | None = None) -> list[Tally]:
        """Deals 0, 1 and so on, with one style in the first seat and one in the rest."""
        line_up = (first, *[others or first] * (self.seats - 1))
        return [self.tally(line_up, deal) for deal in range(deals)]

    def tally(self, line_up: Sequence[str], deal: int) -> Tally:
        rngs = [random.Random(f"{SEED} {deal} {seat} {line_up[:2]}") for seat in range(self.seats)]
        players = [self.styles[style] for style in line_up]
        return play(self.game, players, Dealer(f"{SEED} {deal}"), rngs)


def play(
    game: CardGame, players: Sequence[Player], dealer: Dealer, rngs: Sequence[random.Random]
) -> Tally:
    state = game.new_initial_state()
    chances, turns, last_turn, choices = 0, 0, None, []
    while (actor := (position := state.position).current_player()) != TERMINAL:
        if actor == CHANCE:
            state.apply_action(dealer.action(state, chances))
            chances += 1
            continue
        moves = []
        for seat in spiel.movers(position):
            # In the DIY Card Game a player also answers during another's turn.
            turn = (getattr(position, "on_turn", seat), getattr(position, "rounds_played", 0))
            turns, last_turn = turns + (turn != last_turn), turn
            actions = spiel.actions_of(position, seat)
            choices += [len(actions)] * (len(actions) > 1)
            moves.append(players[seat](state, seat, rngs[seat]) if len(actions) > 1 else actions[0])
        if actor == SIMULTANEOUS:
            state.apply_actions(moves)
        else:
            state.apply_action(*moves)
    return Tally(
        returns=tuple(position.returns()),
        turns=turns,
        decisions=len(choices),
        digits=math.fsum(map(math.log10, choices)),
        cut_off=_reached_limit(position),
        sips=sum(getattr(position, "sips", ())),
    )


def _reached_limit(position: Any) -> bool:
    limits = position.settings.parameters
    return any(getattr(position, LIMITS[name]) >= limits[name] for name in LIMITS if name in limits)


def mean_edge(games: Sequence[Tally], seat: int = 0) -> Estimate:
    """With Wilson's interval, as Student's is too narrow for a seat that seldom wins."""
    wins, fair = math.fsum(game.share(seat) for game in games), 1 / len(games[0].returns)
    fewer, more = (
        share_of(deal < whole(wins) for deal in range(len(games)))
        for whole in (math.floor, math.ceil)
    )
    return Estimate(wins / len(games) - fair, fewer.low - fair, more.high - fair)


def columns(name: str, estimate: Estimate) -> dict[str, float]:
    """For a row of a result."""
    return dict(zip((name, f"{name}_low", f"{name}_high"), estimate, strict=True))
