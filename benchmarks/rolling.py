"""Finding the hands in texts spliced from unseen English novels, and leaving whole novels in one piece.

The model knows two novels by each author and is asked about a third. With --tuning it knows one and is asked about
the second, which is how the settings were chosen.
"""

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from corpora import Row, as_known, as_questioned, grouped, parser, print_table, read

from quillprint.models import engine
from quillprint.models.options import Options
from quillprint.models.results import Rolling
from quillprint.models.texts import QuestionedText

SPLICES, RUNS, RUN_WORDS = 60, 10, (1000, 5000)
OUTSIDERS = 5


@dataclass(frozen=True)
class Splice:
    text: str
    starts: list[int]
    """Of each word."""
    authors: list[str]


def splices(novels: Sequence[Row], count: int, guests: Sequence[Row] = ()) -> Iterator[Splice]:
    """Two or three authors take turns, one of them a guest if there are any. Each run is from anywhere in its book."""
    random = Random(0)
    words = {novel["id"]: re.findall(r"\S+\s+", novel["text"]) for novel in [*novels, *guests]}
    for number in range(count):
        hands = random.sample(novels, 2 + number % 2)
        if guests:
            hands[0] = random.choice(guests)
        turns, spliced, authors = random.sample(hands, len(hands)), [], []
        while len(turns) < RUNS:
            turns.append(random.choice([hand for hand in hands if hand is not turns[-1]]))
        for novel in turns:
            book, size = words[novel["id"]], random.randint(*RUN_WORDS)
            first = random.randrange(len(book) // 20, len(book) * 19 // 20 - size)
            spliced += book[first : first + size]
            authors += [novel["author"]] * size
        yield Splice("".join(spliced), np.cumsum([0, *map(len, spliced[:-1])]).tolist(), authors)


def found_authors(splice: Splice, answer: Rolling) -> list[str | None]:
    segments = np.searchsorted([segment.end for segment in answer.segments], splice.starts, side="right")
    return [answer.segments[segment].author for segment in segments]


def ask(model: engine.Model, texts: Sequence[QuestionedText], *, closed_set: bool) -> list[Rolling]:
    return engine.answer("rolling", model, texts, Options(closed_set=closed_set))  # type: ignore[return-value]


def by_word(model: engine.Model, spliced: Sequence[Splice], *, closed_set: bool) -> tuple[np.ndarray, np.ndarray]:
    """Each word's true author and the one found, None standing for an outsider."""
    answers = ask(model, [QuestionedText("", splice.text) for splice in spliced], closed_set=closed_set)
    candidates = set(model.corpus.authors)
    truths = [author if author in candidates else None for splice in spliced for author in splice.authors]
    found = [author for pair in zip(spliced, answers, strict=True) for author in found_authors(*pair)]
    return np.array(truths, object), np.array(found, object)


def rows(known: list[Row], unseen: list[Row]) -> Iterator[list[object]]:
    model, spliced = engine.train(as_known(known), Options()), list(splices(unseen, SPLICES))
    both = False, True
    compared = [by_word(model, spliced, closed_set=closed) for closed in both]
    yield [f"Words with the right author, {SPLICES} spliced texts", *(np.mean(a == b) for a, b in compared)]
    wholes = [ask(model, as_questioned(unseen), closed_set=closed) for closed in both]
    authors = [[[segment.author for segment in answer.segments] for answer in answers] for answers in wholes]
    yield [f"Whole novels in one segment, of {len(unseen)}", *(sum(len(a) == 1 for a in found) for found in authors)]
    right = (sum(a == [novel["author"]] for a, novel in zip(found, unseen, strict=True)) for found in authors)
    yield ["... with the right author", *right]

    long = QuestionedText("", " ".join(" ".join(novel["text"] for novel in unseen[:4]).split()[:200_000]))
    seconds = []
    for closed in both:
        start = time.perf_counter()
        ask(model, [long], closed_set=closed)
        seconds.append(f"{time.perf_counter() - start:.1f}")
    yield ["Seconds for 200,000 words", *seconds]

    guests = Random(0).sample(unseen, OUTSIDERS)
    strangers = {novel["author"] for novel in guests}
    model = engine.train(as_known(row for row in known if row["author"] not in strangers), Options())
    spliced = list(splices([novel for novel in unseen if novel not in guests], SPLICES // 2, guests))
    truths, found = by_word(model, spliced, closed_set=False)
    outside = np.array([truth is None for truth in truths])
    yield [
        'With an outsider among the hands: their words given to "none of these"',
        np.mean((truths == found)[outside]),
        "",
    ]
    yield ["... and the candidates' words with the right author", np.mean((truths == found)[~outside]), ""]


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--tuning", action="store_true", help="use the known novels only")
    given = arguments.parse_args()
    known, unseen = read(given.corpora, "novels-en"), read(given.corpora, "novels-en", "questioned")
    if given.tuning:
        known, unseen = map(list, zip(*grouped(known).values(), strict=True))
    print_table(["Measure", "Default", "`--closed-set`"], rows(known, unseen))
