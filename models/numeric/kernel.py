"""How hot loops are compiled."""

from collections.abc import Callable
from typing import Any

import numba
import numpy.typing as npt
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Array = npt.NDArray[Any]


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
