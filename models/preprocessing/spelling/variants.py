"""Finding the words that are one small edit apart, and the rules that would explain each such pair."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ...numeric.arrays import bounds_of, in_ranges, owners
from ...numeric.kernel import Array
from ...numeric.keys import KeyTable
from ..characters import KINDS, UPPER, code_points
from ..tokens import LONGEST_TOKEN
from .rules import ACCENTS, CONJUNCTIONS, DOUBLING, EACH_UMLAUT, EDGE, FAMILIAR, ONLY_IN_ENGLISH, UMLAUTS, Rule

WHOLE_WORD = len(FAMILIAR)
"""The number of "&", and the first that is not a place in FAMILIAR. Larger ones are packed rules."""
_SHORTEST_FOR_A_NEW_RULE = 4
_BITS = 15
_NUMBERS = {rule: number for number, rule in enumerate(FAMILIAR) if rule not in (ACCENTS, DOUBLING, UMLAUTS)}
_NUMBERS |= dict.fromkeys(EACH_UMLAUT, FAMILIAR.index(UMLAUTS))
_DIGRAPHS = sorted({side for rule in _NUMBERS for side in rule[:2] if len(side) > 1})
_PIECES = ["", *_DIGRAPHS]
"""Each goes by its place here, as a letter goes by its code point."""
_FROM_START, _FROM_END = np.random.default_rng(0).integers(0, 2**64, (2, 3 * LONGEST_TOKEN), np.uint64)


def _packed(old: Array, new: Array, before: Array, after: Array) -> Array:
    """The same, whichever side is called old."""
    return ((np.maximum(old, new) << _BITS | np.minimum(old, new)) << _BITS | before) << _BITS | after


def _code(piece: str) -> int:
    return _PIECES.index(piece) if piece in _PIECES else ord(piece)


def rule_of(number: int) -> Rule:
    if number < WHOLE_WORD:
        return FAMILIAR[number]
    codes = (number >> _BITS * place & (1 << _BITS) - 1 for place in (3, 2, 1, 0))
    return Rule(*(_PIECES[code] if code < len(_PIECES) else chr(code) for code in codes))


_EDITS = np.array(list(_NUMBERS.values()))
_PACKED_EDITS = _packed(*np.array([list(map(_code, rule)) for rule in _NUMBERS]).T)
_EDITS, _PACKED_EDITS = _EDITS[np.argsort(_PACKED_EDITS)], np.sort(_PACKED_EDITS)


@dataclass(frozen=True)
class Variants:
    """A row for each word, each of its near neighbours and each rule that would make the two one, in order of word."""

    words: Array
    neighbours: Array
    rules: Array
    sides: Array
    """1 or -1: which of the rule's two forms the word has."""


@dataclass(frozen=True)
class Lexicon:
    """Some words, among which the neighbours of any word can be found."""

    words: list[str]
    english: bool

    def variants(self, words: list[str], used: Array | None = None) -> Variants:
        """Of the `words`, which start with the lexicon's own. Those that are not `used` may be passed over."""
        known, conjunctions = len(self.words), CONJUNCTIONS[:1] if self.english else CONJUNCTIONS
        gaps = self._gaps if used is None else _Gaps.of(list(map(words.__getitem__, used.tolist())), used)
        edits = _edits(gaps, self._gaps, *self._index.matches(gaps.keys))
        columns = np.hstack([edits, _accents(words, known), _ampersands(words, known, conjunctions)])
        if not self.english:
            columns = columns[:, ~np.isin(columns[2], list(map(FAMILIAR.index, ONLY_IN_ENGLISH)))]
        return Variants(*columns[:, np.argsort(columns[0], kind="stable")])

    @cached_property
    def _gaps(self) -> "_Gaps":
        return _Gaps.of(self.words, np.arange(len(self.words)))

    @cached_property
    def _index(self) -> "_Index":
        return _Index(self._gaps.keys)


class _Index:
    """Where each key stands among some keys."""

    def __init__(self, keys: Array) -> None:
        self._table = KeyTable.with_room(len(keys))
        numbers, _ = self._table.add(keys)
        self._places, self._bounds = np.argsort(numbers, kind="stable"), bounds_of(np.bincount(numbers))

    def matches(self, keys: Array) -> tuple[Array, Array]:
        """Every pair of one of these keys and an equal one of its own, as their places."""
        found = self._table.find(keys)
        hits = np.flatnonzero(found >= 0)
        firsts, lasts = self._bounds[found[hits]], self._bounds[found[hits] + 1]
        return np.repeat(hits, lasts - firsts), in_ranges(self._places, firsts, lasts)


