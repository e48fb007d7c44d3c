"""Parallel work whose result does not depend on the number of cores."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from threadpoolctl import threadpool_limits

from intricacy.measures.batch import cores

Job = TypeVar("Job")
Result = TypeVar("Result")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """On more threads, BLAS sums in another order, and competes with our own threads."""
    with threadpool_limits(1, "blas"):
        yield


def in_threads(work: Callable[[Job], Result], jobs: Iterable[Job]) -> list[Result]:
    with one_blas_thread(), ThreadPoolExecutor(cores()) as pool:
        return list(pool.map(work, jobs))
