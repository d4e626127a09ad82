"""How often the model erred on held-out known texts of about the questioned text's length."""

import numpy as np

from ..calibration.open_set import Calibration
from ..calibration.out_of_fold import OutOfFold
from ..calibration.policy import Standard
from ..numeric.kernel import Array
from ..results.evidence import Reliability

_BAND = np.log(2)
"""From half the length to twice it."""
_FEWEST_TRIALS = 20
_MOST_PRESENT = 0.85


def reliability(
    trials: OutOfFold,
    calibration: Calibration,
    more_outsiders: list[tuple[OutOfFold, Calibration]],
    words: int,
    standard: Standard,
) -> Reliability | None:
    """The band is widened where it has few trials. None if there are none, or too few candidates to choose among.

    Each of `more_outsiders` is judged by a calibration that has not seen them. Among few authors, one that had would
    name them far less often than it names real strangers.
    """
    candidates = calibration.profile.candidates
    trials = trials[trials.labels < candidates]
    present = trials.present & calibration.profile.is_candidate
    outsider = ~present[np.arange(len(trials)), trials.labels]
    # A round that left many authors out to try outsiders is an easier problem for the rest.
    inside = ~outsider & (present.sum(axis=1) > _MOST_PRESENT * candidates)
    if candidates < 2 or not inside.any():
        return None
    distances = _distances(trials, words)
    band = max(_BAND, np.sort(distances[inside])[:_FEWEST_TRIALS][-1])
    chosen = (distances <= band) & (inside | outsider & (present.sum(axis=1) > 1) & (not standard.closed_set))
    trials, inside = trials[chosen], inside[chosen]
    posterior = calibration.posterior(trials.scores, trials.words, standard, trials.present)
    right, named = posterior.leaders == trials.labels, posterior.named
    lengths, outsiders_named = trials.words, named[~inside]
    for more, unseen in more_outsiders:
        if len(near := more[(more.labels < candidates) & (_distances(more, words) <= band)]):
            judged = unseen.posterior(near.scores, near.words, standard, near.present)
            lengths, outsiders_named = np.append(lengths, near.words), np.append(outsiders_named, judged.named)
    return Reliability(
        shortest_words=lengths.min(),
        longest_words=lengths.max(),
        trials=inside.sum(),
        accuracy=round(right[inside].mean(), 4),
        named=(named & inside).sum(),
        named_wrongly=(named & inside & ~right).sum(),
        outsider_trials=len(outsiders_named),
        outsiders_named=outsiders_named.sum(),
        within_work=trials.within_work[inside].mean() > 0.5,
    )


def _distances(trials: OutOfFold, words: int) -> Array:
    return np.abs(np.log(trials.words / words))
