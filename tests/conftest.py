"""`--system`, and the fixtures that start real servers."""

import pytest
from stack import PostgreSQL, Redis, Server, Stack


def pytest_addoption(parser):
    parser.addoption("--system", action="store_true", help="also run the tests that need installed programs")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--system"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("system")])
        items[:] = [item for item in items if not item.get_closest_marker("system")]


@pytest.fixture(scope="session")
def session_stack(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("stack")) as started:
        yield started


@pytest.fixture
def stack(tmp_path):
    """Starts processes that end with the test."""
    with Stack(tmp_path) as started:
        yield started


@pytest.fixture(scope="session")
def server(session_stack):
    """One `quillprint serve` for the whole run. Tests share it, so each names its own corpora."""
    return session_stack.start(Server).wait_until_ready()


@pytest.fixture
def start_server(stack):
    """Starts a `quillprint serve` for this test alone. Keywords are settings, and `workers`."""
    return lambda workers=1, **settings: stack.start(Server, workers=workers, **settings).wait_until_ready()


@pytest.fixture(scope="session")
def postgresql(session_stack):
    return session_stack.start(PostgreSQL).wait_until_ready()


@pytest.fixture(scope="session")
def idle_redis(session_stack):
    """A Redis that no worker listens to."""
    return session_stack.start(Redis).wait_until_ready()


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.system)])
def new_database_url(request):
    """Makes an empty database of each kind, and returns the setting that names it."""
    return request.getfixturevalue("postgresql").new_database if request.param == "postgresql" else lambda: None
