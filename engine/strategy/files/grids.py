"""Indices in a grid: hands down the side, upcards along the top.

A title such as `Surrender` or `Soft`, on its own row or in the corner, says what the rows under it
are. It holds until the next such title, or the next table.
"""

import re

from upcard.engine.errors import InputError, quoted
from upcard.engine.game.actions import Action
from upcard.engine.game.cards import ACE, RANKS, UPCARDS
from upcard.engine.strategy.files.entries import (
    NO_INDEX,
    UPCARD_LABELS,
    Headings,
    PlayReader,
    hand_of,
)
from upcard.engine.strategy.files.remarks import Remarks, is_about_insurance, stray_numbers
from upcard.engine.strategy.files.tables import SPACE, TableRow, naming_row, table_rows
from upcard.engine.strategy.position import Position, Row

_CORNER = re.compile(r"hand|player|dealer|up ?card|total|\byou|\bvs?\b")
_ONE_HAND = r"(?:hard |soft )?(?:[0-9]{1,2}|a[-, ]?(?:10|[2-9t]))"
_SEVERAL_HANDS = re.compile(
    rf"[<>≤≥]=? ?{_ONE_HAND}|{_ONE_HAND} ?(?:(?:[-–/,]|to|or) ?{_ONE_HAND}|[-+]"
    r"|(?:or|and|&) (?:less|more|lower|higher|fewer|up|under|over|above|below))"
)
_UNQUOTED_PAIR = re.compile(r" *(a,(?:10|[2-9at])|(10|[2-9t]),\2),")
_FEWEST_UPCARDS_UNTITLED = 5  # a shorter run, such as 2 3, could as well be a hand's indices


def upcards_of(cells: list[str]) -> dict[int, int]:
    """The upcard of each column, if this row could be a heading."""
    filled = [(column, cell) for column, cell in enumerate(cells) if cell]
    named = next((place for place, (_, cell) in enumerate(filled) if cell in UPCARD_LABELS), 0)
    corner = " ".join(cell for _, cell in filled[:named])
    upcards = {column: UPCARD_LABELS.get(cell, 0) for column, cell in filled[named:]}
    distinct = set(upcards.values())
    if 0 in distinct or len(distinct) != len(upcards) or len(upcards) < 2:
        return {}
    if corner.startswith("#") or "insur" in corner or stray_numbers(corner) or _is_hand(corner):
        return {}
    if 0 in upcards:  # a row such as `10 4 3`, unless it has no corner
        whole = len(upcards) == len(RANKS) or _is_in_order(upcards)
        return {column + 1: upcard for column, upcard in upcards.items()} if whole else {}
    return upcards


def refuse_a_broken_heading(lines: list[str]) -> None:
    """For a text with no heading: if a row is nearly one, name what spoils it."""
    for number, line in enumerate(lines, 1):
        cells = [cell.strip(' "') for cell in re.split(r"[\t;|,]", line.partition("# ")[0].lower())]
        upcards = {UPCARD_LABELS[cell] for cell in cells if cell in UPCARD_LABELS}
        if len(upcards) > _FEWEST_UPCARDS_UNTITLED and {"a", "ace"} & set(cells):
            others = [cell for cell in cells[1:] if cell and cell not in UPCARD_LABELS]
            fault = (
                f"{quoted(others[0])} is not one"
                if others
                else "it lists one twice, or begins with a number"
            )
            raise InputError(f"Row {number} of the grid looks like the upcards, but {fault}.")


def read_grid(lines: list[str], delimiter: str, plays: PlayReader, remarks: Remarks) -> None:
    grid = _GridReader(delimiter, plays, remarks)
    for row in table_rows(lines, delimiter):
        with naming_row(row.number, "grid"):
            grid.read(row)


