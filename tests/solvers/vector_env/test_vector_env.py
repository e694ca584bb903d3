"""The environment against the Python rules, and its page against the environment."""

import copy
import pickle
import pkgutil
import random
import re

import numpy as np
import pytest

import rehydrate
from helpers import ROOT
from rehydrate import RehydrateError
from rehydrate_solvers.simulators import simulation_of
from rehydrate_solvers.vector_env import layouts

GAMES = [found.name for found in pkgutil.iter_modules(layouts.__path__)]
SHORT = {
    "bugami": "rounds=2,players=3",
    "dracula": "rounds=2",
    "gin_rummy": "knock_below=50,rounds=2",
    "last_man_standing": "size=5,collect=true,players=3",
    "rummy": "ranks=6,players=3,hand_size=5,max_turns=25",
    "six_card_golf": "rounds=2,max_turns=12",
    "thirty_one": "lives=2",
    "verish_ne_verish": "players=3,max_turns=15",
}


def short(name):
    return f"{name}({SHORT.get(name, '')})"


def at_random(step, rng):
    return (rng.random(step.legal_action_mask.shape) * step.legal_action_mask).argmax(1)


def assert_same(step, other):
    for name in step._fields:
        np.testing.assert_array_equal(getattr(step, name), getattr(other, name), name)


class Twin:
    """The Python rules, dealt by the same generator as one of the environment's games."""

    def __init__(self, game, luck):
        self.game, self.bit_of, self.source = game, simulation_of(game).simulator.bit_of, [luck]
        self.deal()

    @staticmethod
    def bits(luck):
        luck[0] = (luck[0] * 6364136223846793005 + 1) % 2**64
        return luck[0] >> 33

    def deal(self):
        self.luck = [self.bits(self.source) << 31 | self.bits(self.source)]
        self.state, self.deck = self.game.new_initial_state(), list(self.game.settings.deck)
        self.draw()

    def draw(self):
        settings = self.game.settings
        while self.state.is_chance_node():
            pile = (deal := self.state.position.deal).open_pile
            stock = self.deck if settings.faces else list(pile.packet.among or deal.stock)
            cards = [settings.kind_of(self.take(stock)) for _ in range(pile.missing)]
            for card in cards if pile.packet.ordered else sorted(cards):
                self.state.apply_action(card)

    def take(self, stock):
        by_bit = {self.bit_of[card]: card for card in stock}
        bit = min(by_bit) if len(stock) == 1 else None
        while bit not in by_bit:
            bit = self.bits(self.luck) >> 25
        stock.remove(by_bit[bit])
        return by_bit[bit]

    def play(self, action):
        self.state.apply_action(action)
        self.draw()
        returns, is_over = self.state.returns(), self.state.is_terminal()
        if is_over:
            self.deal()
        return returns, is_over


@pytest.mark.parametrize("name", GAMES)
def test_it_follows_the_rules_move_for_move_and_shows_nothing_hidden(name):
    env, rng = rehydrate.vector_env(short(name), 2, seed=5, rich=True), np.random.default_rng(0)
    lucks = np.random.SeedSequence(5).generate_state(2, np.uint64).tolist()
    twins, step, endings = [Twin(env.game, luck) for luck in lucks], env.reset(), 0
    sampler, has_hands = random.Random(0).random, "hand" in env.observation_groups
    while endings < 4:
        states = [twin.state for twin in twins]
        legal = [[game, a] for game, state in enumerate(states) for a in state.legal_actions()]
        assert np.argwhere(step.legal_action_mask).tolist() == legal
        assert step.legal_moves[:, :2].tolist() == legal
        assert step.current_player.tolist() == [state.current_player() for state in states]
        if has_hands and not env.game.settings.faces:
            held = np.flatnonzero(step.observation[0, env.observation_groups["hand"]])
            assert held.tolist() == sorted(states[0].position.hands[step.current_player[0]])
        if rng.random() < 0.2:
            alike = [s.resample_from_infostate(s.current_player(), sampler) for s in states]
            seen = env.observe(alike)._replace(rewards=step.rewards, terminated=step.terminated)
            assert_same(step, seen)
        actions = at_random(step, rng)
        step = env.step(actions)
        returns, over = zip(*map(Twin.play, twins, actions.tolist()), strict=True)
        assert step.rewards == pytest.approx(np.array(returns))
        assert tuple(step.terminated) == over
        endings += sum(over)


