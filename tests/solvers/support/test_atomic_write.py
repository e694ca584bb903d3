import collections
import concurrent.futures
import os
import pickle
import shutil
from pathlib import Path

import pytest

from rehydrate import RehydrateError
from rehydrate_solvers.support import atomic_write

Disk = collections.namedtuple("Disk", "total used free")


def write(path, text):
    with atomic_write.replacing(Path(path)) as temporary:
        temporary.write_text(text)


def test_a_file_too_large_for_the_disk_is_refused_with_both_sizes(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: Disk(10**9, 0, 2_500_000))
    atomic_write.check_writable(Path("new/table"), 2_500_000)
    with pytest.raises(RehydrateError, match=r"new/table.* 3\.0 GB.* 2\.5 MB free") as refusal:
        atomic_write.check_writable(Path("new/table"), 3e9)
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)


def test_room_is_checked_for_a_folder_that_does_not_exist_yet():
    atomic_write.check_room(Path("far/down"), 1)
    with pytest.raises(RehydrateError, match="Cannot write far/down"):
        atomic_write.check_room(Path("far/down"), 1e30)
    assert not os.listdir()


def test_abandoned_scratch_is_removed_and_nothing_else():
    abandoned, ours = Path(".rehydrate-0123456789ab.tmp"), Path(".rehydrate-notes.tmp")
    for folder in (abandoned, ours):
        folder.mkdir()
        (folder / "new").write_text("half")
    Path(".rehydrate-ba9876543210.tmp").symlink_to(ours)
    with atomic_write.scratch_in(Path()) as in_use:
        write("file", "text")
        assert in_use.is_dir()
    assert sorted(os.listdir()) == [".rehydrate-ba9876543210.tmp", ours.name, "file"]
    assert os.listdir(ours) == ["new"]


def test_writers_in_one_folder_leave_each_other_alone():
    texts = [str(number) * 1000 for number in range(200)]
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        list(pool.map(write, ["file"] * len(texts), texts))
    assert Path("file").read_text() in texts
    assert os.listdir() == ["file"]
