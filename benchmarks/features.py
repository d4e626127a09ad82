"""What each feature costs through each interface, on a small corpus and on one twenty times its size.

Both are of the `test` bloggers: 5 and 100 writers, each with ten known posts and two questioned ones. A cell has the
seconds for the small and the large, so its second figure should be no more than twenty times its first.

A command starts from nothing, and trains. The library and the server keep their model of the default options, so a
question trains there only if it has options or known texts of its own. The page is that of a job's first result.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import psutil
from corpora import Row, as_known, as_questioned, grouped, parser, print_table, read
from speed import process

from quillprint.models import engine
from quillprint.models.concordance import concordance
from quillprint.models.errors import QuillprintError
from quillprint.models.kinds import KINDS, Kind
from quillprint.models.methods import METHODS
from quillprint.models.options import Options
from quillprint.service.client import Client
from quillprint.service.readers import read_known

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from stack import QUILLPRINT, Server, Stack

SIZES = {"small": 5, "large": 100}
KNOWN_POSTS, REFERENCE_WRITERS = 10, 20
WORDING = "the"
INTERFACES = "Library", "Command", "Client", "Page"
Work = Callable[[], object] | None


@dataclass(frozen=True)
class Question:
    """The three sets of texts are named as `texts_of` names them."""

    kind: Kind
    known: str | None = "known"
    asked: str | None = "questioned"
    reference: str | None = None
    options: dict[str, Any] = field(default_factory=dict)


QUESTIONS = {
    "`attribute`, training": Question("attribute"),
    "`attribute` again": Question("attribute"),
    "`--explain`, ten texts": Question("attribute", asked="ten", options={"explain": True}),
    "`verify`, a class": Question("verify"),
    "`rolling`": Question("rolling", asked="long"),
    "`evaluate`": Question("evaluate", asked=None),
    "`evaluate`, a test set": Question("evaluate"),
    "`--reference`": Question("attribute", reference="others"),
    "`--robustness`": Question("attribute", options={"robustness": True}),
    **{f"`--method {name}`": Question("attribute", options={"method": name}) for name in METHODS},
    "`verify`, one author": Question("verify", known="suspect", asked="unclaimed"),
    "`rolling`, no candidates": Question("rolling", known=None, asked="long"),
    "`group`": Question("group", known=None, asked="known", options={"separately": True}),
    "`map`": Question("map"),
    "`map --consensus`": Question("map", options={"consensus": True}),
}


def texts_of(writers: list[list[Row]], count: int) -> dict[str, list[Row]]:
    chosen = [[row | {"id": f"{row['author']}-{n}"} for n, row in enumerate(posts)] for posts in writers]
    questioned = [row for posts in chosen[:count] for row in posts[KNOWN_POSTS:]]
    return {
        "known": [row for posts in chosen[:count] for row in posts[:KNOWN_POSTS]],
        "questioned": questioned,
        "ten": questioned[:10],
        "unclaimed": [row | {"author": None} for row in questioned],
        "long": [{"id": "long", "author": None, "text": "\n\n".join(row["text"] for row in questioned)}],
        "suspect": chosen[0][:KNOWN_POSTS],
        "others": [row for posts in chosen[-min(count, REFERENCE_WRITERS) :] for row in posts[:KNOWN_POSTS]],
    }


@dataclass
class Workload:
    """One corpus, in memory, in files and on the server. A feature gives its work for each of INTERFACES, in order."""

    texts: dict[str, list[Row]]
    folder: Path
    server: Server
    client: Client
    model: engine.Model | None = None
    job: str = ""

    @classmethod
    def prepare(cls, texts: dict[str, list[Row]], folder: Path, server: Server) -> Self:
        self = cls(texts, folder, server, Client(server.url))
        folder.mkdir()
        for name, rows in texts.items():
            self.file(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        for name in "known", "suspect", "others":
            self.client.add_texts(self.corpus(name), as_known(texts[name]))
        return self

    def file(self, name: str) -> Path:
        return self.folder / f"{name}.jsonl"

    def corpus(self, name: str) -> str:
        return f"{self.folder.name}-{name}"

    def question(self, question: Question) -> Iterator[Work]:
        yield lambda: self._in_library(question)
        yield lambda: self._as_command(question, "--format", "json")
        yield lambda: self._as_job(question)
        with suppress(QuillprintError):  # A page shows the evidence, where its question has any.
            self.client.evidence(self.job)
        yield lambda: self._page(f"/jobs/{self.job}/results/0")

    def report(self) -> Iterator[Work]:
        """Of one text. The library has none, and the server's is a download from the page."""
        question = Question("attribute", asked="long")
        yield None
        yield lambda: self._as_command(question, "--report", self.folder / "report.html")
        yield None
        self._as_job(question)
        yield lambda: self._page(f"/jobs/{self.job}/report")

    def concordance(self) -> Iterator[Work]:
        yield lambda: concordance(WORDING, as_known(self.texts["known"]), as_questioned(self.texts["long"]))
        yield lambda: process(*QUILLPRINT, "concordance", WORDING, "--known", self.file("known"), self.file("long"))
        self._as_job(Question("attribute", asked="long"))
        yield lambda: self.client.concordance(self.job, WORDING)
        yield lambda: self._page(f"/jobs/{self.job}/results/0/concordance?wording={WORDING}")

    def read(self) -> Iterator[Work]:
        """The client adds the file to a corpus, and the page is that corpus's."""
        yield lambda: list(read_known([self.file("known")]))
        yield lambda: process(*QUILLPRINT, "read", self.file("known"))
        yield lambda: self.client.add_files(self.corpus("read"), self.file("known"))
        yield lambda: self._page(f"/corpora/{self.corpus('read')}")

    def _in_library(self, question: Question) -> object:
        known, reference = (as_known(self.texts.get(name, [])) for name in (question.known, question.reference))
        asked, options = as_questioned(self.texts.get(question.asked, [])), Options(**question.options)
        if not KINDS[question.kind].needs_model(bool(known)):
            return engine.answer_from_texts(question.kind, known, asked, options)
        if question.known == "known" and not reference and options.for_training() == Options():
            model = self.model = self.model or engine.train(known, options)
        else:
            model = engine.train(known, options, reference=reference)
        return engine.answer(question.kind, model, asked, options)

    def _as_command(self, question: Question, *output: object) -> object:
        words: list[object] = [self.file(question.asked)] if question.asked else []
        for flag, name in ("--known", question.known), ("--reference", question.reference):
            words += [flag, self.file(name)] if name else []
        for option, value in question.options.items():
            words += [f"--{option}"] if value is True else [f"--{option}", value]
        return process(*QUILLPRINT, question.kind, *words, *output)

    def _as_job(self, question: Question) -> object:
        known, reference = (name and self.corpus(name) for name in (question.known, question.reference))
        asked = as_questioned(self.texts.get(question.asked, []))
        self.job = self.client.submit(known, asked, kind=question.kind, reference=reference, **question.options).id
        return list(self.client.results(self.job))

    def _page(self, path: str) -> object:
        return self.server.http.get(path, follow_redirects=True).raise_for_status()


