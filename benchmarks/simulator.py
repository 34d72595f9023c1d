"""The simulator's speed on one core and on two, and its memory.

python -m benchmarks.simulator [--peer FOLDER [--peer-python PYTHON]]

FOLDER holds hhoppe/blackjack, and PYTHON is an interpreter that has its dependencies.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import hypot, sqrt
from pathlib import Path

import psutil

from upcard.engine.common.blocks import Runner
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.results.result import Result
from upcard.engine.simulation.run import simulate

ROUNDS, SEED, TURNS = 20_000_000, 21, 3
COUNTER = {"play": {"indices": "i18"}, "bets": {"ramp": "2:2,3:4,4:6,5:8"}}
# Each plan's signature is the units that it wins with this seed. A speed-up must not change it.
CASES = {
    "Flat bets, the chart": ({}, -123_422.0),
    "Hi-Lo, indices and a ramp": (COUNTER, 87_105.5),
    "A shuffle after every round": ({"game": {"rules": "CSM"}}, -121_518.0),
    "No hole card": ({"game": {"rules": "ENHC"}}, -151_770.5),
    "Counting beside four others": ({**COUNTER, "game": {"other_players": 4}}, 114_558.0),
}
MEMORY_ROUNDS = (10_000_000, 1_000_000_000)


def checked_run(name: str, workers: int) -> Result:
    values, signature = CASES[name]
    result = simulate(Plan.of(rounds=ROUNDS, seed=SEED, **values), Runner(workers=workers))
    if (won := round(result.ev_per_round * ROUNDS, 2)) != signature:
        sys.exit(f"Wrong answer: {name} wins {signature} units, not {won}.")
    return result


def speed(name: str) -> float:
    """Rounds a second of processor time, with the building of the plan's tables included."""
    started = time.process_time()
    checked_run(name, workers=1)
    return ROUNDS / (time.process_time() - started)


@contextmanager
def peer(folder: Path | None, python: str) -> Iterator[Callable[[], float]]:
    """A function that gives the peer's rounds a second, or 0 if there is no peer."""
    if folder is None:
        yield lambda: 0.0
        return
    command = [python, Path(__file__).with_name("time_hhoppe.py"), folder]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    ours = checked_run(next(iter(CASES)), workers=1)
    with subprocess.Popen(command, text=True, **pipes) as process:
        if process.stdout.readline().strip() != "ready":
            sys.exit(f"The peer did not start. To see why: {' '.join(map(str, command))}")

        def peer_speed() -> float:
            print(ROUNDS, file=process.stdin, flush=True)
            theirs = json.loads(process.stdout.readline())
            error = hypot(ours.standard_error, theirs["sd"] / sqrt(theirs["rounds"]))
            if abs(theirs["ev"] - ours.ev_per_round) > 4 * error:
                sys.exit(f"Wrong answer: the peer has {theirs['ev']}, we {ours.ev_per_round}.")
            return theirs["rounds"] / theirs["seconds"]

        yield peer_speed


def report_speed(peer_speed: Callable[[], float]) -> None:
    """The best of a few turns each, taken in rotation so that all meet the same machine."""
    turns = [[peer_speed(), *map(speed, CASES)] for _ in range(TURNS)]
    theirs, *ours = map(max, zip(*turns, strict=True))
    print("Million rounds a second, on one core")
    if theirs:
        print(f"  {'hhoppe/blackjack, flat bets':30}{theirs / 1e6:6.1f}")
    for name, rate in zip(CASES, ours, strict=True):
        ratio = f"  {rate / theirs:.2f} times the peer" if theirs else ""
        print(f"  {name:30}{rate / 1e6:6.1f}{ratio}")


def report_scaling() -> None:
    for name in list(CASES)[:2]:
        one, two = (min(checked_run(name, n).seconds for _ in range(TURNS)) for n in (1, 2))
        print(f"Two cores, {name}: {one / two:.2f} times one")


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
    parser.add_argument("--peer", type=Path)
    parser.add_argument("--peer-python", default=sys.executable)
    arguments = parser.parse_args()
    with peer(arguments.peer, arguments.peer_python) as peer_speed:
        report_speed(peer_speed)
    report_scaling()
    for rounds in MEMORY_ROUNDS:
        report_memory(rounds)


if __name__ == "__main__":
    main()
