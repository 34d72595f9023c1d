"""The coach's record, in `topic_totals`. It is kept so that no page has to read every answer."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from sqlite3 import Connection

from pydantic import TypeAdapter

from upcard.engine.play.profile import Profile
from upcard.engine.training.coach.record.evidence import observe
from upcard.engine.training.coach.record.lessons import Lesson, lesson_code, parse_lesson
from upcard.engine.training.coach.record.memory import Memory, PlayerRecord
from upcard.engine.training.coach.record.syllabus import syllabus_of
from upcard.engine.training.coach.record.topics import Topic
from upcard.engine.training.grading.answers import Answer, Origin, Skill
from upcard.engine.training.grading.items import item_code, parse_item

_StoredAnswers = Iterable[tuple[Answer, Profile, Origin, datetime]]
_MEMORY = TypeAdapter(Memory)
# An import may bring values of any type. Such an answer is kept, but teaches the coach nothing.
UNREADABLE = (ValueError, TypeError, AttributeError, ArithmeticError)


def load_record(db: Connection) -> PlayerRecord:
    record = PlayerRecord()
    for skill, item, lesson, memory in db.execute("SELECT * FROM topic_totals"):
        by_lesson = record.memories.setdefault(Topic(Skill(skill), parse_item(item)), {})
        by_lesson[parse_lesson(skill, lesson)] = _MEMORY.validate_json(memory)
    return record


def remember(
    db: Connection, answer: Answer, profile: Profile, origin: Origin, at: datetime
) -> None:
    """Add an answer that has just been stored."""
    if seen := observe(answer, syllabus_of(profile), origin):
        key = _key(seen.case.topic, seen.lesson)
        query = "SELECT memory FROM topic_totals WHERE (skill, item, lesson) = (?, ?, ?)"
        found = db.execute(query, key).fetchone()
        memory = _MEMORY.validate_json(found[0]) if found else Memory()
        memory.add(seen, at)
        _save(db, key, memory)


def remember_all(db: Connection, answers: _StoredAnswers) -> None:
    for given in answers:
        with suppress(*UNREADABLE):
            remember(db, *given)


def built_record(answers: _StoredAnswers) -> PlayerRecord:
    """A record built from nothing, in memory. Hashing a profile is slow, so it is seldom done."""
    record = PlayerRecord()
    for profile, run in groupby(answers, key=itemgetter(1)):
        syllabus = syllabus_of(profile)
        for answer, _, origin, at in run:
            with suppress(*UNREADABLE):
                record.add(answer, syllabus, origin, at)
    return record


def replace_record(db: Connection, record: PlayerRecord) -> None:
    db.execute("DELETE FROM topic_totals")
    for topic, by_lesson in record.memories.items():
        for lesson, memory in by_lesson.items():
            _save(db, _key(topic, lesson), memory)


def _key(topic: Topic, lesson: Lesson) -> tuple[str, str, str]:
    return topic.skill, item_code(topic.item), lesson_code(topic.skill, lesson)


def _save(db: Connection, key: tuple[str, str, str], memory: Memory) -> None:
    text = _MEMORY.dump_json(memory, exclude_defaults=True).decode()
    db.execute("REPLACE INTO topic_totals VALUES (?, ?, ?, ?)", [*key, text])
