"""The results of a workspace's jobs. A job whose texts are answered together has one, at position 0."""

import json
import uuid
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, Select, bindparam, func, insert, select

from ...models.key import text_hash
from ...models.kinds import ANSWER_TYPES, KINDS
from ...models.results import Answer, Result, Verification
from ..errors import NotFoundError
from ..natural_order import natural_key
from ..schemas.results import Explanation, ResultFilter, ResultPage, ResultQuery, ResultRow, Sort
from ..serialisation import from_json, to_json
from ..tallies import Tally, tally_of
from ..version import full_version
from .database import inserted
from .progress import options_of, stage_of, wait_for
from .scope import Found, Scope, is_position
from .submission import check_queue
from .tables import Now, chunks, jobs, results
from .text_limits import check_text

_ORDERS: dict[Sort, list[Any]] = {
    "input": [],
    "doubt": [results.c.shared.desc().nulls_last(), results.c.confidence.asc().nulls_last()],
    "probability": [results.c.confidence.desc().nulls_last()],
}
_COULD_BE_DOUBTFUL = (results.c.verdict == "doubtful") | (results.c.false_alarm_rate > 0)
_ANSWERS = select(*results.c["position", "answer", "evidence"]).where(
    results.c.job_number == bindparam("job"), results.c.position.in_(bindparam("positions"))
)
_READ_AT_ONCE = 200
_RATES_FROM = 1000
_INHERITED = (
    *("workspace", "kind", "model_key"),
    *("corpus_number", "corpus_revision", "reference_number", "reference_revision"),
)
_ERASED = "Known texts that this job was answered from have been erased, and its evidence with them."


class Results(Scope):
    def page(self, job_id: str, query: ResultQuery) -> ResultPage:
        with self.database.snapshot() as connection:
            job = self.find_job(connection, job_id)
            if query.sort in _ORDERS:
                found, total = self._page(connection, _in_order(job, query), query)
                positions: Sequence[int] = [row.position for row in found]
            else:
                everything = _by_name(connection, job, query)
                positions, total = everything[query.offset : query.offset + query.limit], len(everything)
            answers = read_answers(connection, job, positions)
        rows = [ResultRow(position=position, result=answer) for position, answer in answers.items()]
        return ResultPage(kind=job.kind, rows=rows, total=total)

    def stream(self, job_id: str, chosen: ResultFilter | None = None) -> Iterator[Answer]:
        """All that match, in flat memory. An unknown job is refused at the call, not at the first result."""
        with self.database.reading() as connection:
            job = self.find_job(connection, job_id)
            chosen = chosen or ResultFilter()
            in_sql = chosen.sort in _ORDERS
            positions = array(
                "i", connection.scalars(_in_order(job, chosen)) if in_sql else _by_name(connection, job, chosen)
            )

        def answers() -> Iterator[Answer]:
            # No connection is held between reads, so a slow download keeps none from anyone else.
            for start in range(0, len(positions), _READ_AT_ONCE):
                wanted = positions[start : start + _READ_AT_ONCE]
                with self.database.reading() as connection:
                    found = read_answers(connection, job, wanted)
                if len(found) < len(wanted):
                    raise NotFoundError("The job was erased while its results were being read.")
                yield from found.values()

        return answers()

    def get(self, job_id: str, position: int) -> Answer:
        with self.database.reading() as connection:
            return _answer(connection, self.find_job(connection, job_id), position)

    def tally(self, job_id: str, chosen: ResultFilter | None = None) -> Tally:
        verdicts: Counter[str] = Counter()
        authors: Counter[str] = Counter()
        with self.database.reading() as connection:
            job = self.find_job(connection, job_id)
            of_claims = job.kind == "verify"
            query = _matching(job, chosen or ResultFilter()).with_only_columns(
                *results.c["verdict", "author"],
                func.count().label("texts"),
                func.sum(results.c.false_alarm_rate).label("false_alarms"),
                func.count().filter(_COULD_BE_DOUBTFUL).label("checked"),
                func.count(results.c.shared).label("shared"),
            )
            groups = connection.execute(query.where(results.c.verdict.is_not(None)).group_by("verdict", "author")).all()
            rated = (
                _matching(job, chosen or ResultFilter()).with_only_columns(results.c.answer).where(_COULD_BE_DOUBTFUL)
            )
            some = connection.scalars(rated.order_by(results.c.position).limit(_RATES_FROM)).all() if of_claims else []
        rates = tally_of(from_json(Verification, answer) for answer in some)
        for group in groups:
            verdicts[group.verdict] += group.texts
            if group.author is not None:
                authors[group.author] += group.texts
        return Tally(
            verdicts=dict(sorted(verdicts.items())),
            authors=dict(sorted(authors.items())),
            expected_false_alarms=round(sum(group.false_alarms or 0 for group in groups), 6) if of_claims else None,
            checked=sum(group.checked for group in groups) if of_claims else None,
            shared=sum(group.shared for group in groups),
            false_alarm_interval=rates.false_alarm_interval,
            detection_rate=rates.detection_rate,
        )

    def explain(self, job_id: str, position: int, against: str | None = None, wait: float = 0) -> Explanation:
        """Evidence for one result. The first call queues the work; call again while `status` is queued or running.

        When none can be given (an unusable text, erased known texts, an unknown rival) `error` says why.
        """
        check_text(1, "", rival=against)
        with self.database.reading() as connection:
            job = self.find_job(connection, job_id)
            answer = _answer(connection, job, position)
            against = against or options_of(job).against
            inquiry = select(jobs).filter_by(workspace=self.workspace, idempotency_key=_key(job, position, against))
            asked = connection.execute(inquiry).first()
        if not isinstance(answer, Result | Verification):
            return Explanation(status="failed", error="Only attributions and verifications have evidence.")
        if job.known_texts_erased:
            return Explanation(status="failed", error=_ERASED)
        if answer.verdict == "unusable" or (answer.evidence and against in (None, answer.evidence.rival)):
            return _explanation(answer)
        if not asked:
            with self.database.writing() as connection:
                job = self.find_job(connection, job_id, lock=True)
                if not job.known_texts_erased and not connection.execute(inquiry).first():
                    _queue_inquiry(connection, job, position, against)
                asked = connection.execute(inquiry).first()
            self.broker.call_worker(job_id)
        if asked:
            wait_for(self, asked.id, wait)
        with self.database.snapshot() as connection:
            if not (asked := connection.execute(inquiry).first()):
                return Explanation(status="failed", error=_ERASED)
            if asked.status == "succeeded":
                again = _answer(connection, asked, position)
                return _explanation(again) if asked.version == job.version else _after_an_upgrade(answer, again)
            return Explanation(status=asked.status, stage=stage_of(connection, asked), error=asked.error)


