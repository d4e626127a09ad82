"""Synonym scores, from Clark and Hannon, "A Classifier System for Author Recognition Using Synonym-Based Features".

A word that a text shares with an author counts min(uses in the text, uses by the author) times its weight.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from ..features.batch import Batch, Feature, Known
from ..features.vocabulary import Vocabulary, count_tokens
from ..numeric.arrays import owners
from ..numeric.kernel import Array, kernel
from ..numeric.sparse import membership, parts
from ..preprocessing.characters import UPPER
from ..preprocessing.english.wordnet import stop_list, wordnet
from ..preprocessing.tokens import Spellings
from .signal import Signal, Units
from .tracing import Pair, Traced


def stopped(spellings: Spellings) -> Array:
    """The census's names include fish, red and little, so a name is stopped only where it is capitalised."""
    stop_words, names = map(spellings.among, stop_list())
    return stop_words | (names & (spellings.kinds == UPPER))


def choice_weights(synonyms: csr_array, lemma_frequencies: Array, own_frequencies: Array) -> Array:
    """Model 2's weights: the summed frequency of a word's synonyms over its own."""
    return synonyms @ lemma_frequencies / own_frequencies


def lemma_frequencies(words: list[str], uses: Array) -> Array:
    """How often each of WordNet's lemmas occurs."""
    numbers = wordnet().numbers(words)
    return np.bincount(numbers[numbers >= 0], uses[numbers >= 0], len(wordnet().lemmas))


def matches(texts: csr_array, uses: csr_array, weights: Array) -> Array:
    """The paper's match value of each text with each author. `uses` has a row for each word."""
    result = np.zeros((texts.shape[0], uses.shape[1]))
    _match(*parts(texts), *parts(uses), weights.astype(float), result)
    return result


@dataclass(eq=False)
class Choices(Feature[csr_array]):
    """Counts of the words that have synonyms and are not stopped, in the vocabulary's columns."""

    weights: Array

    @classmethod
    def learn(cls, known: Known) -> tuple[Self, csr_array]:
        vocabulary = known.learned(Vocabulary)
        frequencies = lemma_frequencies(vocabulary.words, vocabulary.uses)
        choices = cls(choice_weights(wordnet().synonyms(vocabulary.words), frequencies, vocabulary.uses))
        return choices, choices.describe(known)

    def columns(self, batch: Batch) -> Array:
        """Each spelling's column, or -1."""
        columns = batch.learned(Vocabulary).columns(batch.tokens.spellings)
        columns[stopped(batch.tokens.spellings) | (self.weights[columns] == 0)] = -1
        return columns

    def describe(self, batch: Batch) -> csr_array:
        return count_tokens(batch, self.columns(batch)[batch.tokens.ids], len(self.weights))


@dataclass(eq=False)
class Synonyms(Signal):
    """Model 2, a word of the text at a time.

    The raw score favours whoever has the most text, so it is divided by what the other authors' words would score.
    """

    name, label = "synonyms", "Synonym choice"
    uses: csr_array
    corrections: Array

    @classmethod
    def applies(cls, known: Known) -> bool:
        return known.language.english and not known.options.mask_content

    @classmethod
    def fit(cls, known: Known, rows: Array) -> Self:
        counts, weights = known.of(Choices), known.learned(Choices).weights
        uses = membership(known.labels[rows], known.authors) @ counts[rows]
        totals = uses.sum(axis=0)
        shared = csr_array(
            ((totals[uses.indices] - uses.data) * weights[uses.indices], uses.indices, uses.indptr), uses.shape
        )
        chance = shared.sum(axis=1) / np.maximum(totals.sum() - uses.sum(axis=1), 1)
        typical = chance[chance > 0].mean() if chance.any() else 1.0
        return cls(uses.T.tocsr(), typical / np.maximum(chance, typical / 10))

    def score(self, batch: Batch, units: Units) -> Array:
        scores = matches(batch.of(Choices)[units.rows], self.uses, batch.learned(Choices).weights) * self.corrections
        return units.members @ scores / np.maximum(units.total(batch.tokens.word_counts), 1)[:, None]

    def contributions(self, traced: Traced, pair: Pair) -> Array:
        batch, texts, choices = traced.batch, traced.texts, traced.batch.learned(Choices)
        columns = choices.columns(batch)[texts.ids]
        tokens = np.flatnonzero(columns >= 0)
        cells = owners(batch.tokens.bounds)[tokens].astype(np.int64) * len(choices.weights) + columns[tokens]
        cells, places, counts = np.unique(cells, return_inverse=True, return_counts=True)
        words, both = cells % len(choices.weights), list(pair)
        matched = np.minimum(counts[:, None], self.uses[words][:, both].toarray()) * self.corrections[both]
        each_use = (matched[:, 0] - matched[:, 1]) * choices.weights[words] / counts
        return traced.by_token(tokens, each_use[places]) / np.maximum(texts.word_counts, 1)[owners(texts.bounds)]

    def reported(self, scores: Array, biases: Array, words: Array) -> dict[str, Array]:
        return {"synonym_score": scores * words[:, None]}


@kernel
def _match(
    starts: Array,
    words: Array,
    counts: Array,
    use_starts: Array,
    authors: Array,
    uses: Array,
    weights: Array,
    result: Array,
) -> None:
    for text in range(len(result)):
        for i in range(starts[text], starts[text + 1]):
            for j in range(use_starts[words[i]], use_starts[words[i] + 1]):
                result[text, authors[j]] += min(counts[i], uses[j]) * weights[words[i]]
