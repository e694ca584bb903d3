"""What `solve` and `verify` tell a person, and the same as JSON."""

import math
import shlex
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table

from rehydrate.analysis.lines import likeliest_steps
from rehydrate.session.messages import numbered
from rehydrate.terminal.screen import draw_moves, signed, with_cards
from rehydrate.terminal.view import draw_view
from rehydrate.text import printable
from rehydrate_games.parts.spiel.game import CardGame, CardState
from rehydrate_games.registry import game_string, short_name
from rehydrate_solvers.bots.advice import advice_from
from rehydrate_solvers.solve import Job
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.rows import Row
from rehydrate_solvers.tables.table import StrategyTable
from rehydrate_solvers.tables.verdict import Verdict

LONGEST_LINE = 60  # moves


def solve_json(job: Job, table: StrategyTable) -> dict[str, Any]:
    report = {
        "game": game_string(table.game),
        "method": table.method,
        "status": table.status,
        "value": table.value,
        "values": table.values,
        "exploitability": table.exploitability,
        "solved": table.solved,
        "target_met": table.target_met,
        "finished": table.header.finished,
        "settings": table.header.settings,
        "evidence": table.header.evidence,
        "seconds": job.seconds,
        "table": str(job.written),
        "notes": job.notes,
    }
    if table.convergence:
        points = zip(table.convergence, table.convergence_seconds, strict=True)
        report["convergence"] = [
            {"iterations": at, "exploitability": gap, "seconds": None if math.isnan(took) else took}
            for (at, gap), took in points
        ]
    if (row := _first_row(table)) is not None:
        report["best_line"] = _best_line(table)
        report["first_moves"] = [
            {"action": move.action, "label": move.label, "value": move.value}
            | {"probability": move.probability}
            for move in advice_from(row, table.status)
        ]
    return report


class SolveReport:
    """Tells a person of one solve: before the wait, as things are proved, and at the end."""

    def __init__(self, console: Console, job: Job) -> None:
        self.console, self.job = console, job
        self._told_value = self._told_line = False

    def print_start(self) -> None:
        console, request, root = self.console, self.job.request, self.job.root
        console.print(printable(short_name(request.game)), style="bold", soft_wrap=True)
        cards_are_out = isinstance(root, CardState) and not root.is_chance_node()
        if cards_are_out and spiel.hides_nothing(request.game):
            console.print(draw_view(root.view(None), numbered(root.num_players())))
        elif cards_are_out and request.after and (mover := root.current_player()) >= 0:
            console.print(draw_view(root.view(mover), numbered(root.num_players())))

    def print_proved(self, table: StrategyTable) -> None:
        if self._told_value:
            self.console.print(with_cards(f"Best move: {_best_line(table)[0]}"))
            self._print_line(table)
        else:
            self._told_value = True
            self.console.print(f"Proved: {signed(table.value)} for player 0", style="bold")

    def print_end(self, table: StrategyTable, play_options: str) -> None:
        console, job = self.console, self.job
        if not job.request.line_only and (row := _first_row(table)) is not None:
            moves = zip(row.labels, row.probabilities, row.values, strict=True)
            console.print(draw_moves(moves, f"Value to player {row.player}"), "")
        self._print_line(table)
        facts = Table.grid(padding=(0, 2))
        for name, text in _solve_facts(job, table):
            facts.add_row(name, text)
        console.print(facts)
        console.print(printable(f"Wrote {job.written}"), soft_wrap=True)
        if not table.header.finished:
            console.print("Stopped early. To carry on, repeat the command with --resume.")
        elif not table.header.after:
            console.print(printable(f"Play it: rehydrate play {play_options}"), soft_wrap=True)

    def _print_line(self, table: StrategyTable) -> None:
        if not self._told_line and (labels := _best_line(table)):
            self._told_line = True
            line = ", ".join(labels[:LONGEST_LINE]) + ", ..." * (len(labels) > LONGEST_LINE)
            self.console.print(with_cards(f"Best line: {line}"), "")


def play_options(game_name: str, table: StrategyTable, written: Path | None) -> str:
    is_ours = isinstance(table.game, CardGame)
    name = table.game.about.name if is_ours else game_name
    return shlex.join([name, "--table", str(written)])


