"""Many short strings in one array, so that they can be hashed without a loop in Python."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from .arrays import bounds_of
from .kernel import Array, kernel
from .keys import KeyTable


@dataclass(frozen=True)
class Strings:
    utf8: Array
    starts: Array
    ends: Array

    @classmethod
    def of(cls, strings: Sequence[str]) -> Self:
        utf8 = _encoded("".join(strings))
        # A character starts at each byte that does not continue one.
        characters = np.append(np.flatnonzero(utf8 >> 6 != 0b10), len(utf8)).astype(np.int32)
        bounds = characters[bounds_of(np.fromiter(map(len, strings), np.int64, len(strings)))]
        return cls(utf8, bounds[:-1], bounds[1:])

    @classmethod
    def of_lines(cls, utf8: Array) -> Self:
        """Each line ends in a line feed."""
        ends = np.flatnonzero(utf8 == ord("\n")).astype(np.int32)
        return cls(utf8, np.append(np.int32(0), ends[:-1] + 1), ends)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: Array) -> Self:
        return type(self)(self.utf8, self.starts[chosen], self.ends[chosen])

    def at(self, chosen: Array) -> list[str]:
        bounds, utf8 = zip(self.starts[chosen].tolist(), self.ends[chosen].tolist(), strict=True), self.utf8.data
        return [str(utf8[start:end], "utf-8", "surrogatepass") for start, end in bounds]

    def end_with(self, ending: str) -> Array:
        """The places of those that do."""
        wanted = ending.encode()
        places = np.flatnonzero(self.ends - self.starts >= len(wanted))
        for back, byte in enumerate(reversed(wanted), 1):
            places = places[self.utf8[self.ends[places] - back] == byte]
        return places

    def keys(self, *, less: int = 0, plus: str = "") -> Array:
        """A hash of each for a `KeyTable`, after its last `less` bytes are replaced by `plus`."""
        keys = np.empty(len(self), np.uint64)
        _hash(self.utf8, self.starts, self.ends - less, _encoded(plus), keys)
        return keys


def numbered(strings: Sequence[str]) -> tuple[list[str], Array]:
    """The distinct ones in the order of their first appearance, and each one's place among them."""
    places, firsts = KeyTable.with_room(len(strings)).add(Strings.of(strings).keys())
    return list(map(strings.__getitem__, firsts.tolist())), places


def _encoded(text: str) -> Array:
    return np.frombuffer(bytearray(text, "utf-8", "surrogatepass"), np.uint8)


@kernel
def _hash(utf8: Array, starts: Array, ends: Array, ending: Array, keys: Array) -> None:
    for string in range(len(keys)):
        key, end = np.uint64(1), ends[string]
        for i in range(starts[string], end + len(ending)):
            key = (key + np.uint64(utf8[i] if i < end else ending[i - end])) * np.uint64(0x9E3779B97F4A7C15)
            key ^= key >> np.uint64(29)
        keys[string] = key
