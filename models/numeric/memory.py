"""Keeping the process no larger than the arrays that it holds."""

import ctypes
import sys

_trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def release_freed_memory() -> None:
    """glibc keeps what each thread has freed, which over a training adds up to a third of the peak."""
    if _trim:
        _trim(0)
