import numpy as np
import pytest

from quillprint.models.texts import QuestionedText
from quillprint.service.broker import MODEL_PREFIX, Broker
from quillprint.service.schemas.jobs import Question
from quillprint.service.settings import Settings
from quillprint.service.store.database import Database
from quillprint.service.store.work import Work
from quillprint.service.workspace import Workspace
from quillprint.workers.model_cache import ModelsInMemory
from quillprint.workers.recovery import Recovery


@pytest.fixture
def parts(tmp_path, idle_redis):
    settings = Settings(data_dir=tmp_path, database_url=None, redis_url=idle_redis.url)
    return Database.open(settings), Broker(settings)


def test_after_the_machine_slept_other_workers_get_time_to_renew_their_leases(parts):
    database, broker = parts
    work = Work(database, "worker", 20)
    recovery = Recovery(work, broker, ModelsInMemory(0))
    for second in range(1000, 1010):
        recovery.round(second)
    Workspace(database, broker, "default").jobs.submit(Question(kind="map"), [QuestionedText("", "words")])
    Work(database, "sleeper", -3600).claim()
    for second, is_taken in ((4610, False), (4613, False), (4616, True)):
        recovery.round(second)
        assert (work.next_job() is not None) == is_taken


def test_models_that_the_store_does_not_know_are_swept_from_redis_and_memory(parts):
    database, broker = parts
    memory = ModelsInMemory(0)
    memory.keep("erased", "model", {"array": np.zeros(1)})
    broker.redis.set(f"{MODEL_PREFIX}erased:0:0", "piece")
    broker.redis.set("another program's key", "kept")
    Recovery(Work(database, "worker", 20), broker, memory).round(1000)
    assert (memory.held(), broker.cached_model_keys()) == ([], set())
    assert broker.redis.get("another program's key") == b"kept"
