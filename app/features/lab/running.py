"""Simulations and sweeps as background jobs that end in the catalogue."""

from dataclasses import replace
from typing import Any

from flask import abort

from upcard.app.features.lab.words import run_name
from upcard.app.store.database import Database
from upcard.app.store.history.runs import LabRun, add_run, find_run, run_address, run_result
from upcard.app.web.context import database
from upcard.app.web.jobs import Job, job_queue
from upcard.engine.common.blocks import Runner
from upcard.engine.errors import InputError
from upcard.engine.simulation.plan.plan import MAX_NAME_LENGTH, Plan
from upcard.engine.simulation.results.report import sweep_report
from upcard.engine.simulation.results.result import Result
from upcard.engine.simulation.sweep import run_sweep, simulate_all, variations

SIMULATION, SWEEP = "simulation", "sweep"


def start_simulation(plan: Plan, page: str = "") -> Job:
    """`page` is the part of the run's address, if any, at which the job ends."""
    store = database()

    def work(runner: Runner) -> str:
        (result,) = simulate_all([plan], runner)
        return run_address(SIMULATION, _keep(store, result)) + page

    return job_queue().submit(run_name(plan), work, key=page + plan.model_dump_json())


def start_repeats(plan: Plan, times: int) -> Job:
    """Each on fresh shoes. The job ends at their comparison."""
    store, plan = database(), plan.changed(seed=None)

    def work(runner: Runner) -> str:
        kept = [_keep(store, result) for result in simulate_all([plan] * times, runner)]
        if len(kept) == 1:
            return run_address(SIMULATION, kept[0])
        return "/lab/compare?" + "&".join(f"run={run_id}" for run_id in kept)

    return job_queue().submit(f"{run_name(plan)}, {times} times", work)


def start_sweep(plan: Plan, varied: str, values: str, as_given: bool, name: str = "") -> Job:
    variations(plan, varied, values)  # bad values are refused at once, not in the job
    store, name = database(), name or sweep_name(plan, varied)

    def work(runner: Runner) -> str:
        sweep = run_sweep(plan, varied, values, runner, as_given)
        report, rounds = sweep_report(sweep), sum(run.rounds for run in sweep.results.values())
        asked = {"plan": sweep.plan.to_data(), "varied": varied, "values": values}
        with store.write() as db:
            run_id = add_run(
                db,
                SWEEP,
                name,
                seed=sweep.plan.seed or 0,
                partial=sweep.partial,
                plan=asked | {"like_with_like": report["like_with_like"]},
                summary={"rules": report["rules"], "rounds": rounds},
                result=report["sweep"],
            )
        return run_address(SWEEP, run_id)

    return job_queue().submit(name, work, key=f"{name} {values} {as_given} {plan.to_data()}")


def sweep_name(plan: Plan, varied: str) -> str:
    return f"{run_name(plan)}, by {varied}"


def named_as_listed(plan: Plan, run: LabRun, first_name: str) -> Plan:
    """The plan with its run's name, if that has been changed from `first_name`."""
    return plan if run.name == first_name[:MAX_NAME_LENGTH] else plan.changed(name=run.name)


def _keep(store: Database, result: Result) -> int:
    plan, earnings = result.plan, result.earnings
    edge = result.measures["initial_bet"][0]
    summary = {
        "rules": str(plan.rules),
        "rounds": result.rounds,
        "ev": edge.value,
        "ev_error": edge.error,
        "money_per_hour": earnings.money_per_hour.value,
        "money_per_hour_error": earnings.money_per_hour.error,
        "score": earnings.figure("score"),
    }
    data = result.to_data()
    with store.write() as db:
        return add_run(
            db,
            SIMULATION,
            run_name(plan),
            seed=plan.seed or 0,
            partial=result.partial,
            plan=data["plan"],
            summary=summary,
            result=data,
        )


def stored(run_id: int, kind: str | None = None) -> tuple[LabRun, Any]:
    """A run and its result's data, or a 404."""
    with database().read() as db:
        run = find_run(db, run_id)
        if not run or kind not in (None, run.kind):
            abort(404, f"There is no such {kind or 'run'} in the catalogue.")
        return run, run_result(db, run)


def stored_simulation(run_id: int) -> tuple[LabRun, Result]:
    run, data = stored(run_id, SIMULATION)
    try:
        result = Result.from_data(data)
        return run, replace(result, plan=named_as_listed(result.plan, run, run_name(result.plan)))
    except (KeyError, TypeError, IndexError, ValueError):  # an import can bring anything
        raise InputError("This run's result cannot be read. Delete it, or run it again.") from None
