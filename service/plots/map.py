"""Who writes like whom: a dendrogram, and the texts as points on a plane."""

import re
from collections import defaultdict

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure, FigureBase
from matplotlib.lines import Line2D
from scipy.cluster.hierarchy import leaves_list

from ...models.results import Map
from ...models.results.map import Point
from .canvas import label
from .labelling import place_labels
from .palette import INK, MUTED, PAPER, RULE, Mark, marks_for

_QUESTIONED = Mark(INK, "*")
_UNLABELLED = Mark(MUTED, "o")
_ROW_INCHES = 0.17
_WIDTH = 10
_MOST_LABELS = 110
_PLAIN_FROM_LEGEND = 7
_MOST_IN_LEGEND = 56
_LEGEND_COLUMNS = 5
_FILE_ENDING = re.compile(r"(?<=.)\.(txt|md|html?|xml|docx|odt|rtf|pdf|epub|eml)$", re.IGNORECASE)


def dendrogram(figure: Figure, chart: Map) -> None:
    figure.set_size_inches(_WIDTH - 1.5, _tree_height(chart))
    _draw_tree(figure.subplots(), chart)
    _print_settings(figure, chart)


def scatter(figure: Figure, chart: Map) -> None:
    figure.set_size_inches(_WIDTH, _plane_height(chart))
    _print_settings(figure, chart)
    _draw_plane(figure, chart)


def overview(figure: Figure, chart: Map) -> None:
    figure.set_size_inches(2 * _WIDTH - 3, max(_tree_height(chart), _plane_height(chart)))
    _print_settings(figure, chart)
    halves = figure.add_gridspec(1, 2, width_ratios=[_WIDTH - 3, _WIDTH])
    left, right = figure.add_subfigure(halves[0]), figure.add_subfigure(halves[1])
    _draw_tree(left.subplots(), chart)
    _draw_plane(right, chart)


def _tree_height(chart: Map) -> float:
    return max(2.6, 1.1 + _ROW_INCHES * len(chart.points))


def _plane_height(chart: Map) -> float:
    return 6.5 if len(chart.points) < 40 else 10


def _print_settings(figure: Figure, chart: Map) -> None:
    figure.suptitle(label(chart.settings, 150), x=0.01, ha="left", fontsize=8.5, color=MUTED)


def _name(point: Point, *, with_author: bool = True) -> str:
    """The label without the file's ending."""
    name = _FILE_ENDING.sub("", point.label)
    if point.author and not point.questioned:
        if not with_author:
            name = name.removeprefix(f"{point.author}/")
        elif point.author not in name:
            name = f"{point.author}: {name}"
    return label(name, 44)


def _marks(chart: Map) -> list[Mark]:
    known = marks_for(sorted({point.author for point in chart.points if point.author}, key=lambda a: (a.casefold(), a)))
    mixed = not all(point.questioned for point in chart.points)
    return [
        _QUESTIONED if point.questioned and mixed else known.get(point.author or "", _UNLABELLED)
        for point in chart.points
    ]


def _size(mark: Mark) -> float:
    return 11 if mark == _QUESTIONED else 5.5 if mark.marker in "sD" else 6.5


def _draw_tree(axes: Axes, chart: Map) -> None:
    """A branch has an author's colour as far up as all its texts are that author's."""
    order = leaves_list(np.array(chart.linkage, dtype=float))
    marks = _marks(chart)
    rows = [float(row) for row in np.argsort(order)]
    heights = [0.0] * len(rows)
    colours = [mark.colour for mark in marks]
    authors = [None if mark == _QUESTIONED else point.author for point, mark in zip(chart.points, marks, strict=True)]
    branches, branch_colours = [], []
    for *joined, height, _ in chart.linkage:
        one, other = map(int, joined)
        rows.append((rows[one] + rows[other]) / 2)
        heights.append(height)
        authors.append(authors[one] if authors[one] == authors[other] else None)
        colours.append(colours[one] if authors[-1] else MUTED)
        for child in (one, other):
            branches.append([(heights[child], rows[child]), (height, rows[child]), (height, rows[-1])])
            branch_colours.append(colours[child])
    axes.add_collection(LineCollection(branches, colors=branch_colours, linewidths=1.1))
    for point, mark, row in zip(chart.points, marks, rows, strict=False):
        axes.plot(0, row, mark.marker, color=mark.colour, ms=_size(mark), mew=0, clip_on=False)
        weight = "bold" if mark == _QUESTIONED else "normal"
        axes.annotate(_name(point), (0, row), (9, 0), textcoords="offset points", va="center_baseline", weight=weight)
    axes.set(xlim=((max(heights) or 1) * 1.02, 0), ylim=(len(order) - 0.2, -0.8), yticks=[], xlabel="Distance")
    axes.spines["left"].set_visible(False)


def _draw_plane(figure: FigureBase, chart: Map) -> None:
    axes = figure.subplots()
    groups = defaultdict(list)
    marks = _marks(chart)
    for point, mark in zip(chart.points, marks, strict=True):
        groups["questioned" if mark == _QUESTIONED else point.author or "no label", mark].append(point)
    legend: dict[Line2D, str] = {}
    for (name, mark), points in sorted(groups.items(), key=lambda group: (group[0][1] == _QUESTIONED, group[0])):
        across, up = [point.x for point in points], [point.y for point in points]
        (line,) = axes.plot(across, up, mark.marker, color=mark.colour, ms=_size(mark) + 2, mec=PAPER, mew=0.5)
        legend[line] = label(name, 24)
    if 1 < len(legend) <= _MOST_IN_LEGEND:
        figure.legend(legend, legend.values(), loc="outside lower center", ncols=_LEGEND_COLUMNS, fontsize=8.5)
    axes.set(xticks=[], yticks=[])
    axes.set_aspect("equal", adjustable="datalim")  # A distance is the same in every direction.
    axes.margins(0.1)
    axes.spines[:].set(visible=True, color=RULE)

    named = [
        (_name(point, with_author=len(legend) > _PLAIN_FROM_LEGEND), point.x, point.y, mark == _QUESTIONED)
        for point, mark in zip(chart.points, marks, strict=True)
    ]
    if len(named) > _MOST_LABELS:  # Name the questioned texts, and each author once.
        named = [each for each in named if each[3]] + [
            (label(name, 24), points[0].x, points[0].y, False)
            for (name, mark), points in groups.items()
            if mark not in (_QUESTIONED, _UNLABELLED)
        ]
    place_labels(axes, named[:_MOST_LABELS], [(p.x, p.y) for p in chart.points], 8.5 if len(named) < 40 else 7.5)