class _GridReader:
    def __init__(self, delimiter: str, plays: PlayReader, remarks: Remarks) -> None:
        self._delimiter, self._plays, self._remarks = delimiter, plays, remarks
        self._upcards: dict[int, int] = {}  # by column
        self._kind = Headings()
        self._kind_is_used = False  # by a hand, so that the next table does not inherit it
        self._last_hand: int | None = None  # its row's number
        self._last_label = ""

    def read(self, row: TableRow) -> None:
        upcards = upcards_of(row.cells)
        if row.is_comment:
            self._remarks.read_comment(row.text)
        elif upcards and self._starts_a_table(row, upcards):
            corner = _corner(row, upcards)
            self._name_kind(Headings.of(corner))
            self._upcards = upcards
            if corner and not _CORNER.search(corner) and Headings.of(corner) == Headings():
                self._remarks.titles.append(corner)
        elif is_about_insurance(row.text):
            self._remarks.read_insurance(row.text)
        elif self._upcards and self._is_for_a_hand(row):
            self._last_label = self._read_hand(row)
            self._kind_is_used, self._last_hand = True, row.number
        else:
            self._remarks.read_title(row.text, among_plays=bool(self._upcards))
            if (kind := Headings.of(row.text)) != Headings():
                self._name_kind(kind)

    def _name_kind(self, kind: Headings) -> None:
        self._kind = kind if self._kind_is_used else self._kind.refined(kind)
        self._kind_is_used = False

    def _starts_a_table(self, row: TableRow, upcards: dict[int, int]) -> bool:
        """Under an earlier heading, a row such as `10 4 3` or `Ax 3 4` is more likely a hand's."""
        if not self._upcards:
            return True
        corner = _corner(row, upcards)
        if corner and (_CORNER.search(corner) or Headings.of(corner) != Headings()):
            return True
        if list(upcards.values()) == list(self._upcards.values()) and len(upcards) > 2:
            return True
        if not _is_in_order(upcards):
            return False
        if len(upcards) >= _FEWEST_UPCARDS_UNTITLED:
            return True
        has_no_label = self._delimiter == SPACE or not any(row.cells[: min(self._upcards)])
        return not corner and has_no_label and self._last_hand != row.number - 1

    def _is_for_a_hand(self, row: TableRow) -> bool:
        """Whether this is the row of a hand, perhaps a mistyped one, and not a title."""
        if self._delimiter == SPACE:
            return len(row.cells) > 2 and all(map(_is_a_cell, row.cells[-2:]))
        first = min(self._upcards)
        has_cells = any(map(_is_a_cell, filter(None, row.cells[first:])))
        return has_cells or self._names_hands(" ".join(row.cells[:first]).strip())

    def _read_hand(self, row: TableRow) -> str:
        """Add the plays in a hand's row, and return the hand's label."""
        side, *rest = [cell for cell in row.cells[: min(self._upcards)] if cell] or [""]
        label, cells = self._by_column(row)
        if rest and not stray_numbers(side) and Headings.of(side) != Headings():
            # A title down the side, in a cell that spans its rows.
            self._name_kind(Headings.of(side))
            label = label.removeprefix(side).strip()
        indices = {column: cell for column, cell in cells.items() if not NO_INDEX.fullmatch(cell)}
        if not indices and (self._names_hands(label) or not re.search("[0-9]", label)):
            return label
        if not label:
            raise InputError("It has indices, but no hand is named to the left of them.")
        if _SEVERAL_HANDS.fullmatch(label) and not _is_hand(label):
            raise InputError(f"{quoted(label)} is not one hand. Give each its own row of indices.")
        hand = hand_of(label, self._kind)
        self._check_same_table(row, label, hand)
        for column, cell in indices.items():
            if column not in self._upcards:
                raise InputError(f"{quoted(cell)} is under no upcard.")
            self._plays.read_cell(cell, Position(hand, self._upcards[column]), self._kind.play)
        return label

    def _check_same_table(self, row: TableRow, label: str, hand: Row) -> None:
        """After a gap, a bare total is under the same title only if it is the next in line."""
        if not (self._kind_is_used and label.isdecimal() and self._last_hand != row.number - 1):
            return
        if self._kind.hands != "soft" and self._kind.play != Action.SURRENDER:
            return
        follows = self._last_label.isdecimal() and abs(int(label) - int(self._last_label)) == 1
        if not follows or hand == Row(12, soft=True):
            raise InputError(
                "After the gap above it, it may belong to another table. "
                "Close the gap, or put a title such as Hard or Soft there."
            )

    def _by_column(self, row: TableRow) -> tuple[str, dict[int, str]]:
        first, width = min(self._upcards), len(self._upcards)
        if self._delimiter == SPACE:
            label, cells = " ".join(row.cells[:-width]), row.cells[-width:]
            if not label or label in ("hard", "soft", "pair") or _ends_in_a_cell(label):
                raise InputError(
                    "With only spaces between them, a hand needs one cell for each of the "
                    f"{width} upcards. Write - in those that are empty."
                )
            return label, dict(zip(self._upcards, cells, strict=True))
        if self._delimiter == "," and (pair := _UNQUOTED_PAIR.match(row.line.lower())):
            raise InputError(
                f'The comma in {pair[1].upper()} also separates cells. Write "{pair[1].upper()}" '
                "in quotes if it is the hand, or else put hard before the total."
            )
        label = " ".join(row.cells[:first]).strip()
        return label, {column: cell for column, cell in enumerate(row.cells) if column >= first}

    def _names_hands(self, label: str) -> bool:
        return bool(_SEVERAL_HANDS.fullmatch(label)) or _is_hand(label, self._kind)


def _corner(row: TableRow, upcards: dict[int, int]) -> str:
    return " ".join([cell for cell in row.cells if cell][: -len(upcards)])


def _is_in_order(upcards: dict[int, int]) -> bool:
    """Side by side and rising, with the ace at either end."""
    ranks, columns = list(upcards.values()), list(upcards)
    rising = ranks in (sorted(ranks, key=UPCARDS.index), sorted(ranks, key=lambda r: (r != ACE, r)))
    return rising and columns[-1] - columns[0] == len(columns) - 1


def _is_a_cell(cell: str) -> bool:
    """A single letter or mark is one, but a word such as `surrender` may be a title's."""
    return bool(stray_numbers(cell) or (len(cell) <= 3 and NO_INDEX.fullmatch(cell)))


def _ends_in_a_cell(label: str) -> bool:
    return " " in label and not _is_hand(label) and bool(NO_INDEX.fullmatch(label.split()[-1]))


def _is_hand(label: str, kind: Headings | None = None) -> bool:
    try:
        hand_of(label, kind or Headings())
    except InputError:
        return False
    return True
