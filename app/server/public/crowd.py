"""A bound on requests that hold a thread at once, so that nobody can take all of them."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from werkzeug.exceptions import ServiceUnavailable, TooManyRequests


class Crowd:
    def __init__(self, most_each: int, most_in_all: int | None = None) -> None:
        self._most_each, self._most_in_all = most_each, most_in_all
        self._present = Counter[str]()
        self._lock = threading.Lock()

    def __len__(self) -> int:
        with self._lock:
            return self._present.total()

    @contextmanager
    def place_for(self, visitor: str) -> Iterator[None]:
        with self._lock:
            if self._present[visitor] >= self._most_each:
                raise TooManyRequests(
                    "The server is still working on your earlier requests. Try again in a moment.",
                    retry_after=1,
                )
            if self._present.total() == self._most_in_all:
                raise ServiceUnavailable(
                    "The server is too busy for that just now. Try again in a moment.",
                    retry_after=5,
                )
            self._present[visitor] += 1
        try:
            yield
        finally:
            with self._lock:
                self._present -= Counter([visitor])
