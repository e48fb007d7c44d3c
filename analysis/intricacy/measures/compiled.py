"""How the loops that NumPy cannot do quickly are compiled."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar, cast

import numba
from numba.core import caching

F = TypeVar("F", bound=Callable[..., Any])

_config: Any = numba.config  # Its settings are made at run time.
_changing_config = Lock()


def compiled(function: F) -> F:
    """Compile on first use, keep the result for later runs, and release the interpreter's lock.

    The kept code is renewed when any source in the function's folder, or in this one, changes.
    So it may use kernels and constants from those two only.
    """
    kernel = numba.njit(nogil=True, error_model="numpy")(function)
    with _changing_config:
        # NUMBA_CACHE_DIR or the user's cache folder: by default numba writes into the package.
        locators = _config.CACHE_LOCATOR_CLASSES
        _config.CACHE_LOCATOR_CLASSES = f"{__name__}.InGivenFolder,{__name__}.InUsersFolder"
        with suppress(RuntimeError):  # With nowhere to write, each run compiles for itself.
            kernel.enable_caching()
        _config.CACHE_LOCATOR_CLASSES = locators
    return cast(F, kernel)


class _StampedByFolder:
    """numba's own stamp is of the function's file alone, and misses edits to what it imports."""

    _py_file: str

    def get_source_stamp(self) -> tuple[bytes, bytes]:
        return _digest(Path(self._py_file).parent), _digest(Path(__file__).parent)


class InGivenFolder(_StampedByFolder, caching.UserProvidedCacheLocator):
    pass


class InUsersFolder(_StampedByFolder, caching.UserWideCacheLocator):
    pass


@cache
def _digest(folder: Path) -> bytes:
    return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(folder.glob("*.py"))))).digest()
