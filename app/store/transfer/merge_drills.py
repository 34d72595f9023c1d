"""Merge drills, and the tries at the path's steps that rest on them."""

from collections.abc import Iterator
from sqlite3 import Connection, Row

from upcard.app.store.marks import new_mark
from upcard.app.store.transfer.merging import END, Merge, address_for, holder
from upcard.app.store.transfer.tables import has_row, put_row


def drill_runs(file: Connection) -> Iterator[Row]:
    return file.execute("SELECT * FROM drill_runs ORDER BY started_at")


def quizzes(file: Connection) -> Iterator[Row]:
    """The tries that have no drill. The others go where their drill goes."""
    return file.execute(
        "SELECT * FROM step_tries WHERE id NOT IN (SELECT id FROM step_tries WHERE run NOT NULL)"
    )


def merge_drill(merge: Merge, run: Row) -> None:
    here, file, added = merge
    query = "SELECT id, trail, is_over FROM drill_runs WHERE lineage = ?"
    trails = {ours["id"]: _trail(ours) for ours in here.execute(query, [run["lineage"]])}
    if holder(trails, _trail(run)):
        return
    is_taken = has_row(here, "drill_runs", "id = ?", run["id"])
    address = address_for(added, trails, _trail(run), run["id"], is_taken)
    if address in trails:
        here.execute(
            "UPDATE drill_runs SET (trail, is_over, is_passed) = (?, ?, ?) WHERE id = ?",
            [run["trail"], run["is_over"], run["is_passed"], address],
        )
    else:
        added.drills += 1
        _add_drill(merge, run, address)
    for reply in file.execute("SELECT * FROM drill_replies WHERE run = ?", [run["id"]]):
        put_row(here, "drill_replies", reply, run=address)


def merge_quiz(merge: Merge, quiz: Row) -> None:
    """A quiz is named by its questions, and a pass beats a failure."""
    as_good = "(id, step) = (?, ?) AND is_passed >= ?"
    if not has_row(merge.here, "step_tries", as_good, quiz["id"], quiz["step"], quiz["is_passed"]):
        put_row(merge.here, "step_tries", quiz)
        merge.added.quizzes += 1


def _add_drill(merge: Merge, run: Row, address: str) -> None:
    here, file, _ = merge
    query = "SELECT * FROM step_tries WHERE id IN (SELECT id FROM step_tries WHERE run = ?)"
    tries = file.execute(query, [run["id"]]).fetchall()
    try_id = tries[0]["id"] if tries else None
    if try_id and has_row(here, "step_tries", "id = ?", try_id):
        try_id += f"-{new_mark()}"
    put_row(here, "drill_runs", run, id=address)
    for step in tries:
        put_row(here, "step_tries", step, id=try_id, run=step["run"] and address)


def _trail(run: Row) -> str:
    return str(run["trail"] + END * run["is_over"])
