"""Correcting the open-set ratio for the hands of a text in several.

A hand is made of the windows that fit its author best, so an outsider's hand looks more like a candidate than a whole
text of theirs would.
"""

import os
from pathlib import Path
from random import Random

import numpy as np
from sklearn.linear_model import LogisticRegression

from quillprint.models import engine
from quillprint.models.calibration.policy import Standard
from quillprint.models.numeric.kernel import Array
from quillprint.models.options import Options
from quillprint.models.preprocessing.questioned import Questioned
from quillprint.models.questions.rolling.hands import Hands
from quillprint.models.questions.rolling.windows import Windows
from quillprint.models.texts import QuestionedText

from ..pools import known_and_questioned
from .drawing import Cases

_POOLS = "books-en", "books-en", "passages-de", "fanfiction-fr", "fanfiction-en"
_CANDIDATES = 3, 8, 16
_TEXTS = 12


def fit_hands(cases: Cases, work: Path) -> Array:
    """A slope and an offset for the log ratio. The shipped ones must be 1 and 0 while this runs."""
    draw, rows = Random(0), []
    os.environ["QUILLPRINT_POPULATION"] = str(work / "half-0.npz")
    for pool in _POOLS:
        for count in _CANDIDATES:
            words = draw.choice((3000, 10_000, 30_000))
            parts = [known_and_questioned(writer, words, draw) for writer in draw.sample(cases.pools[pool], count + 6)]
            model = engine.train([text for known, _ in parts[:count] for text in known], Options())
            writings = [" ".join(text.text for text in later[:20]).split() for _, later in parts]
            for _ in range(_TEXTS):
                writers = [*draw.sample(range(count), draw.randint(1, 2)), draw.randrange(count, len(parts))]
                rows += _hands(model, [writings[writer] for writer in writers], draw)
    log_ratios, by_candidate = np.array(rows).T
    fitted = LogisticRegression(class_weight="balanced").fit(log_ratios[:, None], by_candidate)
    return np.array([fitted.coef_[0, 0], fitted.intercept_[0]])


def _hands(model: engine.Model, writings: list[list[str]], draw: Random) -> list[tuple[float, bool]]:
    """Each hand's log ratio in a spliced text, and whether it is mostly a candidate's. The last writer is none."""
    size, turns = draw.choice((800, 1500, 3000)), draw.sample(range(len(writings)), len(writings))
    runs = [(writer, " ".join(writings[writer][lap * size :][:size]) + " ") for lap in range(2) for writer in turns]
    questioned = Questioned.read(
        model.corpus, model.preprocessor, [QuestionedText("", "".join(run for _, run in runs))]
    )
    windows, even = Windows.of(model, questioned.tokens), Standard(0.5, 0)
    path = Hands.find(windows, even).path
    if questioned.withheld[0] or not path.any():
        return []
    middles = windows.tokens.origins[(windows.tokens.bounds[:-1] + windows.tokens.bounds[1:]) // 2]
    writers = np.array([writer for writer, _ in runs])[
        np.searchsorted(np.cumsum([len(run) for _, run in runs]), middles)
    ]
    unknown, shares = (
        windows.posterior(path, even).unknown,
        np.bincount(path, writers < len(writings) - 1) / np.bincount(path),
    )
    return list(zip(np.log((1 - unknown) / unknown), shares > 0.5, strict=True))
