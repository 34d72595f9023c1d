"""`upcard chart`"""

import click

from upcard.app.terminal import options


@click.command("chart")
@options.rules_option
@options.json_option
def command(rules: str | None, as_json: bool) -> None:
    """Work out the basic strategy chart for a game."""
    from upcard.app.features.calculator.json_objects import chart_answer
    from upcard.app.features.calculator.printing import print_chart
    from upcard.app.features.calculator.query import CalculatorQuery, TypedOptions

    query = CalculatorQuery(TypedOptions(rules=rules))
    if as_json:
        options.print_json(chart_answer(query))
    else:
        print_chart(query.rules)
