"""Runs of drill questions, and the replies to them."""

import secrets
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from sqlite3 import Connection
from typing import NamedTuple

from upcard.app.store.history.answers import record_answer
from upcard.app.store.marks import new_mark
from upcard.engine.common.validation import checked
from upcard.engine.training.drills.catalogue import Kind
from upcard.engine.training.drills.deal_plays import INSURANCE_ITEM
from upcard.engine.training.drills.dealing import ItemRecord
from upcard.engine.training.drills.markings import Marking
from upcard.engine.training.drills.runs import DRILLS_HOME, DrillPlan, DrillRun, Reply, Sheet
from upcard.engine.training.drills.stand_ins import fitted
from upcard.engine.training.grading.answers import Skill

_ID_BYTES = 8


class Unfinished(NamedTuple):
    id: str
    title: str
    answered: int
    questions: int


def start_run(db: Connection, sheet: Sheet) -> DrillRun:
    run, plan = DrillRun(secrets.token_hex(_ID_BYTES), sheet), sheet.plan
    is_whole_drill = plan and not plan.has_one_item
    kind_and_level = (plan.kind, plan.level) if plan and is_whole_drill else (None, None)
    now, text = datetime.now(UTC).isoformat(timespec="microseconds"), sheet.model_dump_json()
    db.execute(
        "INSERT INTO drill_runs VALUES (?, ?, ?, ?, ?, ?, 0, 0, ?, ?, '')",
        [run.id, now, sheet.title, *kind_and_level, len(sheet.questions), text, run.id],
    )
    return run


def find_run(db: Connection, run_id: str) -> DrillRun | None:
    found = db.execute("SELECT sheet, is_over FROM drill_runs WHERE id = ?", [run_id]).fetchone()
    if not found:
        return None
    query = "SELECT * FROM drill_replies WHERE run = ? ORDER BY number"
    rows = db.execute(query, [run_id]).fetchall()
    replies = tuple(Reply(row["reply"], row["seconds"]) for row in rows)
    outcomes = tuple(bool(row["is_right"]) for row in rows)
    return DrillRun(
        run_id, _parsed_sheet(found["sheet"]), replies, outcomes, bool(found["is_over"])
    )


def add_reply(db: Connection, run: DrillRun, reply: Reply, marking: Marking) -> DrillRun:
    """Record the reply to the run's next question. The run must have been read in this write."""
    number, sheet = len(run.replies), run.sheet
    db.execute(
        "INSERT INTO drill_replies VALUES (?, ?, ?, ?, ?)",
        [run.id, number, *reply, marking.is_right],
    )
    db.execute("UPDATE drill_runs SET trail = trail || ? WHERE id = ?", [new_mark(), run.id])
    profile = fitted(sheet.profile, sheet.questions[number].kind)
    for part, answer in enumerate(marking.answers):
        place = f"{run.id}/{number}/{part}"
        record_answer(db, answer.typed(), answer.question, profile, sheet.origin, place)
    run = replace(run, replies=(*run.replies, reply), outcomes=(*run.outcomes, marking.is_right))
    if run.is_over:
        end_run(db, run)
    return run


def end_run(db: Connection, run: DrillRun) -> None:
    query = "UPDATE drill_runs SET is_over = 1, is_passed = ? WHERE id = ?"
    db.execute(query, [run.passed, run.id])


def latest_unfinished(db: Connection) -> Unfinished | None:
    """The last run that was started, if it was begun and left."""
    row = db.execute(
        """SELECT id, title, (SELECT count(*) FROM drill_replies WHERE run = id), questions, is_over
        FROM drill_runs ORDER BY started_at DESC LIMIT 1"""
    ).fetchone()
    return Unfinished(*row[:-1]) if row and not row["is_over"] else None


def levels_passed(db: Connection) -> dict[Kind, int]:
    """The highest level passed in each kind, or 0."""
    query = """SELECT json_extract(sheet, '$.plan') FROM drill_runs WHERE is_passed AND kind = ?
        ORDER BY level DESC"""
    found = {}
    for kind in Kind:
        plans = (checked(DrillPlan, row[0]) for row in db.execute(query, [kind]))
        # Schema 2 marked eased runs as passed too.
        found[kind] = next((plan.level for plan in plans if not plan.is_eased), 0)
    return found


def latest_plan(db: Connection, kinds: tuple[Kind, ...]) -> DrillPlan | None:
    """How the player last set up a run of one of these kinds. A lesson sets up its own."""
    query = """SELECT started_at, json_extract(sheet, '$.plan') FROM drill_runs
        WHERE kind = ? AND json_extract(sheet, '$.home') = ? ORDER BY started_at DESC LIMIT 1"""
    found = [tuple(row) for kind in kinds for row in db.execute(query, [kind, DRILLS_HOME])]
    return checked(DrillPlan, max(found)[1]) if found else None


def history(db: Connection, profile: str, kind: Kind) -> dict[str, ItemRecord]:
    """One profile's record on the items that this kind of question asks about."""
    skills = (Skill.CHART,) * 2 if kind == Kind.HANDS else (Skill.DEVIATION, Skill.INSURANCE)
    rows = db.execute(
        """SELECT item, sum(answers), sum(wrong), sum(unit_cost) FROM item_totals
        WHERE skill IN (?, ?) AND profile = ? GROUP BY item""",
        [*skills, profile],
    )
    return {item or INSURANCE_ITEM: ItemRecord(*record) for item, *record in rows}


@lru_cache(maxsize=32)
def _parsed_sheet(text: str) -> Sheet:
    return checked(Sheet, text)
