"""Known and questioned texts from files, with their ids and authors."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain, groupby

from ...models.errors import InputError
from ...models.headings import evident_sections
from ...models.key import text_hash
from ...models.texts import KnownText, QuestionedText, Section, as_reference
from ..words import count_words
from .authors import Authors
from .companions import without_companions
from .extracts import Columns, Extract, Hints
from .formats import read_file
from .omissions import Omission, describe
from .sources import File, Source, Upload, find_files, seekable

Tell = Callable[[str], None]

UNNAMED_SUSPECT = "the known writer"
_SHOWN = 10
_NO_AUTHOR = "names no author. Put it in a sub-folder named after the author, or call it Author_Title."
_NO_AUTHOR_IN_ROW = "names no author. Fill in the column “author”, or say which column has the authors."
_NAMESAKES = (
    "More than one student is called {name}, and Moodle's numbers change with the assignment, so their files are not "
    "matched across downloads. To match them, add each one's files under a name of their own."
)


def default_id(author: str, text: str) -> str:
    """The id of a known text that brings none. It does not depend on when or where the text was added."""
    return text_hash(f"{author}\n{text}")[:12]


def read_known(
    sources: Iterable[Source],
    *,
    columns: Columns | None = None,
    encoding: str | None = None,
    author: str | None = None,
    suspect: str | None = None,
    corpus_authors: Iterable[str] = (),
    skipped: Tell | None = None,
    noted: Tell | None = None,
    require_author: bool = True,
    by_lone_folder: bool = True,
) -> Iterator[KnownText]:
    """Streams the known texts in files, folders, archives and uploads.

    `encoding` is that of all plain files, in place of a guess for each.
    `author` takes the place of the names of folders and files; rows and messages that name their own keep it.
    `suspect` is the author of all the texts if none of them names one. If only some do, the rest are faults as ever.
    `corpus_authors` are those of the corpus that the texts are for. They are taken only if a file's name needs them.
    `skipped` is told of each text that is left out because it has no words. Without it, such a text is a fault.
    `noted` is told of files of which much was left out, and of students who could not be matched.
    Without `require_author`, a text that names none has the author "".
    Without `by_lone_folder`, a folder that has no sub-folders does not name the author of its files.

    Faults raise one InputError that lists them, after the last file: keep nothing until the iterator is exhausted.
    """
    faults, notes = _FirstFew("cannot be used either"), _FirstFew("files have had much left out")
    hints = Hints(columns or Columns(), encoding)
    has_texts, has_names, namesakes = False, False, set()
    nameless = _FirstFew("name no author either") if suspect else faults
    with _files(sources, hints) as files:
        authors = Authors(files, chain(corpus_authors, filter(None, [suspect])), has_suspect=bool(suspect))
        for file, extract in _noting_omissions(_extracts(files, hints), notes):
            where, student = _where(file, extract), authors.students.author_of(file)
            if skipped and (reason := _why_skipped(extract, is_submission=bool(student))):
                skipped(f"{where} {reason}")
                continue
            if extract.aside:
                continue
            name = authors.of_known(file, extract, author, by_lone_folder=by_lone_folder) or ""
            if extract.unreadable or _is_blank(extract):
                faults.add(f"{where} {extract.unreadable or 'has no words of its own. Remove it.'}")
            elif require_author and not name:
                nameless.add(f"{where} {_NO_AUTHOR_IN_ROW if extract.place else _NO_AUTHOR}")
            if not faults.count:
                has_texts, has_names = True, has_names or bool(name)
                if name == student:
                    namesakes |= authors.students.namesakes & {name.rpartition(" (")[0]}
                yield KnownText(name or suspect or "", extract.text, _known_id(file, extract, name), extract.work)
        mixed = nameless.lines() if suspect and has_names else []
        if messages := [*faults.lines(), *mixed, *(authors.doubts() if require_author else ())]:
            raise InputError("\n".join(messages))
    if not has_texts:
        raise InputError("No known texts were found. Give a sub-folder of files for each author, or a table.")
    if noted:
        for note in [*(_NAMESAKES.format(name=name) for name in sorted(namesakes)), *notes.lines()]:
            noted(note)


def read_reference(
    sources: Iterable[Source],
    *,
    columns: Columns | None = None,
    encoding: str | None = None,
    skipped: Tell | None = None,
    noted: Tell | None = None,
) -> Iterator[KnownText]:
    """Reads like `read_known`, but each loose file, or row with no author, counts as one writer's.

    Files are loose in a single folder or zip. Several folders are a writer each.
    """
    sources = list(sources)
    several = len({file.lone_folder for file in find_files(sources)} - {None}) > 1
    texts = read_known(
        sources,
        columns=columns,
        encoding=encoding,
        skipped=skipped,
        noted=noted,
        require_author=False,
        by_lone_folder=several,
    )
    return (as_reference(text, number) for number, text in enumerate(texts, 1))


def read_questioned(
    sources: Iterable[Source],
    *,
    columns: Columns | None = None,
    encoding: str | None = None,
    corpus_authors: Iterable[str] = (),
) -> Iterator[QuestionedText]:
    """Streams the questioned texts in order. A file that gives no text comes with the reason in `unreadable`.

    A file that is named after one of `corpus_authors` claims that author.
    Raises InputError if there is no text at all, or if the only source is a table that is unclear or breaks off.
    """
    hints = Hints(columns or Columns(), encoding)
    has_texts, titles = False, set()
    with _files(sources, hints) as files:
        authors = Authors(files, corpus_authors)
        for file, extract in _extracts(files, hints):
            if extract.aside:
                continue
            has_texts = True
            text_id = f"{file.name}, {extract.place}" if extract.place else file.name
            if title := extract.title:
                text_id = f"{title} ({text_id})" if title in titles else title
                titles.add(title)
            where = _where(file, extract)
            left_out = [extract.gap, extract.omitted and describe(extract.omitted, count_words(extract.text))]
            yield QuestionedText(
                extract.id or text_id,
                extract.text,
                authors.of_questioned(file, extract),
                extract.unreadable and f"{where} {extract.unreadable}",
                _sections(extract),
                " ".join(f"{where} {note}" for note in left_out if note) or None,
            )
    if not has_texts:
        raise InputError("No questioned texts were found. Give files, a folder of them, or a table with rows.")


class _FirstFew:
    """Messages, of which there may be one for each of thousands of files."""

    def __init__(self, about_the_rest: str) -> None:
        self.count = 0
        self._first: list[str] = []
        self._about_the_rest = about_the_rest

    def add(self, message: str) -> None:
        self.count += 1
        if self.count <= _SHOWN:
            self._first.append(message)

    def lines(self) -> list[str]:
        return self._first + [f"{self.count - _SHOWN:,} more {self._about_the_rest}."] * (self.count > _SHOWN)


@contextmanager
def _files(sources: Iterable[Source], hints: Hints) -> Iterator[list[File]]:
    """Some files are looked into before they are read, so an upload that cannot seek is copied first."""
    with ExitStack() as stack:
        sources = [
            replace(source, stream=stack.enter_context(seekable(source.stream)))
            if isinstance(source, Upload)
            else source
            for source in sources
        ]
        yield without_companions(find_files(sources), hints)


def _extracts(files: list[File], hints: Hints) -> Iterator[tuple[File, Extract]]:
    for file in files:
        yield from read_file(file, hints)


def _noting_omissions(extracts: Iterable[tuple[File, Extract]], notes: _FirstFew) -> Iterator[tuple[File, Extract]]:
    """One note for a file, however many messages it holds."""
    for _, of_one_file in groupby(extracts, key=lambda pair: id(pair[0])):
        omitted, kept_words = Counter[Omission](), 0
        for file, extract in of_one_file:
            if extract.gap:
                notes.add(f"{_where(file, extract)} {extract.gap}")
            if extract.omitted is not None and (extract.omitted or extract.place):
                omitted += extract.omitted
                kept_words += count_words(extract.text)
            yield file, extract
        if note := describe(omitted, kept_words):
            notes.add(f"{file.name} {note}")


def _sections(extract: Extract) -> tuple[Section, ...]:
    """Those that a document marks or, failing that, those that its lines make evident."""
    if extract.in_anthology or len(extract.sections) > 1:
        return extract.sections
    return max(extract.sections, evident_sections(extract.text), key=len)


def _why_skipped(extract: Extract, *, is_submission: bool) -> str | None:
    if extract.aside:
        return "has no column of texts and was left out."
    if extract.unreadable:  # One student's photograph must not keep a whole class out.
        return f"was left out. It {extract.unreadable}" if is_submission else None
    return "has no words of its own and was left out." if _is_blank(extract) else None


def _is_blank(extract: Extract) -> bool:
    return not extract.text or extract.text.isspace()


def _known_id(file: File, extract: Extract, author: str) -> str:
    if extract.place:
        return extract.id or extract.title or default_id(author, extract.text)
    return file.name if "/" in file.name or author in ("", file.name_author) else f"{author}/{file.name}"


def _where(file: File, extract: Extract) -> str:
    return f"{file.name}, {extract.place}," if extract.place else file.name
