"""The store on each database, with the test itself in the worker's place."""

from contextlib import closing

import pytest

from quillprint.models.results import Candidate, Result
from quillprint.models.results.evidence import Evidence, Habit
from quillprint.models.texts import KnownText, QuestionedText
from quillprint.service.broker import Broker
from quillprint.service.schemas.jobs import Question
from quillprint.service.settings import Settings
from quillprint.service.store import submission
from quillprint.service.store.database import Database
from quillprint.service.store.work import Work
from quillprint.service.workspace import Workspace


@pytest.fixture
def settings(tmp_path, new_database_url):
    return Settings(data_dir=tmp_path / "data", database_url=new_database_url())


@pytest.fixture
def database(settings):
    with closing(Database.open(settings)) as opened:
        yield opened


@pytest.fixture(scope="session")
def broker(idle_redis):
    return Broker(Settings(redis_url=idle_redis.url))


@pytest.fixture
def workspace(database, broker, monkeypatch):
    """Has the corpus `essays`, and cuts jobs into chunks of two."""
    monkeypatch.setattr(submission, "CHUNK_TEXTS", 2)
    monkeypatch.setattr(submission, "_TEXTS_A_WRITE", 2)
    opened = Workspace(database, broker, "default")
    opened.corpora.add("essays", [KnownText("Ash", "Known words of Ash.", "a"), KnownText("Birch", "Birch's.", "b")])
    return opened


@pytest.fixture
def submit(workspace):
    def submit_texts(count=1, key=None, **question):
        texts = [QuestionedText(f"q{number}", f"Questioned words {number}.") for number in range(count)]
        return workspace.jobs.submit(Question(**{"corpus": "essays"} | question), texts, key)

    return submit_texts


@pytest.fixture
def work(database):
    return Work(database, "worker", lease_seconds=600)


@pytest.fixture
def dead_work(database):
    """A worker whose leases have run out as soon as it takes them."""
    return Work(database, "dead worker", lease_seconds=-1)


@pytest.fixture
def answer(work):
    """Saves a result for each text of an assignment, by default the next one."""

    def save_results(assignment=None, by=work, **fields):
        assignment = assignment or by.claim()
        fields = {"verdict": "attributed", "candidates": [Candidate(author="Ash", probability=0.9)]} | fields
        return by.save(assignment, [Result(id=text.id, **fields) for text in by.questioned(assignment)])

    return save_results


@pytest.fixture
def evidence():
    habit = Habit(
        wording="upon", lean=1, rate_in_text=1, rate_in_author=1, rate_in_rival=0, context="Known words of Ash"
    )
    empty = {name: [] for name in ("signals", "shades", "subject_habits", "synonyms", "measures")}
    return Evidence(author="Ash", rival="Birch", lead=1, unplaced=1, function_habits=[habit], reliability=None, **empty)
