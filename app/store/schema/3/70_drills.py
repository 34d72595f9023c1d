"""Sheets hold no words, addresses or angles, and replies are kept as codes rather than as typed."""

import json
from contextlib import suppress
from sqlite3 import Connection
from typing import Any

from upcard.engine.errors import InputError
from upcard.engine.training.grading.replies import Stated

REASONS = {"Keeping sharp": "extra"}
TABLES = {"Hard totals": "hard", "Soft totals": "soft", "Pairs": "pairs"}
# The range of a tray's degrees from the side and from above: at levels 1 and 2, and at the others.
USUAL_SEAT, ANY_SEAT = ((18, 30), (10, 16)), ((-45, 45), (4, 36))
# A run that version 2 could not read either is kept as it is.
UNREADABLE = (LookupError, TypeError, AttributeError, InputError)


def migrate(db: Connection) -> None:
    db.execute("ALTER TABLE drill_runs ADD home TEXT")
    for (run,) in db.execute("SELECT id FROM drill_runs").fetchall():
        with suppress(*UNREADABLE):
            convert_run(db, run)


def convert_run(db: Connection, run: str) -> None:
    sheet = json.loads(db.execute("SELECT sheet FROM drill_runs WHERE id = ?", [run]).fetchone()[0])
    query = "SELECT number, reply FROM drill_replies WHERE run = ? AND reply NOT NULL"
    codes = [
        (reply_code(sheet["questions"][number]["form"], typed), run, number)
        for number, typed in db.execute(query, [run])
    ]
    home = sheet.pop("home")
    del sheet["title"], sheet["ending"]  # the run's title is a column, and its try names the run
    sheet["reasons"] = [REASONS.get(reason, reason.lower()) for reason in sheet["reasons"]]
    if sheet["plan"] and sheet["plan"]["item"] == "insurance":
        sheet["plan"]["item"] = "index insurance"
    for question in sheet["questions"]:
        convert_question(question)
    text = json.dumps(sheet, ensure_ascii=False, separators=(",", ":"))
    query = "UPDATE drill_runs SET (sheet, home) = (?, nullif(?, '/drills')) WHERE id = ?"
    db.execute(query, [text, home, run])
    db.executemany("UPDATE drill_replies SET reply = ? WHERE (run, number) = (?, ?)", codes)


def reply_code(form: str, typed: str) -> str:
    if form == "play":
        return typed.strip().lower()
    if form == "chart":
        return ",".join(code.strip().capitalize() for code in typed.split(","))
    if form == "bet":
        return "bet:" + typed.strip().lower().replace("sit out", "0")
    return str(Stated.parse(typed))


def convert_question(question: dict[str, Any]) -> None:
    form = question.pop("form")
    if question.get("depth"):
        question["depth"] = converted_depth(question["depth"], any_seat=question["level"] > 2)
    if form == "chart":
        question["table"] = TABLES[question.pop("title")]
    if form == "play":
        count, running, depth = (question.pop(key) for key in ("count", "running", "depth"))
        if depth or count is not None:
            question |= {"count": running if depth else count, "depth": depth}


def converted_depth(depth: dict[str, Any], any_seat: bool) -> dict[str, Any]:
    ranges = zip(("turn", "tilt"), ANY_SEAT if any_seat else USUAL_SEAT, strict=True)
    tray = {
        "marked": depth["marked"],
        "tolerant": depth["tolerant"],
        "any_seat": any_seat,
        "viewpoint": [(depth[angle] - least) / (most - least) for angle, (least, most) in ranges],
    }
    return {"unseen": depth["unseen"], "tray": tray if depth["as_tray"] else None}
