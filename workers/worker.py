"""A worker process. It answers one chunk at a time, while a thread keeps its leases and recovers lost work.

A Celery message only says that there is work. Which chunk comes next is decided in SQL, so a message that is lost,
late or delivered twice does no harm.
"""

import gc
import logging
import os
import signal
import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from ..models.errors import QuillprintError
from ..service.broker import TASK, Broker
from ..service.errors import UnavailableError
from ..service.settings import Settings
from ..service.store.database import Database
from ..service.store.descriptions import describe_for_jobs
from ..service.store.work import MEMORY_ADVICE, Assignment, NotWantedError, Work
from ..service.store.workers import State, new_worker_name
from .model_cache import ModelsInMemory
from .recovery import Recovery

if TYPE_CHECKING:
    from .answering import Answering

log = logging.getLogger(__name__)

_BEATS_IN_A_LEASE = 10


class Worker:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._broker = Broker(settings)
        self._broker.refuse_old_redis()
        self._work = Work(Database.open(settings, durable=False), new_worker_name(), settings.lease_seconds)
        self._memory = ModelsInMemory(settings.model_memory_mb * 2**20)
        self._recovery = Recovery(self._work, self._broker, self._memory)
        self._state: State = "starting"
        self._assignment: Assignment | None = None
        self._last_described: int | None = None
        self._stopping = threading.Event()

    def run(self) -> None:
        """Ends the process on SIGTERM or SIGINT, handing back the chunk in hand."""
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: self._stopping.set())
        threading.Thread(target=self._keep_leases, daemon=True).start()
        answering = self._start_engine()
        threading.Thread(target=self._recovery.run, daemon=True).start()

        app = self._broker.celery
        app.set_current()
        app.conf.update(worker_enable_remote_control=False, worker_prefetch_multiplier=0)

        @app.task(name=TASK, shared=False, lazy=False)
        def work(job_id: str) -> None:
            with suppress(UnavailableError):  # The recovery loop calls again.
                self._take_a_chunk(answering)

        app.WorkController(
            pool="solo",
            concurrency=1,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()
        raise QuillprintError("The worker lost its queue. The lines above say why.")

    def _start_engine(self) -> "Answering":
        """The engine is slow to import, so it comes after the worker has made itself known."""
        from ..models import engine
        from .answering import Answering

        if not engine.is_compiled():
            log.info("compiling the engine, which happens once after installing")
            self._enter("compiling")
        engine.warm_up()
        gc.freeze()  # Or a batch sets off collections that look through all the libraries' objects.
        self._enter("ready")
        log.info("ready")
        return Answering(self._work, self._broker, self._memory, self._settings.model_ttl_seconds)

    def _enter(self, state: State) -> None:
        self._state = state
        with suppress(UnavailableError):
            self._work.renew(state, None)

    def _take_a_chunk(self, answering: "Answering") -> None:
        if self._stopping.is_set() or not (assignment := self._work.claim()):
            return
        self._assignment = assignment
        try:
            self._recovery.call_if_work_waits()
            self._answer(answering, assignment)
        except (NotWantedError, UnavailableError):
            self._hand_back()
        finally:
            self._assignment = None
        self._recovery.call_if_work_waits()

    def _answer(self, answering: "Answering", assignment: Assignment) -> None:
        try:
            is_complete = self._work.save(assignment, answering.answers(assignment))
        except (NotWantedError, UnavailableError):
            raise
        except Exception as error:
            has_ended = self._record_failure(assignment, error)
            self._hand_back()
            if has_ended:
                self._announce_end(assignment)
        else:
            if is_complete:
                self._announce_end(assignment)
                self._describe_corpus(assignment)

    def _record_failure(self, assignment: Assignment, error: Exception) -> bool:
        """Returns whether that was the end of the job. Only what may be a passing fault is tried again."""
        if isinstance(error, MemoryError):
            self._memory.drop(self._memory.held())
            self._work.fail(assignment, f"The worker has too little memory for this job. {MEMORY_ADVICE}")
        elif isinstance(error, QuillprintError):
            self._work.fail(assignment, str(error))
        else:
            log.exception("job %s: attempt %d failed", assignment.job.id, assignment.chunk.attempts)
            return self._work.retry(assignment, f"The engine failed with {type(error).__name__}.")
        return True

    def _announce_end(self, assignment: Assignment) -> None:
        self._broker.announce_finished(assignment.job.id)
        log.info("job %s: finished", assignment.job.id)

    def _describe_corpus(self, assignment: Assignment) -> None:
        """For the job's report. It comes last so that nobody waits for it."""
        job = assignment.job
        if job.description_number != self._last_described:
            with suppress(MemoryError):
                describe_for_jobs(self._work.database, job.corpus_number)
                self._last_described = job.description_number

    def _hand_back(self) -> None:
        """Waits for the database, since a lease left to run out would count its outage against the job."""
        while True:
            with suppress(UnavailableError):
                return self._work.hand_back()
            time.sleep(1)

    def _keep_leases(self) -> None:
        try:
            while not self._stopping.is_set():
                with suppress(UnavailableError):
                    self._work.renew(self._state, self._assignment)
                self._stopping.wait(self._settings.lease_seconds / _BEATS_IN_A_LEASE)
            with suppress(UnavailableError):
                self._work.resign()
        except Exception:
            log.exception("cannot keep its leases")
        finally:
            # Not by Celery's shutdown, which would wait for a long training to end.
            os._exit(0 if self._stopping.is_set() else 1)
