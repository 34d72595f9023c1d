"""Another simulator's results by count, read from CSV and set beside a run's."""

import csv
import re
import unicodedata
from decimal import Decimal
from math import hypot, sqrt
from statistics import median
from typing import NamedTuple

from upcard.engine.common.estimates import Estimate
from upcard.engine.common.numbers import parse_number, ungrouped
from upcard.engine.counting.count import MAX_COUNT
from upcard.engine.errors import InputError, quoted
from upcard.engine.simulation.results.by_count import CountRow

MAX_FILE_BYTES = 200_000
FLAGGED_FROM = 2  # standard errors
_LARGEST_USUAL_EDGE = 0.1

_HEADINGS = {
    "count": ("count", "true count", "tc", "running count", "rc"),
    "ev": ("ev", "edge", "advantage", "adv", "expectation", "win rate", "iba"),
    "error": ("error", "standard error", "std error", "std err", "se", "ev error"),
    "sd": ("sd", "standard deviation", "std dev", "stdev"),
    "rounds": ("rounds", "hands", "n"),
}
_COLUMNS = {heading: column for column, headings in _HEADINGS.items() for heading in headings}


class Agreement(NamedTuple):
    at_count: float
    theirs: Estimate
    ours: Estimate
    difference: Estimate  # ours less theirs

    @property
    def is_flagged(self) -> bool:
        return abs(self.difference.z or 0) > FLAGGED_FROM


def agreement(rows: list[CountRow], reference: dict[float, Estimate]) -> list[Agreement]:
    """The run against the reference at each shared count. One with no error counts as exact."""
    found = []
    for row in rows:
        theirs, ours = reference.get(row.at_count), row.ev
        if theirs and theirs.value is not None and ours.value is not None and ours.error:
            gap = Estimate(ours.value - theirs.value, hypot(ours.error, theirs.error or 0))
            found.append(Agreement(row.at_count, theirs, ours, gap))
    if not found:
        raise InputError("The file and the run have no count in common.")
    return found


def read_reference(content: bytes) -> dict[float, Estimate]:
    """The EV per unit bet by count. Values are fractions, unless marked with `%`."""
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"A reference file is at most {MAX_FILE_BYTES:,} bytes.")
    text = unicodedata.normalize("NFKC", content.decode("utf-8-sig", errors="replace"))
    if "\0" in text:
        raise InputError("This is not plain text. Save the file as CSV in UTF-8.")
    lines = text.splitlines()
    start, delimiter, headings = _find_headings(lines)
    reference: dict[float, Estimate] = {}
    for number, line in enumerate(lines[start:], start + 1):
        cells = _cells(line, delimiter)
        if cells == headings or not any(cells) or _is_note(cells):
            continue
        if not reference and not re.search("[0-9]", line):  # units, under the headings
            units = cells + [""] * len(headings)
            headings = [
                name + "%" * ("%" in unit) for name, unit in zip(headings, units, strict=False)
            ]
            continue
        try:
            count, ev = _read_row(headings, cells)
            if reference.setdefault(count, ev) != ev:
                raise InputError(f"The count {count:g} is listed twice.")
        except InputError as error:
            raise InputError(f"Line {number} of the file: {error}") from None
    if not reference:
        raise InputError("The file has headings but no rows.")
    if median(abs(ev.value or 0) for ev in reference.values()) > _LARGEST_USUAL_EDGE:
        raise InputError('These EVs look like percentages. If they are, head the column "ev %".')
    return reference


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error as error:
        raise InputError(f"{quoted(line)} is not a line of CSV: {error}.") from None
    return [cell.strip() for cell in cells]


def _column(heading: str) -> str | None:
    return _COLUMNS.get(" ".join(re.findall(r"[a-z]+", heading.lower())))


def _find_headings(lines: list[str]) -> tuple[int, str, list[str]]:
    """The line's number, its separator and its cells. Titles above it are skipped."""
    for number, line in enumerate(lines, 1):
        for delimiter in ",;\t|":
            headings = _cells(line, delimiter)
            columns = [column for column in map(_column, headings) if column]
            if {"count", "ev"} <= set(columns):
                if len(set(columns)) < len(columns):
                    raise InputError(f"Line {number} of the file has two headings for one thing.")
                return number, delimiter, headings
    raise InputError(
        "The file needs a line of headings with count and ev. It may also have error, or sd and "
        "rounds."
    )


def _is_note(cells: list[str]) -> bool:
    """A comment, a footnote or a row of totals."""
    first, *others = (cell for cell in cells if cell)
    is_total = first.lower().rstrip(":") in ("total", "totals", "all", "overall", "sum")
    return first.startswith(("#", "```")) or is_total or (not others and first[0].isalpha())


def _read_row(headings: list[str], cells: list[str]) -> tuple[float, Estimate]:
    if any(cells[len(headings) :]):
        raise InputError("It has more cells than there are headings. Is there a decimal comma?")
    values = {
        column: _value(column, heading, cell)
        for heading, cell in zip(headings, cells, strict=False)
        if (column := _column(heading)) and cell
    }
    if "count" not in values or "ev" not in values:
        raise InputError("It needs both a count and an EV.")
    if abs(values["count"]) > MAX_COUNT or values["count"] % 1:
        raise InputError(f"{values['count']:g} is not a whole count.")
    error = values.get("error")
    if error is None and "sd" in values and values.get("rounds", 0) > 0:
        error = values["sd"] / sqrt(values["rounds"])
    return values["count"], Estimate(values["ev"], error)


def _value(column: str, heading: str, cell: str) -> float:
    text = cell.removesuffix("%").strip()
    if loss := re.fullmatch(r"\((.+)\)|(.+)-", text):  # as accountants write one
        text = f"-{loss[1] or loss[2]}"
    digits, power = text, 0
    if scientific := re.fullmatch(r"(.+)e([+-]?[0-9]{1,2})", text, re.IGNORECASE):
        digits, power = scientific[1], int(scientific[2])
    elif column == "rounds":
        digits = ungrouped(text)
    number = Decimal(str(parse_number(digits, f"a number for {column}")))
    return float(number.scaleb(power - 2 * ("%" in heading + cell)))
