"""Grade a reply to any question."""

from dataclasses import replace
from typing import assert_never

from upcard.engine.play.profile import Profile
from upcard.engine.training.drills import mark_counts, mark_plays, questions
from upcard.engine.training.drills.markings import Marking
from upcard.engine.training.drills.questions import Question
from upcard.engine.training.drills.stand_ins import fitted


def mark(
    question: Question, reply: str | None, profile: Profile, seconds: float | None = None
) -> Marking:
    """A reply of None means that time ran out. One that cannot be read raises `InputError`."""
    marking = _marked(question, reply, fitted(profile, question.kind))
    given = sum(answer.scored for answer in marking.answers) or 1
    each = None if seconds is None else seconds / given
    asked = {"drill": question.kind.value, "level": question.level}
    answers = (
        replace(answer, seconds=each, details={**asked, **answer.details})
        for answer in marking.answers
    )
    return replace(marking, answers=tuple(answers))


def _marked(question: Question, reply: str | None, profile: Profile) -> Marking:
    match question:
        case questions.PlayQuestion():
            return mark_plays.mark_play(question, reply, profile)
        case questions.ChartQuestion():
            return mark_plays.mark_chart(question, reply, profile)
        case questions.IndexQuestion():
            return mark_plays.mark_index(question, reply, profile)
        case questions.TagQuestion():
            return mark_counts.mark_tag(question, reply, profile)
        case questions.CountQuestion():
            return mark_counts.mark_count(question, reply, profile)
        case questions.DecksQuestion():
            return mark_counts.mark_decks(question, reply, profile)
        case questions.ConversionQuestion():
            return mark_counts.mark_conversion(question, reply, profile)
        case questions.BetQuestion():
            return mark_counts.mark_bet(question, reply, profile)
    assert_never(question)
