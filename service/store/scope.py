"""Finds rows within one workspace. Every look-up by a name or an id from outside goes through here."""

import re
from dataclasses import dataclass
from typing import Any, Literal, get_args

from sqlalchemy import Connection, Row, Select, and_, bindparam, func, select

from ..broker import Broker
from ..errors import NotFoundError
from ..schemas.jobs import UNFINISHED, Status
from ..schemas.requests import Paging
from .database import Database
from .tables import corpora, jobs

Found = Row[*tuple[Any, ...]]

IS_UNFINISHED = jobs.c.status.in_(UNFINISHED)
IS_LISTED = and_(jobs.c.parent_number.is_(None), jobs.c.status.in_(get_args(Status)))
"""Not a job that draws up evidence, nor one that is still arriving or being erased."""

_CORPUS = select(corpora).filter_by(workspace=bindparam("workspace"), name=bindparam("name"))
_JOB = select(jobs).filter_by(workspace=bindparam("workspace"), id=bindparam("id")).where(IS_LISTED)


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
        query = _CORPUS.with_for_update(read=lock == "keep", key_share=lock == "change") if lock else _CORPUS
        if corpus := connection.execute(query, {"workspace": self.workspace, "name": name}).first():
            return corpus
        raise NotFoundError(f'There is no corpus called "{name[:200]}". Adding known texts to it creates it.')

    def find_job(self, connection: Connection, job_id: str, *, lock: bool = False) -> Found:
        query = _JOB.with_for_update(key_share=True) if lock else _JOB
        if is_hex(job_id) and (job := connection.execute(query, {"workspace": self.workspace, "id": job_id}).first()):
            return job
        raise NotFoundError(f'There is no job "{job_id[:200]}". It may have been erased.')

    @staticmethod
    def _page(connection: Connection, query: Select[*tuple[Any, ...]], paging: Paging) -> tuple[list[Found], int]:
        """One page of the query's rows, and how many there are in all."""
        counting = query.with_only_columns(func.count(), maintain_column_froms=True).order_by(None)
        rows = connection.execute(query.offset(paging.offset).limit(paging.limit)).all()
        return list(rows), connection.execute(counting).scalar_one()
