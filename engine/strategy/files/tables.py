"""Text split into rows of cells, whichever program it was saved or copied from."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from upcard.engine.common.numbers import is_number, parse_number, plain
from upcard.engine.errors import InputError

SPACE = " "
DELIMITERS = ("\t", ";", "|", ",", SPACE)
_COMMENT = re.compile(r'[\s"]*#(?!"?[\t;|,])')  # a column of ranks may be headed #
_MOST_HEADING_LENGTH = 1000


class TableRow(NamedTuple):
    number: int
    cells: list[str]  # in lower case
    text: str  # the filled cells as they were written
    line: str

    @property
    def is_comment(self) -> bool:
        return self.text.startswith("#")


def delimiter_of(lines: list[str], is_heading: Callable[[list[str]], object]) -> str | None:
    """The delimiter under which the most lines read as a heading. Spaces are a last resort."""
    short = [line for line in lines if line.strip() and len(line) <= _MOST_HEADING_LENGTH]

    def headings(mark: str) -> int:
        split = (line for line in short if mark in line and not _COMMENT.match(line))
        return sum(bool(is_heading(_cells(_split(line, mark)))) for line in split)

    found = {mark: headings(mark) for mark in DELIMITERS}
    best = max(DELIMITERS[:-1], key=found.__getitem__)
    return best if found[best] else SPACE if found[SPACE] else None


def table_rows(lines: list[str], delimiter: str) -> Iterator[TableRow]:
    """Empty rows are left out. Each line is read alone, so that a stray quote swallows nothing."""
    for number, line in enumerate(lines, 1):
        written = [cell.strip() for cell in _split(line, delimiter)]
        text = " ".join(filter(None, written))
        if text and not text.startswith(("```", "sep=")):
            yield TableRow(number, _cells(written), text, line)


@contextmanager
def naming_row(number: int, layout: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"Row {number} of the {layout}: {error}") from None


def _split(line: str, delimiter: str) -> list[str]:
    if delimiter == SPACE:
        return line.split()
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _cells(written: list[str]) -> list[str]:
    return [_whole(re.sub(r"\s+", " ", cell).strip().lower()) for cell in written]


def _whole(cell: str) -> str:
    """A spreadsheet may write 3 as 3.00 or 3E+00. A pair such as `10,10` is left as it is."""
    if is_number(cell) and (number := parse_number(cell)).is_integer():
        return plain(number)
    return cell
