"""Input past each limit is refused quickly, and ten times the usual costs about ten times as much.

python -m benchmarks.limits

It runs under a cap on memory and on processor time, so it needs Linux.
"""

import io
import resource
import time
import tracemalloc
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import islice, product
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import psutil

from tests.support.large_record import fill
from tests.support.too_much import check_refused, too_much
from upcard.app.server.factory import create_app
from upcard.app.store.database import Database
from upcard.app.store.transfer.exporting import write_json
from upcard.app.store.transfer.importing import import_json
from upcard.engine.common.blocks import Runner
from upcard.engine.game.cards import parse_ranks
from upcard.engine.game.rules import Rules
from upcard.engine.simulation.plan.files import read_plan
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.results.references import read_reference
from upcard.engine.simulation.run import simulate
from upcard.engine.simulation.sweep import simulate_all, variations
from upcard.engine.strategy.files.reading import read_index_text
from upcard.engine.study.plan import StudyPlan
from upcard.engine.study.study import run_study

SPARE_MEMORY = 1 << 30
MOST_CPU_SECONDS = 300
LEAST_TIMED_SECONDS = 0.2
ONE_CORE = Runner(workers=1)


def refusal_seconds(client, address: str, fields: dict[str, object]) -> float:
    started = time.process_time()
    check_refused(client, address, fields)
    return time.process_time() - started


def _index_file(lines: int) -> Callable[[], object]:
    keys = islice(product((0, 1), (0, 1), range(4, 22), range(1, 11)), lines)
    text = "\n".join(f"{total} {up} {d} 0 {r} 2 1 1 1000" for d, r, total, up in keys)
    return partial(read_index_text, text, Rules())


def _grid(cells: int) -> Callable[[], object]:
    rows = [f"{total};1;1;1;1;1;1;1;1;1;1" for total in range(8, 8 + cells // 10)]
    return partial(read_index_text, "\n".join(["hand;2;3;4;5;6;7;8;9;T;A", *rows]), Rules())


def _plan(wrong_plays: int) -> Callable[[], object]:
    return partial(read_plan, b'[[mistakes.wrong_plays]]\nhand = "soft 18"\n' * wrong_plays)


def _reference(rows: int) -> Callable[[], object]:
    return partial(read_reference, b"count,ev\n" + b"".join(b"%d,0.01\n" % n for n in range(rows)))


def _sweep(values: int) -> Callable[[], object]:
    swept = variations(
        Plan.of(rounds=10**6), "penetration", ";".join(map(str, range(50, 50 + values)))
    )
    return partial(simulate_all, [each.plan for each in swept], ONE_CORE)


def _import(scratch: str, answers: int) -> Callable[[], object]:
    def read() -> None:
        with closing(Database(Path(mkdtemp(dir=scratch)))) as empty:
            assert import_json(empty, io.BytesIO(content)).answers == answers

    export = io.BytesIO()
    with closing(Database(Path(mkdtemp(dir=scratch)))) as database:
        fill(database, answers)
        with database.read() as db:
            write_json(db, export)
    content = export.getvalue()
    return read


def growing(scratch: str) -> dict[str, tuple[int, Callable[[int], Callable[[], object]]]]:
    """By name, the usual size, and what makes the work for a size."""
    return {
        "cards seen": (40, lambda n: partial(parse_ranks, "Kh " * n)),
        "lines of an index file": (70, _index_file),
        "cells of a grid": (10, _grid),
        "wrong plays in a plan": (200, _plan),
        "rows of a reference": (40, _reference),
        "rounds": (10**7, lambda n: partial(simulate, Plan.of(rounds=n), ONE_CORE)),
        "rounds, in trips": (
            10**6,
            lambda n: partial(simulate, Plan.of(rounds=n, trip={"rounds": 1000}), ONE_CORE),
        ),
        "values of a sweep": (2, _sweep),
        "shoes of a study": (10, lambda n: partial(run_study, StudyPlan.of(shoes=n), ONE_CORE)),
        "answers in an import": (2000, partial(_import, scratch)),
    }


def cost(work: Callable[[], object]) -> tuple[float, int]:
    """Processor seconds, and the most bytes that Python and numpy hold."""
    tracemalloc.start()
    work()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    started, repeats = time.process_time(), 0
    while (seconds := time.process_time() - started) < LEAST_TIMED_SECONDS:
        work()
        repeats += 1
    return seconds / repeats, most


def main() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS,) * 2)
    with TemporaryDirectory() as scratch:
        client = create_app(Path(scratch)).test_client()
        client.get("/")
        memory = psutil.Process().memory_info().vms + SPARE_MEMORY
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
        for name, request in too_much().items():
            print(f"Refused {name} in {1000 * refusal_seconds(client, *request):.0f} ms")
        for name, (usual, make) in growing(scratch).items():
            make(usual)()
            (seconds, most), (longer, more) = cost(make(usual)), cost(make(10 * usual))
            print(
                f"From {usual:,} {name} to ten times as many: {longer / seconds:.1f} times the "
                f"time, and {more / most:.1f} times the memory"
            )


if __name__ == "__main__":
    main()
