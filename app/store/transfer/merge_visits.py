"""Merge the log of real visits. The later change to a visit holds, be it an edit or a deletion."""

from upcard.app.store.transfer.merging import Merge
from upcard.app.store.transfer.tables import has_row, put_row

_SHOWN = ("day", "place", "hours", "result", "note", "game")


def merge_visits(merge: Merge) -> None:
    here, file, added = merge
    for game in file.execute("SELECT * FROM visit_games"):
        if not has_row(here, "visit_games", "digest = ? AND sd NOT NULL", game["digest"]):
            put_row(here, "visit_games", game)
    for visit in file.execute("SELECT * FROM visits"):
        ours = here.execute("SELECT * FROM visits WHERE uid = ?", [visit["uid"]]).fetchone()
        if ours and ours["changed_at"] >= visit["changed_at"]:
            continue
        put_row(here, "visits", visit)
        if not ours or ours["is_deleted"]:
            added.visits += not visit["is_deleted"]
        elif visit["is_deleted"]:
            added.deleted_visits += 1
        else:  # the same CSV file may have been imported on both computers
            added.edited_visits += any(ours[name] != visit[name] for name in _SHOWN)
    for row in file.execute("SELECT * FROM visit_bankroll"):
        if not has_row(here, "visit_bankroll", "changed_at >= ?", row["changed_at"]):
            same = "start = ? AND risk = ?"
            added.took_bankroll = not has_row(here, "visit_bankroll", same, *row[2:])
            put_row(here, "visit_bankroll", row)
