"""Reference writers calibrate, and are never named or quoted."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from ..model import Model
from ..results import Evidence

_ANYONE = "a reference writer"
_CLOSEST = "the closest reference writer"

_anonymous: WeakKeyDictionary[Model, Model] = WeakKeyDictionary()


def anonymous(model: Model) -> Model:
    """The same model without the reference writers' names and ids, so that nothing made from it can give them."""
    corpus = model.corpus
    if corpus.candidates == len(corpus.authors):
        return model
    if model not in _anonymous:
        authors = corpus.authors[: corpus.candidates] + [_ANYONE] * (len(corpus.authors) - corpus.candidates)
        ids = [name if label < corpus.candidates else "" for name, label in zip(corpus.ids, corpus.labels, strict=True)]
        _anonymous[model] = replace(model, corpus=replace(corpus, authors=authors, ids=ids))
    return _anonymous[model]


def against_a_reference_writer(evidence: Evidence) -> Evidence:
    """Lines from the rival's texts go too, as a search for one would find its writer."""
    for habit in evidence.function_habits + evidence.subject_habits:
        if habit.lean <= 0:
            habit.context = habit.context_id = None
    for choice in evidence.synonyms:
        if choice.favours == evidence.rival:
            choice.favours = _CLOSEST
    evidence.rival = _CLOSEST
    return evidence
