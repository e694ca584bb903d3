import collections
import itertools
import random
import re

import networkx
import pytest

import rehydrate
from rehydrate_games.mini_mao.secret_rules import (
    BIT,
    FORBIDDERS,
    Objection,
    Secret,
    after_play,
    all_of,
    any_rule,
    forbidding,
    redrawn,
)
from rehydrate_games.parts.cards.card import ALL_CARDS, card_named
from rehydrate_games.parts.families.rule_grammar import (
    CARDS,
    KINDS,
    PLAIN_TESTS,
    TESTS,
    WORDS,
    Grammar,
    Rule,
    cards_on,
    legal_plays,
    plays_among,
)
from rehydrate_games.parts.families.rule_parser import read_rules

MAO, BARTOK = Grammar(4, 13, must_match=False), Grammar(4, 13, must_match=True)


def rule(text):
    return Rule(*text.split("."))


def is_legal(card, top, *rules):
    plays = legal_plays(map(rule, rules), must_match=True)
    return bool(cards_on(plays, card_named(top)) >> card_named(card) & 1)


def test_how_many_rules_may_be_invented():
    def kinds(grammar):
        return collections.Counter(rule.kind for rule in grammar.permitted())

    effects = dict.fromkeys(["skip", "reverse", "again", "feed"], 934)
    assert kinds(MAO) == {"ban": 850, "require": 760}
    assert kinds(BARTOK) == {"ban": 796, "require": 706, "allow": 865} | effects
    assert len({rule.plays & plays_among(CARDS) for rule in MAO.permitted()}) == 1204
    assert [len(g._replace(tiny=True).permitted()) for g in (MAO, BARTOK)] == [16, 16]
    assert (len(KINDS), len(PLAIN_TESTS), len(TESTS), len(WORDS)) == (7, 26, 36, 43)


def test_a_rule_may_not_jam_the_game():
    for text in ("ban.C.H", "ban.higher.red", "require.other_colour.any"):
        assert rule(text) in MAO.permitted()
    for text in ("ban.any.K", "ban.K.any", "ban.higher.any"):
        assert "jam" in MAO.fault_of(rule(text))


@pytest.mark.parametrize("grammar", [Grammar(3, 2, False), Grammar(2, 4, True)])
def test_permitted_rules_agree_with_a_graph_of_the_plays(grammar):
    pairs = list(itertools.permutations(grammar.cards, 2))
    base = [
        (t, c) for t, c in pairs if not grammar.must_match or c.suit == t.suit or c.rank == t.rank
    ]
    for candidate in random.Random(0).sample(FORBIDDERS, 400):
        graph = networkx.DiGraph((t, c) for t, c in base if not candidate.fires(c, t))
        graph.add_nodes_from(grammar.cards)
        is_fine = len(graph.edges) < len(base) and networkx.is_strongly_connected(graph)
        assert (candidate in grammar.permitted()) == is_fine


def test_masks_of_plays_and_of_rules_agree_with_the_tests():
    rng = random.Random(0)
    for _ in range(2000):
        one, card, top = rng.choice(FORBIDDERS), rng.choice(CARDS), rng.choice(CARDS)
        assert bool(cards_on(one.plays, top) >> card & 1) == one.fires(card, top)
        assert bool(forbidding(card, top) & BIT[one]) == one.fires(card, top)


def test_the_newest_rule_decides():
    assert not is_legal("9C", "9H", "ban.C.H")
    assert is_legal("9C", "9H", "ban.C.H", "allow.9.any")
    assert not is_legal("9C", "9H", "allow.9.any", "ban.C.H")


def test_a_requirement_makes_no_card_legal():
    verdicts = [is_legal(card, "4S", "require.odd.even") for card in ("KS", "QS", "KH")]
    assert verdicts == [True, False, False]


def test_five_plays_give_a_secret_rule_away():
    secrets, left = [Secret(0, rule("ban.C.H"), all_of(MAO))], []
    for play in ("5C 9H", "5D 9H", "KC 2H", "8C 4D", "3S QH"):
        secrets, objectors = after_play(secrets, *map(card_named, play.split()))
        left.append((objectors, secrets[0].suspects.bit_count()))
    assert left == [([0], 166), ([], 31), ([0], 13), ([], 6), ([], 1)]
    assert secrets[0].suspects == BIT[rule("ban.C.H")]


def test_every_rule_of_a_set_is_as_likely():
    rules = [FORBIDDERS[place] for place in (0, 1, 700, 1871)]
    picks = [any_rule(sum(map(BIT.get, rules)), lambda n=n: n / 8) for n in range(8)]
    assert collections.Counter(picks) == dict.fromkeys(rules, 2)


