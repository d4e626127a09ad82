"""The twelve stylistic features on the slides of Solorio, Pillay and Montes (PAN 2011)."""

from collections.abc import Collection

import numpy as np

from ..numeric.arrays import sums
from ..numeric.kernel import Array, kernel
from ..preprocessing.characters import BREAK, DIGIT, KINDS, LOWER, MARK, SYLLABLE, UPPER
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

    def count(flagged: Array | list[bool]) -> Array:
        """The tokens whose spellings are flagged."""
        return sums(np.asarray(flagged, bool)[tokens.ids], tokens.bounds)

    ends, (sentences, capitalised) = endings(tokens, abbreviations), np.zeros((2, len(tokens)), np.int64)
    _count_sentences(tokens.spellings.kinds[tokens.ids], ends, tokens.bounds, sentences, capitalised)
    words, sentences = np.maximum(tokens.word_counts, 1), np.maximum(sentences, 1)

    by_kind, runs = np.zeros((LOWER + 1, len(tokens)), np.int64), np.zeros(len(tokens), np.int64)
    _count_characters(tokens.characters, tokens.character_bounds, KINDS, by_kind, runs)
    size, firsts, lasts = np.diff(tokens.character_bounds), tokens.bounds[:-1], tokens.bounds[1:] - 1
    tail = np.maximum(lasts[:, None] - np.arange(_SIGNATURE_TOKENS), firsts[:, None])
    new_line = (KINDS[tokens.characters[tokens.starts[tail] - 1]] == BREAK) & (tail > firsts[:, None])
    columns = [
        tokens.word_counts,
        words / sentences,
        count(tokens.spellings.among(_QUOTES)) > 0,
        new_line.any(axis=1) & ~ends[lasts],
        count(np.fromiter(map(str.isupper, spellings), bool, len(spellings)) & (tokens.spellings.sizes > 1)) / words,
        by_kind[MARK] / size,
        capitalised / sentences,
        by_kind[DIGIT] / size,
        by_kind[BREAK],
        count(tokens.spellings.among(_PUNCTUATION)) / sentences,
        count([spelling.endswith(_CONTRACTED) for spelling in tokens.spellings.lower]) / words,
        runs / size,
    ]
    return np.column_stack(columns).astype(float)


@kernel
def _count_sentences(kinds: Array, ends: Array, bounds: Array, sentences: Array, capitalised: Array) -> None:
    for text in range(len(sentences)):
        opening = True
        for token in range(bounds[text], bounds[text + 1]):
            if opening and kinds[token] >= SYLLABLE:
                sentences[text] += 1
                capitalised[text] += kinds[token] == UPPER
                opening = False
            opening |= ends[token]


@kernel
def _count_characters(characters: Array, bounds: Array, kinds: Array, by_kind: Array, runs: Array) -> None:
    """Those that are no letters, and the runs of two marks or more."""
    for text in range(len(runs)):
        marks = digits = breaks = run = 0
        for character in characters[bounds[text] : bounds[text + 1]]:
            kind = kinds[np.uint32(character)]
            marks, digits, breaks = marks + (kind == MARK), digits + (kind == DIGIT), breaks + (kind == BREAK)
            run = (run + 1) * (kind == MARK)
            if run == 2:
                runs[text] += 1
        by_kind[MARK, text], by_kind[DIGIT, text], by_kind[BREAK, text] = marks, digits, breaks
