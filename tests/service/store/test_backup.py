from contextlib import closing

import pytest

from quillprint.models.errors import InputError
from quillprint.models.key import text_hash
from quillprint.models.texts import KnownText, QuestionedText
from quillprint.service.errors import ConflictError
from quillprint.service.schemas.corpora import Mending
from quillprint.service.schemas.jobs import Question
from quillprint.service.settings import Settings
from quillprint.service.store.backup import back_up, restore
from quillprint.service.store.database import Database
from quillprint.service.store.tokens import Tokens
from quillprint.service.store.work import Work
from quillprint.service.workspace import Workspace


def test_a_restored_store_has_everything_and_goes_on_with_its_jobs(
    workspace, database, broker, submit, answer, tmp_path, new_database_url
):
    workspace.corpora.add("essays", [KnownText("\ud800", "nul \0")])
    token = Tokens(database).add("editor")
    job_id = submit(4)
    answer()
    workspace.explanations.explain(job_id, 0)
    workspace.corpora.mend("essays", Mending(authors=["Ash"], author="Alder"))
    back_up(database, tmp_path / "backup")
    assert [path.stat().st_mode & 0o777 for path in tmp_path.iterdir() if path.name != "data"] == [0o600]

    with closing(Database.open(Settings(data_dir=tmp_path / "new", database_url=new_database_url()))) as new:
        restore(new, tmp_path / "backup", tmp_path)
        restored = Workspace(new, broker, "default")
        assert restored.corpora.describe("essays") == workspace.corpora.describe("essays")
        assert restored.jobs.get(job_id) == workspace.jobs.get(job_id)
        assert restored.jobs.provenance(job_id) == workspace.jobs.provenance(job_id)
        assert Tokens(new).find(token).name == "editor"
        restored.corpora.add("more", [KnownText("Ash", "words")])
        later = restored.jobs.submit(Question(corpus="essays"), [QuestionedText("", "words")])
        work = Work(new, "worker", 600)
        for assignment in iter(work.claim, None):
            answer(assignment, by=work)
        assert [restored.jobs.get(one).status for one in (job_id, later)] == ["succeeded", "succeeded"]


def test_sessions_last_as_long_as_their_token_and_are_not_backed_up(database, tmp_path):
    tokens = Tokens(database)
    token = tokens.find(tokens.add("editor"))
    session = tokens.begin_session(token)
    assert tokens.of_session(session) == token
    back_up(database, tmp_path / "backup")
    assert text_hash(session).encode() not in (tmp_path / "backup").read_bytes()
    tokens.revoke(token.id)
    assert tokens.of_session(session) is None


def test_neither_a_backup_nor_a_restore_overwrites_anything(workspace, database, tmp_path):
    back_up(database, tmp_path / "backup")
    with pytest.raises(ConflictError, match="exists"):
        back_up(database, tmp_path / "backup")
    with pytest.raises(ConflictError, match="not empty"):
        restore(database, tmp_path / "backup", tmp_path)


@pytest.mark.parametrize("kept", [slice(0), slice(100, None), slice(9000)])
def test_a_file_that_is_not_a_whole_backup_is_refused(database, tmp_path, kept):
    back_up(database, tmp_path / "backup")
    (tmp_path / "damaged").write_bytes((tmp_path / "backup").read_bytes()[kept])
    with pytest.raises(InputError, match="not a quillprint backup"):
        restore(database, tmp_path / "damaged", tmp_path)
