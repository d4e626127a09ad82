"""Ends jobs and erases what was made from texts that are going."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, RowMapping, Select, and_, delete, func, or_, select, update

from .. import limits
from ..broker import Broker
from ..schemas.jobs import Status
from .database import Database
from .redaction import redact
from .revisions import drop_unused_history
from .scope import IS_UNFINISHED
from .tables import Now, chunks, corpora, jobs, known_texts, models, questioned_texts, results

SCRUB_SECONDS = 2
"""How long an erasure waits for readers that still see what it erased."""

_ROWS_AT_ONCE = 2000
_BYTES_AT_ONCE = 2 * limits.MEGABYTE
_NO_WORKSPACE = ""


def end_jobs(connection: Connection, which: ColumnElement[bool], status: Status, error: str | None) -> list[str]:
    """Ends those that are unfinished, drops their remaining work, and returns their ids."""
    unfinished = and_(which, IS_UNFINISHED)
    ended = list(connection.scalars(select(jobs.c.id).where(unfinished).with_for_update(key_share=True)))
    connection.execute(update(jobs).where(unfinished).values(status=status, error=error, finished=Now()))
    connection.execute(delete(chunks).where(chunks.c.job_number.in_(select(jobs.c.number).where(which))))
    return ended


@dataclass(frozen=True)
class Forgotten:
    """What is left to do outside the transaction."""

    job_ids: list[str]
    model_keys: set[str]

    def finish(self, broker: Broker) -> None:
        broker.erase_models(self.model_keys)
        for job_id in self.job_ids:
            broker.announce_finished(job_id)


def forget_known_texts(
    connection: Connection, corpus_number: int, texts: Sequence[RowMapping] | None, reason: str
) -> Forgotten:
    """Removes what was made from these texts, or from all, but for rankings and counts. Lock the corpus first."""
    revision = 0 if texts is None else min(text["revision"] for text in texts)
    used = or_(
        and_(jobs.c.corpus_number == corpus_number, jobs.c.corpus_revision >= revision),
        and_(jobs.c.reference_number == corpus_number, jobs.c.reference_revision >= revision),
    )
    connection.execute(update(jobs).where(used, jobs.c.parent_number.is_(None)).values(known_texts_erased=True))
    cancelled = end_jobs(connection, used, "cancelled", reason)
    connection.execute(delete(jobs).where(used, jobs.c.parent_number.is_not(None)))
    explained = and_(results.c.job_number.in_(select(jobs.c.number).where(used)), results.c.evidence.is_not(None))
    connection.execute(update(results).where(explained).values(evidence=None))
    redact(connection, corpus_number, None if texts is None else {text["key"] for text in texts}, revision, used)
    trained = or_(models.c.corpus_number == corpus_number, models.c.reference_number == corpus_number)
    model_keys = set(connection.scalars(select(models.c.key).where(trained)))
    connection.execute(delete(models).where(trained))
    return Forgotten(cancelled, model_keys)


def hide_corpus(connection: Connection, number: int) -> None:
    """Leaves it to `purge_corpus`, with nobody able to reach it and its name free."""
    for column in (jobs.c.corpus_number, jobs.c.reference_number):
        connection.execute(update(jobs).where(column == number).values({column: None}))
    hidden = {"workspace": _NO_WORKSPACE, "name": str(number), "changed": Now()}
    connection.execute(update(corpora).filter_by(number=number).values(hidden))


def purge_corpus(database: Database, number: int) -> None:
    sizes = select(known_texts.c.key, func.length(known_texts.c.text)).filter_by(corpus_number=number)
    _delete_gradually(database, sizes)
    with database.erasing() as connection:
        connection.execute(delete(corpora).filter_by(number=number))
        drop_unused_history(connection, number)
    database.scrub(SCRUB_SECONDS)


def purge_job(database: Database, number: int) -> None:
    """Deletes a job that nobody sees."""
    with database.erasing() as connection:
        hiding = update(jobs).where(jobs.c.number == number, jobs.c.status.in_(("receiving", "erasing")))
        if not connection.execute(hiding.values(status="erasing", started=Now())).rowcount:
            return
        corpora_used = connection.execute(select(*jobs.c["corpus_number", "reference_number"]).filter_by(number=number))
        corpus_numbers = set(corpora_used.one())
    answer_size = func.length(results.c.answer) + func.coalesce(func.length(results.c.evidence), 0)
    for table, size in ((questioned_texts, func.length(questioned_texts.c.text)), (results, answer_size)):
        _delete_gradually(database, select(table.c.position, size).where(table.c.job_number == number))
    with database.erasing() as connection:
        connection.execute(delete(jobs).where(jobs.c.number == number))
    for corpus_number in corpus_numbers:
        with database.erasing() as connection:
            drop_unused_history(connection, corpus_number)
    database.scrub(SCRUB_SECONDS)


def purge_abandoned(database: Database) -> None:
    """Clears up after a web process that died while it received or erased. `started` is its last sign of life."""
    abandoned = or_(
        and_(jobs.c.status == "receiving", jobs.c.started < Now() - 3600),
        and_(jobs.c.status == "erasing", jobs.c.started < Now() - 60),
    )
    hidden = and_(corpora.c.workspace == _NO_WORKSPACE, corpora.c.changed < Now() - 60)
    for purge, query in (
        (purge_job, select(jobs.c.number).where(abandoned)),
        (purge_corpus, select(corpora.c.number).where(hidden)),
    ):
        with database.reading() as connection:
            numbers = connection.scalars(query).all()
        for number in numbers:
            purge(database, number)


def _delete_gradually(database: Database, sizes: Select[Any, int]) -> None:
    """Deletes the rows whose key and size are selected. Small transactions hold up no other and need little disk."""
    key, which = sizes.selected_columns[0], sizes.whereclause
    assert which is not None
    while True:
        with database.reading() as connection:
            rows = connection.execute(sizes.order_by(key).limit(_ROWS_AT_ONCE)).all()
        if not rows:
            return
        for last in _ends_of_runs(rows):
            with database.erasing() as connection:
                connection.execute(delete(key.table).where(which, key <= last))
            database.give_way()


def _ends_of_runs(rows: Sequence[Any]) -> Iterator[Any]:
    held = 0
    for key, size in rows[:-1]:
        if (held := held + size) >= _BYTES_AT_ONCE:
            yield key
            held = 0
    yield rows[-1][0]
