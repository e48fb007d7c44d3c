"""Many files at once, on all cores, in memory that does not grow with their number."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from intricacy.images import (
    DEFAULT_MAX_SIDE,
    NO_CHOICES,
    ImageError,
    Reading,
    check_max_side,
    fingerprint,
)
from intricacy.measures.picture import Picture
from intricacy.measures.registry import select

T = TypeVar("T")

# Results are given in order, so the other threads need work queued to get past one slow image.
QUEUED_PER_THREAD = 8


@dataclass(frozen=True)
class Measured:
    name: str
    width: int
    height: int
    fingerprint: str
    values: dict[str, float]
    note: str = ""


@dataclass(frozen=True)
class Refused:
    name: str
    reason: str

    def __str__(self) -> str:
        return f"{self.name}: {self.reason}"


def measure_files(
    files: Mapping[str, Path],
    only: Iterable[str] | None = None,
    max_side: int = DEFAULT_MAX_SIDE,
    jobs: int | None = None,
    progress: bool = False,
    reading: Reading = NO_CHOICES,
) -> Iterator[Measured | Refused]:
    """Measure what `find_images` found. The other arguments are those of `map_images`."""
    names = [entry.name for entry in select(only)]

    def job(name: str, picture: Picture) -> Measured:
        height, width, _ = picture.pixels.shape
        values = picture.measure(names)
        return Measured(name, width, height, fingerprint(picture.pixels), values, picture.note)

    return map_images(job, files, max_side, jobs, progress, reading)


def map_images(
    job: Callable[[str, Picture], T],
    files: Mapping[str, Path],
    max_side: int = DEFAULT_MAX_SIDE,
    jobs: int | None = None,
    progress: bool = False,
    reading: Reading = NO_CHOICES,
    warn: Callable[[str], object] = lambda _: None,
) -> Iterator[T | Refused]:
    """Yield `job(name, picture)` for each file in order, or `Refused` if it cannot be used.

    It runs on `jobs` threads, by default one per core. Threads start at once and work inside
    Celery's workers, where processes do not; the measures release the interpreter's lock.
    `progress` shows a bar if standard error is a terminal. `warn` is told of each file of which
    one of several frames was used.
    """
    check_max_side(max_side)
    threads = jobs or cores()

    def run(name: str) -> tuple[T | Refused, str]:
        try:
            picture = Picture(files[name], max_side, len(files) < threads, reading)
            return job(name, picture), picture.note and f"Used {picture.note} in {name}."
        except ImageError as error:
            return Refused(name, str(error)), ""

    def next_result() -> T | Refused:
        result, note = queued.popleft().result()
        if note:
            warn(note)
        return result

    with _progress_bar(len(files), progress and sys.stderr.isatty()) as advance:
        pool = ThreadPoolExecutor(threads)
        queued: deque[Future[tuple[T | Refused, str]]] = deque()
        try:
            for name in files:
                queued.append(pool.submit(run, name))
                queued[-1].add_done_callback(lambda _: advance())
                if len(queued) >= QUEUED_PER_THREAD * threads:
                    yield next_result()
            while queued:
                yield next_result()
        finally:
            pool.shutdown(cancel_futures=True)


def cores() -> int:
    """Those that this process may use: on a cluster, far fewer than the machine has."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def _progress_bar(total: int, is_shown: bool) -> Iterator[Callable[[], None]]:
    """Gives the function that counts one more image."""
    if not is_shown:
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    ) as bar:
        task = bar.add_task("Measuring", total=total)
        yield lambda: bar.advance(task)
