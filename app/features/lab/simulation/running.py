"""Simulations and sweeps as background jobs that end in the catalogue."""

from dataclasses import replace

from upcard.app.features.lab.simulation.report import sweep_report
from upcard.app.features.lab.stored_runs import (
    SIMULATION,
    SWEEP,
    keep_run,
    opened,
    run_address,
    start_job,
)
from upcard.app.features.lab.words import run_name
from upcard.app.store.database import Database
from upcard.app.store.history.runs import MAX_NAME_LENGTH, LabRun, list_runs
from upcard.app.store.marks import new_uid
from upcard.app.web.context import database
from upcard.app.web.jobs import show_hourly
from upcard.engine.common.blocks import Runner
from upcard.engine.common.estimates import with_errors
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.results.checks import cannot_tell
from upcard.engine.simulation.results.result import Result
from upcard.engine.simulation.sweep import Varied, run_sweep, simulate_all, variations


def start_simulation(plan: Plan, inline: bool = False) -> str:
    """With `inline`, the answer takes the place of the job's panel, and no page is opened."""

    def work(runner: Runner, store: Database) -> str:
        (result,) = simulate_all([plan], runner, show_hourly)
        return run_address(_keep(store, result)) + "/answer" * inline

    key = f"{inline} {plan.model_dump_json()}"
    return start_job(run_name(plan), work, key, "show" if inline else "go")


def start_repeats(plan: Plan, times: int) -> str:
    """Each on fresh shoes. The job ends at their comparison."""

    def work(runner: Runner, store: Database) -> str:
        results = simulate_all([plan.changed(seed=None)] * times, runner, show_hourly)
        kept = [_keep(store, result) for result in results]
        if len(kept) == 1:
            return run_address(kept[0])
        return "/lab/compare?" + "&".join(f"run={run.id}" for run in kept)

    return start_job(f"{run_name(plan)}, {times} times", work)


def start_sweep(plan: Plan, varied: str, values: str, as_given: bool, name: str = "") -> str:
    variations(plan, varied, values, as_given=True)  # to refuse bad values now, not in the job
    name, asked = name or sweep_name(plan, varied), {"varied": varied, "values": values}

    def work(runner: Runner, store: Database) -> str:
        sweep = run_sweep(plan, varied, values, runner, as_given)
        report, rounds = sweep_report(sweep), sum(run.rounds for run in sweep.results.values())
        footing = {"like_with_like": report["like_with_like"], "as_given": as_given}
        mark = new_uid()
        run = keep_run(
            store,
            SWEEP,
            name,
            seed=sweep.plan.seed,
            partial=sweep.partial,
            plan={"plan": sweep.plan.to_data(), **asked, **footing},
            summary={"rules": report["rules"], "rounds": rounds, "mark": mark},
            result=report["sweep"],
        )
        for label, result in sweep.results.items():
            _keep(store, _named_as_row(result, varied, label), row_of=[mark, label])
        return run_address(run)

    return start_job(name, work, f"{name} {values} {as_given} {plan.to_data()}")


def _named_as_row(result: Result, varied: str, label: str) -> Result:
    """A plan's usual name already has its penetration and count, but only some of its rules."""
    if not (result.plan.name or varied == Varied.RULES):
        return result
    name = f"{label}: {run_name(result.plan)}"[:MAX_NAME_LENGTH]
    return replace(result, plan=result.plan.changed(name=name))


def sweep_rows(sweep: LabRun) -> dict[str, LabRun]:
    """By label, the runs that a sweep's rows were kept as, unless they have been deleted."""
    with database().read() as db:
        runs = list_runs(db)
    rows = {}
    for run in reversed(runs):
        match run.summary.get("row_of"):
            case [mark, str(label)] if mark == sweep.summary.get("mark"):
                rows[label] = run
    return rows


def sweep_name(plan: Plan, varied: str) -> str:
    return f"{run_name(plan)}, by {varied}"


def named_as_listed(plan: Plan, run: LabRun, first_name: str) -> Plan:
    """The plan with its run's name, if that has been changed from `first_name`."""
    return plan if run.name == first_name[:MAX_NAME_LENGTH] else plan.changed(name=run.name)


def _keep(store: Database, result: Result, **noted: object) -> LabRun:
    plan, earnings, data = result.plan, result.earnings, result.to_data()
    summary = {
        "rules": str(plan.rules),
        "rounds": result.rounds,
        **with_errors(ev=result.measures["initial_bet"][0], money_per_hour=earnings.money_per_hour),
        "score": None if cannot_tell(result) else earnings.figure("score"),
        **noted,
    }
    columns = {"plan": data["plan"], "summary": summary, "result": data}
    return keep_run(
        store, SIMULATION, run_name(plan), seed=plan.seed, partial=result.partial, **columns
    )


def stored_simulation(run_id: int) -> tuple[LabRun, Result]:
    with opened(run_id, SIMULATION) as (run, data):
        result = Result.from_data(data)
        return run, replace(result, plan=named_as_listed(result.plan, run, run_name(result.plan)))


def plan_to_rerun(run_id: int) -> Plan:
    """A run from before the luck could be removed never chose to leave it in."""
    run, result = stored_simulation(run_id)
    return result.plan if "remove_luck" in run.plan else result.plan.changed(remove_luck=True)
