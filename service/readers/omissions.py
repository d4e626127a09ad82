"""Why a reader leaves words out, and how it says so."""

from collections import Counter
from enum import StrEnum

from ..words import count_words

_NOTABLE_SHARE = 0.25
_NOTABLE_WORDS = 10


class Omission(StrEnum):
    QUOTATIONS = "block quotations"
    QUOTED_MESSAGES = "quoted or forwarded messages"
    UNMARKED_QUOTATIONS = "earlier messages whose end is not marked, with any answers typed into them"
    SIGNATURES = "signatures and footers"
    NOTES = "notes"
    REFERENCES = "reference lists"
    GUTENBERG = "Project Gutenberg's licence and notes"
    FRONT_AND_BACK = "front and back matter"
    STAGE = "stage directions and speakers' names"
    HIDDEN = "deleted or hidden text"
    BOXES = "text boxes and figures"
    COMMENTS = "readers' comments"
    SURROUNDINGS = "menus, running heads and the like"


def describe(omitted: Counter[Omission], kept_words: int) -> str | None:
    """How much was left out and why, if that is much. It goes on from the file's name."""
    left_out = omitted.total()
    if left_out < max(_NOTABLE_WORDS, _NOTABLE_SHARE * (left_out + kept_words)):
        return None
    reasons = "; ".join(f"{reason} ({words:,})" for reason, words in (+omitted).most_common())
    return f"has {left_out + kept_words:,} words, of which {left_out:,} were left out: {reasons}."


def tally(reason: Omission, text: str) -> Counter[Omission]:
    return Counter({reason: count_words(text)})
