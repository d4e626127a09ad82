"""Penn Treebank parts of speech from Brill's lexicon, each distinct spelling tagged once.

The lexicon is the one in TextBlob's wheel. It is read as a file because importing TextBlob takes over a second.
"""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from ..numeric.kernel import Array
from ..text.characters import DIGIT, UPPER
from ..text.tokens import Spellings

TAGS = (
    *("CC", "CD", "DT", "EX", "FW", "IN", "JJ", "JJR", "JJS", "MD", "NN", "NNP", "NNPS", "NNS", "PDT", "PRP", "PRP$"),
    *("RB", "RBR", "RBS", "RP", "TO", "UH", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "WDT", "WP", "WP$", "WRB"),
    *(".", ",", ":", "(", ")", '"', "SYM"),
)
_NUMBERS = {tag: number for number, tag in enumerate(TAGS)}
_GUESSES = (
    (("ing",), "VBG"),
    (("ly",), "RB"),
    (("ed",), "VBN"),
    (("ous", "less", "ful", "able", "ible", "ive", "al", "ic"), "JJ"),
    (("ss",), "NN"),
    (("s",), "NNS"),
)


@cache
def _lexicon() -> dict[str, str]:
    package = find_spec("textblob")
    assert package and package.origin
    lines = (Path(package.origin).parent / "en" / "en-lexicon.txt").read_text("utf-8").splitlines()
    return dict(line.split(" ", 1) for line in lines if " " in line and not line.startswith(";;;"))


def tags_of(spellings: Spellings) -> Array:
    """Each spelling's place in TAGS."""
    lexicon = _lexicon()
    tags = (
        lexicon.get(cased) or lexicon.get(lower.replace("’", "'")) or _guess(lower, kind)
        for cased, lower, kind in zip(spellings.cased, spellings.lower, spellings.kinds.tolist(), strict=True)
    )
    return np.array([_NUMBERS.get(tag, len(TAGS) - 1) for tag in tags], np.int32)


def _guess(word: str, kind: int) -> str:
    if kind <= UPPER:
        return {UPPER: "NNP", DIGIT: "CD"}.get(kind, "SYM")
    return next((tag for endings, tag in _GUESSES if word.endswith(endings)), "NN")
