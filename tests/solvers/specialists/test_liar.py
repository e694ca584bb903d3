import dataclasses
import random

import numpy as np
import pytest

import rehydrate
from certifying import certified, with_changes
from helpers import naive_returns, random_game, slow
from rehydrate.analysis import shipped_table
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.request import Request
from rehydrate_solvers.sequence_form.best_response import certify
from rehydrate_solvers.solve import Job
from rehydrate_solvers.specialists.liar import cuts, solve, symmetry
from rehydrate_solvers.specialists.liar.folding import fold
from rehydrate_solvers.specialists.liar.proof import prove
from rehydrate_solvers.specialists.liar.public import Public, ends_game
from rehydrate_solvers.specialists.liar.strategy import ARRAYS, Strategy

# By a sequence-form linear programme, in an independent program.
REFERENCE = [
    ("ranks=2", 0, 1e-7),
    ("ranks=2,lies=0", 0, 1e-7),
    ("suits=2,ranks=4,lies=0", 0.0476190476, 1e-7),
    ("suits=2,ranks=4", -0.0205714286, 1e-7),
    ("suits=2,ranks=4,challenge=any", 0.009524, 1e-5),
]


def solved(parameters):
    return rehydrate.solve(game(parameters), method="specialist")


def game(parameters):
    return rehydrate.load_game(f"liar({parameters})")


def scrambled(table, seed):
    """A poor table, which a best response can tell from a good one."""
    first = table.extras["set_first"]
    weights = np.random.default_rng(seed).random(first[-1]) ** 3
    totals = np.repeat(np.add.reduceat(weights, first[:-1]), np.diff(first))
    return with_changes(table, class_probability=weights / totals)


@pytest.mark.parametrize(("parameters", "value", "tolerance"), REFERENCE)
def test_reference_values(parameters, value, tolerance):
    table = solved(parameters)
    assert table.value == pytest.approx(value, abs=tolerance)
    assert table.solved


@pytest.mark.parametrize("parameters", ["", "suits=4,ranks=5,hand_size=3,lies=2,challenge=any"])
def test_the_rules_on_bit_masks_are_the_games_own(parameters):
    loaded, rng = game(parameters), random.Random(0)

    def mask(cards):
        return sum(1 << loaded.settings.deck.index(card) for card in cards)

    for _ in range(60):
        position = next(s for s in random_game(loaded, rng) if not s.is_chance_node()).position
        public = Public.start(loaded.settings, mask(position.face_up))
        while True:
            hand, other = (mask(position.hands[p]) for p in (public.mover, 1 - public.mover))
            assert (public.mover, public.moves(hand)) == (position.player, position.legal_actions())
            assert public.could_hold(other)
            for action in filter(ends_game, public.moves(hand)):
                won = position.child(action).returns()[public.mover] > 0
                assert public.wins(action, hand, other) == won
            if not (going_on := [a for a in public.moves(hand) if not ends_game(a)]):
                break
            action = rng.choice(going_on)
            position, public = position.child(action), public.after(action)


@pytest.mark.parametrize(
    "parameters",
    [
        "suits=2,ranks=2,challenge=any",
        "ranks=2,hand_size=1,challenge=any",
        pytest.param("ranks=2,lies=0", marks=slow),
        pytest.param("ranks=2", marks=slow),
    ],
)
def test_the_proof_is_the_general_best_response_on_the_unreduced_tree(parameters):
    table = scrambled(solved(parameters), 0)
    values, exploitability = certified(table.game, table.action_probabilities)
    proof = prove(table.game.settings, Strategy(table.extras), Budget())
    assert exploitability > 0.01
    assert (proof.value, proof.exploitability) == pytest.approx((values[0], exploitability))


