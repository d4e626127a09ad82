"""The results of a workspace's jobs. A job whose texts are answered together has one, at position 0."""

from collections.abc import Iterator

from ...models.results import Answer
from ..schemas import Explanation, ResultFilter, ResultPage, ResultQuery, Tally


class Results:
    def page(self, job_id: str, query: ResultQuery) -> ResultPage:
        raise NotImplementedError

    def stream(self, job_id: str, chosen: ResultFilter | None = None) -> Iterator[Answer]:
        """All that match, in flat memory. An unknown job is refused at the call, not at the first result."""
        raise NotImplementedError

    def get(self, job_id: str, position: int) -> Answer:
        raise NotImplementedError

    def tally(self, job_id: str) -> Tally:
        raise NotImplementedError

    def explain(self, job_id: str, position: int, against: str | None = None, wait: float = 0) -> Explanation:
        """Evidence for one result. The first call queues the work; call again while `status` is queued or running.

        When none can be given (an unusable text, erased known texts, an unknown rival) `error` says why.
        """
        raise NotImplementedError
