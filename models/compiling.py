"""Compiling the kernels ahead of the first job."""

from pathlib import Path
from random import Random

from .key import engine_version
from .numeric.svm import _sweep
from .options import Options
from .texts import KnownText, QuestionedText


def is_compiled() -> bool:
    """Whether numba's cache on disk holds every kernel."""
    return _marker().exists()


def warm_up() -> None:
    """Runs a tiny job, which compiles or loads every kernel, and loads the English tables."""
    from . import engine

    random, words = Random(0), ["the", "of", "and", "quill", "ink", "wrote", "it", ".", "page"]
    known = [KnownText(author, " ".join(random.choices(words, k=300))) for author in "aabb"]
    questioned = [QuestionedText("", " ".join(random.choices(words, k=300)))]
    engine.answer("attribute", engine.train(known, Options()), questioned, Options())
    _marker().touch()


def _marker() -> Path:
    return Path(_sweep.stats.cache_path) / f"compiled-{engine_version()}"
