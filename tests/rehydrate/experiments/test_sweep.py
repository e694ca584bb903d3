import concurrent.futures
import csv
import json
import random
import re
import shutil
from pathlib import Path

import pytest

import rehydrate
from helpers import DATA, naive_value
from rehydrate import RehydrateError, analysis
from rehydrate.experiments import sweep as sweeping
from rehydrate.experiments.sweep_file import SweepFile
from rehydrate_games.parts.spiel.game import REGISTRY
from rehydrate_solvers.bots.quick import at_random
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.deals import Dealer
from rehydrate_solvers.sweep import tally, worker

GAME, VARY = "top_card(players=2,hand_size=3)", {"max_turns": [2, 12]}


def sweep(game=GAME, vary=VARY, threads=1, **options):
    with concurrent.futures.ThreadPoolExecutor(threads) as pool:
        return rehydrate.sweep(game, vary, executor=pool, **{"games": 13, "solve": False} | options)


def stopped_after(share, out, resume=False):
    def on_progress(now):
        budget.interrupted = now.stage == "Playing" and now.done >= share

    budget, options = Budget(on_progress=on_progress), sweeping.Options(games=13, solve=False)
    sweeper = sweeping.Sweeper(
        rehydrate.load_game(GAME), VARY.items(), options, out, resume, budget
    )
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        return sweeper.run((), pool)


def games_in(path):
    return [found["games"] for found in json.loads(path.read_text())["work"]["findings"].values()]


def test_kuhn_poker_has_its_known_value_and_three_players_an_equilibrium():
    two, three = sweep("kuhn_poker", {"players": [2, 3]}, solve=None).rows
    assert two["status"] == "exact"
    assert [two[f"return_0{end}"] for end in ("", "_low", "_high")] == pytest.approx([-1 / 18] * 3)
    assert (two["return_2"], two["cut_off"], two["draws"]) == (None, None, 0)
    assert 2 <= two["turns"] <= 3
    assert three["status"] == "bounded"
    assert three["return_1"] == pytest.approx(-1 / 48, abs=2e-3)  # Szafron et al. (2013)


def test_each_deal_of_an_open_game_gets_the_value_of_plain_minimax():
    swept = sweep("uptake(rows=3)", {"cols": [3]}, games=4, solve=None, out="u.json", seed=2)
    assert (swept.rows[0]["status"], swept.rows[0]["solved_deals"]) == ("estimated", 4)
    for deal, game in enumerate(games_in(swept.path)[0]):
        state = rehydrate.load_game("uptake(rows=3,cols=3)").new_initial_state()
        while state.is_chance_node():
            state.apply_action(Dealer(f"2 {deal}").action(state))
        assert game["returns"][0] == naive_value(state)


def test_the_figures_are_those_of_the_games_and_settings_meet_the_same_deals():
    swept = sweep(vary={"max_turns": [2, 12], "low_kings": ["no", True]}, out="s.json")
    plain, poured, longer, _ = games_in(swept.path)
    assert plain == poured != longer  # low kings only pour drinks
    row = swept.rows[2]
    assert (row["setting"], row["games"]) == ("max_turns=12, low_kings=False", 13)
    assert row["turns"] == pytest.approx(sum(game["turns"] for game in longer) / 13)
    assert row["return_1"] == pytest.approx(sum(game["returns"][1] for game in longer) / 13)
    assert row["draws"] == sum(game["returns"] == [0, 0] for game in longer) / 13
    assert row["cut_off"] == sum(game["cut_off"] for game in longer) / 13
    assert 0 < row["cut_off_low"] < row["cut_off"] < row["cut_off_high"] < 1
    titles = [axes.get_title("left") for axes in analysis.plot_sweep(swept).axes]
    assert titles == ["Return", "Turns", "Draws", "Cut off by a limit"]


@pytest.mark.parametrize("name", rehydrate.game_names())
def test_a_game_with_a_limit_says_when_it_ends_play(name):
    game = rehydrate.load_game(name)
    limits = {"max_turns", "max_steps", "max_hands"} & set(game.settings.parameters)
    if limits:
        game = game.with_parameters(**dict.fromkeys(limits, 1))
        seats, rng = game.num_players(), random.Random(0)
        games = (tally.play(game, [at_random] * seats, Dealer(n), [rng] * seats) for n in range(20))
        assert any(counted.cut_off for counted, _ in games)
    assert not game.opening.hit_limit


def test_the_seed_alone_decides_the_file_and_the_usual_size(monkeypatch):
    monkeypatch.setattr(sweeping, "USUAL_SECONDS", 0.12)
    first, second, other = (
        sweep(threads=threads, seed=seed, games=None, out="s.csv").path.read_bytes()
        for threads, seed in [(1, 0), (3, 0), (1, 1)]
    )
    assert first == second != other
    (games,) = {int(row["games"]) for row in csv.DictReader(first.decode().splitlines())}
    assert worker.FEWEST_GAMES < games < worker.USUAL_GAMES


