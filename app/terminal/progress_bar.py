"""Following a long run in the terminal."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import click
from rich import progress
from rich.console import Console

from upcard.engine.common.blocks import CancelledError, Runner


@contextmanager
def terminal_runner(title: str, workers: int | None, scheduler: str | None) -> Iterator[Runner]:
    """A runner with a bar on standard error. Ctrl-C stops it; a second Ctrl-C gives up at once."""
    runner, console = Runner(workers=workers, scheduler=scheduler), Console(stderr=True)
    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
    )
    bar = progress.Progress(*columns, console=console, transient=True)
    task = bar.add_task("Getting ready", total=None)
    if console.is_terminal:
        bar.start()
    try:
        with _stopped_by_ctrl_c(runner.cancel):
            yield replace(
                runner,
                on_progress=lambda now: bar.update(
                    task, description=title, completed=now.share, total=1
                ),
            )
    except CancelledError as error:
        click.echo(error, err=True)
        raise click.Abort from None
    finally:
        if console.is_terminal:
            bar.stop()


@contextmanager
def _stopped_by_ctrl_c(stop: threading.Event) -> Iterator[None]:
    def on_ctrl_c(*_: object) -> None:
        stop.set()
        signal.signal(signal.SIGINT, before)

    before = signal.signal(signal.SIGINT, on_ctrl_c)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
