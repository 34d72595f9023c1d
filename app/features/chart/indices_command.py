"""`upcard indices`"""

from pathlib import Path
from typing import Any

import click

from upcard.app.terminal import options


@click.command("indices")
@options.rules_option
@options.count_option
@options.deck_estimate_option
@options.rounding_option
@click.option(
    "--indices",
    metavar="SET",
    default="generated",
    help="generated (the default); i18 (Schlesinger's, as Wizard of Odds lists them for shoes, "
    "with generated numbers for one or two decks); or an index file's path.",
)
@click.option(
    "--top", metavar="N", type=options.WholeNumber(), help="Keep the N best plays, and insurance."
)
@click.option(
    "--output",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write them to this index file.",
)
@options.json_option
def command(top: int | None, output: Path | None, as_json: bool, **given: Any) -> None:
    """Generate index plays for any count and game, ranked by gain."""
    from upcard.app.features.calculator.json_objects import indices_answer
    from upcard.app.features.calculator.printing import print_indices
    from upcard.app.features.calculator.query import CalculatorQuery, TypedOptions
    from upcard.engine.game.shuffle import keeps_its_shoe
    from upcard.engine.strategy.files.writing import write_index_file
    from upcard.engine.strategy.index_sets.sources import top_indices

    query = CalculatorQuery(TypedOptions.of(given), reads_files=True)
    if not (keeps_its_shoe(query.rules) or as_json):
        click.echo(
            "With INF or CSM every round has a full shoe, so there are no indices.", err=True
        )
    indices = query.indices
    if top is not None:
        indices = top_indices(indices, top, query.rules, query.count)
    if output:
        text = write_index_file(indices, query.rules, query.count)
        with options.writing(output):
            output.write_text(text, encoding="utf-8")
    (options.print_json if as_json else print_indices)(indices_answer(query, indices))
