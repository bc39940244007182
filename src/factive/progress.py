"""Progress on standard error, shown only once work has taken a while."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Timer
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")
DELAY = 1.5


def track(steps: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield `steps`, with a progress bar if they take more than a second and a half."""
    # A log file gets an update now and then, not ten a second.
    interval = 0.1 if sys.stderr.isatty() else 10.0
    return iter(tqdm(steps, description, total, leave=False, delay=DELAY, mininterval=interval))


@contextmanager
def waiting(description: str) -> Iterator[None]:
    """Say what is going on, if work that has no steps to count takes a while."""
    timer = Timer(DELAY, print, [f"{description} ..."], {"file": sys.stderr})
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
