"""Ends jobs and erases what was made from texts that are going."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, and_, delete, or_, select, update

from ..broker import Broker
from ..schemas import UNFINISHED, Status
from .database import Database
from .tables import Now, chunks, jobs, models, questioned_texts, results

_POSITIONS_AT_ONCE = 2000


def end_jobs(connection: Connection, which: ColumnElement[bool], status: Status, error: str | None) -> list[str]:
    """Ends those that are unfinished, drops their remaining work, and returns their ids."""
    ending = update(jobs).where(which, jobs.c.status.in_(UNFINISHED)).values(status=status, error=error, finished=Now())
    ended = list(connection.scalars(ending.returning(jobs.c.id)))
    connection.execute(delete(chunks).where(chunks.c.job_number.in_(select(jobs.c.number).where(which))))
    return ended


@dataclass(frozen=True)
class Forgotten:
    """What is left to do outside the transaction."""

    job_ids: list[str]
    model_keys: set[str]

    def finish(self, database: Database, broker: Broker) -> None:
        database.scrub()
        broker.erase_models(self.model_keys)
        for job_id in self.job_ids:
            broker.announce_finished(job_id)


def forget_known_texts(connection: Connection, corpus_number: int, revision: int, reason: str) -> Forgotten:
    """Removes all that was made from a corpus's texts of this revision, apart from rankings. Lock the corpus first."""
    used = or_(
        and_(jobs.c.corpus_number == corpus_number, jobs.c.corpus_revision >= revision),
        and_(jobs.c.reference_number == corpus_number, jobs.c.reference_revision >= revision),
    )
    connection.execute(update(jobs).where(used, jobs.c.parent_number.is_(None)).values(known_texts_erased=True))
    cancelled = end_jobs(connection, used, "cancelled", reason)
    connection.execute(delete(jobs).where(used, jobs.c.parent_number.is_not(None)))
    explained = and_(results.c.job_number.in_(select(jobs.c.number).where(used)), results.c.evidence.is_not(None))
    connection.execute(update(results).where(explained).values(evidence=None))
    trained = or_(models.c.corpus_number == corpus_number, models.c.reference_number == corpus_number)
    return Forgotten(cancelled, set(connection.scalars(delete(models).where(trained).returning(models.c.key))))


def purge_job(database: Database, number: int) -> None:
    """Deletes a job that nobody sees, in short transactions so that a large one holds up no other."""
    with database.writing() as connection:
        hiding = update(jobs).where(jobs.c.number == number, jobs.c.status.in_(("receiving", "erasing")))
        texts = connection.scalar(hiding.values(status="erasing", started=Now()).returning(jobs.c.texts))
    if texts is None:
        return
    for start in range(_POSITIONS_AT_ONCE, texts, _POSITIONS_AT_ONCE):
        with database.writing() as connection:
            for table in (questioned_texts, results):
                connection.execute(delete(table).where(table.c.job_number == number, table.c.position < start))
        database.give_way()
    with database.writing() as connection:
        connection.execute(delete(jobs).where(jobs.c.number == number))
    database.scrub()


def purge_abandoned_jobs(database: Database) -> None:
    """Clears up after a web process that died while it received or erased a job. `started` is its last sign of life."""
    abandoned = or_(
        and_(jobs.c.status == "receiving", jobs.c.started < Now() - 3600),
        and_(jobs.c.status == "erasing", jobs.c.started < Now() - 60),
    )
    with database.reading() as connection:
        numbers = connection.scalars(select(jobs.c.number).where(abandoned)).all()
    for number in numbers:
        purge_job(database, number)
