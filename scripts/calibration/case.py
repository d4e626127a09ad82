"""A simulated case: known texts, and questioned texts whose true authors we know."""

import re
from dataclasses import dataclass, field
from random import Random

from quillprint.models.options import Options
from quillprint.models.texts import KnownText, QuestionedText


@dataclass(frozen=True)
class Case:
    pool: str
    population: str
    """The held-out population model that has seen none of its writers."""
    known: list[KnownText]
    questioned: list[QuestionedText]
    """With their true authors; None for an outsider."""
    reference: list[KnownText] = field(default_factory=list)
    options: Options = field(default_factory=Options)
    plain: bool = True
    """No confound was put in."""


def split_words(text: str) -> list[str]:
    """Each keeps the space after it, so that joining them gives the text back."""
    return re.findall(r"\S+\s*", text)


def log_uniform(low: float, high: float, draw: Random) -> int:
    return int(low * (high / low) ** draw.random())
