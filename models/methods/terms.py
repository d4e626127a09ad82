"""Counts for the methods that are defined on whole texts, where the other signals learn from a sample of passages."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from ..features.batch import Batch, Feature, Known
from ..numeric.arrays import owners
from ..numeric.kernel import Array
from ..numeric.sparse import membership, tally
from ..preprocessing.tokens import Spellings, Tokens


@dataclass(frozen=True)
class TermCounts:
    passages: csr_array
    texts: csr_array | None = None
    """Of the whole known texts."""


@dataclass(eq=False)
class Terms(Feature[TermCounts]):
    """Lower-cased words, or whatever a subclass makes of a spelling."""

    terms: list[str]

    @classmethod
    def spell(cls, spellings: Spellings) -> list[str]:
        return spellings.terms

    @classmethod
    def found_in(cls, tokens: Tokens) -> Self:
        terms = cls.spell(tokens.spellings)
        return cls(sorted({terms[spelling] for spelling in np.flatnonzero(np.bincount(tokens.ids, tokens.is_word))}))

    @classmethod
    def learn(cls, known: Known) -> tuple[Self, TermCounts]:
        assert known.whole is not None
        terms = cls.found_in(known.whole)
        return terms, TermCounts(terms.count(known.tokens), terms.count(known.whole))

    def describe(self, batch: Batch) -> TermCounts:
        return TermCounts(self.count(batch.tokens))

    def columns(self, tokens: Tokens) -> Array:
        """Each token's place among the terms, or -1."""
        return np.array([self._columns.get(term, -1) for term in self.spell(tokens.spellings)], np.int32)[tokens.ids]

    def count(self, tokens: Tokens) -> csr_array:
        columns = self.columns(tokens)
        counted = columns >= 0
        return tally(owners(tokens.bounds)[counted], columns[counted], (len(tokens), len(self.terms)))

    @classmethod
    def training_texts(cls, known: Known, rows: Array) -> tuple[csr_array, Array]:
        """The counts and the authors of the texts that these passages are from, less their other passages."""
        counts = known.of(cls)
        assert counts.texts is not None
        texts, firsts = np.unique(known.texts[rows], return_index=True)
        others = np.setdiff1d(np.arange(known.size), rows)
        held_out = membership(known.texts[others], counts.texts.shape[0]) @ counts.passages[others]
        return (counts.texts - held_out)[texts], known.labels[rows[firsts]]

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}
