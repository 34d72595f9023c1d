"""Threads, clusters, progress and stopping."""

import os
import subprocess
import sys
import threading

import numpy as np
import pytest

from upcard.engine.common.blocks import CancelledError, Runner, run_blocks
from upcard.engine.errors import InputError
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.run import simulate

BLOCK = 200_000  # rounds, at a table of five
COUNTER = Plan.of(
    rounds=500_001, seed=4, game={"other_players": 4}, play={"indices": "i18"}, bets={"ramp": "2:4"}
)


def assert_same(first, second):
    assert first.fan == second.fan
    for ours, theirs in zip(first.sums, second.sums, strict=True):
        np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize(
    "plan",
    [
        COUNTER,
        COUNTER.changed(bets={"method": "labouchere", "ramp": "flat"}),
        COUNTER.changed(rounds=10**9, precision=1.7e-4),
    ],
)
def test_one_seed_gives_one_result_on_any_number_of_threads(plan):
    assert_same(*(simulate(plan, Runner(workers=workers)) for workers in (1, 3)))


def test_exactly_the_rounds_asked_for_are_played_and_progress_reaches_the_end():
    seen = []
    assert simulate(COUNTER, Runner(on_progress=seen.append)).rounds == 500_001
    assert [(now.done, now.total) for now in seen] == [(1, 3), (2, 3), (3, 3)]
    assert seen[-1].seconds_left == 0


@pytest.mark.parametrize("wish", [{"precision": 1.7e-4}, {"relative_precision": 0.2}])
def test_a_run_stops_at_the_first_block_that_meets_its_precision(wish):
    seen, so_far = [], []
    plan = COUNTER.changed(rounds=10**9, **wish)
    result = simulate(plan, Runner(on_progress=seen.append), so_far.append)
    wanted = [plan.precision or plan.relative_precision * run.ev_per_round / 1.96 for run in so_far]
    met = [run.standard_error <= most for run, most in zip(so_far, wanted, strict=True)]
    assert met.index(True) == len(met) - 1 > 0
    assert (result.partial, seen[-1].share) == (False, 1)
    assert [run.rounds for run in so_far] == list(range(BLOCK, result.rounds + 1, BLOCK))


def test_a_stopped_run_is_the_start_of_the_whole_one():
    stop = threading.Event()
    result = simulate(COUNTER, Runner(on_progress=lambda _: stop.set(), cancel=stop))
    assert result.partial
    assert_same(result, simulate(COUNTER.changed(rounds=BLOCK)))
    with pytest.raises(CancelledError):
        simulate(COUNTER, Runner(cancel=stop))


def test_ctrl_c_keeps_the_blocks_so_far():
    def interrupt(progress):
        if progress.done == 3:
            raise KeyboardInterrupt

    merged = run_blocks(lambda block: [block], 10**9, list.__add__, Runner(on_progress=interrupt))
    assert (merged.value, merged.partial) == ([0, 1, 2], True)


def test_workers_are_limited():
    with pytest.raises(InputError, match="workers"):
        Runner(workers=0)


@pytest.mark.slow
def test_a_cluster_gives_the_same_result_when_a_worker_is_killed(tmp_path):
    distributed = pytest.importorskip("distributed")
    plan = COUNTER.changed(rounds=14 * BLOCK)
    expected = simulate(plan)
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=0, local_directory=tmp_path, **options) as cluster:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        command += ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--local-directory", os.fspath(tmp_path)]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            cluster.wait_for_workers(2, timeout=120)

            def kill_one(progress):
                if progress.done == 3:
                    workers[0].kill()

            result = simulate(
                plan, Runner(scheduler=cluster.scheduler_address, on_progress=kill_one)
            )
            assert [worker.poll() is None for worker in workers] == [False, True]
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert not result.partial
    assert_same(result, expected)
