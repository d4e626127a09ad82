"""One local command from start to end: read, train, answer, write."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..models.key import corpus_digest, known_text_digest, model_key
from ..models.options import Kind, Options, answers_each_text
from ..models.results import Answer
from ..models.texts import KnownText, QuestionedText
from ..service.readers import Columns, read_known, read_questioned
from .output import choose_format, write_answers
from .parameters import columns_in, options_in, refuse_overwriting, sources
from .terminal import Show, progress, tell

if TYPE_CHECKING:
    from ..models.engine import Model

_CHUNK_TEXTS = 4000
_CHUNK_CHARACTERS = 8_000_000


def run(kind: Kind, given: dict[str, Any]) -> None:
    options, columns = options_in(given), columns_in(given)
    format = choose_format(kind, given["format"], given["output"])
    paths = [*given["known"], *given.get("reference", ()), *given["questioned"]]
    refuse_overwriting(paths, given["output"], given["report"])
    if paths.count("-") > 1:
        raise click.UsageError("Standard input (-) can be read only once.")

    # All that can be wrong with the input comes out before the slow part.
    questioned = _questioned(given["questioned"], columns)
    known = _known(given["known"], columns)
    reference = _known(given.get("reference", ()), columns)

    with ExitStack() as while_working:
        show = while_working.enter_context(progress())
        answers = _answers(kind, known, reference, questioned, options, given["cache"], show)
        if not given["output"] and sys.stdout.isatty():
            answers = chain(list(islice(answers, 1)), answers)
            while_working.close()  # From here on, the results themselves show the progress.
        write_answers(kind, answers, format, given["output"])


def _known(paths: Sequence[str], columns: Columns) -> list[KnownText]:
    return list(read_known(sources(paths), columns=columns, skipped=tell)) if paths else []


def _questioned(paths: Sequence[str], columns: Columns) -> Iterator[QuestionedText]:
    texts = read_questioned(sources(paths), columns=columns) if paths else iter(())
    return chain(list(islice(texts, 1)), texts)


def _answers(
    kind: Kind,
    known: list[KnownText],
    reference: list[KnownText],
    questioned: Iterable[QuestionedText],
    options: Options,
    cache: Path | None,
    show: Show,
) -> Iterator[Answer]:
    show("Starting")
    from ..models import engine

    if not engine.is_compiled():
        tell("Compiling the engine for this machine. That takes about half a minute, and only on the first run.")
        engine.warm_up()
    if kind == "map":
        show("Measuring distances")
        yield engine.map_texts(known, list(questioned), options)
        return
    model = _model(known, reference, options, cache, show)
    done = 0
    for chunk in _chunks(questioned) if answers_each_text(kind, options) else [list(questioned)]:
        show("Evaluating" if kind == "evaluate" else "Answering", done)
        yield from engine.answer(kind, model, chunk, options)
        done += len(chunk)


def _model(
    known: list[KnownText], reference: list[KnownText], options: Options, cache: Path | None, show: Show
) -> "Model":
    from ..models import engine
    from . import model_cache

    folder = cache and cache / model_key(_digest(known), options, reference=_digest(reference) if reference else "")
    if folder and (arrays := model_cache.load(folder)):
        return engine.Model.from_arrays(arrays)
    model = engine.train(known, options, reference=reference, progress=show)
    if folder:
        show("Saving the model")
        model_cache.save(folder, model.to_arrays())
    return model


def _digest(texts: Iterable[KnownText]) -> str:
    return corpus_digest(map(known_text_digest, texts))


def _chunks(texts: Iterable[QuestionedText]) -> Iterator[list[QuestionedText]]:
    """Large enough to keep every core busy, and small enough that memory does not grow with the batch."""
    chunk, characters = [], 0
    for text in texts:
        chunk.append(text)
        characters += len(text.text)
        if len(chunk) >= _CHUNK_TEXTS or characters >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
