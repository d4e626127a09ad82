"""Which workers are alive."""

from collections import Counter
from typing import Literal

from sqlalchemy import Connection, select

from .tables import Now, workers

State = Literal["starting", "compiling", "ready"]


def live_workers(connection: Connection) -> Counter[State]:
    return Counter(connection.scalars(select(workers.c.state).where(workers.c.lease_until > Now())))
