"""One allowance of memory for all the pictures that a process is decoding."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

MAX_BYTES = 2 * 10**9

_queue = threading.Lock()  # keeps small pictures from overtaking a large one for ever
_change = threading.Condition()
_taken = 0


@contextmanager
def reserved(size: int) -> Iterator[None]:
    """Wait until `size` bytes are free, or all of them are."""
    global _taken
    with _queue, _change:
        _change.wait_for(lambda: not _taken or _taken + size <= MAX_BYTES)
        _taken += size
    try:
        yield
    finally:
        with _change:
            _taken -= size
            _change.notify()