class _Gaps(NamedTuple):
    """A row for each way to leave a gap in a word: of no letter, of one letter or of a digraph."""

    keys: Array
    """Hashes of what is left."""
    words: Array
    sizes: Array
    """The word's."""
    pieces: Array
    """What was taken out."""
    before: Array
    after: Array

    @classmethod
    def of(cls, words: list[str], numbers: Array) -> Self:
        points = code_points(EDGE.join(["", *words, ""])).astype(np.int64)
        bounds = bounds_of([len(word) + 1 for word in words]) + 1
        word, places = owners(bounds), np.arange(1, len(points))[: bounds[-1] - 1]
        letters = points[places].astype(np.uint64)
        prefixes = np.append(np.zeros(2, np.uint64), np.cumsum(letters * _FROM_START[places - bounds[word]]))
        suffixes = np.append(np.zeros(2, np.uint64), np.cumsum(letters * _FROM_END[bounds[word + 1] - places]))

        single = places[points[places] != ord(EDGE)]
        twos = points[:-1] << 32 | points[1:]
        digraphs = [np.flatnonzero(twos == (ord(two[0]) << 32 | ord(two[1]))) for two in _DIGRAPHS]
        starts = np.concatenate([places, single, *digraphs])
        pieces = np.concatenate([0 * places, points[single], *(0 * at + code for code, at in enumerate(digraphs, 1))])
        ends = starts + np.where(pieces < len(_PIECES), 2 * (pieces > 0), 1)
        word = word[starts - 1]
        keys = prefixes[starts] - prefixes[bounds[word]] + suffixes[bounds[word + 1]] - suffixes[ends]
        return cls(keys, numbers[word], np.diff(bounds)[word] - 1, pieces, points[starts - 1], points[ends])


def _edits(gaps: _Gaps, others: _Gaps, gap: Array, other: Array) -> Array:
    """Two words are an edit apart if they are the same but for one gap. `gap` and `other` are the pairs that are."""
    differ = gaps.pieces[gap] != others.pieces[other]
    gap, other = gap[differ], other[differ]
    own, theirs, before, after = gaps.pieces[gap], others.pieces[other], gaps.before[gap], gaps.after[gap]
    larger, smaller = np.maximum(own, theirs), np.minimum(own, theirs)
    too_short = np.minimum(gaps.sizes[gap], others.sizes[other]) < 2
    # Of a doubled letter only the second is taken out, or the pair would be found twice.
    valid = ((smaller > 0) | (larger != after)) & ((larger | before | after) >> _BITS == 0)
    contexts = np.stack(
        [_packed(own, theirs, *context) for context in ((0 * own, 0 * own), (before, 0 * own), (0 * own, after))]
    )
    found = np.searchsorted(_PACKED_EDITS, contexts) % len(_EDITS)
    familiar = np.where(_PACKED_EDITS[found] == contexts, _EDITS[found], -1).max(axis=0)
    familiar[(smaller == 0) & (larger == before)] = FAMILIAR.index(DOUBLING)

    # The ends of words are where languages mark tense, person and number, so no new rule is learned there.
    inner = (KINDS[before] >= UPPER) & (KINDS[after] >= UPPER) & (KINDS[larger] >= UPPER)
    inner &= ((smaller == 0) | (KINDS[smaller] >= UPPER)) & (gaps.sizes[gap] >= _SHORTEST_FOR_A_NEW_RULE)
    rules = np.vstack([familiar, np.where(inner & (familiar < 0), contexts, -1)])
    row, pair = np.nonzero((rules >= 0) & valid & ~too_short)
    return np.stack([gaps.words[gap[pair]], others.words[other[pair]], rules[row, pair], np.sign(own - theirs)[pair]])


def _accents(words: list[str], known: int) -> Array:
    """Of two such words, the one that takes more bytes is the one with the accents."""
    if (joined := EDGE.join(words)).isascii():
        return np.zeros((4, 0), np.int64)
    keys = np.fromiter(map(hash, ACCENTS.rewrite(joined).split(EDGE)), np.int64, len(words))
    pairs = np.stack(_Index(keys[:known].view(np.uint64)).matches(keys.view(np.uint64)))
    pairs = pairs[:, pairs[0] != pairs[1]]
    ranks = [[(len(words[word].encode()), words[word]) for word in pair] for pair in pairs.T.tolist()]
    sides = np.array([1 if own > theirs else -1 for own, theirs in ranks], np.int64)
    return np.vstack([pairs, np.full(len(sides), FAMILIAR.index(ACCENTS)), sides])


def _ampersands(words: list[str], known: int, conjunctions: tuple[str, ...]) -> Array:
    places = [words.index(word) for word in conjunctions if word in words] if "&" in words else []
    rows = [(words.index("&"), place, WHOLE_WORD, 1) for place in places]
    rows += [(second, first, rule, -1) for first, second, rule, _ in rows]
    return np.array([row for row in rows if row[1] < known], np.int64).reshape(-1, 4).T
