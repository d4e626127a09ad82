"""What goes into the engine."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class KnownText:
    """A text whose author is known. Texts of one author that name the same `work` are tested together."""

    author: str
    text: str
    id: str = ""
    work: str | None = None


@dataclass(frozen=True, slots=True)
class QuestionedText:
    """A text to ask about.

    `author` is the claimed author in a verification, and the true one (None for an outsider) in an evaluation.
    `unreadable` says why a file gave no text; such a text gets an `unusable` result.
    """

    id: str
    text: str
    author: str | None = None
    unreadable: str | None = None
