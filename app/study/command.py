"""What `upcard study` does with its options."""

from pathlib import Path
from typing import Any

from upcard.app.display.formats import plural
from upcard.app.study import wording
from upcard.app.terminal.layout import plain_console, plain_table
from upcard.app.terminal.options import print_json
from upcard.app.terminal.progress_bar import terminal_runner
from upcard.app.terminal.resolving import resolve_system
from upcard.engine.errors import InputError
from upcard.engine.game.rules import Rules
from upcard.engine.strategy.indices import Source
from upcard.engine.study.plan import CountingSystem, StudyPlan, check_system_count
from upcard.engine.study.report import Report, study_report
from upcard.engine.study.study import run_study

_PLAN_OPTIONS = (
    "rules",
    "penetration",
    "shoes",
    "per_shoe",
    "seed",
    "edge_multiple",
    "minimum_bet",
)


def run_command(**given: Any) -> None:
    values = {name: given[name] for name in _PLAN_OPTIONS if given[name] is not None}
    if "shoes" in values:
        values.setdefault("per_shoe", None)
    if given["ramp"] is not None:
        values["bets"] = {"ramp": given["ramp"]}
    rules = StudyPlan.of(**values).rules
    with terminal_runner("Pricing shoes", given["workers"], given["scheduler"]) as runner:
        plan = StudyPlan.of(**values, systems=_systems(rules, given))
        report = study_report(run_study(plan, runner))
    (print_json if given["as_json"] else _print)(report)


def _systems(rules: Rules, given: dict[str, Any]) -> list[CountingSystem]:
    """Counts and indices pair off in order. A single one of either goes with each of the other."""
    counts, sets = given["count"] or ("",), given["indices"] or ("",)
    systems = max(len(counts), len(sets))
    if {len(counts), len(sets)} - {1, systems}:
        raise InputError(
            f"{len(counts)} counts and {len(sets)} sets of indices do not pair off. "
            "Give as many of each, or just one of either."
        )
    check_system_count(systems)
    found = []
    for number in range(systems):
        name, judging = sets[number % len(sets)], (given["deck_estimate"], given["rounding"])
        count, indices = resolve_system(name, rules, counts[number % len(counts)], *judging)
        label = Path(name).name if indices.source == Source.OWN else ""
        found.append(CountingSystem(count=count, indices=indices, label=label))
    return found


def _print(report: Report) -> None:
    console = plain_console()
    console.print(wording.game(report), style="dim")
    console.print(wording.verdict(report), style="bold")
    for warning in wording.warnings(report):
        console.print(warning, style="yellow")
    terms = wording.betting_terms(report)
    sections = (
        (wording.playing_table(report), wording.leads(report)),
        (wording.depth_table(report), [wording.prediction(report)]),
        (wording.check_table(report), [wording.check_verdict(report)]),
        (wording.betting_table(report), [wording.betting_verdict(report), terms]),
    )
    for (title, headings, rows), notes in sections:
        table = plain_table(*headings, title=title)
        for row in rows:
            table.add_row(*row)
        console.print("", table, *notes, sep="\n")
    rounds = plural(report["rounds"], "round")
    console.print(
        f"\n{rounds} in {report['seconds']:.1f} s, seed {report['seed']}. "
        "± is a 95% interval. Insurance is left out. --json has every figure.",
        style="dim",
    )
