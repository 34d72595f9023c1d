"""`upcard chart`"""

import click

from upcard.app.terminal import options


@click.command("chart")
@options.rules_option
@click.option(
    "--differences", is_flag=True, help="Mark where a variant differs from ordinary blackjack."
)
@options.json_option
def command(rules: str | None, differences: bool, as_json: bool) -> None:
    """Work out the basic strategy chart for a game."""
    from upcard.app.features.calculator.json_objects import chart_answer
    from upcard.app.features.calculator.query import CalculatorQuery, TypedOptions
    from upcard.app.features.chart.printing import print_chart

    query = CalculatorQuery(TypedOptions(rules=rules))
    if as_json:
        options.print_json(chart_answer(query))
    else:
        print_chart(query.rules, differences)
