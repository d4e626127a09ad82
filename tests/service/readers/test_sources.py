import io
import os
import unicodedata

import pytest
from documents import PNG, questioned, upload, write_files, zip_of

from quillprint.models.errors import InputError
from quillprint.service.readers import Upload, read_known, read_questioned

BY_FOLDER = {"Austen/Emma.txt": "one", "Austen/early/Lady_Susan.txt": "two", "Brontë/Villette.txt": "three"}
BY_NAME = {"Austen_Emma.txt": "one", "Austen_Lady_Susan.txt": "two", "Brontë_Villette.txt": "three"}
CLUTTER = {
    ".DS_Store": b"\0\0\0\1Bud1",
    "__MACOSX/._Emma.txt": b"\0\5",
    "Austen/~$Emma.docx": b"\5",
    "Thumbs.db": b"\0",
}


def wrapped(contents, folder="corpus"):
    return {f"{folder}/{name}": content for name, content in contents.items()}


def uploads(contents):
    return [upload(name, content) for name, content in contents.items()]


def labels(sources, **options):
    return [(text.id, text.author) for text in read_known(sources, **options)]


@pytest.mark.parametrize("layout", [BY_FOLDER, BY_NAME])
@pytest.mark.parametrize(
    "sources",
    [
        lambda folder, contents: [write_files(folder, contents)],
        lambda folder, contents: uploads(contents),
        lambda folder, contents: uploads(wrapped(contents)),
        lambda folder, contents: [upload("all.zip", zip_of(contents))],
        lambda folder, contents: [upload("all.zip", zip_of(wrapped(contents) | {"__MACOSX/corpus/._x": "x"}))],
        lambda folder, contents: uploads({name.replace("/", "\\"): text for name, text in contents.items()}),
        lambda folder, contents: uploads({unicodedata.normalize("NFD", name): text for name, text in contents.items()}),
    ],
    ids=["folder", "files", "dropped folder", "zip", "zip with wrapper", "windows paths", "macos names"],
)
def test_a_corpus_reads_the_same_however_it_arrives(tmp_path, layout, sources):
    texts = read_known(sources(tmp_path, layout | CLUTTER))
    assert [(text.id, text.author, text.text) for text in texts] == list(
        zip(layout, ["Austen", "Austen", "Brontë"], layout.values(), strict=True)
    )


def test_one_dropped_folder_is_one_author():
    dropped = uploads({"Madison/paper_10.txt": "one", "Madison/paper_14.txt": "two"})
    assert labels(dropped) == [("Madison/paper_10.txt", "Madison"), ("Madison/paper_14.txt", "Madison")]


def test_each_of_several_plain_folders_is_an_author(tmp_path):
    write_files(tmp_path, {"Jay/1.txt": "one", "Madison/1.txt": "two"})
    assert labels([tmp_path / "Jay", tmp_path / "Madison"]) == [("Jay/1.txt", "Jay"), ("Madison/1.txt", "Madison")]


LETTERS = {"Jay/letter_1.txt": "one", "Jay/old/letter_2.txt": "two", "Madison/letter_1.txt": "three"}


@pytest.mark.parametrize("pattern", ["*", "*/", "**", "**/*.txt"])
def test_a_pattern_names_authors_as_its_folder_does(tmp_path, pattern):
    write_files(tmp_path, LETTERS | CLUTTER)
    assert labels([f"{tmp_path}/{pattern}"]) == list(zip(LETTERS, ["Jay", "Jay", "Madison"], strict=True))
    assert labels([f"{tmp_path}/M*/*.txt"]) == [("Madison/letter_1.txt", "Madison")]


@pytest.mark.parametrize(
    "sources",
    [["a/Jay", "a/Madison"], ["a/Jay/letter_1.txt", "a/Madison/1.txt"], ["b", "a/Jay"], ["b/Hamilton", "Jay.zip"]],
    ids=["folders", "files", "beside a corpus", "zip"],
)
def test_a_folder_and_a_file_name_that_could_each_be_the_author_are_refused(tmp_path, sources):
    contents = {"a/Jay/letter_1.txt": "one", "a/Madison/1.txt": "two", "b/Hamilton/1.txt": "three"}
    write_files(tmp_path, contents | {"Jay.zip": zip_of({"letter_1.txt": "one"})})
    with pytest.raises(InputError, match=r'letter_1\.txt could be by "Jay", .* or by "letter"'):
        labels([tmp_path / source for source in sources])


def test_folders_that_agree_with_their_files_names_are_not_refused(tmp_path):
    write_files(tmp_path, {"Jay/Jay_1.txt": "one", "Madison/Madison_1.txt": "two"})
    assert [author for _, author in labels(sorted(tmp_path.iterdir()))] == ["Jay", "Madison"]