def _first_row(table: StrategyTable) -> Row | None:
    root = table.root()
    movers = spiel.movers(root) if table.is_searched or table.reader else []
    return table.stored_row(root, movers[0]) if movers else None


def _best_line(table: StrategyTable) -> list[str]:
    """Only pure strategies have one."""
    return [step.label for step in likeliest_steps(table)] if table.is_searched else []


def _solve_facts(job: Job, table: StrategyTable) -> list[tuple[str, str]]:
    header = table.header
    value = f"{signed(table.value)} for player 0"
    if not spiel.has_a_value(table.game):
        value = ", ".join(f"{signed(v)} for player {p}" for p, v in enumerate(table.values))
    if "intervals_95" in header.evidence:
        low, high = header.evidence["intervals_95"][0]
        value += f" in self-play (95%: {low:+.3f} to {high:+.3f})"
    how = [header.settings.get("as", table.method), header.settings.get("search", "")]
    if "iterations" in header.settings:
        how.append(f"{header.settings['iterations']:,} iterations")
    if "decisions" in header.settings:
        how.append(f"{header.settings['decisions']:,} decisions")
    proof = job.seconds.get("proof", 0.0)
    how.append(f"{sum(job.seconds.values()) - proof:.1f} s")
    how.append(f"and {proof:.1f} s to prove it" * (proof >= 0.05))
    facts = [
        ("Value", value),
        ("Status", f"{table.status}: {_meaning(table)}"),
        ("Method", ", ".join(filter(None, how))),
    ]
    if "against_random_95" in header.evidence:
        low, high = header.evidence["against_random_95"]
        against = f"{(low + high) / 2:+.3f} against random play (95%: {low:+.3f} to {high:+.3f})"
        facts.append(("Strength", f"{against}, in {header.evidence['self_play_games']:,} games"))
    lock = header.evidence.get("lock", {})
    if lock:
        within = f"exploitability {lock['exploitability']:.2e} among the rest"
        facts.append(("Lock", f"information sets fixed: {lock['sets']:,}; {within}"))
    for player in lock["players"] if "costs" in lock else []:
        without = signed(lock["values_without"][player])
        cost = f"{lock['costs'][player]:.4g} to player {player}, who gets {without} without it"
        facts.append(("Cost", cost))
    return facts + [("Note", note) for note in [*job.notes, *header.evidence.get("notes", [])]]


def _meaning(table: StrategyTable) -> str:
    gap, players = table.exploitability, table.game.num_players()
    if gap is None:
        return "nothing bounds its exploitability"
    if table.status == "exact":
        proofs = {"lp": "linear programming", "milp": "mixed-integer programming"}
        what = "" if spiel.has_a_value(table.game) else "an equilibrium, maybe one of several, "
        return f"{what}proved by {proofs.get(table.method, 'complete search')}"
    missed = (
        "" if table.target_met else f"; the target {table.header.settings['target']:g} is not met"
    )
    if spiel.has_a_value(table.game):
        return f"exploitability {gap:.2e}, {'solved' if table.solved else 'not solved'}{missed}"
    verdict = "an approximate equilibrium" if table.near_equilibrium else "not an equilibrium"
    return f"NashConv {gap * players:.2e}, {verdict}{missed}"


def verify_json(
    path: Path, status: str | None, verdict: Verdict, table: StrategyTable | None
) -> dict[str, Any]:
    return {
        "file": str(path),
        "game": table and game_string(table.game),
        "status": status,
        "ok": verdict.ok,
        "value": verdict.values and verdict.values[0],
        "exploitability": verdict.exploitability,
        "faults": verdict.faults,
        "unchecked": verdict.unchecked,
    }


def print_verify(console: Console, report: dict[str, Any]) -> None:
    found = "FALSE"
    if report["ok"]:
        found = f"ok, {report['status']}"
        if report["value"] is not None:
            found += f", value {signed(report['value'])}"
        if report["exploitability"] is not None:
            found += f", exploitability {report['exploitability']:.3g}"
    lines = [f"{report['file']}: {found}"]
    lines += [f"  {fault}" for fault in report["faults"][:10]]
    lines += [f"  Not checked: {what}" for what in report["unchecked"]]
    console.print(printable("\n".join(lines)), soft_wrap=True)
