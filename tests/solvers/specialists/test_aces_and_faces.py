import collections
import dataclasses
import os
import random

import numpy as np
import pytest

import rehydrate
from rehydrate import RehydrateError
from rehydrate.analysis import move_values
from rehydrate_games.aces_and_faces import CALL, FIRST_CELL_ACTION, SIDE, SPAN, cells_within
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.request import Request
from rehydrate_solvers.search import compiled
from rehydrate_solvers.search.alpha_beta import AlphaBeta
from rehydrate_solvers.solve import Job
from rehydrate_solvers.specialists import deal_search
from rehydrate_solvers.specialists.aces_and_faces import claims, kernel, openings, verify
from rehydrate_solvers.specialists.aces_and_faces.claims import AcesAndFacesSearch
from rehydrate_solvers.specialists.aces_and_faces.lookups import lookups
from rehydrate_solvers.specialists.aces_and_faces.symmetry import IMAGES, board_key
from rehydrate_solvers.specialists.aces_and_faces.turns import winning_cells
from rehydrate_solvers.tables.cache import known_table
from rehydrate_solvers.tables.table import StrategyTable
from rehydrate_solvers.verify.table import verify_table

# From an independent solver, written in C.
REFERENCE = [
    ("floating", "AD-d4-JH-b4-JC-e7-KD-b5-QS-b7-QD-d6-JD-e6-AS-e5-KH-d5-KC-c5-QC-e4", 0),
    ("floating", "KS-d4-JD-e7-JS-f4-AH-f6-QS-f5-KD-c6-KH-e5-QD-c5-AD-c4-JC", 1),
    ("floating", "QH-d4-KD-e6-QC-f5-AS-c7-QD-e4-JH-d7-AH-f7-KC-e7", -1),
    ("floating", "AS-d4-KC-f3-KS-c2-JD-c3-KD-d2-JH-e2-QH", 0),
    ("floating", "KC-d4-QS-d7-KH-g4-AD-g7-AH-e6-QH-f6-JH-f5", 0),
    ("floating", "JC-d4-KD-f4-KS-c1-JH-c2-KC-c4-QH-e2-AD-f1-AC", 1),
    ("touching", "QS-d4-KD-d3-JD-e3-JC-c3-AH-d2-QH-f2-QD-f4-AS", -1),
    ("touching", "AC-d4-QD-e3-AS-f2-KH-f1-JS-d3-JH-g3-KS-d2", 1),
    ("fixed", "AC-a3-QS-b1-KS-a2-JS-d4-KC-a1-QD-c2-JH-b3-AH-c4-QH", 1),
    ("fixed", "QH-d2-JS-a1-AD-a3-KD-c1-QD-d4-KS-c3-JC-b1", -1),
    ("fixed", "QC-d3-AH-d1-AC-c2-AD-c3-QD-a3-KH-b3", 0),
]
GRIDS = ["floating", "touching", "fixed"]
slow = pytest.mark.skipif(not os.environ.get("REHYDRATE_SLOW_TESTS"), reason="takes a while")


def game_of(grid="floating", opening=""):
    return rehydrate.load_game(f"aces_and_faces(grid={grid},opening={opening})")


def careful_game(grid, rng):
    """Positions of a game in which nobody hands over a win if they can help it.

    Half of the games keep the cards close, so that the edges stay open for long.
    """
    position, keeps_close = game_of(grid).opening, rng.random() < 0.5

    def prior(action):
        if position.handed is None:
            return not winning_cells(position.child(action))
        room = position.in_reach & cells_within(SIDE - 1, action - FIRST_CELL_ACTION)
        return keeps_close * len(room)

    while not position.is_terminal():
        yield position
        actions = position.legal_actions()
        shuffled = rng.sample(actions, len(actions))
        if position.handed is None:
            position = position.child(next(filter(prior, shuffled), shuffled[0]))
        else:
            position = position.child(max(shuffled, key=prior))


def quiet_positions(grid, placed, count):
    """With a card in hand that wins nowhere."""
    rng, found = random.Random(placed), []
    while len(found) < count:
        turns = [p for p in careful_game(grid, rng) if p.handed is not None]
        found += [p for p in turns[placed : placed + 1] if not winning_cells(p)]
    return found


