"""What each variant of four games does to length and fairness: results/house-rules.csv.

A variant changes one parameter of its base, and both play the same numbered deals, so a change is
a mean of paired differences. A game that reaches its limit of turns counts with that length, and
with the result that its rules then give.
"""

import json
import statistics
import tempfile
from concurrent.futures import Executor
from pathlib import Path
from typing import NamedTuple

import rehydrate
from playing import SEED, Club, Tally, columns, edge, mean_edge
from rehydrate.analysis import mean_of, share_of
from rehydrate_solvers.support.parallel import LocalWorkers
from writing import write_csv

# By game and base: the changes. Each base comes after the base that it is a change of.
CHANGES = {
    (
        "top_card",
        "",
    ): "free_target=5 free_target=3 free_target=1 one_over=true doubles=true hand_size=5",
    ("top_card", "free_target=5"): "one_over=true doubles=true low_kings=true "
    "face_card_finish=true hand_size=5 decks=2 suits=3 players=2 players=3 players=6",
    ("runger", ""): "wagers=true rules_175=true royal_ladder=true switch=true aces=any fold=false "
    "rungs=4 rungs=5 hand_size=3 hand_size=7 suits=2 rank_set=A23456789T players=3 players=4 "
    "rounds=3",
    ("runger", "wagers=true"): "ante=1 rounds=3",
    ("runger", "wagers=true,rounds=3"): "carry_over=false",
    ("last_man_standing", ""): "kings=true collect=true capture=win capture=lose beaming=true "
    "redeal=ordered redeal=off reserves=false size=5 size=3 players=3 players=4",
    ("diy_card_game", ""): "version=2 version=3 hand_size=1 hand_size=2 need=3 need=5 stores=4 "
    "stores=16 values=4 players=3 players=4 players=8",
    ("diy_card_game", "version=2"): "coins=0 coins=10 supply=6",
}
# Played by `sweep`, and then at random, which shows how much of an effect belongs to the players.
DEALS = {"top_card": 600, "runger": 2000, "last_man_standing": 500, "diy_card_game": 1000}
RANDOM_DEALS = {"runger": 300, "last_man_standing": 100, "diy_card_game": 40}
# Fewer where games drag on, and more where chips make the returns noisy.
OTHER_DEALS = {"diy_card_game(version=3)": 200, "runger(wagers=true,ante=1)": 6000}
ENDLESS_DEALS = 150  # of Top Card without a free target


class Variant(NamedTuple):
    game: str
    base: str
    change: str  # empty for the default game

    @property
    def setting(self) -> str:
        return named(self.game, self.base, self.change)


VARIANTS = [
    Variant(game, base, change)
    for (game, base), changes in CHANGES.items()
    for change in [""] * (not base) + changes.split()
]


def named(game: str, *parameters: str) -> str:
    return f"{game}({','.join(filter(None, parameters))})".removesuffix("()")


def played(variant: Variant, pool: Executor) -> dict[str, list[Tally]]:
    setting = variant.setting
    is_endless = variant.game == "top_card" and "free_target" not in setting
    deals = ENDLESS_DEALS if is_endless else OTHER_DEALS.get(setting, DEALS[variant.game])
    players = {"players": [rehydrate.load_game(setting).num_players()]}  # a sweep of one setting
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "sweep.json")
        options = {"games": deals, "solve": False, "seed": SEED, "progress": True}
        rehydrate.sweep(setting, players, out=out, executor=pool, **options)
        (found,) = json.loads(out.read_text())["work"]["findings"].values()
    styles = {"sensible": [Tally(**game) for game in found["games"]]}
    if variant.game in RANDOM_DEALS:
        styles["random"] = Club(setting).tallies(RANDOM_DEALS[variant.game], "random")
    print(setting, flush=True)
    return styles


def row(variant: Variant, style: str, games: list[Tally], base: list[Tally]) -> dict[str, object]:
    seats, pairs = len(games[0].returns), list(zip(games, base, strict=False))
    means = {
        "turns": [game.turns for game in games],
        "turns_change": [game.turns - other.turns for game, other in pairs],
        "edge_change": [edge(game) - edge(other) for game, other in pairs],
        "first_return": [game.returns[0] for game in games],
    }
    estimates = {name: mean_of(samples) for name, samples in means.items()} | {
        "edge": mean_edge(games),
        "last_edge": mean_edge(games, seat=-1),
        "cut_off": share_of(game.cut_off for game in games),
        "drawn": share_of(game.drawn for game in games),
    }
    cells = variant._asdict() | {"setting": variant.setting, "players": seats, "style": style}
    cells |= {"deals": len(games), "median_turns": statistics.median(means["turns"])}
    for name, estimate in estimates.items():
        cells |= columns(name, estimate)
    return cells


def main() -> None:
    with LocalWorkers() as pool:
        tallies = {variant.setting: played(variant, pool) for variant in VARIANTS}
    rows = [
        row(variant, style, games, tallies[named(variant.game, variant.base)][style])
        for variant in VARIANTS
        for style, games in tallies[variant.setting].items()
    ]
    write_csv("house-rules", rows)


if __name__ == "__main__":
    main()