@pytest.mark.parametrize("out", [Path("s.csv"), Path("s.json")])
def test_resuming_plays_only_the_rest_and_a_part_spares_the_earlier_file(out, monkeypatch):
    unbroken = sweep(out=out).path.read_bytes()
    part = stopped_after(0.3, out)
    assert (part.path.name, part.finished, part.rows[0]["games"]) == ("s.unfinished.json", False, 5)
    assert stopped_after(0.7, out, resume=True).rows[1]["games"] == 10
    assert out.read_bytes() == unbroken
    played = []
    monkeypatch.setattr(worker, "play", lambda *args: played.append(1) or tally.play(*args))
    assert sweep(out=out, resume=True).path.read_bytes() == unbroken
    assert len(played) == 6
    assert not part.path.exists()


def test_a_stored_part_keeps_its_games():
    stored = Path(shutil.copy(DATA / "format-1" / "sweep.unfinished.json", "."))
    kept = games_in(stored)
    resumed = games_in(sweep(out="sweep.json", resume=True, seed=0).path)
    assert [games[:5] for games in resumed] == kept
    assert list(map(len, resumed)) == [13, 13]


def test_other_work_and_a_changed_file_are_not_resumed():
    text = stopped_after(0.3, Path("s.csv")).path.read_text()
    for options in ({"seed": 1}, {"vary": {"max_turns": [2]}}, {"games": 20}):
        with pytest.raises(RehydrateError, match="differs in its"):
            sweep(out="s.csv", resume=True, **options)
    for damaged in (text[:-9], text.replace('"decisions": ', '"decisions": 1'), "[]", ""):
        Path("s.unfinished.json").write_text(damaged)
        with pytest.raises(RehydrateError, match="not a sweep"):
            sweep(out="s.csv", resume=True)


def test_text_is_safe_from_a_spreadsheet_and_numbers_stay_numbers():
    SweepFile(Path("s.csv"), {}).save([{"name": "=1+1", "return_0": -0.5}], {}, finished=True)
    assert Path("s.csv").read_text().split() == ["name,return_0", "'=1+1,-0.5"]


def test_a_game_that_no_bot_can_search_fairly_is_played_at_random_and_says_so():
    (row,) = sweep("liars_dice", {"numdice": [3]}, games=2, solve=None).rows
    assert (row["played_by"], row["status"]) == ("random play", "estimated")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--vary", "player=2"], "Did you mean players"),
        (["--vary", "players=2,99"], "players=99.* from 2 to 8"),
        (["--vary", "players=2,02"], "comes twice"),
        (["--vary", "players=2", "--vary", " Players=3"], "varied twice"),
        (["--vary", "players"], "NAME=A,B,C"),
        (["--vary", "players="], "no values"),
        (["--vary", "deal='AS"], "closing quote"),
        (["--vary", "deal='AS, 2S',AS 2S"], "deal=AS-2S' comes twice"),
        (["--vary", "max_turns=" + ",".join(map(str, range(1, 66)))], "over 64 settings"),
        (["--vary", "players=2", "--games", 1], "games must be"),
        (["--vary", "players=2", "--games", 10**7], "games in all"),
        (["--vary", "players=2", "--out", "s.txt"], ".csv or .json"),
        (["--vary", "players=2", "--plot", "s.txt"], ".png"),
    ],
)
def test_a_mistake_is_refused_before_any_work(run, arguments, cause):
    status, printed, errors = run("sweep", "top_card", *arguments)
    assert (status, printed, list(Path().iterdir())) == (2, "", [])
    assert re.search(cause, errors)


def test_the_command_sweeps_a_user_s_game_and_draws_it(run, monkeypatch):
    monkeypatch.setenv("REHYDRATE_THREADS", "1")
    monkeypatch.setitem(REGISTRY, "my_runger", None)  # so that it is forgotten afterwards
    Path("my_runger.py").write_text(
        "from rehydrate_games.parts import register\n"
        "from rehydrate_games.runger import Runger\n"
        "@register\n"
        "class Mine(Runger):\n"
        "    about = Runger.about._replace(name='my_runger')\n"
    )
    options = ["--vary", "players=2,3", "--games", 2, "--plot", "p.svg", "--import", "my_runger.py"]
    status, printed, _ = run("sweep", "my_runger", *options)
    assert status == 0
    assert "2 games played by search of 30 simulations" in printed
    assert Path("sweep-my_runger.csv").read_text().count("\n") == 3
    assert "<svg" in Path("p.svg").read_text()
