"""Alterations that make a simulated case misleading, as real cases can be."""

import re
import string
from collections import Counter
from dataclasses import replace
from random import Random

from quillprint.models.texts import KnownText, QuestionedText

from ..pools import (
    Writer,
)
from .case import Case


def shuffled(case: Case, draw: Random) -> Case:
    """The labels say nothing."""
    labels = draw.sample([text.author for text in case.known], len(case.known))
    known = [KnownText(label, text.text) for label, text in zip(labels, case.known, strict=True)]
    asked = [replace(text, author=text.author and draw.choice(labels)) for text in case.questioned]
    return replace(case, known=known, questioned=asked, plain=False)


def on_subject(text: QuestionedText, known: list[KnownText], rival: str, draw: Random) -> QuestionedText:
    """One long word in four becomes one of a rival's favourites."""
    long_word = re.compile(r"\b[^\W\d]{6,}\b")
    uses = Counter(word for other in known if other.author == rival for word in long_word.findall(other.text[:5000]))
    favourites = [word for word, _ in uses.most_common(40)] or ["nothing"]
    return replace(
        text, text=long_word.sub(lambda word: draw.choice(favourites) if draw.random() < 0.25 else word[0], text.text)
    )


def disguised(text: QuestionedText, model: Writer, draw: Random) -> QuestionedText:
    """Half the sentences are in someone else's manner, as after imitation or heavy editing."""
    own, theirs = (re.split(r"(?<=[.!?])\s+", whole) for whole in (text.text, " ".join(model.works[0])))
    mixed = [theirs[place] if place < len(theirs) and draw.random() < 0.5 else each for place, each in enumerate(own)]
    return replace(text, text=" ".join(mixed))


def enciphered(case: Case, draw: Random) -> Case:
    """Other letters make it a language that no population model has met, and change little else."""
    if draw.random() < 0.3:
        letters = "αβγδεζηθικλμνξοπρστυφχψωάέ"
    else:
        vowels, consonants = (iter(draw.sample(group, len(group))) for group in ("aeiou", "bcdfghjklmnpqrstvwxyz"))
        letters = "".join(next(vowels if letter in "aeiou" else consonants) for letter in string.ascii_lowercase)
    table = str.maketrans(string.ascii_letters, letters + letters.upper())
    known, reference = (
        [replace(text, text=text.text.translate(table)) for text in texts] for texts in (case.known, case.reference)
    )
    asked = [replace(text, text=text.text.translate(table)) for text in case.questioned]
    return replace(case, known=known, reference=reference, questioned=asked, plain=False)
