"""Numbers and notes, written the same way in every table."""

from collections.abc import Iterable, Iterator, Sequence

from ..terminal import aligned, printable

INDENT = "  "


def percent(share: float | None) -> str:
    """Rounding never makes a probability look like certainty."""
    if share is None:
        return ""
    if 0 < share < 0.001 or 0.999 < share < 1:
        return "<0.1%" if share < 0.5 else ">99.9%"
    return f"{share:.1%}"


def number(value: float | None, style: str = ".2f") -> str:
    return "" if value is None else format(value, style)


def bar(share: float) -> str:
    return "█" * round(share * 20)


def section(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """An indented table after an empty line, or nothing if it has no rows."""
    if rows := list(rows):
        yield "\n"
        yield from aligned(headings, rows, INDENT)


def remarks(lines: Iterable[str]) -> Iterator[str]:
    for count, line in enumerate(lines):
        yield ("" if count else "\n") + f"{INDENT}{printable(line)}\n"
