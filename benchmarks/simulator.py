"""The simulator's speed, its time to a given error, and its memory.

python -m benchmarks.simulator [--release PYTHON]... [--peer FOLDER [--peer-python PYTHON]]

Each --release is an interpreter that has another release of Upcard. FOLDER holds hhoppe/blackjack,
and --peer-python has its dependencies.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from math import hypot
from pathlib import Path
from typing import NamedTuple

import psutil

from upcard.engine.common.blocks import Runner
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.run import simulate

ROUNDS, SEED = 4_000_000, 1
COUNTER = {"play": {"indices": "i18"}, "bets": {"ramp": "2:4,3:8"}}
FLAT = "Flat bets, the chart"
# Each plan's signature is the units that it wins with this seed. A speed-up must not change it.
CASES = {
    FLAT: ({}, -24_903.0),
    "No hole card": ({"game": {"rules": "ENHC"}}, -30_416.0),
    "A shuffle after every round": ({"game": {"rules": "CSM"}}, -19_265.5),
    "Hi-Lo, indices and a ramp": (COUNTER, 31_997.0),
    "The same in two decks": ({**COUNTER, "game": {"rules": "2D"}}, 161_521.5),
    "Six decks, beside four others": ({**COUNTER, "game": {"other_players": 4}}, 31_649.0),
}
MEMORY_ROUNDS = (10_000_000, 1_000_000_000)


class Timing(NamedTuple):
    ev: float
    error: float
    rounds: int
    seconds: float  # of processor time, with the building of the plan's tables included

    @property
    def cost(self) -> float:
        """In proportion to the time that any given error takes."""
        return self.seconds * self.error**2


Timer = Callable[[str], Timing | None]


def ours(name: str, remove_luck: bool = True) -> Timing:
    values, signature = CASES[name]
    plan = Plan.of(rounds=ROUNDS, seed=SEED, remove_luck=remove_luck, **values)
    simulate(plan.changed(rounds=1))
    started = time.process_time()
    result = simulate(plan, Runner(workers=1))
    seconds = time.process_time() - started
    if (won := round(result.ev_dealt.value * ROUNDS, 2)) != signature:
        sys.exit(f"Wrong answer: {name} wins {signature} units, not {won}.")
    return Timing(result.ev_per_round, result.standard_error, ROUNDS, seconds)


@contextmanager
def other_program(python: str, script: str, *arguments: Path) -> Iterator[Callable[[str], Timing]]:
    """A function that sends the script a line, and reads back a timing."""
    command = [python, Path(__file__).with_name(script), *arguments]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, **pipes) as process:
        if process.stdout.readline().strip() != "ready":
            sys.exit(f"It did not start. To see why: {' '.join(map(str, command))}")

        def ask(line: str) -> Timing:
            print(line, file=process.stdin, flush=True)
            return Timing(**json.loads(process.stdout.readline()))

        yield ask


def release(ask: Callable[[str], Timing], name: str) -> Timing:
    return ask(json.dumps({"rounds": ROUNDS, "seed": SEED, **CASES[name][0]}))


def peer(ask: Callable[[str], Timing], name: str) -> Timing | None:
    return ask(str(ROUNDS)) if name == FLAT else None


def report_speed(others: dict[str, Timer], turns: int) -> None:
    """The best of a few turns each, taken in rotation so that all meet the same machine."""
    timers = {"luck removed": ours, "luck left in": partial(ours, remove_luck=False), **others}
    print(f"On one core{'':34}Million rounds a second   Times as long to one error")
    for name in CASES:
        found = zip(
            *([timer(name) for timer in timers.values()] for _ in range(turns)), strict=True
        )
        best = [min(each, key=lambda timing: timing.seconds) if each[0] else None for each in found]
        print(name)
        for label, timing in zip(timers, best, strict=True):
            if not timing:
                continue
            if abs(timing.ev - best[0].ev) > 4 * hypot(timing.error, best[0].error):
                sys.exit(f"Wrong answer: {label} has {timing.ev}, and we have {best[0].ev}.")
            speed = timing.rounds / timing.seconds / 1e6
            print(f"  {label:50}{speed:16.1f}{timing.cost / best[0].cost:29.0f}", flush=True)


def report_two_cores() -> None:
    plan = Plan.of(seed=SEED, relative_precision=0.02, **COUNTER)
    started = time.perf_counter()
    result = simulate(plan, Runner(workers=2))
    seconds = time.perf_counter() - started
    print(
        f"A counter's hourly win within 2%: {result.rounds:,} rounds, {seconds:.2f} s on two cores"
    )
    plan = Plan.of(rounds=20_000_000, seed=SEED, **COUNTER)
    one, two = (simulate(plan, Runner(workers=workers)).seconds for workers in (1, 2))
    print(f"Two cores: {one / two:.2f} times one")


def report_memory(rounds: int) -> None:
    program = [sys.executable, "-m", "upcard.app", "simulate"]
    with psutil.Popen([*program, f"--rounds={rounds}"], stdout=subprocess.DEVNULL) as process:
        peak = 0
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
    if process.returncode:
        sys.exit("Wrong answer: the command failed.")
    print(f"Memory, {rounds:,} rounds: {peak >> 20} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", action="append", default=[])
    parser.add_argument("--peer", type=Path)
    parser.add_argument("--peer-python", default=sys.executable)
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--memory", action="store_true", help="also deal a billion rounds")
    arguments = parser.parse_args()
    with ExitStack() as programs:
        others: dict[str, Timer] = {}
        for python in arguments.release:
            ask = programs.enter_context(other_program(python, "time_release.py"))
            others[python] = partial(release, ask)
        if arguments.peer:
            program = other_program(arguments.peer_python, "time_hhoppe.py", arguments.peer)
            others["hhoppe/blackjack"] = partial(peer, programs.enter_context(program))
        report_speed(others, arguments.turns)
    report_two_cores()
    for rounds in MEMORY_ROUNDS if arguments.memory else ():
        report_memory(rounds)


if __name__ == "__main__":
    main()
