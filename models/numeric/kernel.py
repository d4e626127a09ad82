"""How hot loops are compiled and run."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from itertools import islice
from threading import Event
from typing import Any, TypeVar, cast

import numba
import numpy as np
import numpy.typing as npt
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from .interruption import checkpoint, watched

Array = npt.NDArray[Any]
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_FEWEST_CHARACTERS_TO_SHARE = 200_000
small_job = ContextVar("small_job", default=False)


class _Cache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """numba would first load its compiler, a fifth of a short command. Compiled code needs only the runtime."""
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def kernel(function: Callable[..., Any]) -> Any:
    """Compiles a function. The cache watches only a kernel's own file, so it never calls one from another file."""
    compiled: Any = numba.njit(nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")(function)
    compiled._cache = _Cache(function)
    return compiled


def thread_count() -> int:
    return 1 if small_job.get() else int(os.environ.get("QUILLPRINT_THREADS") or min(os.cpu_count() or 1, 4))


def in_threads(work: Callable[[Item], Outcome], items: Iterable[Item]) -> list[Outcome]:
    """`map` on up to QUILLPRINT_THREADS threads. Kernels release the GIL, and no outcome depends on the number."""
    items = list(items)
    threads, abandoned = min(len(items), thread_count()), Event()

    def stop_if_abandoned() -> None:
        if abandoned.is_set():
            raise CancelledError

    def step(item: Item) -> Outcome:
        with watched(stop_if_abandoned):
            checkpoint()
            return work(item)

    if threads <= 1:
        return list(map(step, items))
    with ThreadPoolExecutor(threads) as pool:
        try:
            futures = [pool.submit(copy_context().run, step, item) for item in items]
            for future in as_completed(futures):
                future.result()
            return [future.result() for future in futures]
        finally:  # After Ctrl-C or one thread's failure, the others end at their next checkpoint.
            abandoned.set()


def at_once(first: Callable[[], Item], second: Callable[[], Outcome]) -> tuple[Item, Outcome]:
    """`in_threads` for two different pieces of work."""
    return cast(tuple[Item, Outcome], tuple(in_threads(lambda work: work(), [first, second])))


def in_turns(work: Callable[[Item], Outcome], items: Iterable[Item]) -> Iterator[Outcome]:
    """`in_threads` for outcomes that are large: each thread does one, and then they are handed on."""
    items = iter(items)
    while turn := list(islice(items, thread_count())):
        yield from in_threads(work, turn)


def shares(count: int) -> list[slice]:
    """A slice of so many items for each thread."""
    threads = thread_count()
    return [slice(count * thread // threads, count * (thread + 1) // threads) for thread in range(threads)]


@contextmanager
def threads_for(characters: int) -> Iterator[None]:
    """A small job runs in one thread: it is mostly Python, and its threads would only take turns."""
    token = small_job.set(characters < _FEWEST_CHARACTERS_TO_SHARE)
    try:
        yield
    finally:
        small_job.reset(token)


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
