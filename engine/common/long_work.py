"""A warning before work that can take seconds, so that a server can move it out of the way."""

from collections.abc import Callable
from contextvars import ContextVar

# It may raise, to have the work done elsewhere. With none, the work just goes ahead.
on_long_work = ContextVar[Callable[[], None] | None]("on_long_work", default=None)


def long_work_ahead() -> None:
    if listener := on_long_work.get():
        listener()
