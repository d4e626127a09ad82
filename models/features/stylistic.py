"""The twelve stylistic features on the slides of Solorio, Pillay and Montes (PAN 2011)."""

from collections.abc import Collection

import numpy as np

from ..numeric.arrays import sums
from ..numeric.kernel import Array
from ..preprocessing.characters import BREAK, DIGIT, KINDS, MARK, UPPER
from ..preprocessing.sentences import endings
from ..preprocessing.tokens import Tokens

MEASURES = (
    "words",
    "words per sentence",
    "uses quotations",
    "has a signature",
    "rate of words in capitals",
    "rate of non-alphanumeric characters",
    "rate of capitalised sentence openings",
    "rate of digits",
    "new lines",
    "punctuation marks per sentence",
    "rate of contractions",
    "rate of runs of non-alphanumeric characters",
)
_PUNCTUATION = frozenset("!?.;:,。、，；：！？।؟،؛")
_QUOTES = frozenset('"“”„«»')
_CONTRACTED = tuple(mark + ending for mark in "'’" for ending in ("t", "ll", "re", "ve", "d", "m", "s"))
_SIGNATURE_TOKENS = 4


def measures(tokens: Tokens, abbreviations: Collection[str] = ()) -> Array:
    """A row of MEASURES for each text, none of which may be empty.

    The slides do not define a signature; here it is a last line of at most four tokens that ends no sentence.
    """
    spellings = tokens.spellings.cased

    def flags(flagged: list[bool]) -> Array:
        return np.array(flagged, bool)[tokens.ids]

    def count(flagged: Array) -> Array:
        return sums(flagged, tokens.bounds)

    ends = endings(tokens, abbreviations)
    firsts, lasts = tokens.bounds[:-1], tokens.bounds[1:] - 1
    breaks = ends.copy()
    breaks[lasts] = True
    places = np.flatnonzero(tokens.is_word)
    opens = np.zeros(len(ends), bool)
    opens[places] = np.diff((np.cumsum(breaks) - breaks)[places], prepend=-1) > 0
    words, sentences = np.maximum(tokens.word_counts, 1), np.maximum(count(opens), 1)

    kinds, character_bounds = KINDS[tokens.characters], tokens.character_bounds
    size, marks = np.diff(character_bounds), kinds == MARK
    pairs = np.append(marks[:-1] & marks[1:], False)
    pairs[character_bounds[1:] - 1] = False
    tail = np.maximum(lasts[:, None] - np.arange(_SIGNATURE_TOKENS), firsts[:, None])
    new_line = (kinds[tokens.starts[tail] - 1] == BREAK) & (tail > firsts[:, None])
    columns = [
        tokens.word_counts,
        words / sentences,
        count(flags([spelling in _QUOTES for spelling in spellings])) > 0,
        new_line.any(axis=1) & ~ends[lasts],
        count(flags([len(spelling) > 1 and spelling.isupper() for spelling in spellings])) / words,
        sums(marks, character_bounds) / size,
        count(opens & (tokens.spellings.kinds == UPPER)[tokens.ids]) / sentences,
        sums(kinds == DIGIT, character_bounds) / size,
        sums(kinds == BREAK, character_bounds),
        count(flags([spelling in _PUNCTUATION for spelling in spellings])) / sentences,
        count(flags([spelling.endswith(_CONTRACTED) for spelling in tokens.spellings.lower])) / words,
        sums(pairs & ~np.roll(pairs, 1), character_bounds) / size,
    ]
    return np.column_stack(columns).astype(float)
