"""A data set as the text of a file. Every file says which rules it is for."""

from upcard.app.features.calculator.questions import CalculatorQuery
from upcard.app.web.downloads import csv_text, json_text
from upcard.engine.counting.notation import count_text
from upcard.engine.study.open_data import data_set
from upcard.engine.version import VERSION


def data_text(name: str, question: CalculatorQuery, as_json: bool) -> str:
    chosen, about = data_set(name), {"rules": str(question.rules)}
    if chosen.needs_count:
        about["count"] = count_text(question.count)
    rows = chosen.rows(question.rules, question.count)
    if as_json:
        return json_text({**about, "data": chosen.title, "version": VERSION, "rows": rows})
    return csv_text(row | about for row in rows)
