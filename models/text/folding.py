"""Taking the typesetter out of a text, and finding the way back to the text as it was read."""

import unicodedata
from enum import IntEnum

import numpy as np
import regex

from ..numeric.kernel import Array, bounds_of, kernel
from .characters import BREAK, DIGIT, FOLD_SIZES, FOLDS, KINDS, SYLLABLE, code_points

BLANK, NEWLINE, RETURN, HYPHEN, DASH, DOT, APOSTROPHE, QUOTE = (ord(mark) for mark in " \n\r-—.'\"")
_SHORT_LINE = 35  # A break after fewer characters than this was typed; nobody wraps text so narrowly.


class Typography(IntEnum):
    """How much of it is kept."""

    NONE = 0
    LAYOUT = 1
    """Typed line breaks and double spaces, which in a short message are the writer's own."""
    ALL = 2


def fold(texts: list[str], typography: int) -> tuple[Array, Array, Array, Array]:
    """The folded characters end to end, their offsets in the composed texts, which open a line, and the texts' bounds.

    Offsets and openings are not set for white space. Line ends and Unicode composition are nobody's habit, so they
    are made uniform whatever is kept.
    """
    composed = [unicodedata.normalize("NFC", text) for text in texts]
    points, bounds = code_points("".join(composed)), bounds_of([len(text) for text in composed])
    room = len(points) * FOLDS.shape[1]  # Pages that are never written cost no memory.
    folded, origins, opens_line = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.bool_)
    folded_bounds = np.zeros(len(bounds), np.int64)
    kept = typography == Typography.ALL, typography == Typography.LAYOUT
    _fold(points, bounds, *kept, KINDS, FOLDS, FOLD_SIZES, folded, origins, opens_line, folded_bounds)
    size = folded_bounds[-1]
    return folded[:size], origins[:size], opens_line[:size], folded_bounds


def as_read(text: str, offsets: Array) -> Array:
    """Turns offsets in the composed (NFC) text into offsets in `text`."""
    if unicodedata.is_normalized("NFC", text):
        return offsets
    clusters = regex.findall(r"\X", text)
    composed = bounds_of([len(unicodedata.normalize("NFC", cluster)) for cluster in clusters])
    return np.interp(offsets, composed, bounds_of([len(cluster) for cluster in clusters])).round().astype(np.int64)


@kernel
def _fold(
    points: Array,
    bounds: Array,
    keep: bool,
    layout: bool,
    kinds: Array,
    folds: Array,
    fold_sizes: Array,
    folded: Array,
    origins: Array,
    opens_line: Array,
    folded_bounds: Array,
) -> None:
    size = 0
    for text in range(len(bounds) - 1):
        first, start, end = size, bounds[text], bounds[text + 1]
        gap, new_line = 0, True
        breaks, line_start = 0, size
        for i in range(start, end):
            if points[i] == RETURN and i + 1 < end and points[i + 1] == NEWLINE:
                continue
            for part in range(1 if keep else fold_sizes[points[i]]):
                point = points[i] if keep else folds[points[i], part]
                if kinds[point] <= BREAK:
                    new_line |= kinds[point] == BREAK
                    breaks += kinds[point] == BREAK
                    if keep and size > first:
                        folded[size + gap] = NEWLINE if kinds[point] == BREAK else point
                    gap += size > first
                    continue
                if keep:
                    size += gap
                else:
                    before = folded[size - 1] if size > first else BLANK
                    after = folds[points[i + 1], 0] if i + 1 < end else BLANK
                    if point == APOSTROPHE and (gap or kinds[before] < DIGIT or kinds[after] < DIGIT):
                        point = QUOTE
                    elif point == HYPHEN and (after == HYPHEN or before == DASH or (gap and kinds[after] <= BREAK)):
                        point = DASH
                    if point == DASH and before == DASH:
                        gap = 0
                        continue
                    wrapped = new_line and (before == HYPHEN or (kinds[before] == SYLLABLE or kinds[point] == SYLLABLE))
                    if gap and not (point == DASH or before == DASH or point == before == DOT or wrapped):
                        typed_break = layout and (breaks > 1 or (breaks == 1 and size - line_start < _SHORT_LINE))
                        for _ in range(2 if layout and gap > 1 and not breaks else 1):
                            folded[size] = NEWLINE if typed_break else BLANK
                            size += 1
                if new_line:
                    line_start = size
                folded[size], origins[size], opens_line[size] = point, i - start, new_line
                size += 1
                gap, new_line, breaks = 0, False, 0
        folded_bounds[text + 1] = size
