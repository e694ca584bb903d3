import random

import pytest

import rehydrate
from helpers import labels, played, random_game
from rehydrate_games.parts.cards.card import card_named
from rehydrate_games.parts.families.rule_grammar import CARDS
from rehydrate_solvers.bots.heuristic import heuristic_of
from rehydrate_solvers.bots.heuristics.mini_mao import risk_of


def dealt(name, cards, *moves):
    """Dealt by chance, so that the bot does not know the cards."""
    return played(name, *(f"deal {card}" for card in cards.split()), *moves)


def choice(state, seed=0, simulations=8):
    bot = rehydrate.make_bot(
        state.get_game(), state.current_player(), seed=seed, simulations=simulations
    )
    return state.action_to_string(bot.step(state))


def test_bartok_avoids_a_foul_saves_its_joker_and_makes_the_call():
    state = dealt("bartok(players=2,hand_size=3,rules=ban.C.H)", "9H 4H 9C RJ 2S 3S 4S")
    assert choice(state) == "play 4H"
    assert (
        choice(dealt("bartok(players=2,hand_size=2)", "9H 5S 4H 2S 3S", "play 4H")) == "say Bartok"
    )


def test_bartok_names_a_joker_so_that_its_last_card_can_follow():
    name = "bartok(players=2,hand_size=2,rules=again.any.H)"
    assert choice(dealt(name, "9H 5C RJ 2S 3S", "play RJ")) in ("name 5♥", "name 9♣")


def mao(*moves):
    rule = ("ban", "clubs", "on hearts")
    return dealt("mini_mao(hand_size=3)", "2S 3S 4S 5S 9H 6C 7S 5C 8C", *rule, *moves)


def test_mini_mao_weighs_a_card_by_the_rules_that_still_fit():
    state = mao("play 9H", "play 5C", "deal KD", "play 3S")
    suspects = [
        rule
        for rule in state.get_game().settings.inventable.permitted()
        if rule.fires(card_named("5C"), card_named("9H"))
        and not rule.fires(card_named("3S"), card_named("9H"))
    ]
    for card in state.position.hand:
        refusing = [rule for rule in suspects if rule.fires(card, card_named("3S"))]
        assert risk_of(state.position, card) == pytest.approx(len(refusing) / len(suspects))


def test_mini_mao_shuns_a_card_like_those_refused():
    name = "mini_mao(players=2,hand_size=3,rules=0.ban.C.H)"
    moves = ("play 9H", "play 5C", "deal KD", "play 8C", "deal QD", "play 2C", "deal JD")
    state = dealt(name, "2C 5C TC 9H 8C KC", *moves)
    risks = {card.name: risk_of(state.position, card) for card in state.position.hand}
    assert risks["8C"] == 1 > risks["KC"] > risks["QD"]
    assert choice(state) == "play QD"


def test_mini_mao_does_not_read_even_a_rule_that_the_game_names():
    advice = []
    for rule in ("ban.C.H", "ban.S.H"):
        state = dealt(f"mini_mao(hand_size=2,rules=0.{rule})", "2S 3S 9H 5D 5S 5C", "play 9H")
        advice.append(rehydrate.make_bot(state.get_game(), 2, simulations=30).advise(state))
    assert advice[0] == advice[1]


def test_an_inventor_varies_its_rules_and_stalls_no_round():
    start, rules = dealt("mini_mao(hand_size=2)", "2S 3S 9H 5D 5S 5C"), set()
    for seed in range(12):
        state = start.clone()
        for step in range(3):
            state.apply_action(labels(state)[choice(state, 3 * seed + step)])
        rules.add(state.position.secrets[0].rule)
    assert len(rules) > 6
    for rule in rules:
        assert max(sum(rule.fires(card, top) for card in CARDS) for top in CARDS) < 40


def test_top_card_goes_out_if_it_can_and_otherwise_saves_its_king():
    name = "top_card(players=2,hand_size=3)"
    assert choice(dealt(name, "7 3 4 7 9 9 9")).split()[1] in "34"
    assert choice(dealt(name, "7 7 9 K 9 9 9")) == "top 7"
    assert choice(dealt(name, "7 2 4 K 9 9 9")) in ("under 2", "under 4")


def test_top_card_determinizes_no_match_in_a_hand_that_just_failed():
    moves = ("draw", "deal 9", "deal 9")
    state = dealt("top_card(players=2,hand_size=3)", "A 4 9 Q A 2 2", *moves)
    determinize, sampler = (
        heuristic_of(state.get_game()).determinizer(state, 1),
        random.Random(0).random,
    )
    for _ in range(200):
        assert sum(card.name in "AK" for card in determinize(sampler).hands[0]) <= 2


@pytest.mark.parametrize(
    "name",
    [
        "top_card(players=3,max_turns=60,shot_clock=5,low_kings=true,doubles=true,returns=sips)",
        "top_card(players=8,max_turns=40,one_over=true,face_card_finish=true)",
        "bartok(players=4,rounds=2,max_turns=45,foul_ends_turn=false,returns=margin)",
        "mini_mao(players=2,rounds=4,max_turns=35,invent_first=true,returns=margin)",
    ],
)
def test_determinizations_look_the_same_and_roll_out(name):
    game, rng = rehydrate.load_game(name), random.Random(0)
    heuristic = heuristic_of(game)
    turns = [state for state in random_game(game, rng) if state.current_player() >= 0]
    for state in rng.sample(turns, 12):
        player = state.current_player()
        position = heuristic.determinizer(state, player)(rng.random)
        assert position.view(player) == state.view(player)
        cards = [card for hand in position.hands for card in hand] + [*position.deal.stock]
        assert all(cards.count(card) <= game.settings.kinds.count(card) for card in cards)
        assert choice(state, simulations=3) in labels(state)
