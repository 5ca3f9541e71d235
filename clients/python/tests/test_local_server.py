import subprocess
import sys
import time

import pytest

import oncoprop


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", None)
    return tmp_path


def test_a_client_has_a_private_server_until_it_closes(study, temporary):
    with oncoprop.Client() as client:
        assert client.rank(**study.paths).ranking.equals(study.ranking)
        [store] = temporary.iterdir()
        assert store.stat().st_mode & 0o777 == 0o700
    assert not store.exists()


@pytest.mark.parametrize("ending", ["pass", "os.kill(os.getpid(), signal.SIGKILL)"])
def test_the_server_ends_with_the_interpreter(temporary, ending):
    script = (
        f"import oncoprop, os, signal; server = oncoprop.LocalServer(); print(server.address, flush=True); {ending}"
    )
    address = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False).stdout.strip()
    assert address.startswith("http://127.0.0.1:")
    for _ in range(600):
        if any(temporary.iterdir()):
            time.sleep(0.1)
    assert list(temporary.iterdir()) == []
    with pytest.raises(oncoprop.Unavailable):
        oncoprop.Client(address).recipes()


def test_the_server_outlasts_ctrl_c_and_a_forked_child():
    script = """
import oncoprop, os, signal, sys
server = oncoprop.LocalServer()
signal.signal(signal.SIGINT, lambda *_: None)
os.killpg(0, signal.SIGINT)
if os.fork() == 0:
    sys.exit()
os.wait()
print("mopro" in oncoprop.Client(server).recipes())
"""
    assert subprocess.check_output([sys.executable, "-c", script], start_new_session=True) == b"True\n"


def test_a_named_store_keeps_its_runs(study, tmp_path):
    with oncoprop.LocalServer(store=tmp_path) as server, oncoprop.Client(server) as client:
        run = client.rank(**study.paths).run
    with oncoprop.LocalServer(store=tmp_path) as server, oncoprop.Client(server) as client:
        assert client.watch(run).ranking.equals(study.ranking)


def test_a_server_that_cannot_start_says_why(temporary):
    with pytest.raises(oncoprop.Unavailable, match="cannot find the program"):
        oncoprop.LocalServer(program=temporary / "oncoprop")
    with pytest.raises(oncoprop.Unavailable, match="plugin folder .* does not exist"):
        oncoprop.LocalServer(flags=[f"--plugin-dir={temporary}/none"])
    assert list(temporary.iterdir()) == []


def test_a_stopped_server_is_not_waited_for():
    with oncoprop.LocalServer() as server:
        client = oncoprop.Client(server, patience=3600)
        client.recipes()
    with pytest.raises(oncoprop.Unavailable, match="the local server has stopped"):
        client.recipes()


def test_a_ranking_of_paths_imports_neither_pandas_nor_polars(study):
    paths = {name: str(path) for name, path in study.paths.items()}
    script = (
        f"import oncoprop, sys; oncoprop.Client().rank(**{paths!r}); print({{'pandas', 'polars'}} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]) == b"set()\n"
