"""Taking the typesetter out of a text, and finding the way back to the text as it was read."""

import unicodedata
from enum import IntEnum

import numpy as np
import regex

from ..numeric.arrays import bounds_of
from ..numeric.kernel import Array, kernel
from .characters import BREAK, DIGIT, KINDS, NORMAL_FORMS, NORMAL_SIZES, SYLLABLE, code_points

BLANK, NEWLINE, RETURN, HYPHEN, DOT, APOSTROPHE, QUOTE = (ord(mark) for mark in " \n\r-.'\"")
DASH = ord("—")
_SHORT_LINE = 35  # A break after fewer characters than this was typed; nobody wraps text so narrowly.


class Typography(IntEnum):
    """How much of it is kept. Line ends and Unicode composition are nobody's habit, and never are."""

    NONE = 0
    KEYSTROKES = 1
    """For messages: what the writer typed, without what a program makes of it (curly quotes, hard wrapping)."""
    ALL = 2


def normalise(texts: list[str], typography: int) -> tuple[Array, Array, Array, Array]:
    """The characters end to end, their offsets in the composed texts, which open a line, and the texts' bounds.

    Offsets and openings are not set for white space.
    """
    composed = [unicodedata.normalize("NFC", text) for text in texts]
    points, bounds = code_points("".join(composed)), bounds_of([len(text) for text in composed])
    room = len(points) * NORMAL_FORMS.shape[1]  # Pages that are never written cost no memory.
    normalised, origins, opens_line = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.bool_)
    normalised_bounds = np.zeros(len(bounds), np.int64)
    kept = typography == Typography.ALL, typography == Typography.KEYSTROKES
    _normalise(
        points, bounds, *kept, KINDS, NORMAL_FORMS, NORMAL_SIZES, normalised, origins, opens_line, normalised_bounds
    )
    size = normalised_bounds[-1]
    return normalised[:size], origins[:size], opens_line[:size], normalised_bounds


def as_read(text: str, offsets: Array) -> Array:
    """Turns offsets in the composed (NFC) text into offsets in `text`."""
    if unicodedata.is_normalized("NFC", text):
        return offsets
    clusters = regex.findall(r"\X", text)
    composed = bounds_of([len(unicodedata.normalize("NFC", cluster)) for cluster in clusters])
    return np.interp(offsets, composed, bounds_of([len(cluster) for cluster in clusters])).round().astype(np.int64)


@kernel
def _normalise(
    points: Array,
    bounds: Array,
    keep_all: bool,
    keystrokes: bool,
    kinds: Array,
    forms: Array,
    form_sizes: Array,
    normalised: Array,
    origins: Array,
    opens_line: Array,
    normalised_bounds: Array,
) -> None:
    """White space is written ahead of `size` as a gap, which the next other character keeps, shortens or drops."""
    size = 0
    for text in range(len(bounds) - 1):
        first, start, end = size, bounds[text], bounds[text + 1]
        gap, breaks, line_start = 0, 0, size
        for i in range(start, end):
            if points[i] == RETURN and i + 1 < end and points[i + 1] == NEWLINE:
                continue
            for part in range(1 if keep_all else form_sizes[points[i]]):
                point = points[i] if keep_all else forms[points[i], part]
                if kinds[point] <= BREAK:
                    normalised[size + gap] = NEWLINE if kinds[point] == BREAK else point
                    breaks += kinds[point] == BREAK
                    gap += size > first
                    continue
                before = normalised[size - 1] if size > first else BLANK
                if not (keep_all or keystrokes):
                    after = forms[points[i + 1], 0] if i + 1 < end else BLANK
                    if part + 1 < form_sizes[points[i]]:
                        after = forms[points[i], part + 1]
                    if point == APOSTROPHE and (gap or kinds[before] < DIGIT or kinds[after] < DIGIT):
                        point = QUOTE
                    elif point == HYPHEN and (after == HYPHEN or before == DASH or (gap and kinds[after] <= BREAK)):
                        point = DASH
                    if point == DASH or before == DASH or point == before == DOT:
                        gap = 0
                    if point == before == DASH:
                        continue
                if gap and not keep_all and (not keystrokes or (breaks == 1 and size - line_start >= _SHORT_LINE)):
                    # Wrapping also breaks lines where there was no space: after a hyphen, and anywhere in Chinese.
                    hyphenated = before == HYPHEN and size > first + 1 and kinds[normalised[size - 2]] >= DIGIT
                    unspaced = hyphenated or kinds[before] == SYLLABLE or kinds[point] == SYLLABLE
                    normalised[size], gap = BLANK, 0 if breaks and unspaced else 1
                size += gap
                line_start = size if breaks else line_start
                normalised[size], origins[size], opens_line[size] = point, i - start, breaks > 0 or size == first
                size += 1
                gap = breaks = 0
        normalised_bounds[text + 1] = size