def value_by_the_rules(position, known):
    """Player 0's, by minimax on the Python game that stops at a win."""
    key = position.position_key()
    if key not in known:
        sign, best = 1 - 2 * position.player, -1
        if position.is_terminal() or winning_cells(position):
            best = sign * position.returns()[0] if position.is_terminal() else 1
        for action in position.legal_actions():
            if best < 1:
                best = max(best, sign * value_by_the_rules(position.child(action), known))
        known[key] = sign * best
    return known[key]


@pytest.mark.parametrize(("grid", "opening", "value"), REFERENCE)
def test_reference_values(grid, opening, value):
    assert AcesAndFacesSearch().value(game_of(grid, opening).opening, Budget()) == value


@pytest.mark.parametrize("grid", GRIDS)
def test_the_whole_game_is_a_draw_by_its_book(grid):
    table = known_table(game_of(grid))
    assert (table.value, table.status, table.header.finished) == (0, "exact", True)


def test_the_floating_book_agrees_with_the_fixed_one_once_the_edges_settle():
    floating, fixed = (
        known_table(game_of(grid)).specialist.stored for grid in ("floating", "fixed")
    )
    walled = {key: value for key, value in floating.items() if key >> 16 & 1}
    assert walled.items() <= fixed.items()
    assert set(walled.values()) == {-1, 0}


@slow
@pytest.mark.parametrize("grid", GRIDS)
def test_the_book_agrees_with_a_search_that_remembers_next_to_nothing(grid):
    """So no value rests on the kernel's keys."""
    table, rng = known_table(game_of(grid)), random.Random(0)
    tree, stored = openings.Openings(table.game.opening, Budget()), table.specialist.stored
    decided = [key for key in tree.last if stored[key]]
    for key in rng.sample(decided, min(8, len(decided))) + rng.sample(tree.last, 8):
        assert AcesAndFacesSearch(0).own_value(tree.positions[key], Budget()) == stored[key]


@slow
@pytest.mark.parametrize("grid", GRIDS)
def test_the_whole_game_is_a_draw_by_search_alone(grid):
    assert AcesAndFacesSearch(21).value(game_of(grid).opening, Budget()) == 0


@pytest.mark.parametrize("grid", GRIDS)
def test_every_move_is_valued_as_by_the_general_search(grid):
    ours, general, values = AcesAndFacesSearch(), AlphaBeta(-1, 1), set()
    for start in quiet_positions(grid, 11, 5):
        position = start
        while not position.is_terminal():
            for action in position.legal_actions():
                true = general.value(position.child(action), Budget())
                assert ours.value_after(position, action, Budget()) == true
                values.add(true)
            position = position.child(ours.best_action(position, Budget()))
        assert position.returns()[0] == general.value(start, Budget())
    assert values == {-1, 0, 1}


@pytest.mark.parametrize("grid", GRIDS)
def test_the_endgame_shortcuts_agree_with_the_rules(grid):
    """The kernel takes them just below its root: from ten cards placed, and from eleven."""
    search, known = AcesAndFacesSearch(), {}
    for position in quiet_positions(grid, 9, 1) + quiet_positions(grid, 10, 4):
        assert search.value(position, Budget()) == value_by_the_rules(position, known)


@pytest.mark.parametrize("grid", GRIDS)
def test_a_value_is_the_best_of_the_next_values(grid):
    """Each turn moves the root, and with it what the table and the shortcuts answer."""
    search, values = AcesAndFacesSearch(), set()
    for placed, count in ((5, 1), (6, 2), (7, 4), (8, 8), (9, 12), (10, 12), (11, 12)):
        for position in quiet_positions(grid, placed, count):
            fresh, best = AcesAndFacesSearch(10), max if position.player == 0 else min
            following = [fresh.value(position.child(a), Budget()) for a in position.legal_actions()]
            assert search.value(position, Budget()) == best(following)
            values.update(following)
    assert values == {-1, 0, 1}


