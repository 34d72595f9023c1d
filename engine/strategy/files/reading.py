"""Indices from text in any layout that Upcard reads."""

import unicodedata
from dataclasses import dataclass, replace

from upcard.engine.counting.count import Count, Rounding
from upcard.engine.errors import InputError
from upcard.engine.game.rules import Rules
from upcard.engine.strategy.files.entries import PlayReader
from upcard.engine.strategy.files.grids import read_grid, refuse_a_broken_heading, upcards_of
from upcard.engine.strategy.files.lines import read_lines
from upcard.engine.strategy.files.lists import columns_of, read_list
from upcard.engine.strategy.files.origin import NamedCount, named_count, named_rules
from upcard.engine.strategy.files.remarks import Remarks
from upcard.engine.strategy.files.tables import delimiter_of
from upcard.engine.strategy.index_sets.generate import insurance_index, made_for
from upcard.engine.strategy.indices import Indices

MAX_FILE_BYTES = 1_000_000  # a line for every hand, upcard and flag takes under a tenth of this
MAX_TABLE_LENGTH = 100_000
_TABLES = (("list", columns_of, read_list), ("grid", upcards_of, read_grid))
_HEADING_WITHIN = 200  # lines that are not empty


@dataclass(frozen=True)
class IndexText:
    """What a text says, before it is put to use with a count."""

    stated: Indices
    states_insurance: bool
    count: NamedCount | None
    rules: Rules | None
    titles: tuple[str, ...]  # the rows that were read as neither plays nor comments

    def suits(self, count: Count) -> bool:
        return self.count is None or self.count.suits(count)

    def indices(self, rules: Rules, count: Count) -> Indices:
        """A missing insurance index is generated for this count and game."""
        if self.rules and self.rules.variant != rules.variant:
            games = f"{self.rules.game.name}, not {rules.game.name}"
            raise InputError(f"These indices are for {games}. Use generated ones.")
        own = count if self.count is None or self.suits(count) else self.count.count
        return replace(
            self.stated,
            insurance=(
                self.stated.insurance if self.states_insurance else insurance_index(rules, count)
            ),
            made_for=made_for(self.rules or rules, own),
        )


def decoded(content: bytes) -> str:
    """The text of a file. Only comments can hold anything but ASCII, so none of it is refused."""
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"An index file is at most {MAX_FILE_BYTES:,} bytes.")
    return content.decode("utf-8-sig", errors="replace")


def read_index_text(
    text: str, rules: Rules, rounding: Rounding = Rounding.FLOOR, file_name: str = ""
) -> IndexText:
    """An index file, a grid or a list. Each row is understood, or refused by its number."""
    if "\0" in text:
        raise InputError("This is not plain text. Save it as CSV, or as UTF-8 text.")
    lines = unicodedata.normalize("NFKC", text).removeprefix("\ufeff").splitlines()
    if len("\n".join(lines)) > MAX_FILE_BYTES:
        raise InputError(f"An index file is at most {MAX_FILE_BYTES:,} characters.")
    remarks = Remarks()
    stated = _read_table(lines, PlayReader(rules, rounding), remarks) or read_lines(lines, remarks)
    titles = remarks.comments + remarks.titles
    return IndexText(
        stated=replace(stated, insurance=remarks.insurance),
        states_insurance=remarks.states_insurance,
        count=named_count(titles, file_name),
        rules=named_rules(titles),
        titles=tuple(remarks.titles),
    )


def _read_table(lines: list[str], plays: PlayReader, remarks: Remarks) -> Indices | None:
    """None if the text has the heading of neither a list nor a grid."""
    top = [line for line in lines if line.strip(" \t,;|")][:_HEADING_WITHIN]
    for name, heading_of, read in _TABLES:
        if delimiter := delimiter_of(top, heading_of):
            if (length := len("\n".join(lines))) > MAX_TABLE_LENGTH:
                raise InputError(
                    f"A {name} is at most {MAX_TABLE_LENGTH:,} characters, and this has {length:,}."
                )
            read(lines, delimiter, plays, remarks)
            if not plays.plays and not remarks.states_insurance:
                raise InputError(f"The {name} has no indices in it.")
            return Indices(plays=tuple(plays.plays))
    refuse_a_broken_heading(lines[:_HEADING_WITHIN])
    return None
