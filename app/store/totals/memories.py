"""The coach's record. It follows from the answers, and is kept so that no page reads them all."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from sqlite3 import Connection

from pydantic import TypeAdapter

from upcard.engine.play.profile import Profile
from upcard.engine.training.coach.record.evidence import observe
from upcard.engine.training.coach.record.memory import Memory, PlayerRecord
from upcard.engine.training.coach.record.topics import Topic
from upcard.engine.training.grading.answers import Answer, Origin, Skill

_Given = Iterable[tuple[Answer, Profile, Origin, datetime]]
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


def remember_all(db: Connection, answers: _Given) -> None:
    for given in answers:
        with suppress(*_UNREADABLE):
            remember(db, *given)


def record_of_answers(answers: _Given) -> PlayerRecord:
    record = PlayerRecord()
    for given in answers:
        with suppress(*_UNREADABLE):
            record.add(*given)
    return record


def replace_record(db: Connection, record: PlayerRecord) -> None:
    db.execute("DELETE FROM topic_totals")
    for topic, by_lesson in record.memories.items():
        for lesson, memory in by_lesson.items():
            _save(db, topic, lesson, memory)


def _save(db: Connection, topic: Topic, lesson: str, memory: Memory) -> None:
    text = _MEMORY.dump_json(memory, exclude_defaults=True).decode()
    db.execute("REPLACE INTO topic_totals VALUES (?, ?, ?, ?)", [*topic, lesson, text])