FEATURES: dict[str, Callable[[Workload], Iterator[Work]]] = {
    **{name: lambda workload, question=question: workload.question(question) for name, question in QUESTIONS.items()},
    "A report": Workload.report,
    "`concordance`": Workload.concordance,
    "`read`": Workload.read,
}


def cpu_seconds() -> float:
    """Of this process and all that it has started, running or finished."""
    own = psutil.Process()
    return sum(sum(each.cpu_times()[:4]) for each in [own, *own.children(recursive=True)])


def timed(work: Work, clock: Callable[[], float]) -> str:
    if work is None:
        return ""
    start = clock()
    work()
    return f"{clock() - start:.2f}"


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--cpu", action="store_true", help="count CPU time, for a machine that has other work")
    arguments.add_argument("--only", nargs="+", default=[""], metavar="WORD", help="features with one of these words")
    given = arguments.parse_args()
    clock = cpu_seconds if given.cpu else time.perf_counter
    writers = list(grouped(row for row in read(given.corpora, "pools", "blogs-en") if row["split"] == "test").values())
    engine.warm_up()
    with tempfile.TemporaryDirectory() as folder, Stack(folder) as stack:
        server = stack.start(Server, workers=1).wait_until_ready()
        # Another small corpus goes first, so that no figure includes a library's loading.
        warm_up = Workload.prepare(texts_of(writers[::-1], SIZES["small"]), Path(folder, "first"), server)
        workloads = [Workload.prepare(texts_of(writers, n), Path(folder, size), server) for size, n in SIZES.items()]

        def row(name: str) -> list[str]:
            for interface, work in zip(INTERFACES, FEATURES[name](warm_up), strict=True):
                if work and interface != "Command":
                    work()
            by_size = [[timed(work, clock) for work in FEATURES[name](workload)] for workload in workloads]
            return [name, *(" / ".join(filter(None, cell)) for cell in zip(*by_size, strict=True))]

        chosen = [name for name in FEATURES if any(word in name for word in given.only)]
        print_table(["Seconds, small / large", *INTERFACES], map(row, chosen))


if __name__ == "__main__":
    main()
