"""A data set as the text of a file. Every file says which rules it is for."""

from upcard.app.features.calculator.query import CalculatorQuery
from upcard.app.web.downloads import csv_text, json_text
from upcard.engine.counting.notation import count_text
from upcard.engine.errors import InputError, quoted
from upcard.engine.study.open_data import DATA_SETS
from upcard.engine.version import VERSION

# A title and a description for each data set.
ABOUT = {
    "chart": ("Chart", "The basic play for each total and upcard, and each action's mean value."),
    "actions": ("Action values", "Every two-card hand against every upcard, from a fresh shoe."),
    "dealer": (
        "Dealer outcomes",
        "How the dealer ends from each upcard; after a peek, given no natural.",
    ),
    "house-edges": (
        "House edges",
        "This game, and each game one rule away from it, from a fresh shoe.",
    ),
    "removal": (
        "Effects of removal",
        "What one card out of a full shoe does to the player's edge and to insurance.",
    ),
    "indices": ("Indices", "Generated for the count, ranked by what each one gains per round."),
}


def data_text(name: str, question: CalculatorQuery, as_json: bool) -> str:
    if (key := name.strip().lower()) not in DATA_SETS:
        raise InputError(f"{quoted(name)} is not a data set: use {', '.join(DATA_SETS)}.")
    chosen, about = DATA_SETS[key], {"rules": str(question.rules)}
    if chosen.needs_count:
        about["count"] = count_text(question.count)
    rows = chosen.rows(question.rules, question.count)
    if as_json:
        return json_text({**about, "data": ABOUT[key][0], "version": VERSION, "rows": rows})
    return csv_text(row | about for row in rows)
