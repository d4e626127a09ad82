"""Counts of lower-cased words."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count, repeat
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from ..numeric.kernel import Array
from ..numeric.sparse import tally_stretches
from ..numeric.strings import numbered
from ..preprocessing.tokens import Spellings
from .batch import Batch, Feature, Labelled


@dataclass(eq=False)
class Vocabulary(Feature[csr_array]):
    words: list[str]
    """Commonest first."""
    uses: Array

    @classmethod
    def learn(cls, known: Labelled) -> tuple[Self, csr_array]:
        tokens, spellings = known.tokens, known.tokens.spellings
        counts = np.bincount(tokens.ids[: tokens.bounds[known.size]], minlength=len(spellings.cased))
        used = counts * spellings.is_word > 0
        words, places = numbered(list(compress(spellings.lower, used.tolist())))
        uses = np.bincount(places, counts[used], len(words)).astype(np.int64)
        order = np.argsort(-uses, kind="stable")
        vocabulary = cls(list(map(words.__getitem__, order.tolist())), uses[order])
        return vocabulary, vocabulary.describe(known)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return dict(zip(self.words, count()))

    def columns(self, spellings: Spellings) -> Array:
        """Each spelling's column, or -1."""
        return np.fromiter(map(self.numbers.get, spellings.lower, repeat(-1)), np.int32, len(spellings.lower))

    def describe(self, batch: Batch) -> csr_array:
        return count_tokens(batch, self.columns(batch.tokens.spellings)[batch.tokens.ids], len(self.words))


def count_tokens(batch: Batch, columns: Array, width: int) -> csr_array:
    """Counts each passage's tokens by their `columns`, passing over those with a negative one."""
    return tally_stretches(columns, batch.tokens.bounds, width)


def commonest(batch: Batch, words: int) -> csr_array:
    """The counts of the commonest words only."""
    return batch.of(Vocabulary)[:, : min(words, len(batch.learned(Vocabulary).words))]
