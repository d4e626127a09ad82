"""Finds rows within one workspace. Every look-up by a name or an id from outside goes through here."""

import re
from dataclasses import dataclass
from typing import Any, Literal, get_args

from sqlalchemy import ColumnElement, Connection, Row, Select, and_, func, select

from ..broker import Broker
from ..errors import NotFoundError
from ..schemas import Paging, Status
from .database import Database
from .tables import corpora, jobs

Found = Row[*tuple[Any, ...]]


def is_hex(key: str) -> bool:
    """Our ids and keys all are. Anything else is unknown, and may hold what a text column refuses."""
    return re.fullmatch("[0-9a-f]{1,64}", key) is not None


def is_position(position: int) -> bool:
    return 0 <= position < 2**31


@dataclass(frozen=True)
class Scope:
    database: Database
    broker: Broker
    workspace: str

    def find_corpus(self, connection: Connection, name: str, lock: Literal["change", "keep"] | None = None) -> Found:
        query = select(corpora).where(corpora.c.workspace == self.workspace, corpora.c.name == name)
        if lock:
            query = query.with_for_update(read=lock == "keep", key_share=lock == "change")
        if corpus := connection.execute(query).first():
            return corpus
        raise NotFoundError(f'There is no corpus called "{name[:200]}". Adding known texts to it creates it.')

    def _listed_jobs(self) -> ColumnElement[bool]:
        return and_(
            jobs.c.workspace == self.workspace,
            jobs.c.parent_number.is_(None),
            jobs.c.status.in_(get_args(Status)),
        )

    def find_job(self, connection: Connection, job_id: str, *, lock: bool = False) -> Found:
        query = select(jobs).where(jobs.c.id == job_id, self._listed_jobs())
        if lock:
            query = query.with_for_update(key_share=True)
        if is_hex(job_id) and (job := connection.execute(query).first()):
            return job
        raise NotFoundError(f'There is no job "{job_id[:200]}". It may have been erased.')

    @staticmethod
    def _page(connection: Connection, query: Select[*tuple[Any, ...]], paging: Paging) -> tuple[list[Found], int]:
        """One page of the query's rows, and how many there are in all."""
        counting = query.with_only_columns(func.count(), maintain_column_froms=True).order_by(None)
        rows = connection.execute(query.offset(paging.offset).limit(paging.limit)).all()
        return list(rows), connection.execute(counting).scalar_one()
