"""What every answer says about the corpus that it rests on."""

from ..calibration.open_set import Calibration
from ..calibration.policy import FEW_CANDIDATES
from ..model import Model

BRING_OTHERS = "about ten other people's texts of this kind, as reference writers"
_LOOSE_FILES = (
    " A reference file with no author counts as a writer of its own, so give each reference writer one sub-folder."
)


def why_untestable(calibration: Calibration, author: int, who: str) -> list[str]:
    """The reason, if no text at all could get a verdict on this author."""
    if calibration.only_guesses:
        has_reference = calibration.profile.authors > calibration.profile.candidates
        return [
            "Tested on its own known texts, this corpus does not beat guessing, so it supports no verdict. "
            "Check that each text is filed under its author, or add more text." + _LOOSE_FILES * has_reference
        ]
    return [] if calibration.testable[author] else [f"There is too little known text to test {who}. Add more."]


def corpus_notes(model: Model, *, judged: bool = True) -> list[str]:
    """A text that could not be `judged` gets no advice on sharpening its answer."""
    calibration, notes = model.calibration, []
    if calibration.reference_differs:
        notes.append(
            "The reference writers' texts seem to be of another kind than the known texts, so they say less about "
            "who else might write like this. Use writers of the same genre, time and background."
        )
    if (
        judged
        and not (calibration.profile.covered or calibration.profile.method)
        and calibration.profile.authors < FEW_CANDIDATES
    ):
        notes.append(
            "The built-in model of how writers differ does not cover this language or kind of text, so the answer is "
            f"more cautious. To sharpen it, add {BRING_OTHERS}."
        )
    return notes + model.preprocessor.notes
