import subprocess

import pytest
from sqlalchemy import select, update

from quillprint.models.texts import KnownText, QuestionedText
from quillprint.service.broker import MODEL_PREFIX
from quillprint.service.errors import NotFoundError
from quillprint.service.schemas import KnownTextQuery, Question
from quillprint.service.store import erasure, tables
from quillprint.service.store.training import Training
from quillprint.service.store.work import NotWantedError


@pytest.fixture
def is_stored(database, settings):
    """Looks in every row and, with SQLite, at every byte in the data folder."""

    def holds(words):
        with database.reading() as connection:
            rows = [connection.execute(select(table)).all() for table in tables.metadata.sorted_tables]
        in_rows = any(words in str(cell) for table in rows for row in table for cell in row)
        # By another process, because closing a file would drop SQLite's locks on it in this one.
        return in_rows or subprocess.run(["grep", "-rqsF", words, settings.data_dir]).returncode == 0

    return holds


def test_erasing_a_corpus_leaves_rankings_and_none_of_its_text(workspace, submit, work, answer, evidence, is_stored):
    explained, asked_later = submit(explain=True), submit()
    answer(evidence=evidence)
    answer()
    workspace.results.explain(asked_later, 0)
    answer(evidence=evidence)
    assert is_stored("Known words of Ash")
    workspace.corpora.erase("essays")
    assert not is_stored("Known words of Ash")
    for job_id in (explained, asked_later):
        job = workspace.jobs.get(job_id)
        assert (job.status, job.known_texts_erased, job.results[0].evidence) == ("succeeded", True, None)
        assert job.results[0].candidates[0].author == "Ash"
        assert "erased" in workspace.results.explain(job_id, 0).error
        assert not workspace.jobs.provenance(job_id).complete


@pytest.mark.parametrize("erased", ["essays", "others"])
def test_erasing_a_corpus_cancels_its_jobs_and_erases_its_models(workspace, broker, submit, work, answer, erased):
    workspace.corpora.add("others", [KnownText("Elm", "Elm's.")])
    job_ids = [submit(kind="verify", reference="others") for _ in range(2)]
    running = work.claim()
    key = running.job.model_key
    Training(work).begin(running, None)
    broker.redis.set(f"{MODEL_PREFIX}{key}:0:0", "piece")
    workspace.corpora.erase(erased)
    for job_id in job_ids:
        job = workspace.jobs.get(job_id)
        assert (job.status, job.error) == ("cancelled", f'The corpus "{erased}" was erased.')
    assert key not in broker.cached_model_keys()
    assert Training(work).erased([key]) == {key}
    for step in (lambda: work.known(running), lambda: Training(work).finish(key, "{}"), lambda: answer(running)):
        with pytest.raises(NotWantedError):
            step()


def test_erasing_a_text_cancels_only_the_jobs_that_were_asked_of_it(workspace, submit, is_stored):
    before = submit()
    workspace.corpora.add("essays", [KnownText("Cedar", "A confidential late addition.", "c")])
    after = submit()
    workspace.corpora.erase_text("essays", workspace.corpora.texts("essays", KnownTextQuery(id="c")).texts[0].key)
    assert [workspace.jobs.get(job_id).status for job_id in (before, after)] == ["queued", "cancelled"]
    assert not is_stored("confidential")


def test_erasing_a_job_removes_its_texts_and_evidence_and_nothing_else(
    workspace, submit, answer, evidence, is_stored, monkeypatch
):
    monkeypatch.setattr(erasure, "_POSITIONS_AT_ONCE", 2)
    job_id = workspace.jobs.submit(Question(corpus="essays"), [QuestionedText("secret id", "A secret. " * 999)] * 5)
    answer()
    workspace.results.explain(job_id, 0)
    answer(evidence=evidence.model_copy(update={"rival": "secret rival"}))
    kept = submit()
    workspace.jobs.erase(job_id)
    assert not is_stored("secret")
    with pytest.raises(NotFoundError):
        workspace.jobs.get(job_id)
    assert workspace.jobs.text(kept, 0).text == "Questioned words 0."
    assert workspace.corpora.describe("essays").texts == 2


@pytest.mark.parametrize("status", ["receiving", "erasing"])
def test_what_a_dead_web_process_left_half_done_is_purged_in_time(database, submit, is_stored, status):
    submit()
    for seconds_ago, is_kept in ((1, True), (4000, False)):
        with database.writing() as connection:
            connection.execute(update(tables.jobs).values(status=status, started=tables.Now() - seconds_ago))
        erasure.purge_abandoned_jobs(database)
        assert is_stored("Questioned words") == is_kept
