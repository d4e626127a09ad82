"""Which workers are alive."""

import os
import socket
import uuid
from collections import Counter
from typing import Literal

from sqlalchemy import Connection, exists, select

from .tables import Now, workers

State = Literal["starting", "compiling", "ready"]


def new_worker_name() -> str:
    return f"{socket.gethostname()}/{os.getpid()}/{uuid.uuid4().hex[:6]}"


def is_one_alive_here(connection: Connection) -> bool:
    here = workers.c.name.startswith(f"{socket.gethostname()}/", autoescape=True)
    return bool(connection.scalar(select(exists().where(here, workers.c.lease_until > Now()))))


def live_workers(connection: Connection) -> Counter[State]:
    return Counter(connection.scalars(select(workers.c.state).where(workers.c.lease_until > Now())))