@pytest.mark.parametrize("grammar", [MAO, MAO._replace(tiny=True)])
@pytest.mark.parametrize("count", [2, 5, 12])
def test_several_rules_are_drawn_to_explain_every_verdict(grammar, count):
    rng, secrets, objections, verdicts = random.Random(count), [], [], []
    for true in rng.sample(grammar.permitted(), count):
        secrets.append(Secret(1, true, all_of(grammar)))
        for card, top in (rng.sample(CARDS, 2) for _ in range(30)):
            secrets, objectors = after_play(secrets, card, top)
            verdicts.append((card, top, len(secrets), bool(objectors)))
            objections += [Objection(1, card, top, len(secrets))] * len(objectors)
    for _ in range(5):
        rules = [secret.rule for secret in redrawn(secrets, objections, 0, rng.random)]
        assert len(set(rules)) == count
        for card, top, made, was_refused in verdicts:
            assert any(rule.fires(card, top) for rule in rules[:made]) == was_refused


@pytest.mark.parametrize(
    "typed",
    [
        "ban.C.H-skip.T.any-allow.same_colour.Q",
        " BAN.c.h, Skip.10.ANY, allow.same-color.q ",
        "ban clubs on hearts; skip 10 on any; allow same colour on queens",
        "\ufeffban.♣.♥\r\nskip . t . any \u2013 allow.same_colour.queen.-",
    ],
)
def test_rules_are_read_as_people_type_them(typed):
    game = rehydrate.load_game(f"bartok(rules={typed},players=2)")
    assert game.settings.rules == "ban.C.H-skip.T.any-allow.same_colour.Q"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("bartok(rules=bann.C.H)", "Did you mean ban?"),
        ("bartok(rules=ban.C.evn)", "Did you mean even?"),
        ("bartok(rules=ban.2S.H)", "Test a rank or a suit: 2 or S"),
        ("bartok(rules=ban.C)", "three parts"),
        ("bartok(rules=ban.C.H skip.8.any)", "Join several rules with -"),
        ("bartok(rules=ban.C.higher)", "as in ban.higher.any"),
        ("bartok(rules=ban.any.K)", "jam the game"),
        ("bartok(rules=allow.same_suit.any)", "change no play"),
        ("bartok(rules=skip.K.any,ranks=8)", "change no play"),
        ("bartok(rules=ban.C.H-ban.c.h)", "listed twice"),
        ("bartok(rules=0.ban.C.H)", "has no owner"),
        ("bartok(rules=...)", "names no rule"),
        (f"bartok(rules={'ban.C.H-' * 101})", "Keep it to 100"),
        ("mini_mao(rules=ban.C.H)", "as in 0.ban.C.H"),
        ("mini_mao(rules=3.ban.C.H)", "from 0 to 2"),
        ("mini_mao(rules=0.skip.C.H)", "Use ban or require"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_rule_is_refused_with_its_cause(name, message):
    with pytest.raises(rehydrate.RehydrateError, match=re.escape(message)):
        rehydrate.load_game(name)


def test_every_rule_reads_back_from_its_name_and_from_its_words():
    for one in BARTOK.permitted()[::7]:
        words = f"{one.kind} {TESTS[one.card].word} on {TESTS[one.top].word}"
        assert [typed.rule for typed in read_rules(f"{one}-{words}")] == [one, one]


def test_any_text_gives_a_game_or_one_clear_line():
    rng, outcomes = random.Random(0), collections.Counter()
    scraps = [*WORDS, *".-,; =()\n\0'_²٣İ♥", "10", "99999", "on", "same", ALL_CARDS[52].name]
    for _ in range(1500):
        name, rules = rng.choice(["bartok", "mini_mao"]), rng.sample(MAO.permitted(), 2)
        parts = re.split(r"([.-])", "-".join("1." * (name != "bartok") + str(r) for r in rules))
        for _ in range(rng.randrange(3)):
            place = rng.randrange(len(parts))
            parts[place : place + rng.randrange(2)] = rng.sample(scraps, rng.randrange(3))
        try:
            game = rehydrate.load_game(f"{name}(rules={''.join(parts)})")
        except rehydrate.RehydrateError as error:
            outcomes["refused" if "\n" not in str(error) and len(str(error)) < 600 else error] += 1
        else:
            assert rehydrate.load_game(str(game)).settings == game.settings
            outcomes["loaded"] += 1
    assert set(outcomes) == {"loaded", "refused"}
    assert min(outcomes.values()) > 300
