"""N-gram counts of five readings of a text."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from scipy.sparse import csr_array

from ..numeric.arrays import bounds_of, owners, ranges
from ..numeric.kernel import Array
from ..numeric.ngrams import Ngrams, Stream
from ..preprocessing.characters import KINDS, LOWER, SYLLABLE
from .batch import Batch, Feature, Labelled

EDGE_CHARACTERS = 10


@dataclass(eq=False)
class Counts(Feature[csr_array]):
    ngrams: Ngrams
    order: ClassVar[int]

    @classmethod
    def symbols(cls, batch: Batch) -> tuple[Array, Array]:
        """The passages' symbols end to end, and their bounds."""
        raise NotImplementedError

    @classmethod
    def sizes(cls, batch: Batch) -> Array:
        """How many symbols each passage has."""
        return np.diff(batch.tokens.bounds)

    @classmethod
    def tokens_of_symbols(cls, batch: Batch) -> Array:
        """The token that each symbol comes from."""
        return np.arange(len(batch.tokens.ids))

    @classmethod
    def learn(cls, known: Labelled) -> tuple[Self, csr_array | None]:
        if known.large:
            ngrams = Ngrams.empty(cls.order)
            for rows in known.split(np.arange(len(known.tokens))):
                ngrams.add(Stream.of(*cls.symbols(known.part(rows))))
            return cls(ngrams), None
        ngrams, counts = Ngrams.learn(*cls.symbols(known), cls.order)
        return cls(ngrams), counts

    def describe(self, batch: Batch) -> csr_array:
        return self.ngrams.count(*self.symbols(batch))


class CharacterCounts(Counts):
    """With a symbol for each character."""

    @classmethod
    def sizes(cls, batch: Batch) -> Array:
        return np.diff(batch.tokens.character_bounds)

    @classmethod
    def tokens_of_symbols(cls, batch: Batch) -> Array:
        return owners(batch.tokens.starts)


class Characters(CharacterCounts):
    order = 4

    @classmethod
    def symbols(cls, batch: Batch) -> tuple[Array, Array]:
        return batch.tokens.characters, batch.tokens.character_bounds


class Words(Counts):
    """Words and punctuation marks, cased."""

    order = 2

    @classmethod
    def symbols(cls, batch: Batch) -> tuple[Array, Array]:
        return batch.tokens.spellings.cased_hashes.take(batch.tokens.ids), batch.tokens.bounds


class MaskedWords(Counts):
    """Function words and marks. A content word shows only whether it starts with a capital or a digit."""

    order = 3

    @classmethod
    def symbols(cls, batch: Batch) -> tuple[Array, Array]:
        spellings = batch.tokens.spellings
        masked = np.where(batch.language.is_content(spellings), spellings.kinds, spellings.cased_hashes)
        return masked.take(batch.tokens.ids), batch.tokens.bounds


class Shapes(CharacterCounts):
    """Characters with every letter and digit reduced to its kind: `Xx 9,`."""

    order = 6

    @classmethod
    def symbols(cls, batch: Batch) -> tuple[Array, Array]:
        kinds = KINDS[: batch.tokens.characters.max(initial=0) + 1]
        shapes = np.where(kinds >= SYLLABLE, kinds, np.arange(len(kinds), dtype=np.int32) + LOWER + 1)
        return shapes.astype(np.min_scalar_type(shapes.max()))[batch.tokens.characters], batch.tokens.character_bounds


class Edges(Counts):
    """The characters that open and close a passage, told apart."""

    order = 4

    @classmethod
    def sizes(cls, batch: Batch) -> Array:
        return 2 * np.minimum(np.diff(batch.tokens.character_bounds), EDGE_CHARACTERS)

    @classmethod
    def places(cls, batch: Batch) -> tuple[Array, Array]:
        """The characters' positions, and the bounds of each opening and each closing among them."""
        firsts, lasts = batch.tokens.character_bounds[:-1], batch.tokens.character_bounds[1:]
        starts = np.column_stack([firsts, np.maximum(lasts - EDGE_CHARACTERS, firsts)]).ravel()
        ends = np.column_stack([np.minimum(firsts + EDGE_CHARACTERS, lasts), lasts]).ravel()
        return ranges(starts, ends), bounds_of(ends - starts)

    @classmethod
    def symbols(cls, batch: Batch) -> tuple[Array, Array]:
        places, bounds = cls.places(batch)
        closing = np.repeat(np.arange(len(bounds) - 1) % 2, np.diff(bounds))
        return 2 * batch.tokens.characters[places] + closing, bounds[::2].copy()

    @classmethod
    def tokens_of_symbols(cls, batch: Batch) -> Array:
        return owners(batch.tokens.starts)[cls.places(batch)[0]]
