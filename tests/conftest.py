import pytest


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    """No test reads or writes the user's own tables."""
    monkeypatch.setenv("REHYDRATE_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