@pytest.mark.parametrize("grid", GRIDS)
def test_the_kernel_lists_the_turns_that_the_rules_allow(grid):
    """All but those that hand over a win. Its first call stops once it has played one of them."""
    rng = random.Random(0)
    for position in [p for _ in range(4) for p in careful_game(grid, rng)]:
        if position.handed is None or not position.left or winning_cells(position):
            continue
        boards = {a - FIRST_CELL_ACTION: position.child(a) for a in position.legal_actions()}
        cells = rng.sample(sorted(boards), min(3, len(boards)))
        stack, status = claims.kernel_arrays(position, claims.WIN)
        answer = kernel.prove(lookups(), stack, compiled.aligned_table(4), status, 1)
        frame, after = stack[len(position.placed) :][:2]
        moves = frame[kernel.MOVES :][: frame[kernel.MOVES_LEFT]].tolist()
        turns = set(map(kernel.unpack_move, moves))
        if answer == kernel.UNKNOWN:
            turns.add((frame[kernel.CELL], after[kernel.CARD]))
            next_cells = boards[frame[kernel.CELL]].open_cells()
            assert after[kernel.REACH] & after[kernel.NEAR] == sum(1 << c for c in next_cells)
        assert {cell for cell, _ in turns} <= set(boards)
        for cell in cells:
            safe = {card for card in position.left if not winning_cells(boards[cell].child(card))}
            assert {card for at, card in turns if at == cell} == safe


def test_pausing_and_a_tiny_table_change_nothing(monkeypatch):
    positions = quiet_positions("floating", 6, 4)
    values = [AcesAndFacesSearch().value(position, Budget()) for position in positions]
    monkeypatch.setattr(compiled, "POSITIONS_PER_CALL", 7)
    assert [AcesAndFacesSearch(0).value(position, Budget()) for position in positions] == values


def test_every_symmetry_keeps_the_ten_lines():
    rows = [range(SIDE * row, SIDE * row + SIDE) for row in range(SIDE)]
    lines = {frozenset(line) for line in [*rows, *zip(*rows, strict=True)]}
    lines |= {frozenset([0, 5, 10, 15]), frozenset([3, 6, 9, 12])}
    assert len(set(map(tuple, IMAGES))) == 32
    for image in IMAGES:
        assert {frozenset(image[cell] for cell in line) for line in lines} == lines


def test_stored_keys():
    def key(opening, grid="floating"):
        return board_key(game_of(grid, opening).opening)

    assert (key(""), key("KS-d4"), key("KS-d4", "fixed")) == (0, 1, 0x10001)
    assert key("KS-d4-QH-e4") == key("AC-d4-JD-d3") == 0b10_10_10_00 << 17 | 0b11
    assert key("KS-d4-QH-g7") == key("KS-b2-QH-c3", "fixed") != key("KS-d4-QH-e5")
    assert key("KS-d4-QH-e4") != key("KS-d4-QS-e4")


@pytest.mark.parametrize("grid", GRIDS)
def test_a_board_has_the_key_of_its_images(grid):
    rng = random.Random(0)
    for position in quiet_positions(grid, 4, 10):
        traits, flips = rng.sample(range(4), 4), rng.randrange(16)
        image = game_of(grid).opening
        for cell, card in position.placed:
            row, column = divmod(cell, SPAN)
            turned = SPAN * column + image.settings.span - 1 - row
            changed = sum((card >> trait & 1) << bit for bit, trait in enumerate(traits)) ^ flips
            image = image.child(changed).child(FIRST_CELL_ACTION + turned)
        assert board_key(image) == board_key(position)


@pytest.fixture
def late_book(monkeypatch):
    """A book that ends at ten cards, with wins and losses in it and quick to prove."""
    monkeypatch.setattr(openings, "BOOK_CARDS", 10)
    return game_of("floating", "KC-d4-QS-d7-KH-g4-AD-g7-AH-e6-QH-f6-JH-f5-AC-e4")


def changed(table, change, **header):
    keys, values = (table.extras[name].copy() for name in ("board_key", "board_value"))
    keys, values = change(keys, values)
    extras = {"board_key": keys, "board_value": values}
    return StrategyTable(
        table.game, dataclasses.replace(table.header, **header), table.rows, extras
    )


