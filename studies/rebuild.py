"""Rebuilds results/ by the commands of its manifest, and records each file's new checksum."""

import argparse
import shlex
import signal
import subprocess
import sys
from pathlib import Path

from rehydrate.verification.manifest import Manifest, sha256_of
from rehydrate_solvers.support.atomic_write import unfinished_beside
from writing import RESULTS

PROGRAMS = {"python": [sys.executable], "rehydrate": [sys.executable, "-m", "rehydrate"]}


def rebuild(manifest: Manifest, names: list[str], run: bool = True) -> None:
    """A command that writes several files runs once."""
    entries = manifest.entries
    waiting = [name for name in entries if name in names]
    while waiting:
        command = entries[waiting[0]].command
        if run and not all(_ran(step, manifest.folder.parent) for step in command.split(" && ")):
            sys.exit(f"Stopped. To carry on: python studies/rebuild.py {shlex.join(waiting)}")
        for name in [name for name, entry in entries.items() if entry.command == command]:
            old, new = entries[name].sha256, sha256_of(manifest.folder / name)
            entries[name] = entries[name]._replace(sha256=new)
            print(f"{name}: {'the same bytes' if new == old else 'changed'}", flush=True)
        manifest.save()
        waiting = [name for name in waiting if entries[name].command != command]


def _ran(step: str, root: Path) -> bool:
    program, *arguments = shlex.split(step)
    if "--out" in arguments:
        out = root / arguments[arguments.index("--out") + 1]
        if unfinished_beside(out).exists():
            arguments.append("--resume")
    print(f"$ {shlex.join([program, *arguments])}", flush=True)
    # Ctrl-C reaches the command too, which needs time to save its checkpoint.
    before = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        return subprocess.run([*PROGRAMS[program], *arguments], cwd=root).returncode == 0
    finally:
        signal.signal(signal.SIGINT, before)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", help="names in the manifest; the default is all")
    parser.add_argument("--record", action="store_true", help="run nothing; take the checksums")
    options, manifest = parser.parse_args(), Manifest.of(RESULTS)
    names = [Path(file).name for file in options.files] or list(manifest.entries)
    if unlisted := [name for name in names if name not in manifest.entries]:
        parser.error(f"results/manifest.json does not list {unlisted[0]}")
    rebuild(manifest, names, run=not options.record)
