from concurrent.futures import ThreadPoolExecutor

import pytest

from quillprint.models.texts import KnownText
from quillprint.service.schemas.corpora import Mending, TextChoice
from quillprint.service.store import descriptions

CHANGES = {
    "adding": lambda corpora: corpora.add("essays", [KnownText("Ash", "More. " * 2000)]),
    "mending": lambda corpora: corpora.mend("essays", Mending(authors=["Ash"], author="Alder")),
    "erasing a text": lambda corpora: corpora.erase_texts("essays", TextChoice(authors=["Ash"])),
    "erasing it": lambda corpora: corpora.erase("essays"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_job_keeps_the_counts_and_concerns_that_it_was_run_with(workspace, submit, answer, change, monkeypatch):
    job_id = submit()
    answer()
    CHANGES[change](workspace.corpora)
    provenance = workspace.jobs.provenance(job_id)
    assert provenance.known_count == 2
    assert [(author.author, author.words) for author in provenance.authors] == [("Ash", 4), ("Birch", 1)]
    assert "Ash has 4 words of known text." in " ".join(concern.message for concern in provenance.concerns)
    monkeypatch.setattr(descriptions, "find_concerns", lambda known: [])  # As a later release might.
    assert workspace.jobs.concerns(job_id) == provenance.concerns


def test_people_who_open_a_corpus_together_have_it_checked_once(workspace, monkeypatch):
    checked = []
    monkeypatch.setattr(descriptions, "find_concerns", lambda known: checked.append(known) or [])
    with ThreadPoolExecutor(5) as pool:
        described = list(pool.map(workspace.corpora.describe, ["essays"] * 5))
    assert len(checked) == 1
    assert described == [workspace.corpora.describe("essays")] * 5
