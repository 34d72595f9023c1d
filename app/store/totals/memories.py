"""The coach's record. It follows from the answers, and is kept so that no page reads them all."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from sqlite3 import Connection, Row
from typing import Any

from pydantic import TypeAdapter

from upcard.app.store.settings.profiles import parsed_profile
from upcard.engine.play.profile import Profile
from upcard.engine.training.coach.record.evidence import observe
from upcard.engine.training.coach.record.memory import Memory, PlayerRecord
from upcard.engine.training.coach.record.topics import Topic
from upcard.engine.training.grading.answers import Answer, Origin, Skill

_MEMORY = TypeAdapter(Memory)
# An import may bring values of any type. Such an answer is kept, but teaches the coach nothing.
_UNREADABLE = (ValueError, TypeError, AttributeError, ArithmeticError)


def load_record(db: Connection) -> PlayerRecord:
    record = PlayerRecord()
    for skill, item, lesson, memory in db.execute("SELECT * FROM topic_totals"):
        by_lesson = record.memories.setdefault(Topic(Skill(skill), item), {})
        by_lesson[lesson] = _MEMORY.validate_json(memory)
    return record


def remember(
    db: Connection, answer: Answer, profile: Profile, origin: Origin, at: datetime
) -> None:
    """Take in an answer that has just been stored."""
    if seen := observe(answer, profile, origin):
        query = "SELECT memory FROM topic_totals WHERE (skill, item, lesson) = (?, ?, ?)"
        found = db.execute(query, [*seen.case.topic, seen.lesson]).fetchone()
        memory = _MEMORY.validate_json(found[0]) if found else Memory()
        memory.add(seen, at)
        _save(db, seen.case.topic, seen.lesson, memory)


def remember_stored(db: Connection, where: str, *values: object) -> None:
    """Take in the answers chosen by `where`."""
    for given in _stored_answers(db, where, *values):
        with suppress(*_UNREADABLE):
            remember(db, *given)


def record_of_answers(db: Connection) -> PlayerRecord:
    record = PlayerRecord()
    for given in _stored_answers(db, "NOT is_held"):
        with suppress(*_UNREADABLE):
            record.add(*given)
    return record


def replace_record(db: Connection, record: PlayerRecord) -> None:
    db.execute("DELETE FROM topic_totals")
    for topic, by_lesson in record.memories.items():
        for lesson, memory in by_lesson.items():
            _save(db, topic, lesson, memory)


def _stored_answers(
    db: Connection, where: str, *values: object
) -> Iterator[tuple[Answer, Profile, Origin, datetime]]:
    """The scored ones, in the order that they were given."""
    profiles = dict(db.execute("SELECT digest, profile FROM answer_profiles"))
    query = f"SELECT * FROM answers WHERE is_scored AND {where} ORDER BY julianday(at), id"
    for row in db.execute(query, values):
        with suppress(*_UNREADABLE):
            profile = parsed_profile(profiles[row["profile_digest"]])
            yield _answer(row), profile, Origin(row["origin"]), datetime.fromisoformat(row["at"])


def _save(db: Connection, topic: Topic, lesson: str, memory: Memory) -> None:
    text = _MEMORY.dump_json(memory, exclude_defaults=True).decode()
    db.execute("REPLACE INTO topic_totals VALUES (?, ?, ?, ?)", [*topic, lesson, text])


def _answer(row: Row) -> Answer:
    texts = {name: row[name] for name in ("item", "question", "given", "expected")}
    numbers = {
        name: None if row[name] is None else float(row[name])
        for name in ("seconds", "count", "error", "cards")
    }
    fields: dict[str, Any] = {**texts, **numbers, "details": json.loads(row["details"])}
    return Answer(skill=Skill(row["skill"]), right=bool(row["is_right"]), **fields)
