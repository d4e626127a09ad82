"""The engine: texts in, results out. Importing this package loads nothing numeric."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .attributor import Attributor

__all__ = ["Attributor"]


def __getattr__(name: str) -> object:
    if name == "Attributor":
        from .attributor import Attributor

        return Attributor
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
