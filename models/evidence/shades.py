"""Leans by readable stretch: words of a message, clauses of an essay, sentences of a book."""

import numpy as np

from ..numeric.kernel import Array
from ..questioned import Questioned
from ..results.evidence import Shade
from ..text.screening import KEPT
from ..text.tokens import Tokens

MOST_SHADES = 5000
_WORD_BY_WORD = 80
_LONGEST_CLAUSE = 24
"""In tokens."""
_SENTENCE_ENDS = frozenset(".!?。！？।؟…")
_CLAUSE_ENDS = _SENTENCE_ENDS | frozenset(",;:—)、，；：،؛")


def shades(questioned: Questioned, text: int, leans: Array) -> list[Shade]:
    """`leans` are those of the text's tokens that were scored."""
    whole, (first, last) = questioned.whole, questioned.whole.bounds[text : text + 2]
    kept = first + np.flatnonzero((questioned.screened.reasons[first:last] == KEPT) | questioned.spared[text])
    firsts = _firsts(whole.select(kept, np.array([0, len(kept)])), np.diff(kept, prepend=-2) > 1)
    starts, ends = questioned.offsets(text, whole, kept[firsts], kept[np.append(firsts[1:], len(kept)) - 1])
    ends[:-1] = np.minimum(ends[:-1], starts[1:])
    return [
        Shade(start=start, end=end, lean=lean)
        for start, end, lean in zip(
            starts.tolist(), ends.tolist(), np.add.reduceat(leans, firsts).tolist(), strict=True
        )
    ]


def _firsts(tokens: Tokens, after_gap: Array) -> Array:
    """The first token of each stretch."""
    # One character can fold to several tokens, which have one origin and must stay together.
    possible = np.diff(tokens.origins, prepend=-1) > 0
    if tokens.word_counts[0] <= _WORD_BY_WORD:
        return np.flatnonzero(possible)
    clauses = openings(tokens, _CLAUSE_ENDS) | after_gap
    places = np.arange(len(clauses))
    clauses |= ((places - np.maximum.accumulate(places * clauses)) % _LONGEST_CLAUSE == 0) & tokens.is_word
    sentences = openings(tokens, _SENTENCE_ENDS) | after_gap
    firsts = np.flatnonzero(possible & (clauses if clauses.sum() <= MOST_SHADES else sentences))
    return firsts[:: -(-len(firsts) // MOST_SHADES)]


def openings(tokens: Tokens, endings: frozenset[str] = _SENTENCE_ENDS) -> Array:
    """Which tokens open a stretch: the first after one of the `endings` and any marks that cling to it."""
    ending = np.array([spelling in endings for spelling in tokens.spellings.cased], bool)[tokens.ids]
    spaced = np.diff(tokens.starts) > tokens.spellings.sizes[tokens.ids]
    loose = np.flatnonzero((tokens.is_word | np.roll(spaced, 1)) & ~ending)
    opens = np.zeros(len(ending), bool)
    opens[loose] = np.diff(np.cumsum(ending)[loose], prepend=0) > 0
    return opens
