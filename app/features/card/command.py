"""`upcard card`"""

import click

from upcard.app.terminal import options


@click.command("card")
@options.rules_option
@click.option("--lines", metavar="N", help="The most lines that the card may have. Default: 10.")
@options.json_option
def command(rules: str | None, lines: str | None, as_json: bool) -> None:
    """Find the best strategy that a few lines can state, and price it."""
    from upcard.app.features.card.answer import card_answer, print_card

    answer = card_answer(rules, lines)
    if as_json:
        options.print_json(answer)
    else:
        print_card(answer)
