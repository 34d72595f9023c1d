"""`upcard study`"""

from typing import Any

import click

from upcard.app.terminal import options


@click.command("study")
@options.rules_option
@click.option("--shoes", metavar="N", help="How many to deal. Default: 2,000, two rounds of each.")
@click.option("--per-shoe", metavar="N", help="Price only N rounds of each shoe, picked fairly.")
@options.seed_option
@options.workers_option
@options.scheduler_option
@options.penetration_option
@click.option(
    "--count",
    multiple=True,
    metavar="COUNT",
    help="hi-lo, ko and so on. The default suits the game.",
)
@click.option(
    "--indices", multiple=True, metavar="SET", help="none (the default), i18, generated or a path."
)
@options.deck_estimate_option
@options.rounding_option
@click.option(
    "--ramp", metavar="STEPS", help="Yours, in units of 10. Default: 1 to 8, by your count."
)
@click.option("--edge-multiple", metavar="MONEY", help="Bet this × the edge. Default: 10,000.")
@click.option("--minimum-bet", metavar="MONEY", help="For the other rounds. Default: 10.")
@click.option("--as-given", is_flag=True, help="Leave sets of indices whole, and fit no ramps.")
@options.json_option
def command(**given: Any) -> None:
    """Price dealt shoes exactly: perfect play, and a count's true efficiency.

    With --shoes alone, every round is priced. Repeat --count or --indices to compare up to six
    systems on the same shoes, each with as many index plays and its own best ramp. The first is
    your own. Ctrl-C stops early and keeps the result.
    """
    from upcard.app.features.lab.study.run_command import run_command

    run_command(**given)
