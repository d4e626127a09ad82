"""From the signals' scores to probabilities, "none of these" among them.

Whether the writer is a candidate at all is judged by how the leader's score compares with what true authors score on
this corpus's held-out texts of that length.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

import numpy as np

from .features.batch import Known
from .fusion import Fusion, trial_weights, within_work_share
from .numeric.kernel import Array
from .numeric.logit import logistic
from .numeric.stored import Stored
from .trials import Trials

_OTHER_WORK = 0.65
"""What true authors score on another work, as a share of what they score within one."""
_COEFFICIENTS = np.array([-1.88, 1.15, -0.38, 0.25])
"""Of `Judge.clues`, for the log likelihood ratio of a candidate against an outsider."""
_LENGTHS = 12
_FEWEST_WORDS = 5, 40


@dataclass(frozen=True)
class Judgement:
    log_odds: Array
    probabilities: Array
    """By text and author. With `unknown` they sum to 1."""
    unknown: Array
    enough: Array
    """Whether the text is long enough for a verdict."""

    @property
    def leaders(self) -> Array:
        return self.log_odds.argmax(axis=1)

    @property
    def named(self) -> Array:
        return self.enough & (self.probabilities.max(axis=1) > 0.5)


@dataclass(eq=False)
class Judge(Stored):
    fusion: Fusion
    log_lengths: Array
    own_scores: Array
    """The true author's usual lead over the mean candidate at those lengths, in the linear model's units."""
    fewest_words: int

    @classmethod
    def fit(
        cls, trials: Trials, names: list[str], known: Known, *, only: Collection[str] = (), raw: bool = False
    ) -> Self:
        fusion = Fusion.fit(trials, names, known, only=only, raw=raw)
        fewest = int(np.clip(np.median(known.tokens.word_counts[: known.size]) / 10, *_FEWEST_WORDS))
        trials = trials[~trials.outsider & (trials.present.mean(axis=1) > 0.85)]
        if not len(trials):
            return cls(fusion, np.log([5.0, 500.0]), np.array([0.1, 0.3]), fewest)
        own = _leads(fusion, trials.scores, trials.words, trials.present)[np.arange(len(trials)), trials.labels]
        logs = np.log(trials.words)
        lengths = np.linspace(logs.min(), logs.max(), _LENGTHS)
        nearness = np.exp(-2 * (lengths[:, None] - logs) ** 2) * trial_weights(trials, messages=known.messages)
        discount = _OTHER_WORK ** within_work_share(trials[trials.passages == 1], known.messages)
        return cls(fusion, lengths, np.maximum(discount * (nearness @ own) / nearness.sum(axis=1), 0.02), fewest)

    def judge(self, scores: Array, words: Array, present: Array, *, closed_set: bool) -> Judgement:
        """`scores` are by text, author and signal; `present` says which authors are candidates for each text."""
        log_odds = np.where(present, self.fusion.log_odds(scores, words), -np.inf)
        # The trials hold too few texts this short to say what they are worth.
        trust = np.clip(words / self.fewest_words, 0.1, 1) ** 2
        among = self.fusion.probabilities(log_odds * trust[:, None], present)
        unknown = np.zeros(len(words))
        if not closed_set:
            prior = outsider_prior(present.sum(axis=1))
            ratio = trust * (self.clues(scores, words, present, among) @ _COEFFICIENTS)
            unknown = np.clip(logistic(np.log(prior / (1 - prior)) - ratio), self.fusion.floor, 1 - self.fusion.floor)
        return Judgement(log_odds, among * (1 - unknown[:, None]), unknown, words >= self.fewest_words)

    def clues(self, scores: Array, words: Array, present: Array, among: Array) -> Array:
        """A constant; the leader's share of a true author's usual lead; how telling that is; and the leader's margin."""
        own = np.interp(np.log(np.maximum(words, 1)), self.log_lengths, self.own_scores)
        lead = _leads(self.fusion, scores, words, present)[np.arange(len(words)), among.argmax(axis=1)]
        telling = np.sqrt(own * self.fusion.sharpness(words))
        return np.column_stack([np.ones(len(words)), lead / own * telling, telling, -np.log(1.02 - among.max(axis=1))])


def outsider_prior(candidates: Array) -> Array:
    """The fewer the candidates, the likelier it is that the writer is not among them."""
    return np.minimum(0.1 + 1 / candidates, 0.5)


def _leads(fusion: Fusion, scores: Array, words: Array, present: Array) -> Array:
    fused = fusion.contributions(scores, words).sum(axis=2) / np.maximum(fusion.sharpness(words), 1e-9)[:, None]
    return fused - (fused * present).sum(axis=1, keepdims=True) / present.sum(axis=1, keepdims=True)
