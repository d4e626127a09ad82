"""Leans by readable stretch: words of a message, clauses of an essay, sentences of a book."""

import numpy as np

from ..numeric.kernel import Array
from ..preprocessing.language import Language
from ..preprocessing.questioned import Questioned
from ..preprocessing.screening import KEPT
from ..preprocessing.sentences import CLAUSE_ENDS, openings
from ..preprocessing.tokens import Tokens
from ..results.evidence import Shade

MOST_HIGHLIGHTS = 5000
_WORD_BY_WORD = 80
_LONGEST_CLAUSE, _LONGEST_SENTENCE = 24, 80
"""In tokens."""


def highlights(questioned: Questioned, text: int, leans: Array, language: Language) -> list[Shade]:
    """`leans` are those of the text's tokens that were scored."""
    whole, (first, last) = questioned.whole, questioned.whole.bounds[text : text + 2]
    is_kept = (questioned.screened.reasons[first:last] == KEPT) | questioned.spared[text]
    kept = first + np.flatnonzero(is_kept)
    tokens = whole.texts(np.array([text])).keeping(is_kept)
    firsts = _firsts(tokens, np.diff(kept, prepend=-2) > 1, language)
    starts, ends = questioned.offsets(text, whole, kept[firsts], kept[np.append(firsts[1:], len(kept)) - 1])
    return [
        Shade(start=start, end=end, lean=lean)
        for start, end, lean in zip(
            starts.tolist(), ends.tolist(), np.add.reduceat(leans, firsts).tolist(), strict=True
        )
    ]


def _firsts(tokens: Tokens, after_gap: Array, language: Language) -> Array:
    """The first token of each stretch."""
    # One character can fold to several tokens, which have one origin and must stay together.
    possible = np.diff(tokens.origins, prepend=-1) > 0
    if tokens.word_counts[0] <= _WORD_BY_WORD:
        return np.flatnonzero(possible)
    firsts = np.flatnonzero(
        possible & _capped(tokens, openings(tokens, language.abbreviations, CLAUSE_ENDS) | after_gap, _LONGEST_CLAUSE)
    )
    if len(firsts) > MOST_HIGHLIGHTS:
        firsts = np.flatnonzero(
            possible & _capped(tokens, openings(tokens, language.abbreviations) | after_gap, _LONGEST_SENTENCE)
        )
    return firsts[:: -(-len(firsts) // MOST_HIGHLIGHTS)]


def _capped(tokens: Tokens, opens: Array, longest: int) -> Array:
    places = np.arange(len(opens))
    return opens | ((places - np.maximum.accumulate(places * opens)) % longest == 0) & tokens.is_word