@pytest.mark.parametrize(
    "parameters",
    ["suits=2,ranks=3,challenge=any", pytest.param("suits=2,ranks=4,lies=0", marks=slow)],
)
def test_folding_changes_neither_the_value_nor_a_best_response(parameters, monkeypatch):
    table = solved(parameters)
    settings, poor = table.game.settings, Strategy(scrambled(table, 1).extras)
    mirrored, plain = (prove(settings, poor, Budget(), mirror) for mirror in (True, False))
    assert mirrored.best == pytest.approx(plain.best)
    assert mirrored.nodes < plain.nodes
    identity = symmetry.symmetries(settings.suits, settings.ranks)[:1]
    for module in ("cuts", "folding"):
        monkeypatch.setattr(f"{cuts.__package__}.{module}.symmetries", lambda *_: identity)
    unfolded = rehydrate.solve(table.game, method="specialist", target=1e-6)
    assert unfolded.header.evidence["folded_sets"] > 5 * table.header.evidence["folded_sets"]
    assert unfolded.value == pytest.approx(table.value, abs=2e-6)


def test_the_proof_exposes_a_wrong_cut(monkeypatch):
    real = cuts.PublicNode._moves
    monkeypatch.setattr(cuts.PublicNode, "_moves", lambda node, hand, _: real(node, hand, True))
    table = solved("suits=2,ranks=4")
    assert table.header.evidence["cut_exploitability"] < 1e-9
    assert (table.status, table.solved) == ("bounded", False)


def test_action_values_are_those_of_playing_on():
    table = solved("suits=2,ranks=4")
    dealt = next(s for s in random_game(table.game, random.Random(3)) if not s.is_chance_node())
    known = dealt.information_state_string(0)
    rng = random.Random(0)
    determinizations = {
        str(w): w for w in (dealt.resample_from_infostate(0, rng.random) for _ in range(60))
    }
    assert len(determinizations) == 4
    row = table.stored_row(dealt, 0)
    assert row.key == known
    for action, value in list(zip(row.actions, row.values, strict=True))[:3]:
        ends = [
            naive_returns(w.child(action), table.action_probabilities)
            for w in determinizations.values()
        ]
        assert value == pytest.approx(np.mean([end[0] for end in ends]), abs=1e-6)


def test_the_shipped_table_is_solved_and_answers_after_any_play():
    loaded, rng = game(""), random.Random(0)
    bots = [rehydrate.make_bot(loaded, player) for player in (0, 1)]
    table = bots[0].adviser.table
    assert table.exploitability <= 1e-6
    assert table.header.evidence["folded_sets"] == 117_747
    for _ in range(25):
        state = next(s for s in random_game(loaded, rng) if not s.is_chance_node())
        while not state.is_terminal():
            player = state.current_player()
            advice = bots[player].advise(state)
            assert [move.action for move in advice] == state.legal_actions()
            assert sum(move.probability for move in advice) == pytest.approx(1)
            assert all(abs(move.value) < 1 + 1e-6 for move in advice)
            assert bots[player].advise(state.resample_from_infostate(player, rng.random)) == advice
            going_on = [a for a in state.legal_actions() if not ends_game(a)]
            state.apply_action(rng.choice(going_on or state.legal_actions()))


def test_after_a_lie_is_let_pass_the_coach_asks_what_will_show_the_card():
    state = game("").new_initial_state()
    cards = "QS KS KH JD JS JH QD KD QH"  # as `play` deals them with seed 18
    deal = [f"deal {card}" for card in cards.split()]
    for move in [*deal, "lay KH ask hearts", "say 0"]:
        state.apply_action(state.string_to_action(move))
    coach = rehydrate.make_bot(state.get_game(), 0)
    assert [(m.probability, m.status) for m in coach.advise(state)] == [
        (0, "bounded"),
        (1, "bounded"),
    ]
    for move in ["accept", "lay KD ask diamonds", "say 0", "accept"]:
        state.apply_action(state.string_to_action(move))
    advice = coach.advise(state)
    assert {move.status for move in advice} == {"estimated"}
    # The lie is spent, and the hidden card is the jack or the queen of hearts.
    played = {move.label: move.value for move in advice if move.probability}
    assert played.keys() == {"lay QS ask queens", "lay JD ask jacks"}
    assert min(played.values()) == max(move.value for move in advice) > 0.5


