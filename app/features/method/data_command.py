"""`upcard data`"""

from pathlib import Path

import click

from upcard.app.terminal import options


@click.command("data")
@click.argument("name")
@options.rules_option
@options.count_option
@options.deck_estimate_option
@options.rounding_option
@click.option(
    "--output",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this file instead: JSON if its name ends in .json.",
)
@options.json_option
def command(name: str, output: Path | None, as_json: bool, **given: str | None) -> None:
    """Export exact figures for any rules, as CSV or JSON.

    NAME is chart, actions, dealer, house-edges, removal or indices.
    """
    from upcard.app.features.calculator.query import CalculatorQuery, TypedOptions
    from upcard.app.features.method.open_data import data_text

    as_json = as_json or (output is not None and output.suffix.lower() == ".json")
    text = data_text(name, CalculatorQuery(TypedOptions.of(given)), as_json)
    if output is None:
        click.echo(text.encode(), nl=as_json)
        return
    with options.writing(output):
        output.write_bytes(text.encode())
