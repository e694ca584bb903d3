import gc
import threading
import time

import pytest

import rehydrate
from helpers import random_uptake
from rehydrate.session.session import Session
from rehydrate.web.api import Api
from rehydrate_solvers.bots import pondering
from rehydrate_solvers.bots.pondering import Thinker
from rehydrate_solvers.specialists.uptake import UptakeSearch

DEAL = "uptake(rows=4,cols=4)"


def come_to_rest(thinker):
    deadline = time.monotonic() + 120  # it may have to compile
    while thinker.is_pondering:
        assert time.monotonic() < deadline
        time.sleep(0.002)


@pytest.fixture
def endless(monkeypatch):
    """A search that ends only when it is stopped. Each start releases the semaphore."""
    begun = threading.Semaphore(0)

    def best_action(self, position, budget):
        if threading.current_thread().name != pondering.THREAD_NAME:
            return position.legal_actions()[0]
        begun.release()
        while True:
            budget.spend(0)
            time.sleep(0.002)

    monkeypatch.setattr(UptakeSearch, "best_action", best_action)
    return lambda: begun.acquire(timeout=120)


@pytest.mark.parametrize("name", [DEAL, "uptake(rows=4,cols=4,target=30)", "ohio(small)"])
def test_after_pondering_a_hint_is_the_same_and_needs_little_search(name):
    cold, warm = (Session(rehydrate.load_game(name), 0, "best", 1) for _ in range(2))
    for session in (cold, warm):
        session.deal()
    warm.ponder()
    come_to_rest(warm.thinker)
    pondered = warm.thinker.search.positions
    assert warm.advice(warm.state, 0) == cold.advice(cold.state, 0)
    assert warm.thinker.search.positions - pondered < cold.thinker.search.positions / 2


def test_the_reply_to_any_move_is_ready():
    session = Session(rehydrate.load_game(DEAL), 0, "best", 1)
    session.ponder()
    come_to_rest(session.thinker)
    pondered = session.thinker.search.positions
    for action in session.state.legal_actions():
        session.bots_choices(session.state.child(action))
    assert session.thinker.search.positions - pondered < pondered / 100


def test_a_move_an_undo_a_bot_and_a_dropped_session_each_end_it(endless):
    session = Session(rehydrate.load_game(DEAL), 0, "best", 1)
    thinker, first = session.thinker, session.state.legal_actions()[0]
    for end in (lambda s: s.advance(first), lambda s: s.bots_choices(s.state), Session.undo):
        session.ponder()
        assert endless()
        end(session)
        come_to_rest(thinker)
    session.ponder()
    assert endless()
    del session
    gc.collect()
    come_to_rest(thinker)


def test_a_table_ponders_from_the_deal_until_it_is_left_or_another_opens(endless):
    api = Api(None)

    def opened():
        key = api.ask("start", {"game": "uptake"})[1]["key"]
        assert endless()
        return key, api.tables[key].session.thinker

    (key, first), (_, second) = opened(), opened()
    come_to_rest(first)
    assert api.ask("look", {"key": key})[0] == 200
    assert endless()
    come_to_rest(second)
    assert api.ask("leave", {"key": key}) == (200, {})
    come_to_rest(first)


def test_only_the_latest_thinkers_keep_their_memory():
    game = random_uptake("rows=3,cols=3", 0)
    thinkers = [Thinker(game) for _ in range(pondering.MOST_MEMORIES + 2)]
    searches = [thinker.search for thinker in thinkers]
    for thinker in thinkers:
        thinker.ponder(lambda budget: None)
    kept = [thinker.search is search for thinker, search in zip(thinkers, searches, strict=True)]
    assert kept == [False] * 2 + [True] * pondering.MOST_MEMORIES


def test_a_number_of_simulations_is_not_added_to(endless):
    bot = rehydrate.make_bot(random_uptake("rows=4,cols=4", 1), simulations=5)
    bot.adviser.ponder(bot.game.new_initial_state())
    assert not bot.adviser.thinker.is_pondering
