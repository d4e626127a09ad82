"""Who writes like whom?"""

from pydantic import Field

from .record import Record


class Point(Record):
    label: str
    author: str | None
    questioned: bool
    x: float
    y: float
    nearest: str
    """The label of the closest other point."""


class Map(Record):
    settings: str
    """The distance and its settings, to print on the figure."""
    points: list[Point]
    """Texts, or authors where the texts are too many to draw."""
    distances: list[list[float]]
    linkage: list[list[float]]
    """The dendrogram, as SciPy's linkage matrix."""
    notes: list[str] = Field(default_factory=list)
