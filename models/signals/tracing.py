"""What a signal needs to trace the difference between two authors' scores to a text's tokens."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..features.batch import Batch
from ..features.counts import Counts
from ..numeric.arrays import owners
from ..numeric.kernel import Array
from ..numeric.ngrams import Stream
from ..preprocessing.tokens import Tokens


class Pair(NamedTuple):
    author: int
    rival: int

    def difference(self, by_author: Array) -> Array:
        return by_author[..., self.author].astype(float) - by_author[..., self.rival]


@dataclass(frozen=True)
class Traced:
    """Some texts, none of them empty, and the passages in which they are scored."""

    texts: Tokens
    batch: Batch

    @cached_property
    def shares(self) -> Array:
        """What each passage counts for in its text's mean."""
        sizes = np.diff(self.batch.tokens.character_bounds) + 1.0
        texts = owners(self.texts.bounds)[self.batch.tokens.bounds[:-1]]
        return sizes / np.bincount(texts, sizes)[texts]

    @cached_property
    def character_tokens(self) -> Array:
        return owners(self.texts.starts)

    def stream(self, view: type[Counts]) -> tuple[Stream, Array]:
        """A view's symbols, and the token of each. A passage's START and END go to its first and last tokens."""
        symbols, bounds = view.symbols(self.batch)
        stream, padded = Stream.of(symbols, bounds), Stream.of(view.tokens_of_symbols(self.batch), bounds).symbols
        padded[stream.bounds[:-1]] = padded[stream.bounds[:-1] + 1]
        padded[stream.bounds[1:] - 1] = padded[stream.bounds[1:] - 2]
        return stream, padded

    def by_token(self, tokens: Array, values: Array) -> Array:
        return np.bincount(tokens, values, len(self.texts.ids))
