"""Growing and searching arrays, and consecutive stretches of them, which are given by their bounds."""

import numpy as np
import numpy.typing as npt

from .kernel import Array, kernel


def grown(array: Array, size: int) -> Array:
    """In place, like `extend`, unless the array is empty: new memory comes in large pages, which is faster."""
    if not len(array):
        return np.empty(size, array.dtype)
    array.resize(size, refcheck=False)
    return array


def extend(array: Array, more: Array) -> None:
    """In place, which never holds a large array twice. There must be no views of it."""
    array.resize(len(array) + len(more), refcheck=False)
    array[len(array) - len(more) :] = more


def bounds_of(sizes: npt.ArrayLike) -> Array:
    """Where each of consecutive stretches of these sizes starts, and where the last ends."""
    sizes = np.asarray(sizes)
    bounds = np.zeros(len(sizes) + 1, np.int64)
    bounds[1:] = sizes
    return bounds.cumsum(out=bounds)


def owners(bounds: Array) -> Array:
    """The stretch that each position belongs to."""
    return np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), bounds[1:] - bounds[:-1])


def ranges(starts: Array, ends: Array) -> Array:
    """All positions from each start up to its end."""
    sizes = ends - starts
    bounds = bounds_of(sizes)
    return np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], sizes)


def in_ranges(values: Array, starts: Array, ends: Array) -> Array:
    """`values[ranges(starts, ends)]`, without making the positions."""
    found = np.empty((ends - starts).sum(), values.dtype)
    firsts, lasts = (places.astype(np.int64) * values.itemsize for places in (starts, ends))
    _copy(np.ascontiguousarray(values).view(np.uint8), firsts, lasts, found.view(np.uint8))
    return found


def in_sorted(values: Array, ordered: Array) -> Array:
    """`np.isin`, in a time that hardly depends on how many are `ordered`."""
    return np.searchsorted(ordered, values) < np.searchsorted(ordered, values, "right")


def sums(values: Array, bounds: Array) -> Array:
    """The sum of the integers or booleans in each stretch."""
    totals = np.zeros(len(bounds) - 1, np.int64)
    _sum(values.view(np.uint8) if values.dtype == bool else values.astype(np.int64), bounds.astype(np.int64), totals)
    return totals


@kernel
def _sum(values: Array, bounds: Array, totals: Array) -> None:
    for stretch in range(len(totals)):
        total = 0
        for i in range(np.uint64(bounds[stretch]), np.uint64(bounds[stretch + 1])):
            total += values[i]
        totals[stretch] = total


@kernel
def _copy(values: Array, starts: Array, ends: Array, found: Array) -> None:
    size = 0
    for stretch in range(len(starts)):
        source, target = values[starts[stretch] : ends[stretch]], found[size:]
        for i in range(len(source)):
            target[i] = source[i]
        size += len(source)
