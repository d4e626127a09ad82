"""Connections and transactions, alike on SQLite and PostgreSQL."""

import logging
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from sqlalchemy import URL, Connection, Table, create_engine, event, exc, make_url
from sqlalchemy.dialects import postgresql, sqlite

from ...models.errors import InputError
from ..errors import UnavailableError
from ..settings import Settings
from .migrations import upgrade

log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 30


class Database:
    def __init__(self, url: URL, *, durable: bool = True) -> None:
        """With `durable` off, a power cut may undo the last commits. That suits work that can be done again."""
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self._durable = durable
        self._engine = create_engine(
            url,
            hide_parameters=True,
            pool_size=10,
            max_overflow=10,
            pool_pre_ping=not self.is_sqlite,
            connect_args={"timeout": _PATIENCE_SECONDS, "isolation_level": None}
            if self.is_sqlite
            else {"connect_timeout": 3, "keepalives_idle": 10, "keepalives_interval": 5, "tcp_user_timeout": 20_000},
        )
        event.listen(self._engine, "connect", self._prepare)
        # SQLite has one writer at a time. Threads queue here, because its own waiting is by ever longer sleeps.
        self._writer = threading.Lock() if self.is_sqlite else nullcontext()

    @classmethod
    def open(cls, settings: Settings, *, durable: bool = True) -> "Database":
        """Connects and migrates, waiting a while for a database that is starting too."""
        database = cls(_url(settings), durable=durable)
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            try:
                with database.writing() as connection:
                    upgrade(connection)
                return database
            except UnavailableError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(1)

    def _prepare(self, connection: Any, _record: object) -> None:
        if self.is_sqlite:
            connection.executescript(
                "PRAGMA journal_mode=WAL; PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON;"
                f"PRAGMA journal_size_limit={2**26}; PRAGMA synchronous={'FULL' if self._durable else 'NORMAL'}"
            )
        else:
            # A machine that freezes in a transaction must not keep its locks.
            connection.execute(f"SET idle_in_transaction_session_timeout = '{_PATIENCE_SECONDS}s'")
            connection.commit()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with _outage_reported(), self._engine.connect() as connection:
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Every statement sees the store as the first one did."""
        with self.reading() as connection:
            connection.exec_driver_sql("BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._writer, self.reading() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    def give_way(self) -> None:
        """Between the transactions of a long run of writes, leaves a gap for other writers, who only poll for one."""
        if self.is_sqlite:
            time.sleep(0.005)

    def upsert(self, table: Table) -> Any:
        """An INSERT that has the `on_conflict_*` methods."""
        return (sqlite if self.is_sqlite else postgresql).insert(table)

    def scrub(self) -> None:
        """After an erasure, empties SQLite's write-ahead log, which still holds the pages as they were."""
        if not self.is_sqlite:
            return
        deadline = time.monotonic() + _PATIENCE_SECONDS
        with self.reading() as connection:
            # It reports "busy" without waiting if another process is at a checkpoint of its own.
            while connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                if time.monotonic() > deadline:
                    log.warning("A long reader keeps erased text in the write-ahead log until the next erasure.")
                    return
                time.sleep(0.05)

    def close(self) -> None:
        self._engine.dispose()


def _url(settings: Settings) -> URL:
    if not settings.database_url:
        settings.private_folder()
        path = settings.sqlite_file
        if not path.exists():
            path.touch(mode=0o600)
        return URL.create("sqlite", database=str(path))
    scheme, _, rest = settings.database_url.partition("://")
    driver = {"sqlite": "sqlite", "postgres": "postgresql+psycopg", "postgresql": "postgresql+psycopg"}.get(
        scheme.removesuffix("+psycopg")
    )
    try:
        if driver and rest:
            return make_url(f"{driver}://{rest}")
    except (ValueError, exc.ArgumentError):
        pass
    raise InputError("QUILLPRINT_DATABASE_URL must look like postgresql://user:password@host/name or sqlite:///path.")


@contextmanager
def _outage_reported() -> Iterator[None]:
    try:
        yield
    except (exc.DBAPIError, exc.TimeoutError) as error:
        cause = getattr(error, "orig", error)
        outage = isinstance(error, exc.OperationalError | exc.InterfaceError | exc.TimeoutError)
        if not (outage or getattr(error, "connection_invalidated", False)):
            raise
        log.warning("The database failed: %s", str(cause).partition("\n")[0])
        codes = (getattr(cause, "sqlite_errorcode", None), getattr(cause, "sqlstate", None))
        if codes[0] in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE) or codes[1] == "53100":
            raise UnavailableError("The database cannot write: its disk is full. Free space and try again.") from None
        raise UnavailableError("The database is not answering. Nothing stored is lost; try again shortly.") from None
