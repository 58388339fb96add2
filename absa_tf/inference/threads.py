"""Work on a pool of threads, from any thread."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from typing import Any, TypeVar

Result = TypeVar("Result")


def map_on(pool: Executor, work: Callable[[Any], Result], items: Sequence) -> Iterator[Result]:
    try:
        return pool.map(work, items)
    except RuntimeError:  # Pools refuse work once the main thread has ended.
        return map(work, items)
