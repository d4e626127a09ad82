"""A workspace's jobs."""

from collections.abc import Iterable

from ...models.texts import QuestionedText
from ..schemas import Job, JobPage, JobQuery, JobSummary, Provenance, Question, QuestionedTextRead


class Jobs:
    def submit(self, question: Question, texts: Iterable[QuestionedText], idempotency_key: str | None = None) -> str:
        """Commits a job and returns its id. `texts` is read once, a chunk at a time; an empty id becomes a number."""
        raise NotImplementedError

    def summary(self, job_id: str, wait: float = 0) -> JobSummary:
        """Waits up to `wait` seconds for the job to finish."""
        raise NotImplementedError

    def get(self, job_id: str, wait: float = 0) -> Job:
        """The summary with the first hundred results."""
        raise NotImplementedError

    def page(self, query: JobQuery) -> JobPage:
        """Newest first."""
        raise NotImplementedError

    def cancel(self, job_id: str) -> None:
        """Keeps the results so far. A finished job stays as it is."""
        raise NotImplementedError

    def erase(self, job_id: str) -> None:
        raise NotImplementedError

    def text(self, job_id: str, position: int) -> QuestionedTextRead:
        """A questioned text as it was read. Positions count from 0, and match those of the results."""
        raise NotImplementedError

    def provenance(self, job_id: str, position: int | None = None) -> Provenance:
        """The version, and the hashes of the known texts and of the questioned ones (or those behind one result)."""
        raise NotImplementedError
