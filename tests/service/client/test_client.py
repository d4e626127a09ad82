import uuid

import pandas
import pytest
from documents import AUTHORS, KNOWN, ODD_NAMES, PNG, QUESTIONED, write_files
from stack import Redis, Web

from quillprint.models.errors import InputError, QuillprintError
from quillprint.models.kinds import ANSWER_TYPES
from quillprint.service import limits
from quillprint.service.client import Client, JobError, Selection
from quillprint.service.errors import NotFoundError
from quillprint.service.readers import read_known
from quillprint.service.schemas.results import ResultFilter

DEMO = list(read_known([KNOWN]))
LETTER = (QUESTIONED / "The orchard.txt").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def client(server):
    return Client(server.url)


@pytest.fixture(scope="module")
def demo(client):
    return client.add_files(f"demo {uuid.uuid4().hex}", KNOWN).corpus


def test_the_typed_keywords_are_the_apis_own():
    assert Selection.__annotations__ == {name: field.annotation for name, field in ResultFilter.model_fields.items()}


def test_a_misspelt_option_is_refused_by_name(client):
    with pytest.raises(InputError, match="closedset"):
        client.submit("any", "text", closedset=True)


def test_a_corpus_is_added_once_then_listed_read_and_removed(client, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_SIZE", 7)
    name = f"Zoë's {uuid.uuid4().hex}?"
    assert client.add_files(name, KNOWN).added == len(DEMO)
    again = client.add_files(name, KNOWN)
    assert (again.added, again.already_there) == (0, len(DEMO))
    assert name in [corpus.name for corpus in client.corpora()]
    assert [author.author for author in client.corpus(name).authors] == AUTHORS
    texts = list(client.texts(name))
    assert sorted(text.id for text in texts) == sorted(text.id for text in DEMO)
    assert client.text(name, texts[0].key).text == DEMO[0].text
    client.remove_text(name, texts[0].key)
    assert len(list(client.texts(name, author=AUTHORS[0]))) == 4
    client.remove_corpus(name)
    with pytest.raises(NotFoundError):
        client.corpus(name)


def test_one_bad_known_file_adds_nothing(client, tmp_path):
    name = uuid.uuid4().hex
    with pytest.raises(InputError, match=r"z\.png is an image"):
        client.add_files(name, write_files(tmp_path, {"Ann/a.txt": "words", "Ann/z.png": PNG}))
    with pytest.raises(NotFoundError):
        client.require_corpus(name)


def test_rows_of_a_data_frame_go_in_with_names_as_typed(client):
    frame = pandas.DataFrame({"author": ODD_NAMES, "text": [f"by {name}" for name in ODD_NAMES], "work": float("nan")})
    name = client.add_texts(uuid.uuid4().hex, frame.to_dict("records")).corpus
    assert {(text.author, text.work) for text in client.texts(name)} == {(odd, None) for odd in ODD_NAMES}


def test_a_batch_streams_back_in_order_and_loads_into_pandas(client, demo):
    job = client.submit(demo, ({"id": number, "text": LETTER[number:]} for number in range(130)), top=2)
    frame = pandas.DataFrame(client.table(job))
    assert list(frame["id"]) == [str(number) for number in range(130)]
    assert set(frame["candidate_1"]) <= set(AUTHORS)
    assert (frame["probability_1"] >= frame["probability_2"]).all()
    doubts = [result.candidates[0].probability for result in client.results(job.id, sort="doubt")]
    assert doubts == sorted(frame["probability_1"])
    assert sum(client.tally(job.id).verdicts.values()) == client.page(job.id, limit=1).total == 130
    assert client.result(job, 129).id == client.questioned_text(job.id, 129).id == "129"


def test_an_unreadable_file_comes_back_unusable_with_its_cause(client, demo, tmp_path):
    bad, good = client.results(client.submit_files(demo, write_files(tmp_path, {"a.png": PNG, "b.txt": LETTER})))
    assert (bad.verdict, len(good.candidates)) == ("unusable", len(AUTHORS))
    assert "a.png is an image" in bad.notes[0]


@pytest.mark.parametrize("kind", ANSWER_TYPES)
def test_each_kind_of_job_gives_its_own_type(client, demo, kind):
    texts = [] if kind == "evaluate" else [{"text": LETTER * 2, "author": AUTHORS[0]}]
    if kind == "group":
        demo, texts = None, [{"text": half} for half in (LETTER[: len(LETTER) // 2], LETTER[len(LETTER) // 2 :])]
    job = client.submit(demo, texts, kind=kind)
    assert [type(answer) for answer in client.results(job)] == [ANSWER_TYPES[kind]]
    assert not pandas.DataFrame(client.table(job)).empty


def test_evidence_and_provenance_follow_a_result(client, demo):
    job = client.wait(client.submit(demo, LETTER).id)
    leader, *_, last = job.results[0].candidates
    evidence = client.evidence(job.id, against=last.author)
    assert (evidence.author, evidence.rival) == (leader.author, last.author)
    assert len(client.provenance(job.id).known) == len(DEMO)


def test_a_key_of_ones_own_makes_one_job_which_can_be_erased(client, demo):
    key = f"nightly 李 {uuid.uuid4()}"
    job = client.submit(demo, LETTER, idempotency_key=key)
    assert client.submit(demo, LETTER, idempotency_key=key).id == job.id
    assert job.id in [listed.id for listed in client.jobs(corpus=demo)]
    client.remove_job(job.id)
    with pytest.raises(NotFoundError):
        client.job(job.id)


def test_waiting_ends_in_a_timeout_or_a_cancellation_and_a_token_is_needed(stack):
    server = stack.start(Web, redis_url=stack.start(Redis).url, require_token=True).wait_until_ready()
    with pytest.raises(QuillprintError, match="QUILLPRINT_TOKEN"):
        Client(server.url, "wrong").corpora()
    client = Client(server.url, server.add_token())
    assert not client.readiness().is_ready
    job = client.submit(client.add_texts("demo", DEMO).corpus, LETTER)
    with pytest.raises(TimeoutError):
        client.wait(job.id, timeout=0.1)
    assert client.cancel(job.id).status == "cancelled"
    with pytest.raises(JobError, match="was cancelled"):
        client.results(job)
    assert list(client.results(job, partial=True)) == []
