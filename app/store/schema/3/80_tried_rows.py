"""A run that tried every action keeps its sums by the number of the chart's row.

Version 2 kept them by the kind of hand (hard, soft or pair), then its total or rank.
"""

from sqlite3 import Connection
from typing import Any

from upcard.app.store.stored_json import edit_objects

KINDS, TOTALS, ROWS = 3, 22, 38
FIRST_ROWS = (-4, 6, 27)  # added to the total or rank: hard 4 is 0, soft 12 is 18, aces are 28
SUMS_IN_A_ROW = 11 * 33 * 5 * 3  # by upcard, count, action, and kind of sum


def migrate(db: Connection) -> None:
    edit_objects(db, "runs", "result", _renumber, '%"try_every_action":%true%')


def _renumber(found: dict[str, Any]) -> None:
    match found:
        case {"groups": _, "trials": [list(places), _]}:
            places[:] = [_place(old) if isinstance(old, int) else old for old in places]


def _place(old: int) -> int:
    old_row, within = divmod(old, SUMS_IN_A_ROW)
    hand, total = divmod(old_row, TOTALS)
    has_drawn, kind = divmod(hand, KINDS)
    return (has_drawn * ROWS + FIRST_ROWS[kind] + total) * SUMS_IN_A_ROW + within
