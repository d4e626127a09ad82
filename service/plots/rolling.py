"""The probabilities along a text."""

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ...models.results import Rolling
from .canvas import label
from .palette import MUTED, RULE, marks_for

_LEFT, _RIGHT = 0.06, 0.98  # The page's clickable band has these margins too, so that the two line up.
_LEGEND_COLUMNS = 5


def probabilities(figure: Figure, rolling: Rolling) -> None:
    windows = rolling.windows
    edges = [0, *(window.end / windows[-1].end for window in windows)]
    layers = [
        (label(author, 24), mark.colour, [window.probabilities.get(author, 0) for window in windows])
        for author, mark in marks_for(segment.author for segment in rolling.segments).items()
    ]
    layers.append(("other candidates", RULE, [window.other_probability for window in windows]))
    layers.append(("none of these", MUTED, [window.unknown_probability for window in windows]))
    names, colours, shares = zip(*(layer for layer in layers if any(layer[2])), strict=True)

    below = 0.65 + 0.22 * -(-len(names) // _LEGEND_COLUMNS)
    height = 2.1 + below
    figure.set_layout_engine("none")
    figure.set_size_inches(10.5, height)
    axes = figure.add_axes((_LEFT, below / height, _RIGHT - _LEFT, 2 / height))
    steps = [[share[0], *share] for share in shares]
    areas = axes.stackplot(edges, steps, step="pre", colors=colours, alpha=0.8, linewidth=0)
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="Place in the text", yticks=[0, 0.5, 1])
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(areas, names, loc="lower center", ncols=_LEGEND_COLUMNS, handlelength=1, borderaxespad=0)
