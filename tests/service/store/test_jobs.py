from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, select

from quillprint.models.errors import InputError, LimitError
from quillprint.models.key import text_hash
from quillprint.models.texts import KnownText, QuestionedText
from quillprint.service import limits
from quillprint.service.errors import ConflictError, NotFoundError, QueueFullError
from quillprint.service.schemas.jobs import JobQuery, Question
from quillprint.service.store import tables
from quillprint.service.store.training import Training


def stored_texts(database):
    with database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(tables.questioned_texts))


def test_a_job_goes_from_queued_to_succeeded_with_its_progress(workspace, submit, answer):
    job_id = submit(3)
    seen = []
    for _ in range(3):
        job = workspace.jobs.get(job_id)
        seen.append((job.status, job.progress.done, job.progress.total, len(job.results)))
        if not job.is_finished:
            answer()
    assert seen == [("queued", 0, 3, 0), ("running", 2, 3, 2), ("succeeded", 3, 3, 3)]


def test_the_stage_says_what_a_job_waits_for(workspace, submit, work):
    job_id, other_id = submit(), submit()
    assert workspace.jobs.summary(job_id).stage == "Waiting for a worker to start"
    work.renew("compiling", None)
    assert "compile" in workspace.jobs.summary(job_id).stage
    work.renew("ready", None)
    assignment = work.claim()
    Training(work).begin(assignment, None)
    Training(work).report(assignment.job.model_key, "Counting words")
    assert {workspace.jobs.summary(one).stage for one in (job_id, other_id)} == {"Counting words"}


@pytest.mark.parametrize(
    ("question", "count"),
    [
        ({"together": True}, 5),
        ({"kind": "evaluate"}, 0),
        ({"kind": "evaluate"}, 5),
        ({"kind": "map", "corpus": None}, 5),
    ],
)
def test_texts_that_are_answered_together_go_to_one_worker(workspace, submit, work, question, count):
    job_id = submit(count, **question)
    assert len(workspace.jobs.texts(job_id)) == count
    assert work.questioned(work.claim()) == workspace.jobs.texts(job_id)
    assert work.claim() is None
    assert workspace.jobs.summary(job_id).progress.total == 1


@pytest.mark.parametrize(
    ("question", "count", "message"),
    [
        ({"corpus": None}, 1, "Name the `corpus`"),
        ({}, 0, "no questioned text"),
        ({"kind": "map", "corpus": None}, 0, "no questioned text"),
        ({"kind": "map", "reference": "essays"}, 1, "takes no `reference`"),
        ({"corpus": "solo"}, 1, "two authors.*verif"),
    ],
)
def test_a_job_that_cannot_be_answered_is_refused_at_once(workspace, submit, question, count, message):
    workspace.corpora.add("solo", [KnownText("Ash", "words")])
    with pytest.raises(InputError, match=message):
        submit(count, **question)


def test_a_job_is_answered_from_its_corpora_as_they_stood(workspace, submit, work):
    workspace.corpora.add("others", [KnownText("Elm", "Elm's.", "e")])
    job_id = submit(kind="verify", reference="others")
    for name in ("essays", "others"):
        workspace.corpora.add(name, [KnownText("Cedar", "Late.", "c")])
    submit(kind="verify", reference="others")
    first, second = work.claim(), work.claim()
    assert [[text.id for text in texts] for texts in work.known(first)] == [["a", "b"], ["e"]]
    assert [[text.id for text in texts] for texts in work.known(second)] == [["a", "b", "c"], ["c", "e"]]
    assert first.job.model_key != second.job.model_key
    provenance = workspace.jobs.provenance(job_id)
    assert [text.sha256 for text in provenance.known] == [text_hash("Known words of Ash."), text_hash("Birch's.")]


