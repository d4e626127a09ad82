"""Numbers, written the same way in every table."""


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
