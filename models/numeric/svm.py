"""One-against-the-rest linear SVMs for all authors at once.

Dual coordinate descent on the squared hinge (Hsieh et al. 2008). The weights have a row per feature, so one pass over
a text's features serves every author. What all texts share slows the descent, so the features are centred, which is
done by bookkeeping to keep them sparse.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from .interruption import steps
from .kernel import Array, kernel
from .lanes import gather, scatter, table
from .sparse import dense_product, parts, rows_at_once, unit_of
from .stored import Stored

BIAS = 0.1
"""The constant feature that stands for the intercept."""


@dataclass(eq=False)
class Svm(Stored):
    weights: Array
    """A `table` with a row for each feature."""
    intercepts: Array

    @classmethod
    def train(
        cls, features: csr_array, rows: Array, labels: Array, authors: int, *, costs: Array, margins: Array, sweeps: int
    ) -> Self:
        """`labels`, `costs` (the usual C) and `margins` (usually 1) are those of `rows`. Authors count equally."""
        weights, unit = table(features.shape[1], authors), unit_of(features)
        width, centre = weights.shape[1], np.zeros(features.shape[1], np.float32)
        present = np.unique(labels).astype(np.int64)
        shares = 1 / (np.bincount(labels)[labels] * len(present))
        overlaps, squares = np.zeros((2, len(rows)))
        _centre(*parts(features), unit, rows, shares, centre, overlaps, squares)
        constant = shares @ overlaps + BIAS**2
        duals, ledger = np.zeros((len(rows), authors), np.float32), np.zeros((2, width))
        # An author with no text here gets no model, rather than one that rejects everything.
        problem = (rows, labels.astype(np.int64), present, 0.5 / costs, margins, overlaps, squares, constant)
        random = np.random.default_rng(0)
        for _ in range(sweeps):
            order = random.permutation(len(rows))
            for step in steps(len(rows), rows_at_once(features, width)):
                _sweep(*parts(features), unit, *problem, order[step], duals, ledger, weights)
        stepped, at_centre = ledger
        _subtract_outer(weights, centre, stepped)
        return cls(weights, (constant * stepped - at_centre)[:authors])

    def scores(self, features: csr_array, rows: Array) -> Array:
        return dense_product(features, rows, self.weights)[:, : len(self.intercepts)] + self.intercepts

    def column(self, author: int, features: Array) -> Array:
        """The author's weights for these features."""
        return self.weights[features, author].astype(float)


@kernel
def _centre(
    starts: Array,
    columns: Array,
    values: Array,
    unit: float,
    rows: Array,
    shares: Array,
    centre: Array,
    overlaps: Array,
    squares: Array,
) -> None:
    """Fills in the rows' weighted mean, each row's dot product with that, and with itself."""
    for r in range(len(rows)):
        share = np.float32(shares[r] * unit)
        for i in range(np.uint32(starts[rows[r]]), np.uint32(starts[rows[r] + 1])):
            centre[np.uint32(columns[i])] += share * values[i]
    for r in range(len(rows)):
        overlap = square = np.float32(0)
        for i in range(np.uint32(starts[rows[r]]), np.uint32(starts[rows[r] + 1])):
            value = unit * np.float32(values[i])
            overlap += value * centre[np.uint32(columns[i])]
            square += value * value
        overlaps[r], squares[r] = overlap, square


@kernel
def _subtract_outer(matrix: Array, left: Array, right: Array) -> None:
    for i in range(len(left)):
        for j in range(len(right)):
            matrix[i, j] -= left[i] * right[j]


@kernel
def _sweep(
    starts: Array,
    columns: Array,
    values: Array,
    unit: float,
    rows: Array,
    labels: Array,
    present: Array,
    ridges: Array,
    margins: Array,
    overlaps: Array,
    squares: Array,
    constant: float,
    order: Array,
    duals: Array,
    ledger: Array,
    weights: Array,
) -> None:
    """The ledger holds all steps so far, and centre·weights."""
    stepped, at_centre = ledger[0], ledger[1]
    sums, moves = np.zeros(weights.shape[1], np.float32), np.zeros(weights.shape[1], np.float32)
    for text in order:
        first, last = starts[rows[text]], starts[rows[text] + 1]
        gather(sums, weights, columns[first:last], values[first:last])
        curvature = ridges[text] + constant - 2 * overlaps[text] + squares[text]
        moved = False
        for author in present:
            sign = 1.0 if author == labels[text] else -1.0
            score = unit * sums[author] + (constant - overlaps[text]) * stepped[author] - at_centre[author]
            gradient = sign * score - margins[text] + ridges[text] * duals[text, author]
            change = max(-duals[text, author], -gradient / curvature)
            duals[text, author] += change
            moves[author] = sign * change * unit
            stepped[author] += sign * change
            at_centre[author] += sign * change * overlaps[text]
            moved |= change != 0
        if moved:
            scatter(moves, weights, columns[first:last], values[first:last])
