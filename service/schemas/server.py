"""The server itself: its tokens, its readiness and its errors."""

from datetime import datetime

from ...models.results import Record


class Token(Record):
    id: str
    name: str
    workspace: str
    created: datetime


class Readiness(Record):
    store: bool
    redis: bool
    workers: int
    """How many have been heard from lately."""

    @property
    def is_ready(self) -> bool:
        return self.store and self.redis and self.workers > 0


class Problem(Record):
    """An RFC 9457 problem document."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    """What happened and what to do next."""
