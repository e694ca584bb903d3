import itertools
import random

import pytest

import rehydrate
from helpers import labels, played, random_game
from tables_of_cards import cards_in_zones, deal, determinizations, stock_of

ALSO_CONFORMS = ["small,rounds=2,rules=1.ban.higher.S"]

TWO_RULES = (
    "mini_mao(hand_size=4,rules=0.ban.C.H-2.ban.face.red,"
    f"{deal('9H 2S 3S 4S', '5C KS KC 5S', '2D 3D 4D 5D', 'AD')})"
)


def objectors(state):
    return [objection.inventor for objection in state.position.objections]


@pytest.mark.parametrize(("card", "who"), [("5S", []), ("5C", [0]), ("KS", [2]), ("KC", [0, 2])])
def test_every_inventor_concerned_objects_and_the_penalty_is_one_card(card, who):
    assert len(labels(played(TWO_RULES, "play 9H"))) == 4
    state = played(TWO_RULES, "play 9H", f"play {card}")
    assert (objectors(state), len(state.position.hands[1])) == (who, 5 if who else 3)
    assert (state.position.top.name, state.current_player()) == ("9H" if who else card, 2)


def test_the_seat_after_the_latest_inventor_opens_with_any_card():
    state = played(TWO_RULES)
    assert state.current_player() == 0
    assert all(len(state.child(a).position.hands[0]) == 3 for a in state.legal_actions())


def test_a_rule_binds_its_inventor_even_on_the_last_card():
    game = f"mini_mao(players=2,hand_size=2,rules=0.ban.C.H-1.ban.D.D,{deal('7C 3S 2S 2H AD')})"
    state = played(game, "play 3S", "play 2H")
    assert list(labels(state)) == ["play 7C"]
    state.apply_action(labels(state)["play 7C"])
    assert (objectors(state), str(state.position.hands[0])) == ([0], "(AD, 7C)")


def test_with_no_refusal_the_starter_goes_out_first():
    hands = deal("2S 3S 4S 5S 6S", "2H 3H 4H 5H 6H", "2D 3D 4D 5D 6D")
    states = random_game(
        rehydrate.load_game(f"mini_mao(rounds=1,rules=0.ban.C.H,{hands})"), random.Random(0)
    )
    assert (len(states[-1].history()), states[-1].returns()) == (13, [-0.5, 1, -0.5])


@pytest.mark.parametrize(
    ("parameters", "order"),
    [
        ("players=2", [-1, -1, 0, 0, 0, 1, 1, 1, 0]),
        ("players=3", [-1, -1, -1, 0, 0, 0, 1]),
        ("players=3,invent_first=true", [0, 0, 0, -1, -1, -1, 1]),
    ],
)
def test_who_invents_and_when(parameters, order):
    game = rehydrate.load_game(f"mini_mao(hand_size=1,rounds=1,{parameters})")
    assert [s.current_player() for s in random_game(game, random.Random(0))[:-1]] == order


def test_only_ones_own_rule_may_not_be_repeated():
    game = f"mini_mao(players=2,hand_size=1,{deal('2S 3S')})"
    rule = ("ban", "clubs", "on hearts")
    assert "on hearts" not in labels(played(game, *rule, *rule, "play 2S", *rule[:2]))


def test_nothing_shows_a_rule_but_objections():
    game = f"mini_mao(players=3,hand_size=2,{deal('2S 3S 4S 5S 6S 7S')})"
    rules = [("ban", "clubs", "on hearts"), ("require", "higher", "on 9")]
    for moves in range(1, 5):
        states = [played(game, *(*rule, "play 4S")[:moves]) for rule in rules]
        for player in range(3):
            seen = [
                (
                    s.information_state_string(player),
                    s.information_state_tensor(player),
                    s.view(player),
                )
                for s in states
            ]
            assert (seen[0] == seen[1]) == (player != 0)


@pytest.mark.parametrize("parameters", ["players=2", "players=3,grammar=tiny"])
def test_determinized_rules_give_every_verdict_that_was_given(parameters):
    game = rehydrate.load_game(f"mini_mao({parameters},rounds=4,max_turns=25)")
    states = random_game(game, random.Random(3))
    state, verdicts = states[-2], []
    for before, after in itertools.pairwise(states[:-1]):
        if (
            before.current_player() >= 0
            and not before.position.inventors
            and before.position.top is not None
        ):
            (card,), top = before.position.touches(after.history()[-1]), before.position.top
            news = after.position.announcements()[len(before.position.announcements()) :]
            who = {int(line.split()[1]) for line in news if "objects" in line}
            verdicts.append((card, top, len(before.position.secrets), who))
    guesses = {
        tuple(s[:2] for s in position.secrets) for position in determinizations(state, 1, count=4)
    }
    assert len(guesses) > 1
    assert any(who - {1} for *_, who in verdicts)
    for secrets in guesses:
        assert [rule for who, rule in secrets if who == 1] == list(state.position.rules_taken(1))
        for card, top, made, who in verdicts:
            assert {inventor for inventor, rule in secrets[:made] if rule.fires(card, top)} == who


def test_no_card_is_lost_or_doubled():
    game = rehydrate.load_game("mini_mao(ranks=4,hand_size=4,rounds=4,max_turns=40)")
    for seed in range(4):
        states = random_game(game, random.Random(seed))
        for state in (state for state in states if not state.is_chance_node()):
            cards = cards_in_zones(state, "Hand", "Pile") + stock_of(state)
            assert tuple(sorted(cards)) == game.settings.deck
        assert states[-1].position.rounds_played == 4


def test_action_numbers_and_strings_are_pinned():
    game = f"mini_mao(hand_size=2,{deal('2S 3S 9H 5S 5C 7S AD')})"
    assert rehydrate.load_game(game).num_distinct_actions() == 95
    state = played(game, "ban", "clubs", "on hearts", "play 9H", "play 5C")
    assert state.history() == [52, 63, 61, 20, 42]
    assert state.information_state_string(2) == (
        "Player 2: ?? ?? ?? ?? 7S 5C; 0 choose a kind of rule; 0 choose the cards that it is about"
        "; 0 choose the top cards that it acts on; Player 0 has made a secret rule.; 1 play 9H; "
        "2 play 5C; Player 0 objects to 5C on 9H. AD"
    )