def test_questioned_texts_are_numbered_and_read_back_whole(workspace):
    texts = [QuestionedText("", "nul \0 \ud800", "Zoë"), QuestionedText("\0", "", unreadable="It is a scan.")]
    job_id = workspace.jobs.submit(Question(corpus="essays", author="\ud800"), texts)
    first, second = workspace.jobs.text(job_id, 0), workspace.jobs.text(job_id, 1)
    assert (first.id, first.text, first.author) == ("1", "nul \0 \ud800", "Zoë")
    assert (second.id, second.unreadable) == ("\0", "It is a scan.")
    assert workspace.jobs.summary(job_id).options.author == "\ud800"
    for position in (2, 2**70):
        with pytest.raises(NotFoundError):
            workspace.jobs.text(job_id, position)


@pytest.mark.parametrize("count", [1, 5])
def test_simultaneous_retries_with_one_key_make_one_job(workspace, database, submit, count):
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: submit(count, key="again"), range(4)))) == 1
    assert (workspace.jobs.page(JobQuery()).total, stored_texts(database)) == (1, count)


def test_a_key_cannot_be_used_for_another_job(submit):
    submit(key="once")
    for other in ({"count": 2}, {"closed_set": True}):
        with pytest.raises(ConflictError):
            submit(key="once", **other)


def test_a_job_is_unseen_while_it_arrives_and_gone_if_the_upload_breaks(workspace, database, work):
    def texts():
        yield from (QuestionedText("", "words") for _ in range(7))
        assert stored_texts(database) == 6
        assert (workspace.jobs.page(JobQuery()).total, work.claim()) == (0, None)
        raise ConnectionResetError

    with pytest.raises(ConnectionResetError):
        workspace.jobs.submit(Question(corpus="essays"), texts())
    assert stored_texts(database) == 0


@pytest.mark.parametrize(
    ("limit", "question"), [("JOB_TEXTS", {}), ("JOB_CHARACTERS", {}), ("WHOLE_JOB_CHARACTERS", {"together": True})]
)
def test_a_job_past_a_limit_is_refused_and_leaves_nothing(database, submit, monkeypatch, limit, question):
    monkeypatch.setattr(limits, limit, 60)
    with pytest.raises(LimitError, match="limit of 60 "):
        submit(61, **question)
    assert stored_texts(database) == 0


def test_a_full_queue_refuses_new_jobs_but_not_a_retry(submit, answer, monkeypatch):
    monkeypatch.setattr(limits, "UNFINISHED_JOBS", 1)
    job_id = submit(key="first")
    with pytest.raises(QueueFullError, match="limit of 1 "):
        submit()
    assert submit(key="first") == job_id
    answer()
    assert submit() != job_id


def test_jobs_are_listed_newest_first_and_filtered(workspace, submit):
    first, second, third = submit(), submit(kind="verify"), submit()
    workspace.jobs.cancel(first)
    for query, expected in [
        (JobQuery(), [third, second, first]),
        (JobQuery(offset=1, limit=1), [second]),
        (JobQuery(status="queued", kind="attribute"), [third]),
        (JobQuery(corpus="other"), []),
    ]:
        assert [job.id for job in workspace.jobs.page(query).jobs] == expected


def test_cancelling_keeps_the_results_so_far_and_leaves_a_finished_job_alone(workspace, submit, work, answer):
    finished, batch = submit(), submit(5)
    answer()
    answer()
    for job_id in (finished, batch):
        workspace.jobs.cancel(job_id)
    assert workspace.jobs.get(finished).status == "succeeded"
    job = workspace.jobs.get(batch)
    assert (job.status, len(job.results), work.claim()) == ("cancelled", 2, None)


def test_a_wait_ends_by_sql_when_no_word_comes_from_redis(workspace, submit, answer):
    job_id = submit()
    assert workspace.jobs.summary(job_id, wait=0.05).status == "queued"
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(workspace.jobs.get, job_id, wait=60)
        answer()
        assert waiting.result(timeout=30).status == "succeeded"


def test_a_class_goes_to_one_worker_whole(workspace, work):
    texts = [QuestionedText(f"q{number}", "Some words.", author) for number, author in enumerate(["Ash", "Birch"] * 3)]
    workspace.jobs.submit(Question(kind="verify", corpus="essays"), texts)
    assert work.questioned(work.claim()) == texts
