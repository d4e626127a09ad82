"""The rows that the networks learn from: a text's leading candidate, or a claim about its author."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from quillprint.models.calibration.inputs import Comparison, Inputs
from quillprint.models.calibration.open_set import bent
from quillprint.models.calibration.policy import OUTSIDER_PRIOR
from quillprint.models.numeric.arrays import owners
from quillprint.models.numeric.kernel import Array
from quillprint.models.numeric.network import joined

from ..network import Loss, logistic_loss
from .choices import Choices
from .scoring import OUTSIDER, ScoredCase


@dataclass(frozen=True)
class Leaders:
    """A row for each text of the cases with two candidates or more."""

    inputs: Inputs
    cases: Array
    weights: Array
    authors: Array
    behind: Array
    """Each candidate's log odds below the leader's, row after row."""
    choices: Choices

    @classmethod
    def of(cls, cases: Sequence[ScoredCase], compared: Sequence[Comparison]) -> Self:
        inputs, columns = [], []
        for number, (case, comparison) in enumerate(zip(cases, compared, strict=True)):
            outsider, candidates = case.authors == OUTSIDER, case.profile.candidates
            if candidates < 2 or outsider.all() or not outsider.any() or not len(case.trials):
                continue
            log_odds = comparison.fusion.log_odds(case.scores, case.words)
            present = np.ones(case.scores.shape[:2], bool)
            inputs.append(comparison.of_leaders(case.scores, case.words, present, log_odds))
            behind = log_odds[:, :candidates].max(axis=1, keepdims=True) - log_odds[:, :candidates]
            weights = _balanced(case, outsider, OUTSIDER_PRIOR, np.where(case.other_genre & ~outsider, 0.5, 1))
            columns.append(
                (
                    np.full(len(outsider), number),
                    weights,
                    case.authors,
                    behind.ravel(),
                    np.full(len(outsider), candidates),
                )
            )
        numbers, weights, authors, behind, sizes = map(np.concatenate, zip(*columns, strict=True))
        return cls(joined(inputs), numbers, weights, authors, behind, Choices.of(sizes, np.maximum(authors, 0)))

    def loss(self, weights: Array, bend: float) -> Loss:
        inside, rows = self.authors != OUTSIDER, owners(self.choices.bounds)

        def loss(outputs: Array) -> tuple[float, Array]:
            whether, by_ratio = logistic_loss(
                outputs[:, 0] - np.log(OUTSIDER_PRIOR / (1 - OUTSIDER_PRIOR)), inside, weights
            )
            behind = self.behind * np.exp(np.minimum(outputs[:, 1], 5))[rows]
            who, by_logit = self.choices.loss(-bent(behind, bend), weights * inside)
            by_sharpness = np.add.reduceat(-by_logit * behind / (1 + bend * behind), self.choices.bounds[:-1])
            return whether + who, np.column_stack([by_ratio, by_sharpness])

        return loss


@dataclass(frozen=True)
class Claims:
    """A row for each true claim, and for some false ones."""

    inputs: Inputs
    before_reading: list[str]
    """The inputs that depend on the corpus and a text's length alone."""
    cases: Array
    pools: Array
    weights: Array
    true: Array
    usual: Array
    """The text is of the known texts' genre."""

    @classmethod
    def of(cls, cases: Sequence[ScoredCase], compared: Sequence[Comparison]) -> Self:
        random, inputs, columns = np.random.default_rng(0), [], []
        for number, (case, comparison) in enumerate(zip(cases, compared, strict=True)):
            own, outside = np.flatnonzero(case.authors != OUTSIDER), np.flatnonzero(case.authors == OUTSIDER)
            if not len(own) or not len(outside) or not len(case.trials):
                continue
            candidates = case.profile.candidates
            rivalled = own[~case.other_genre[own]] if candidates > 1 else own[:0]
            outside = np.tile(outside, min(candidates, 2))
            rivals = (case.authors[rivalled] + random.integers(1, max(candidates, 2), len(rivalled))) % candidates
            texts = np.concatenate([own, outside, rivalled])
            claimed = np.concatenate([case.authors[own], random.integers(candidates, size=len(outside)), rivals])
            present, true = np.ones((len(texts), case.profile.authors), bool), claimed == case.authors[texts]
            inputs.append(comparison.of_claims(case.scores[texts], case.words[texts], present, claimed))
            # Someone else is more often a stranger than another of the corpus's writers.
            weights = np.repeat([1, 1, 0.4], [len(own), len(outside), len(rivalled)])
            weights = _balanced(case, true, 0.5, weights * np.where(case.other_genre[texts] & true, 2, 1))
            columns.append(
                (np.full(len(texts), number), np.full(len(texts), case.pool), weights, true, ~case.other_genre[texts])
            )
            before_reading = list(comparison.of_corpus(case.words[texts], present, claimed))
        return cls(joined(inputs), before_reading, *map(np.concatenate, zip(*columns, strict=True)))

    def loss(self, weights: Array) -> Loss:
        def loss(outputs: Array) -> tuple[float, Array]:
            total, gradient = logistic_loss(outputs[:, 0], self.true, weights)
            return total, gradient[:, None]

        return loss


def _balanced(case: ScoredCase, first: Array, share: float, weights: Array) -> Array:
    """Weights in which the `first` rows have this share, so that a network learns a likelihood ratio."""
    return case.weight * weights * np.where(first, share / weights[first].sum(), (1 - share) / weights[~first].sum())