def test_a_book_gives_the_values_that_search_gives(late_book):
    table, search = rehydrate.solve(late_book), AcesAndFacesSearch()
    assert table.value == search.value(late_book.opening, Budget())
    assert set(table.extras["board_value"].tolist()) == {-1, 0, 1}
    rng = random.Random(0)
    for _ in range(10):
        state = late_book.new_initial_state()
        while not state.is_terminal() and (row := table.stored_row(state, state.current_player())):
            sign = 1 - 2 * row.player
            true = [sign * search.value(state.position.child(a), Budget()) for a in row.actions]
            assert row.values == true
            assert true[row.probabilities.index(1)] == max(true)
            state.apply_action(rng.choice(row.actions))
        assert state.is_terminal() or len(state.position.placed) == 10
    verdict = verify_table(table, Budget())
    assert (verdict.ok, verdict.unchecked, verdict.values) == (True, [], table.values)


def test_verify_catches_a_tampered_book(late_book):
    table = rehydrate.solve(late_book)
    tree, stored = openings.Openings(late_book.opening, Budget()), table.specialist.stored

    def storing(values):
        keys = sorted(values)
        return lambda *_: (np.array(keys), np.array([values[key] for key in keys], np.int16))

    def fault(change, quick=False, **header):
        return " ".join(verify_table(changed(table, change, **header), Budget(), quick).faults)

    root, last = board_key(late_book.opening), tree.last[0]
    assert "is worth" in fault(storing(stored | {root: (stored[root] + 2) % 3 - 1}), quick=True)
    assert "lacks 1 board" in fault(lambda keys, values: (keys[1:], values[1:]), quick=True)
    assert "do not belong" in fault(storing(stored | {5: 0}), quick=True)
    assert "the table says" in fault(storing(stored), quick=True, values=[0.5, -0.5])
    # These lies agree with all the rest of the book, so only a search can show them.
    one_lie, own = tree.backed_up(stored | {last: (stored[last] + 2) % 3 - 1})
    assert "is worth" in fault(storing(one_lie), values=[own, -own])
    all_lies, own = tree.backed_up(dict.fromkeys(stored, -1))
    assert "is worth" in fault(storing(all_lies), quick=True, values=[own, -own])


def test_a_book_with_damaged_arrays_is_refused(late_book):
    table = rehydrate.solve(late_book)
    for change in (
        lambda k, v: (k[::-1].copy(), v),
        lambda k, v: (k, v[1:]),
        lambda k, v: (k, v + 1),
    ):
        changed(table, change).save("damaged.safetensors")
        with pytest.raises(RehydrateError, match="damaged"):
            rehydrate.load_table("damaged.safetensors")


def test_a_stopped_book_keeps_its_value_and_resumes(late_book, tmp_path):
    def stop_half_way(progress):
        budget.interrupted = "Filling" in progress.stage and progress.done > progress.total / 2

    whole, file = rehydrate.solve(late_book), tmp_path / "book.safetensors"
    budget = Budget(on_progress=stop_half_way)
    part = Job(Request(late_book), budget).run(file)
    assert (part.header.finished, part.value) == (False, whole.value)
    assert 0 < len(part.specialist.stored) < len(whole.specialist.stored)
    assert verify_table(part, Budget()).values == whole.values
    seen = []
    resumed = Job(Request(late_book), Budget(on_progress=seen.append)).run(file, resume=True)
    assert resumed.specialist.stored == whole.specialist.stored
    assert min(p.done for p in seen if "Filling" in p.stage) == len(part.specialist.stored)


def test_a_quick_check_of_the_shipped_book_says_what_it_skipped(monkeypatch):
    monkeypatch.setattr(verify, "QUICK_BOARDS", 3)
    verdict = verify_table(known_table(game_of()), Budget(), quick=True)
    assert (verdict.ok, verdict.values) == (True, None)
    assert "16,474 of the book's 16,477" in verdict.unchecked[0]


def test_solve_answers_in_mid_game():
    grid, opening, value = REFERENCE[2]
    by_moves = rehydrate.solve("aces_and_faces", after=opening.replace("-", ","))
    by_opening = rehydrate.solve(game_of(grid, opening))
    for table in (by_moves, by_opening):
        assert (table.value, table.status) == (value, "exact")
        assert verify_table(table, Budget()).ok


