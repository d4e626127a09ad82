"""Drawing the cases that the calibration learns from. They vary what real cases vary."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from quillprint.models.options import Options
from quillprint.models.texts import KnownText, QuestionedText

from ..pools import (
    LEFT_OUT,
    Writer,
    benchmark_pools,
    known_and_questioned,
    read_rows,
    training_pools,
    unseen_by,
    writers_of,
)
from .case import Case, log_uniform, split_words
from .confounds import disguised, enciphered, on_subject, shuffled
from .generated import generated_writers

SHARES = {
    "blogs-en": 16,
    "essays-es": 12,
    **dict.fromkeys(("novels-de", "novels-en", "novels-es", "novels-fr", "novels-pl", "novels-pt", "plays-en"), 4),
    "passages-de": 5,
    "books-en": 3,
    **{f"fanfiction-{language}": 2 for language in ("en", "es", "fr", "it", "pl")},
    "news-en": 4,
    "mail-en": 7,
    "sms-en": 5,
    "genres": 7,
    "generated": 3,
}
"""How many of a hundred cases come from each pool. In `genres` the candidates come from several."""
_CANDIDATES = {1: 36, 2: 20, 3: 16, 5: 14, 9: 10, 12: 6, 25: 4}
"""How often each number of candidates is drawn."""
_LARGE = [
    *(("news-en", count) for count in (18, 30, 42)),
    *(("passages-de", count) for count in (12, 19)),
    *((f"fanfiction-{language}", 20) for language in ("en", "fr")),
    ("blogs-en", 40),
    ("blogs-en", 100),
]
"""The pool and the number of candidates of each large case."""
_BOOK_PIECE = 2500


class Cases:
    def __init__(self, corpora: Path) -> None:
        self.corpora = corpora
        books = writers_of(read_rows(corpora / "novels-en" / "known.jsonl.gz"))
        self.pools = training_pools(corpora) | benchmark_pools(corpora) | {"books-en": list(map(_in_pieces, books))}
        self.pools["blogs-en"] = self.pools["blogs-en"][::3]

    def drawn(self, seed: int) -> Case:
        draw = Random(seed)
        [pool] = draw.choices(list(SHARES), list(SHARES.values()))
        while not (case := self._attempt(pool, draw)):
            pass
        return case

    def hard(self, seed: int) -> Case:
        """Where an honest writer is most easily doubted: beside far better known rivals, or in another genre."""
        draw, population = Random(seed), f"half-{seed % 2}"
        pool = draw.choice(
            ("passages-de", "books-en", "news-en", "blogs-en", "fanfiction-fr", "fanfiction-en", "mail-en")
        )
        writers = [writer for writer in self._unseen(population, pool, draw) if len(writer.works) > 1]
        count = draw.choice((2, 3, 4, 6, 10, 14))
        words, thin = log_uniform(2000, 60_000 // count + 2000, draw), draw.random() < 0.55
        parts = [known_and_questioned(writer, words, draw) for writer in writers[:count]]
        asked = []
        for place, (known, later) in enumerate(parts):
            if thin and place < max(count // 3, 1):
                known[:] = [replace(known[0], text="".join(split_words(known[0].text)[: log_uniform(80, 900, draw)]))]
            asked += _asked(
                later, 6 if thin and len(known) == 1 else 2, 500 if pool == "books-en" else None, known[0].author, draw
            )
        outside = [draw.choice(writer.works[-1]) for writer in writers[count:]][: len(asked) * 2 // 3]
        asked += [
            QuestionedText("", "".join(split_words(text)[: 500 if pool == "books-en" else None])) for text in outside
        ]
        case = Case(f"hard {pool}", population, [text for known, _ in parts for text in known], asked, plain=False)
        for _ in range(0 if thin else 4):
            self._ask_in_another_genre(case, pool, draw)
        return case

    def large(self) -> Iterator[Case]:
        """The benchmarks' known texts, asked about their validation texts or their own last ones."""
        for number, name in enumerate(("pan11-large", "pan11-small") * 2):
            known, asked = (
                list(read_rows(self.corpora / name / f"{split}.jsonl.gz")) for split in ("known", "valid-open")
            )
            # The validation texts have few outsiders, so a second case does without some authors.
            authors = sorted({row["author"] for row in known})
            kept = set(Random(number).sample(authors, len(authors) * 3 // 4) if number > 1 else authors)
            yield Case(
                name,
                f"half-{number % 2}",
                [KnownText(row["author"], row["text"]) for row in known if row["author"] in kept],
                [
                    QuestionedText("", row["text"][:20_000], row["author"] if row["author"] in kept else None)
                    for row in asked
                ],
            )
        for seed, (pool, count) in enumerate(_LARGE * 2):
            draw, population = Random(seed), f"half-{seed % 2}"
            writers = self._unseen(population, pool, draw)
            parts = [known_and_questioned(writer, 20_000, draw) for writer in writers[: 2 * count]]
            asked = [QuestionedText("", text.text, text.author) for _, later in parts[:count] for text in later[:10]]
            asked += [QuestionedText("", text.text) for _, later in parts[count:] for text in later[:10]]
            yield Case(
                f"large {pool}",
                population,
                [text for known, _ in parts[:count] for text in known],
                asked,
                options=Options(keep_typography=pool.startswith("fanfiction")),
            )

    def _unseen(self, population: str, pool: str, draw: Random) -> list[Writer]:
        """In a random order."""
        if pool == "generated":
            return generated_writers(self.pools[draw.choice(("novels-en", "blogs-en", "novels-fr"))], draw)
        writers = self.pools[pool] if pool == "books-en" else unseen_by(population, pool, self.pools[pool])
        return draw.sample(writers, min(len(writers), 200))

    def _attempt(self, pool: str, draw: Random) -> Case | None:
        lacking = [name for name, pools in LEFT_OUT.items() if pool in pools]
        population = lacking[0] if lacking and draw.random() < 0.3 else f"half-{draw.randrange(2)}"
        [count] = draw.choices(list(_CANDIDATES), list(_CANDIDATES.values()))
        if pool == "genres":
            genres = self._genres(draw.choice(("en", "en", "en", "es", "fr", "de")), draw)[: draw.randint(2, 3)]
            drawn = [self._unseen(population, genre, draw) for genre in genres]
            drawn = [sorted(writers, key=lambda writer: len(writer.works) < 2) for writers in drawn]
            writers, count = [writer for turn in zip(*drawn, strict=False) for writer in turn], min(max(count, 2), 5)
        else:
            writers = self._unseen(population, pool, draw)
        chosen = [writer for writer in writers if len(writer.works) > 1][: min(count, len(writers) - 2)]
        if not chosen:
            return None
        others = [writer for writer in writers if writer not in chosen]
        words = log_uniform(4000, 50_000, draw) if pool == "books-en" else log_uniform(350, 9000, draw)
        words, uneven = min(words, 100_000 // len(chosen)), draw.random() < 0.25
        one_work = pool[:3] not in ("sms", "mai") and draw.random() < 0.1

        def split(writer: Writer) -> tuple[list[KnownText], list[KnownText]]:
            if one_work and len(writer.works) > 2:
                writer = replace(writer, works=[writer.works[0], writer.works[-1]])
            return known_and_questioned(writer, int(words * (4 ** draw.uniform(-1, 1) if uneven else 1)), draw)

        reference: list[KnownText] = []
        if draw.random() < 0.22 and len(others) > 3 and pool != "books-en":
            size = min(draw.choice((2, 5, 10, 20, 20)), len(others) * 2 // 3)
            aside, others = others[:size], others[size:]
            if draw.random() < 0.08 and (genres := self._genres(pool[-2:], draw)) and genres[0] != pool:
                aside, pool = self._unseen(population, genres[0], draw)[:size], f"{pool}, other reference"
            reference = [text for writer in aside for text in split(replace(writer, works=[*writer.works, []]))[0]]

        parts, length = list(map(split, chosen)), _length(pool, draw)
        each = 6 if len(chosen) == 1 else 4 if len(chosen) < 9 else 2
        asked = [
            text
            for writer, (_, later) in zip(chosen, parts, strict=True)
            for text in _asked(later, each, length, writer.name, draw)
        ]
        for writer in draw.choices(others, k=max(6, len(asked) * 2 // 3)):
            later = [text for work in writer.texts(slice(-max(len(writer.works) // 3, 1), None)) for text in work]
            asked += _asked(draw.sample(later, len(later)), 1, length, None, draw)
        typed = draw.random() < (0.4 if pool.startswith("fanfiction") else 0.04)
        options = Options(keep_typography=typed, mask_content=draw.random() < 0.03)
        known = [text for known, _ in parts for text in known]
        return self._confounded(
            Case(pool, population, known, asked, reference, options, plain=not length), others, draw
        )

    def _genres(self, language: str, draw: Random) -> list[str]:
        genres = [pool for pool in self.pools if pool.endswith(language) and not pool.startswith(("sms", "books"))]
        return draw.sample(genres, len(genres))

    def _ask_in_another_genre(self, case: Case, pool: str, draw: Random) -> None:
        authors = sorted({text.author for text in case.known})
        family = pool.replace("books", "novels").replace("passages", "novels")
        genres = [genre for genre in self._genres(pool[-2:], draw) if genre.replace("passages", "novels") != family]
        # No pool has one writer in two genres. Such a text could be anyone's, so it is asked as both.
        for writer in self._unseen(case.population, genres[0], draw)[:2] if genres else ():
            text = draw.choice(writer.works[-1])
            case.questioned.extend(
                [QuestionedText("other genre", text), QuestionedText("other genre", text, draw.choice(authors))]
            )

    def _confounded(self, case: Case, others: Sequence[Writer], draw: Random) -> Case:
        authors, pool = sorted({text.author for text in case.known}), case.pool
        if draw.random() < 0.12:  # People seldom say which texts are chapters of one book.
            case = replace(case, known=[replace(text, work=None) for text in case.known], plain=False)
        if draw.random() < 0.02 and len(authors) > 1:
            case = shuffled(case, draw)
        elif draw.random() < 0.07:
            rival = draw.choice(authors)
            case = replace(
                case, questioned=[on_subject(text, case.known, rival, draw) for text in case.questioned], plain=False
            )
        elif draw.random() < 0.04:
            case = replace(
                case, questioned=[disguised(text, draw.choice(others), draw) for text in case.questioned], plain=False
            )
        elif draw.random() < 0.2:
            self._ask_in_another_genre(case, pool, draw)
        return enciphered(case, draw) if draw.random() < 0.12 else case


def _length(pool: str, draw: Random) -> int | None:
    """Of a case's questioned texts, in words; None leaves them as they are."""
    if pool == "books-en":
        return log_uniform(1500, 30_000, draw)
    if draw.random() < 0.62:
        return None
    return log_uniform(15, 300, draw) if draw.random() < 0.45 else log_uniform(400, 8000, draw)


def _asked(
    later: list[KnownText], most: int, length: int | None, author: str | None, draw: Random
) -> list[QuestionedText]:
    if length is None:
        return [QuestionedText("", text.text, author) for text in later[:most]]
    if length < len(later[0].text.split()):
        return [QuestionedText("", "".join(split_words(text.text)[:length]), author) for text in later[:most]]
    words = split_words("\n\n".join(text.text for text in later))
    count = min(max(len(words) // length, 1), most, max(8000 // length, 1))
    return [QuestionedText("", "".join(words[turn * length :][:length]), author) for turn in range(count)]


def _in_pieces(writer: Writer) -> Writer:
    """Whole books as chapters, without the first, which has the title page."""
    books = [split_words(book) for [book] in writer.works]
    starts = [range(_BOOK_PIECE, min(len(book) - _BOOK_PIECE, 100_000), _BOOK_PIECE) for book in books]
    works = [
        ["".join(book[first : first + _BOOK_PIECE]) for first in firsts]
        for book, firsts in zip(books, starts, strict=True)
    ]
    return replace(writer, works=works)
