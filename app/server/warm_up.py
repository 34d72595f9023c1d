"""Compile, or load, the table's kernels in the background while the server already answers."""

import gc
import threading
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from flask import Flask
from numba.core import event

from upcard.engine.game.cards import TEN
from upcard.engine.game.hand import Hand
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.odds.pricing import price_hand
from upcard.engine.odds.round import perfect_edge
from upcard.engine.simulation import run
from upcard.engine.strategy.chart import basic_chart

LOADING_SECONDS = 1.5


class WarmUpStep(NamedTuple):
    name: str
    work: Callable[[], object]


def table_steps(rules: Rules) -> list[WarmUpStep]:
    hand = Hand((8, 8))
    unseen = Shoe.after(rules, (*hand.ranks, TEN))
    return [
        WarmUpStep("Compiling the odds engine", lambda: price_hand(hand, TEN, unseen, rules)),
        WarmUpStep("Working out the chart for your rules", lambda: basic_chart(rules)),
        WarmUpStep("Pricing a fresh shoe", lambda: perfect_edge(Shoe.full(rules), rules)),
    ]


def template_step(app: Flask) -> WarmUpStep:
    """Compiling one takes as long as several clicks, which may be other people’s."""
    pages = app.jinja_env
    names = pages.list_templates(["html"])
    return WarmUpStep("Preparing the pages", lambda: [*map(pages.get_template, names)])


class WarmUp(event.Listener):  # type: ignore[misc]
    def __init__(self, steps: Sequence[WarmUpStep], simulates: bool = False) -> None:
        """If the process `simulates`, the Lab's kernels follow, and no page waits for those."""
        self.steps, self._simulates = steps, simulates
        self.done = 0
        self.finished = threading.Event()
        self._outlook = threading.Event()  # set once it has finished, or has had to compile
        self._started = time.monotonic()
        threading.Thread(target=self._run, name="warm-up", daemon=True).start()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def finishes_soon(self) -> bool:
        """Wait while kernels load from an earlier run, but not while they compile."""
        self._outlook.wait(max(LOADING_SECONDS - self.seconds, 0))
        return self.finished.is_set()

    def on_start(self, compiling: object) -> None:
        self._outlook.set()

    def on_end(self, compiling: object) -> None:
        """Numba requires it."""

    def _run(self) -> None:
        try:
            with event.install_listener("numba:compile", self):
                for step in self.steps:
                    step.work()
                    self.done += 1
            # Otherwise each full collection walks all of numba's objects, and delays some click.
            gc.freeze()
        finally:
            self.finished.set()
            self._outlook.set()
        if self._simulates:
            run.warm_up()
