"""One round of cross-validation: whole texts, judged by weights and a calibration that were fitted without them."""

from dataclasses import dataclass

import numpy as np

from ...calibration.out_of_fold import OutOfFold, Round
from ...calibration.policy import Standard
from ...model import Model
from ...numeric.kernel import Array
from ...signals.signal import Units
from .ablation import Ablation
from .claims import claimed_ratios
from .outcomes import NOBODY, Outcomes


@dataclass(frozen=True)
class Played:
    texts: Outcomes
    excerpts: Outcomes
    """Stretches of other lengths than the texts' own."""
    signals: list[str]


def play(model: Model, round_: Round, tested: Array, standard: Standard) -> Played:
    """`tested` says which known texts count. If the round lacks some authors, only their texts do, as outsiders'."""
    known, of_outsiders, trials = round_.known, not round_.present.all(), _trials(model, round_)
    chosen = tested[trials.texts] & (trials.outsider & trials.whole if of_outsiders else True)
    units, firsts, _ = round_.trials
    rows = np.flatnonzero(units.total(known.tokens.word_counts))[chosen]
    trials, units = trials[chosen], Units(units.rows, units.members[rows])

    calibration = model.calibration_without(round_)
    ablation = Ablation([], {}) if of_outsiders else Ablation.fit(model, known, round_.training)
    authors = np.full(len(trials), NOBODY) if of_outsiders else trials.labels
    outcomes = Outcomes.of(
        calibration.posterior(trials.scores, trials.words, standard, trials.present),
        authors=authors,
        # What makes an outsider pass for a candidate is their style, which all their works share.
        works=trials.labels if of_outsiders else known.subjects[firsts[rows]],
        words=trials.words,
        ratios=claimed_ratios(calibration, trials.scores, trials.words, authors, trials.present),
        ablation=ablation.leaders(calibration, known, units, trials.scores, trials.words),
    )
    return Played(outcomes[trials.whole], outcomes[~trials.whole], ablation.names)


def _trials(model: Model, round_: Round) -> OutOfFold:
    """Training's own, if it had this round."""
    trained = model.out_of_fold
    same = (trained.folds == round_.fold) & (trained.present == round_.present).all(axis=1)
    trials = trained[same] if same.any() else model.score([round_])[0]
    return trials[trials.words > 0]
