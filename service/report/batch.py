"""What is shown of many answers at once."""

import math
from collections import Counter
from collections.abc import Sequence

from ...models.results import Result, Rolling, Verification

TextAnswer = Result | Verification | Rolling

MOST_IN_DETAIL = 20


def verdict_counts(answers: Sequence[TextAnswer]) -> Counter[str]:
    return Counter(answer.verdict for answer in answers)


def expected_false_alarms(answers: Sequence[TextAnswer]) -> float | None:
    rates = [a.false_alarm_rate for a in answers if isinstance(a, Verification) and a.false_alarm_rate is not None]
    return sum(rates) if rates else None


def shared_notes(answers: Sequence[TextAnswer]) -> list[str]:
    """The notes that every usable answer has, which are about the corpus and need saying only once."""
    notes = [answer.notes for answer in answers if answer.verdict != "unusable"]
    return [note for note in notes[0] if all(note in others for others in notes)] if len(notes) > 1 else []


def in_reading_order(answers: Sequence[TextAnswer]) -> list[tuple[int, TextAnswer]]:
    """With their positions. Verifications go from the most doubtful to the least; the rest keep their order."""

    def ratio(row: tuple[int, TextAnswer]) -> float:
        return row[1].log10_lr if isinstance(row[1], Verification) and row[1].log10_lr is not None else math.inf

    return sorted(enumerate(answers), key=ratio)


def in_detail(answers: Sequence[TextAnswer]) -> list[int]:
    """The positions of the answers that get a section of their own."""
    worth_it = (
        position
        for position, answer in in_reading_order(answers)
        if (answer.segments if isinstance(answer, Rolling) else answer.evidence)
    )
    return list(worth_it)[:MOST_IN_DETAIL]
