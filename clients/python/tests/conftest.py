import pytest
from support import Cohort, Server, Study

import oncoprop


@pytest.fixture(autouse=True)
def no_token(monkeypatch):
    monkeypatch.delenv("ONCOPROP_TOKEN", raising=False)


@pytest.fixture(scope="session", autouse=True)
def no_pulled_data(tmp_path_factory):
    """Keeps the user's own out of every process that the tests start."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONCOPROP_DATA_DIR", str(tmp_path_factory.mktemp("pulled")))
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.delenv("ONCOPROP_NO_DATA", raising=False)
        patch.delenv("ONCOPROP_ALLOW_PLAINTEXT", raising=False)
        yield


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    return Study(tmp_path_factory.mktemp("study"))


@pytest.fixture(scope="session")
def cohort(tmp_path_factory):
    return Cohort(tmp_path_factory.mktemp("cohort"))


@pytest.fixture(scope="session")
def server():
    with oncoprop.LocalServer() as server:
        yield server


@pytest.fixture(scope="session")
def client(server):
    with oncoprop.Client(server) as client:
        yield client


@pytest.fixture
def serve(tmp_path):
    """Starts servers that share one store."""
    started = []

    def start(*flags, address="127.0.0.1:0"):
        started.append(Server(tmp_path, address, flags))
        return started[-1]

    yield start
    for server in started:
        server.stop()
