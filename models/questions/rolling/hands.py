"""Which few hands a text has, and which windows are whose. All prices are in log odds."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from ...calibration.policy import Standard
from ...numeric.kernel import Array
from ...numeric.sparse import membership
from .hidden_markov import best_path, detour_gains, posteriors
from .windows import Windows

_MOST_HANDS = 20
_CHANGE_PRICE = 1.8
"""Of each change of hand along a path."""
_HAND_PRICE, _TOLL, _USUAL_WINDOWS = 6.0, 0.3, 200
"""Of one more hand; `_gains` says how the three combine."""
_OUTSIDER_LEVEL = 0.6
"""An outsider is sought where the hands get less than this share of the support of their better windows."""
_LIKENESS_WEIGHT, _LIKENESS_ROUNDS, _FINAL_CHANGE_PRICE = 100.0, 3, 4.0
_DOUBTED_WINDOWS = 5
"""Added to each hand's number of windows, so that likeness to a short hand counts for less."""


@dataclass(frozen=True)
class Hands:
    path: Array
    """Each window's hand."""
    chances: Array
    """By window and hand."""
    outside: Array
    """By hand: whether "none of these" is its likeliest writer, were the set open."""

    @classmethod
    def find(cls, windows: Windows, standard: Standard) -> Self:
        """`standard` is an open one, even in a closed set: where the hand changes does not depend on who is named."""
        support = windows.support[:, _present(windows.support)]
        if (wider := _with_outsider(support)) is not None:
            hands, kept = cls._settle(windows, wider, standard)
            if kept[-1] == support.shape[1] and hands.outside[-1]:
                return hands
        return cls._settle(windows, support, standard)[0]

    @classmethod
    def _settle(cls, windows: Windows, support: Array, standard: Standard) -> tuple[Self, Array]:
        """Also gives the columns of `support` that keep any windows.

        Once the hands are roughly known, the text itself is the best sample of each, and sharpens their edges.
        """
        scores, path = support, best_path(support, _CHANGE_PRICE)
        if path.min() < path.max():
            wording = windows.wording()
            for _ in range(_LIKENESS_ROUNDS):
                scores = support + _LIKENESS_WEIGHT * _likeness(wording, path, support.shape[1])
                path = best_path(scores, _FINAL_CHANGE_PRICE)
        kept, path = np.unique(path, return_inverse=True)
        chances = posteriors(scores[:, kept], _FINAL_CHANGE_PRICE)
        posterior = windows.posterior(path, standard)
        return cls(path, chances, posterior.unknown > posterior.probabilities.max(axis=1)), kept


def _present(support: Array) -> Array:
    """Starts from one author, and adds whoever would gain most for as long as that pays for another hand."""
    authors, held = support.sum(axis=0).argmax(keepdims=True), np.zeros(len(support), np.int64)
    for _ in range(_MOST_HANDS - 1):
        gains = _gains(support, support[np.arange(len(support)), authors[held]])
        gains[authors] = 0
        if gains.max() <= 0:
            break
        before, authors = authors, np.append(authors, gains.argmax())
        # Whoever was closest to a mixture may be none of its writers, so each hand chooses its author again.
        for _ in range(2):
            held = best_path(support[:, authors], _CHANGE_PRICE)
            authors = np.unique((membership(held, len(authors)) @ support).argmax(axis=1)[np.unique(held)])
        held = best_path(support[:, authors], _CHANGE_PRICE)
        if np.array_equal(authors, before):
            break
    return authors


def _with_outsider(support: Array) -> Array | None:
    """With a column for a writer who is none of the candidates, if that would pay for another hand."""
    path = best_path(support, _CHANGE_PRICE)
    held = support[np.arange(len(path)), path]
    usual = min(np.percentile(held[path == hand], 70) for hand in np.unique(path))
    outsider = np.full((len(path), 1), _OUTSIDER_LEVEL * usual)
    return np.hstack([support, outsider]) if _gains(outsider, held)[0] > 0 else None


def _gains(newcomers: Array, held: Array) -> Array:
    """What each newcomer would add to the support that is `held`, less the price of another hand.

    The longer the text, the more stretches resemble someone else by chance. So the price rises with its length, and in
    a book a newcomer also pays a toll on each window, which a short, clear run can afford and a faint likeness cannot.
    """
    length = len(held) / _USUAL_WINDOWS
    advantages = newcomers - held[:, None] - _TOLL * max(np.log(length), 0)
    return detour_gains(advantages, _CHANGE_PRICE) - _HAND_PRICE * min(np.sqrt(length), 1)


def _likeness(wording: csr_array, path: Array, hands: int) -> Array:
    """Each window's mean product with each hand's other windows, once the whole text's mean is taken from all."""
    own, centre = np.eye(hands)[path], wording.mean(axis=0)
    sums = wording.T @ own - np.outer(centre, own.sum(axis=0))
    squares = wording.power(2).sum(axis=1) - 2 * (wording @ centre) + centre @ centre
    products = wording @ sums - centre @ sums - own * squares[:, None]
    return products / (own.sum(axis=0) - own + _DOUBTED_WINDOWS)