def test_an_archive_in_an_authors_folder_or_under_an_authors_name_is_that_authors(tmp_path):
    write_files(tmp_path, {"Jay/old.zip": zip_of({"a/x_1.txt": "one"}), "Madison.zip": zip_of({"1.txt": "two"})})
    assert [author for _, author in labels([tmp_path])] == ["Jay", "Madison"]


def test_a_given_author_replaces_the_names_of_files():
    assert labels(uploads({"draft_1.txt": "one"}), author="Jay") == [("Jay/draft_1.txt", "Jay")]


def test_every_fault_among_known_texts_is_named_at_once(tmp_path):
    write_files(tmp_path, BY_FOLDER | {"Austen/scan.png": PNG, "loose.txt": "words"})
    with pytest.raises(InputError, match=r"Austen/scan\.png is an image.*\nloose\.txt names no author"):
        list(read_known([tmp_path]))


def test_an_empty_known_text_is_never_left_out_silently(tmp_path):
    write_files(tmp_path, BY_FOLDER | {"Austen/empty.txt": " \n"})
    with pytest.raises(InputError, match=r"Austen/empty\.txt has no words"):
        list(read_known([tmp_path]))
    told = []
    assert len(labels([tmp_path], skipped=told.append)) == 3
    assert told == ["Austen/empty.txt has no words of its own and was left out."]


@pytest.mark.parametrize("read", [read_known, read_questioned])
def test_a_missing_path_or_an_empty_folder_is_an_error(tmp_path, read):
    with pytest.raises(InputError, match="no file or folder"):
        list(read([tmp_path / "absent"]))
    with pytest.raises(InputError, match="texts were found"):
        list(read([tmp_path]))


def test_a_questioned_texts_claim_comes_from_its_folder_name_or_column(tmp_path):
    write_files(
        tmp_path, {"Ann/x_1.txt": "a", "Bob_essay.txt": "b", "plain.txt": "c", "t_1.csv": "author,text\nCy,d\n,e"}
    )
    assert [text.author for text in read_questioned([tmp_path])] == ["Ann", "Bob", None, "Cy", None]


def test_a_bad_questioned_file_does_not_stop_the_batch(tmp_path):
    write_files(tmp_path, {"a.txt": "one", "b.png": PNG, "c.csv": "name,age\nAnn,3", "d.txt": "two"})
    texts = list(read_questioned([tmp_path]))
    assert [(text.text, bool(text.unreadable)) for text in texts] == [
        ("one", False),
        ("", True),
        ("", True),
        ("two", False),
    ]


def test_patterns_are_expanded_and_files_of_one_name_get_distinct_ids(tmp_path):
    write_files(tmp_path, {"Ann/essay.txt": "a", "Bob/essay.txt": "b", "Bob/notes.md": "c"})
    texts = read_questioned([f"{tmp_path}/**/*.txt"])
    assert [(text.id, text.author) for text in texts] == [("Ann/essay.txt", "Ann"), ("Bob/essay.txt", "Bob")]


def test_a_file_whose_name_looks_like_a_pattern_is_taken_as_it_is(tmp_path):
    write_files(tmp_path, {"essay[1].txt": "meant", "essay1.txt": "other"})
    assert [text.text for text in read_questioned([tmp_path / "essay[1].txt"])] == ["meant"]


def test_links_that_loop_or_lead_nowhere_do_no_harm(tmp_path):
    write_files(tmp_path, {"a/text.txt": "one"})
    (tmp_path / "a" / "up").symlink_to(tmp_path)
    (tmp_path / "gone.txt").symlink_to(tmp_path / "absent")
    first, second = read_questioned([tmp_path])
    assert first.text == "one"
    assert "cannot be opened" in second.unreadable


def test_a_pipe_is_read_and_left_open():
    reader, writer = os.pipe()
    os.write(writer, b'{"id": "a", "text": "one"}\n{"id": "b", "text": "two"}\n')
    os.close(writer)
    with os.fdopen(reader, "rb") as pipe:
        assert [text.id for text in read_questioned([Upload("stdin", pipe)])] == ["a", "b"]
        assert not pipe.closed


def test_an_upload_is_left_open_when_reading_stops_early():
    stream = io.BytesIO(b"text\none\ntwo\n")
    texts = read_questioned([Upload("t.csv", stream)])
    next(texts)
    texts.close()
    assert not stream.closed


def test_paths_in_an_archive_are_only_names():
    assert [text.id for text in questioned("a.zip", zip_of({"../../up.txt": "a", "/a.txt": "b"}))] == [
        "a.txt",
        "up.txt",
    ]


def test_default_ids_of_rows_do_not_depend_on_their_order_or_file():
    forwards = labels([upload("a.csv", "author,text\nAnn,one\nBob,two")])
    backwards = labels([upload("b.csv", "author,text\nBob,two\nAnn,one")])
    assert forwards == backwards[::-1]
    assert forwards[0][0] != forwards[1][0]