def test_an_early_position_is_solved_from_the_shipped_book(monkeypatch):
    monkeypatch.delattr(AcesAndFacesSearch, "own_value")
    table = rehydrate.solve(game_of("floating", "KS-d4-QH-e4-KD-f4"))
    values = move_values(table)
    assert [values[f"give {ruler}"] for ruler in ("QC", "QS", "QD", "KC", "KH")] == [-1] * 5
    assert rehydrate.solve("aces_and_faces", after="KS,d4,QH,e4,KD,f4,QC").value == 1


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("seat", [0, 1])
def test_the_bot_keeps_all_that_a_blunder_gives_it(grid, seat, monkeypatch):
    """Its searches are counted in positions, of which a second holds several million."""
    game, rng, spent = game_of(grid), random.Random(seat), collections.Counter()
    bot = rehydrate.make_bot(game, player=seat, level="best")
    judge, state = AcesAndFacesSearch(), game.new_initial_state()
    monkeypatch.setattr(Budget, "spend", lambda _, positions, *__: spent.update(all=positions))
    while not state.is_terminal():
        if state.current_player() != seat:
            state.apply_action(rng.choice(state.legal_actions()))
            continue
        spent.clear()
        before, action = state.position, bot.step(state)
        assert bot.last_status in (None, "exact")
        assert spent["all"] <= (0 if openings.is_early(before) else 4_000_000)
        state.apply_action(action)
        if not openings.is_early(before):
            assert judge.value(state.position, Budget()) == judge.value(before, Budget())
    assert state.returns()[seat] >= 0


def test_the_bot_wins_after_the_earliest_blunder_that_the_book_knows():
    game = game_of("floating", "AC-d4-JC-d3-QC-c4-KC")
    state, bots = game.new_initial_state(), [rehydrate.make_bot(game, player) for player in (0, 1)]
    blunder = next(move for move in bots[0].advise(state) if move.label == "place c3")
    assert (blunder.value, blunder.probability, blunder.status) == (-1, 0, "exact")
    state.apply_action(blunder.action)
    while not state.is_terminal():
        state.apply_action(bots[state.current_player()].step(state))
    assert state.returns() == [-1, 1]


def test_the_bot_wins_at_once_if_it_can_and_does_not_hand_over_a_win():
    for position in [p for p in careful_game("floating", random.Random(3)) if len(p.placed) > 5]:
        action = AcesAndFacesSearch(10).best_action(position, Budget())
        if position.handed is not None:
            assert action in (winning_cells(position) or position.legal_actions())
        elif any(not winning_cells(position.child(card)) for card in position.left):
            assert not winning_cells(position.child(action))


def test_an_export_lists_every_early_choice():
    table = rehydrate.solve(game_of("touching", "KS-d4-QH-e4-KD-f4"))
    rows = list(table.specialist.rows())
    assert [row.key for row in rows[:2]] == ["1 KSd4 QHe4 KDf4 ..", "0 KSd4 QHe4 KDf4 AC"]
    assert len(rows) == 1 + 13


@pytest.mark.parametrize("seed", range(12))
def test_with_calls_each_move_has_the_value_of_a_plain_search(seed):
    """Nobody calls on the way, so lines are overlooked."""
    game, rng = rehydrate.load_game("aces_and_faces(call_lines=true)"), random.Random(seed)
    position = game.opening
    for _ in range(25 + seed % 8):
        position = position.child(rng.choice([a for a in position.legal_actions() if a != CALL]))
    ours, plain = deal_search(game), AlphaBeta(-1, 1)
    for action in position.legal_actions():
        value = plain.value(position.child(action), Budget())
        assert ours.value_after(position, action, Budget()) == value
    best = position.child(ours.best_action(position, Budget()))
    assert plain.value(best, Budget()) == plain.value(position, Budget())


def test_with_calls_the_bot_opens_from_the_book():
    game = rehydrate.load_game("aces_and_faces(call_lines=true)")
    advice = rehydrate.make_bot(game, 0, think_seconds=0.1).advise(game.new_initial_state())
    assert {(move.value, move.status) for move in advice} == {(0, "exact")}