def result_row(answer: Answer) -> dict[str, Any]:
    """An answer's columns, apart from its job and position."""
    fields = vars(answer)
    row = {name: fields.get(name) for name in ("id", "verdict", "author", "false_alarm_rate")}
    row |= {"answer": to_json(answer, exclude={"evidence"}), "evidence": None, "confidence": None, "shared": None}
    if isinstance(answer, Result) and answer.candidates and not answer.withheld:
        by_nobody = answer.verdict == "none_of_these"
        row["confidence"] = answer.unknown_probability if by_nobody else answer.candidates[0].probability
    if isinstance(answer, Verification):
        row["confidence"] = None if answer.withheld else answer.log10_lr
        row["shared"] = answer.shared and answer.shared.share
    if isinstance(answer, Result | Verification) and answer.evidence:
        row["evidence"] = to_json(answer.evidence)
    return row


def read_answers(connection: Connection, job: Found, positions: Sequence[int]) -> dict[int, Answer]:
    """Those that there are, in the order asked."""
    rows = connection.execute(_ANSWERS, {"job": job.number, "positions": list(positions)})
    answer_type = ANSWER_TYPES[job.kind]
    found = {}
    for row in rows:
        whole = f'{row.answer.removesuffix("}")},"evidence":{row.evidence}}}' if row.evidence else row.answer
        found[row.position] = from_json(answer_type, whole)
    return {position: found[position] for position in positions if position in found}


def _answer(connection: Connection, job: Found, position: int) -> Answer:
    if is_position(position) and (found := read_answers(connection, job, [position])):
        return found[position]
    raise NotFoundError(f"The job has no result at position {position}. It has {job.done:,} of {job.total:,} so far.")


def _matching(job: Found, chosen: ResultFilter) -> Select[int]:
    filters = chosen.model_dump(include={"verdict", "author"}, exclude_none=True)
    query = select(results.c.position).filter_by(job_number=job.number, **filters)
    if chosen.shared is None:
        return query
    return query.where(results.c.shared.is_not(None) if chosen.shared else results.c.shared.is_(None))


def _in_order(job: Found, chosen: ResultFilter) -> Select[int]:
    return _matching(job, chosen).order_by(*_ORDERS[chosen.sort], results.c.position)


def _by_name(connection: Connection, job: Found, chosen: ResultFilter) -> list[int]:
    """No collation that both databases have sorts as people do. Results without the name come last."""
    key = lru_cache(natural_key) if chosen.sort == "author" else natural_key
    rows = connection.execute(_matching(job, chosen).add_columns(results.c[chosen.sort]))
    return [position for *_, position in sorted((name is None, key(name or ""), at) for at, name in rows)]


def _key(job: Found, position: int, against: str | None) -> str:
    return text_hash(json.dumps(["evidence", job.id, position, against]))


def _queue_inquiry(connection: Connection, job: Found, position: int, against: str | None) -> None:
    """An inquiry is an unlisted job that answers one of its parent's texts again, this time with the evidence."""
    check_queue(connection, job.workspace)
    options = options_of(job).model_copy(update={"explain": True, "against": against})
    inquiry = {column: getattr(job, column) for column in _INHERITED} | {
        "id": uuid.uuid4().hex,
        "version": full_version(),
        "parent_number": job.number,
        "options": to_json(options),
        "idempotency_key": _key(job, position, against),
        "status": "queued",
        "total": 1,
        "created": Now(),
    }
    number = inserted(connection, jobs, inquiry)
    stop = position + 1 if KINDS[job.kind].answers_each_text(options) else job.texts
    connection.execute(
        insert(chunks).values(job_number=number, job_size=1, model_key=job.model_key, start=position, stop=stop)
    )


def _explanation(answer: Answer) -> Explanation:
    if isinstance(answer, Result | Verification) and answer.evidence:
        return Explanation(status="succeeded", evidence=answer.evidence)
    return Explanation(status="failed", error=" ".join(["This result has no evidence.", *answer.notes]))


def _after_an_upgrade(answer: Answer, again: Answer) -> Explanation:
    """Another version's evidence may stand beside a result only if that version finds the same."""
    if _finding(again) != _finding(answer):
        return Explanation(
            status="failed",
            error="An earlier version of quillprint gave this result, and the present one finds otherwise. Ask again.",
        )
    note = "A later version of quillprint drew up this evidence. Its verdict is the same, but its figures may differ."
    return _explanation(again).model_copy(update={"note": note})


def _finding(answer: Answer) -> tuple[object, object]:
    leader = answer.candidates[0].author if isinstance(answer, Result) and answer.candidates else None
    return vars(answer).get("verdict"), leader