def losses(table):
    """By folded set: how far its mix is from its best-valued move."""
    first, odds, values = (table.extras[name] for name in ARRAYS[1:])
    return np.maximum.reduceat(values, first[:-1]) - np.add.reduceat(odds * values, first[:-1])


def test_no_set_of_the_shipped_table_has_an_unsound_mix():
    assert losses(shipped_table("liar")).max() <= 0.02


def test_slips_are_punished_harder_at_no_cost_to_the_proof(monkeypatch):
    request = {"game": game("suits=2,ranks=4"), "method": "specialist", "target": 1e-6}
    sound = rehydrate.solve(**request)
    monkeypatch.setattr(solve, "_punishing", lambda result, *_: result)
    plain = rehydrate.solve(**request)
    # What is left lies behind moves of the player's own that CFR has not quite given up.
    assert (losses(sound) > 0.02).sum() < (losses(plain) > 0.02).sum() / 50
    assert sound.exploitability <= plain.exploitability + 1e-8
    form = fold(sound.game.settings, Budget()).form

    def won_from_random_play(table, seat):
        own = np.concatenate([[1, 1], table.extras["class_probability"]])
        seats = form.by_sequence(form.set_player == seat, True)
        return certify(form, np.where(seats, own, form.uniform())).values[seat]

    assert all(won_from_random_play(sound, s) > won_from_random_play(plain, s) for s in (0, 1))


def test_the_keys_of_stored_tables_stay_as_they_are():
    assert fold(game("small").settings, Budget()).keys[:3].tolist() == [2097158, 2097162, 2097164]


def test_verify_catches_changed_probabilities_values_and_claims():
    table = solved("suits=2,ranks=4,lies=0")
    assert rehydrate.verify(table).ok
    assert any("exploitability is" in f for f in rehydrate.verify(scrambled(table, 0)).faults)
    values = table.extras["class_value"] + np.float32(1e-4)
    assert "action values" in rehydrate.verify(with_changes(table, class_value=values)).faults[0]
    keys = table.extras["set_key"][::-1]
    assert "not the folded" in rehydrate.verify(with_changes(table, set_key=keys)).faults[0]
    table.header = dataclasses.replace(table.header, values=[0.1, -0.1])
    assert not rehydrate.verify(table).ok


@pytest.mark.parametrize("stage", ["Solving", "Proving it in the real game"])
def test_ctrl_c_leaves_an_estimate_that_resumes_to_the_unbroken_table(stage, tmp_path):
    request, out = (
        Request(game("suits=2,ranks=4"), "specialist", target=1e-5),
        tmp_path / "table.safetensors",
    )
    budget = Budget(on_progress=lambda now: setattr(budget, "interrupted", now.stage == stage))
    stopped = Job(request, budget).run(out)
    assert (stopped.status, stopped.header.finished) == ("estimated", False)
    Job(request, Budget()).run(out, resume=True)
    Job(request, Budget()).run(tmp_path / "whole.safetensors")
    assert out.read_bytes() == (tmp_path / "whole.safetensors").read_bytes()


def test_an_export_lists_each_folded_set_once(tmp_path):
    table = solved("small")
    rows = list(table.specialist.rows())
    assert len({row.key for row in rows}) == table.header.evidence["folded_sets"]
    assert rows[0].key == "Player 0 holds KS QH; face up QS"
    rehydrate.export(table, tmp_path / "rows.csv")
    assert len((tmp_path / "rows.csv").read_text().splitlines()) == 1 + sum(
        len(r.actions) for r in rows
    )


def test_a_general_method_gives_a_table_of_rows():
    table = rehydrate.solve(game("small,hand_size=1"), method="cfr+", iterations=2)
    assert next(iter(table.rows)).key.startswith("Player 0:")
    with pytest.raises(rehydrate.RehydrateError, match="No specialist"):
        rehydrate.solve("kuhn_poker", method="specialist")
