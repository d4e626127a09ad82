"""Testing every known text with signals, and a calibration, that have not seen its work.

The model's own trials will not do: they stop once there are enough to calibrate, lack some of the candidates, and
are passages rather than the user's texts.
"""

from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..features.batch import Known
from ..judge import Judge
from ..model import Model, study
from ..numeric.kernel import Array, bounds_of, in_threads
from ..options import Options
from ..reading import some_of
from ..results import Evaluation
from ..signals.signal import Units
from ..trials import one_round, trial_units
from ..verification.calibration import Calibration
from .figures import summarise
from .outcomes import NOBODY, Outcomes
from .variants import Variants

_SHARE_LEFT_OUT = 5
"""One author in so many stands for an outsider in a round."""
_ENOUGH_OUTSIDERS = 12
_MUCH_HELD_OUT = 0.3


@dataclass(frozen=True)
class _Played:
    texts: Outcomes
    excerpts: Outcomes
    """Stretches of other lengths than the texts' own."""
    signals: list[str]


def cross_validate(model: Model, *, closed_set: bool) -> Evaluation:
    known = study(model.corpus, Options(**model.settings))[1]
    folds = np.unique(known.folds[known.folds >= 0])
    if not len(folds):
        raise InputError(
            "Every author has a single short text, so none can be held out for testing. "
            "Add a second text for each author, or give a labelled test set."
        )
    testable, across_works = _testable(known)
    within_work = across_works.sum() < min(2, testable.sum())
    tested = testable if within_work else across_works
    rounds = [(fold, np.zeros(0, int)) for fold in np.unique(known.folds[tested[known.labels]])]
    rounds += [(folds[turn % len(folds)], absent) for turn, absent in enumerate(_outsiders(testable))]
    played = in_threads(lambda round_: _play(model, known, *round_, tested, closed_set=closed_set), rounds)
    texts = Outcomes.join([each.texts for each in played])
    return summarise(
        model,
        "within_work" if within_work else "cross_validation",
        texts[~texts.outsider],
        outsiders=texts[texts.outsider],
        excerpts=Outcomes.join([each.excerpts for each in played]),
        signals=played[0].signals,
        notes=_notes(model, known, tested, within_work=within_work, closed_set=closed_set),
        closed_set=closed_set,
    )


def _testable(known: Known) -> tuple[Array, Array]:
    """The authors of whom anything can be held out, and those of whom a whole work can."""
    testable = np.bincount(known.labels[known.folds >= 0], minlength=known.authors) > 0
    # Messages that are filed as one work still each have their own subject.
    firsts = np.unique(known.texts if known.messages else known.works, return_index=True)[1]
    return testable, np.bincount(known.labels[firsts], minlength=known.authors) > 1


def _outsiders(testable: Array) -> list[Array]:
    """Groups of authors to leave out in turn. Two authors are too few, as one would be left."""
    if len(testable) < 3:
        return []
    authors = np.random.default_rng(1).permutation(np.flatnonzero(testable))
    groups = [authors[turn::_SHARE_LEFT_OUT] for turn in range(min(len(authors), _SHARE_LEFT_OUT))]
    return groups[: np.searchsorted(np.cumsum([len(group) for group in groups]), _ENOUGH_OUTSIDERS) + 1]


def _play(model: Model, known: Known, fold: int, outsiders: Array, tested: Array, *, closed_set: bool) -> _Played:
    """Tests the texts of the `outsiders` or, if there are none, those in the fold."""
    round_, absent = one_round(known, fold, outsiders), np.isin(np.arange(known.authors), outsiders)
    rows = round_.held_out[(absent if len(outsiders) else tested)[known.labels[round_.held_out]]]
    units, firsts, whole = _texts_and_excerpts(known, rows, excerpts=not len(outsiders))
    scores = np.stack([type(signal).fit(known, round_.training).score(known, units) for signal in model.signals], -1)
    words, present = units.total(known.tokens.word_counts).astype(np.int64), np.tile(~absent, (len(firsts), 1))

    unseen = np.setdiff1d(known.texts[rows], known.texts[round_.training])
    trials = model.trials[~np.isin(model.trials.texts, unseen)]
    judge = Judge.fit(trials, model.names, known, only=[model.method] if model.method else [], raw=bool(model.method))
    calibration = Calibration.fit(model, trials, judge)
    variants = Variants.fit(model, known, round_.training)
    outcomes = Outcomes.of(
        judge.judge(scores, words, present, closed_set=closed_set),
        authors=np.where(absent[known.labels[firsts]], NOBODY, known.labels[firsts]),
        # What makes an outsider pass for a candidate is their style, which all their works share.
        works=known.labels[firsts] if len(outsiders) else (known.texts if known.messages else known.works)[firsts],
        words=words,
        ratios=calibration.log_ratios(scores, words, present) if calibration else np.full(present.shape, np.nan),
        variants=variants.leaders(judge.fusion, known, units, scores, words),
    )
    return _Played(outcomes[whole & (words > 0)], outcomes[~whole & (words > 0)], variants.names)


def _texts_and_excerpts(known: Known, rows: Array, *, excerpts: bool) -> tuple[Units, Array, Array]:
    """Also gives each unit's first row, and whether it is all of a text that is among the `rows`."""
    members = rows[rows < known.size]
    sizes = np.unique(known.texts[members], return_counts=True)[1]
    texts = len(sizes)
    if excerpts:
        others = trial_units(known, rows)[0]
        members = np.append(members, others.rows[others.members.indices])
        sizes = np.append(sizes, np.diff(others.members.indptr))
    bounds = bounds_of(sizes)
    return Units.of(members, bounds), members[bounds[:-1]], np.arange(len(sizes)) < texts


def _notes(model: Model, known: Known, tested: Array, *, within_work: bool, closed_set: bool) -> list[str]:
    notes, passages = [], slice(known.size)
    if within_work:
        notes.append(
            "Too few authors have two works, so stretches of a work were tested on the rest of the same work. Its "
            "subject and names give the author away: these figures are not the corpus's reliability, and accuracy on "
            "another work can be far lower. Add a second work for each author, or give a labelled test set."
        )
    if not tested.all():
        names = some_of([model.corpus.authors[author] for author in np.flatnonzero(~tested)])
        notes.append(
            f"The figures leave out the texts of {names}, who stayed among the candidates. "
            "An author can be tested only on a second work: add one for each."
        )
    folds = len(np.unique(known.folds[known.folds >= 0]))
    if not within_work and 1 / folds > _MUCH_HELD_OUT:
        notes.append(
            f"Each round learned from about {1 - 1 / folds:.0%} of the known text, so answers that use all of it "
            "should be somewhat better. More works for each author would narrow that gap."
        )
    if known.tokens.word_counts[passages].sum() < model.reader.words.sum():
        notes.append("Where an author has very much text, evenly spaced passages stood for each of their texts.")
    if known.authors < 3 and not closed_set:
        notes.append("Measuring how often outsiders get named takes a third author, or outsiders in a test set.")
    return notes
