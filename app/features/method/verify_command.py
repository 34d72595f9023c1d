"""`upcard verify`"""

import sys
from typing import Any

import click

from upcard.app.terminal import options

MISSED = 1


@click.command("verify")
@options.json_option
def command(as_json: bool) -> None:
    """Check the installed engine against figures found other ways.

    It needs no network, and exits with status 1 if any check misses.
    """
    from rich.console import Console

    from upcard.app.features.method.verification import verify

    with Console(stderr=True).status("Getting ready") as status:
        report = verify(on_start=lambda name: status.update(f"Checking: {name}"))
    (options.print_json if as_json else _print)(report)
    if not report["passed"]:
        sys.exit(MISSED)


def _print(report: dict[str, Any]) -> None:
    from upcard.app.terminal.layout import plain_console, plain_table
    from upcard.app.ui.formats import number

    console, misses = plain_console(), []
    checks = plain_table("Result", "Check", "Figures", "Difference", "Allowed", left=2)
    for check in report["checks"]:
        sizes = (f"{check[name]:.1e}" for name in ("difference", "tolerance"))
        result, style = ("ok", None) if check["passed"] else ("MISS", "bold red")
        checks.add_row(result, check["name"], str(len(check["comparisons"])), *sizes, style=style)
        misses += [found for found in check["comparisons"] if not found["passed"]]
    shortcuts = plain_table("Shortcut", "Case", "Exact", "With it", "Points off", left=2)
    for cost in report["shortcuts"]:
        figures = (number(cost[name], 6) for name in ("exact", "approximate", "points_off"))
        shortcuts.add_row(cost["name"], cost["case"], *figures)

    console.print(f"Upcard {report['version']}, engine {report['engine_hash']}", style="dim")
    console.print(checks, shortcuts, sep="")
    for miss in misses:
        console.print(f"{miss['case']}: {miss['found']!r}, but {miss['expected']!r} was expected.")
    verdict = "Every check passed" if report["passed"] else "Some checks MISSED"
    console.print(f"{verdict}, in {report['seconds']:.1f} s.", style="bold")
