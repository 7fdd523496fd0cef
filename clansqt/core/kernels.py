"""The one way in which kernels are compiled."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

F = TypeVar("F", bound=Callable[..., Any])


class _Cache(FunctionCache):
    def __init__(self, function: Any, uses: tuple[str, ...]):
        super().__init__(function)
        source = Path(function.__code__.co_filename)
        files = source, *(source.parent / f"{name}.py" for name in uses)
        # numba's own stamp covers one file and, in a bundle, only whichever program was started.
        self._cache_file._source_stamp = [crc32(file.read_bytes()) for file in files]

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # numba would first set up its whole compiler and import scipy, which takes longer than
        # settling most maps. Compiled code needs only the runtime.
        rtsys.initialize(target_context)
        try:
            return self._load_overload(sig, target_context)
        except Exception:
            # Unpickling what is damaged, or another version's, can fail in any way.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            self._save_overload(sig, data)


def kernel(*, uses: tuple[str, ...] = (), **options: Any) -> Callable[[F], F]:
    """`numba.njit`, cached and without the GIL.

    The cache misses changes in other files. So a kernel and its helpers share one, or `uses` names
    the modules whose code is compiled in, as paths from its folder.
    """
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options}

    def compiled(function: F) -> F:
        dispatcher: Any = numba.njit(**options)(function)
        # With no folder to write to, as on some compute nodes, each run compiles.
        with suppress(RuntimeError):
            dispatcher._cache = _Cache(function, uses)
        return dispatcher

    return compiled