def test_a_gin_rummy_step_reads_as_its_page_says():
    env = rehydrate.vector_env("gin_rummy", 1, rich=True)
    state = env.game.new_initial_state()
    while state.is_chance_node():  # the two of spades is turned up, and the mover has the next ten
        state.apply_action(state.legal_actions()[0])
    step = env.observe([state.child(env.action_groups["pile"][0])])
    seen = {name: step.observation[0, piece] for name, piece in env.observation_groups.items()}
    assert seen["hand"].nonzero()[0].tolist() == list(range(11))
    assert seen["taken"].nonzero()[0].tolist() == seen["known"].nonzero()[0].tolist() == [0]
    assert (seen["stock"], seen["top"].sum(), seen["step"].tolist()) == (31, 0, [0, 1, 0])
    for _, action, kind, which in step.legal_moves:
        label = state.action_to_string(0, action)
        assert label.startswith(list(env.action_groups)[kind])
        assert label.endswith(env.game.settings.by_number[which].name)
    assert env.feature_groups["deadwood"][64] in step.features  # none, when about to discard


@pytest.mark.parametrize("name", GAMES)
def test_the_page_names_every_group_in_order_and_play_uses_just_those(name):
    env, rng = rehydrate.vector_env(short(name), 64, rich=True), np.random.default_rng(0)
    page = (ROOT / "docs" / "training-agents.md").read_text(encoding="utf-8")
    section = page.partition(f"### `{name}`\n")[2].partition("\n#")[0]
    groups = (
        env.observation_groups,
        env.action_groups,
        env.feature_groups,
        env.move_feature_groups,
    )
    named = [re.findall(r"`(\w+)`", item) for item in section.split("\n- ")[1:]]
    assert [["seat", "round", "scores", *named[0]], *named[1:]] == list(map(list, groups))
    step, on, of_moves = env.reset(), set(), set()
    for _ in range(100):
        on, of_moves = (
            on | set(np.unique(step.features)),
            of_moves | set(np.unique(step.move_features)),
        )
        step = env.step(at_random(step, rng))
    for used, ranges in ((on, groups[2]), (of_moves, groups[3])):
        assert all(used.intersection(span) for span in ranges.values())
        assert not used.difference([-1], *ranges.values())


def test_the_seed_decides_each_game_s_deals_whatever_is_played_beside_it():
    few, many = rehydrate.vector_env("gin_rummy", 2, 1), rehydrate.vector_env("gin_rummy", 9, 1)
    first, step = few.reset(), many.reset()
    assert (first.observation == step.observation[:2]).all()
    assert len(np.unique(step.observation, axis=0)) == 9
    many.step(step.legal_action_mask.argmax(1))
    second = few.reset().observation
    assert (second == many.reset().observation[:2]).all()
    assert (second != first.observation).any()
    assert_same(few.reset(seed=1), first)


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ([0, 2], "Action 2 is not legal in game 1"),
        ([0, -1], "not legal"),
        (np.array([2**64 - 1, 0], np.uint64), "not legal in game 0"),
        ([0, 2**32], "not legal"),
        ([0, 10**30], "not object"),
        ([0.0, 1.0], "not float64"),
        ([True, False], "not bool"),
        ([0], r"shape \(1,\)"),
        ([[0], [0]], r"shape \(2, 1\)"),
        ([[0], 0], "2 whole numbers"),
        (None, "2 whole numbers"),
    ],
)
def test_bad_actions_are_refused_and_change_nothing(actions, cause):
    env = rehydrate.vector_env("gin_rummy", 2)
    step = env.reset()
    step.legal_action_mask[:], step.legal_moves[:] = True, 2  # the caller's own arrays
    unharmed = pickle.loads(pickle.dumps(copy.copy(env)))
    with pytest.raises(RehydrateError, match=cause):
        env.step(actions)
    assert_same(env.step([0, 1]), unharmed.step(np.array([0, 1], ">u2")))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda make: make("kuhn_poker", 1), "no simulator. Choose from: bugami, .*gin_rummy"),
        (lambda make: make("gin_rummy(deal=AS)", 1), "names a deal"),
        (lambda make: make("gin_rummy", 0), "num_envs"),
        (lambda make: make("gin_rummy", 10**9), "at most"),
        (lambda make: make("gin_rummy", 1, -1), "seed"),
        (lambda make: make("gin_rummy", 1).step([0]), "reset"),
        (lambda make: make("gin_rummy", 1).observe([]), "one state"),
        (lambda make: make("gin_rummy", 1).observe([3]), "states must be"),
        (
            lambda make: (env := make("rummy", 1)).observe([env.game.new_initial_state()]),
            "No player",
        ),
        (
            lambda make: make("rummy", 1).observe([make("dracula", 1).game.new_initial_state()]),
            "of dracula",
        ),
    ],
)
def test_a_mistake_is_named(call, cause):
    with pytest.raises(RehydrateError, match=cause):
        call(rehydrate.vector_env)
