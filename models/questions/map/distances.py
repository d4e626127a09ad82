"""Distances among points, each of which is a text or several. Z-scores are taken among the texts themselves."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from ...errors import InputError
from ...features import modalities
from ...features.batch import Labelled
from ...methods.delta import WordTable
from ...numeric.arrays import owners
from ...numeric.clusters import unit_rows
from ...numeric.kernel import Array
from ...numeric.sparse import membership
from ...options import Modality, Options
from ...preprocessing.language import Language
from ...preprocessing.passages import PASSAGE_TOKENS, cut
from ...preprocessing.tokens import Tokens

_PASSAGES_A_POINT, _MOST_PASSAGES = 100, 10_000


def word_table(tokens: Tokens, points: Array, options: Options) -> WordTable:
    """`points` numbers the point of each text."""
    table = WordTable.of(tokens, options)
    return replace(table, by_word=(table.by_word @ _means(points, tokens.word_counts).T).tocsr())


def modality_distances(modality: Modality, tokens: Tokens, points: Array, language: Language) -> Array:
    return _by_modality(modality, _passages(tokens, points, language))


def _means(groups: Array, weights: Array) -> csr_array:
    """The matrix whose product gives each group's weighted mean."""
    return membership(groups, groups.max() + 1, weights / np.bincount(groups, weights)[groups])


def _passages(tokens: Tokens, points: Array, language: Language) -> Labelled:
    """An even sample of each point's passages, with the point standing as their author."""
    bounds, firsts = cut(tokens.bounds)
    labels = points[owners(firsts)]
    room = min(_PASSAGES_A_POINT, _MOST_PASSAGES / (points.max() + 1)) * PASSAGE_TOKENS
    wanted = np.minimum(1, room / np.bincount(labels, np.diff(bounds)))[labels]
    place = np.arange(len(labels)) - np.searchsorted(labels, labels)
    chosen = np.flatnonzero(np.floor(place * wanted) > np.floor((place - 1) * wanted))
    starts, ends, labels = bounds[chosen], bounds[chosen + 1], labels[chosen]
    return Labelled(
        tokens.stretches(starts, ends),
        language,
        {},
        size=len(labels),
        authors=labels.max() + 1,
        labels=labels,
        folds=np.full(len(labels), -1),
    )


def _by_modality(modality: Modality, passages: Labelled) -> Array:
    if modality == "syntactic" and not passages.language.english:
        raise InputError("The syntactic modality needs English texts. Choose another modality, or Cosine Delta.")
    values = _means(passages.labels, np.diff(passages.tokens.bounds)) @ getattr(modalities, modality)(passages)
    if modality == "perplexity":
        # A point's own model has seen it, so there it gets what that model gives its best stranger.
        np.fill_diagonal(values, -np.inf)
        np.fill_diagonal(values, values.max(axis=0))
        values -= values.mean(axis=1, keepdims=True)
    deviations = values.std(axis=0)
    varied = deviations > 1e-6
    if not varied.any():
        raise InputError(f"The texts do not differ in the {modality} modality. Choose another, or add other texts.")
    vectors = unit_rows((values - values.mean(axis=0))[:, varied] / deviations[varied]).astype(float)
    distances = np.maximum(1 - vectors @ vectors.T, 0)
    np.fill_diagonal(distances, 0)
    return distances
