"""A run: a list of questions, of one kind or mixed, with the replies so far."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import inf
from random import Random
from statistics import median
from typing import NamedTuple

from pydantic import Field

from upcard.engine.common.validation import Frozen
from upcard.engine.errors import InputError
from upcard.engine.play.profile import Profile
from upcard.engine.strategy.position import Position
from upcard.engine.training.drills.catalogue import (
    FLASHED_KINDS,
    LEVELS,
    PACES,
    PASS_MARK,
    VARIANTS,
    Focus,
    Kind,
    Variant,
)
from upcard.engine.training.drills.choosing import questions
from upcard.engine.training.drills.deal_plays import neighbours
from upcard.engine.training.drills.dealing import ItemRecord
from upcard.engine.training.drills.marking import mark
from upcard.engine.training.drills.markings import Marking
from upcard.engine.training.drills.questions import Level, Question
from upcard.engine.training.grading.answers import Origin

MAX_QUESTIONS = 200
FASTEST_PACE, SLOWEST_PACE = 0.1, 5.0
DRILLS_HOME = "/drills"
_ITEM_QUESTIONS = 10


class DrillPlan(Frozen):
    """A run of one kind, as the player sets it up."""

    kind: Kind
    level: Level = 1
    length: int | None = Field(default=None, ge=1, le=MAX_QUESTIONS)
    item: str = Field(default="", max_length=40)
    pace: float | None = Field(default=None, ge=FASTEST_PACE, le=SLOWEST_PACE)
    timed: bool = False
    strict: bool = False  # no tolerance for a tray judged a step off

    @property
    def has_one_item(self) -> bool:
        return self.item not in tuple(Focus)

    @property
    def variant(self) -> Variant:
        return VARIANTS[self.kind]

    @property
    def size(self) -> int:
        if self.kind == Kind.CHART:
            return 1 if self.item else self.variant.questions
        return self.length or (_ITEM_QUESTIONS if self.has_one_item else self.variant.questions)

    @property
    def level_pace(self) -> float | None:
        """Seconds a card, for a kind whose cards are dealt at a set pace."""
        return PACES[self.level - 1] if self.kind in FLASHED_KINDS else None

    @property
    def is_short(self) -> bool:
        return self.kind != Kind.CHART and (self.length or inf) < self.variant.questions

    @property
    def is_slowed(self) -> bool:
        return (self.pace or 0) > (self.level_pace or inf)

    @property
    def is_eased(self) -> bool:
        """Whether it asks less than its level does, so that it cannot pass the level."""
        return bool(self.item) or self.is_short or self.is_slowed

    def in_full(self, level: int) -> "DrillPlan":
        """At this level, without whatever would ease it."""
        plan = self.model_copy(update={"level": level, "item": ""})
        eased = {"length": plan.is_short, "pace": plan.is_slowed}
        return plan.model_copy(update={name: None for name in eased if eased[name]})


class Sheet(Frozen):
    """What a run asks. It is made from a `plan`, or put together from any questions."""

    title: str
    profile: Profile
    questions: tuple[Question, ...] = Field(min_length=1, max_length=MAX_QUESTIONS)
    reasons: tuple[str, ...] = ()  # why each question is asked, if the run says so
    origin: Origin = Origin.DRILL
    timed: bool = False  # a question is missed once its par time is up
    plan: DrillPlan | None = None
    home: str = DRILLS_HOME  # the page that the run belongs to
    ending: str | None = None  # a page to show at the end, in place of the summary


class Reply(NamedTuple):
    text: str | None  # None if time ran out
    seconds: float | None


class Score(NamedTuple):
    asked: int
    right: int
    cost: float
    seconds: float | None  # the median for a question
    best_streak: int

    @property
    def accuracy(self) -> float | None:
        return self.right / self.asked if self.asked else None


@dataclass(frozen=True)
class DrillRun:
    id: str
    sheet: Sheet
    replies: tuple[Reply, ...] = ()
    outcomes: tuple[bool, ...] = ()  # whether each reply was right
    stopped: bool = False

    @property
    def is_over(self) -> bool:
        return self.stopped or len(self.replies) == len(self.sheet.questions)

    def marking(self, number: int) -> Marking:
        reply = self.replies[number]
        return mark(self.sheet.questions[number], reply.text, self.sheet.profile, reply.seconds)

    @cached_property
    def markings(self) -> list[Marking]:
        return list(map(self.marking, range(len(self.replies))))

    @cached_property
    def score(self) -> Score:
        answers = [answer for marking in self.markings for answer in marking.answers]
        times = [reply.seconds for reply in self.replies if reply.seconds is not None]
        streak = best = 0
        for answer in answers:
            streak = streak + 1 if answer.right else 0
            best = max(best, streak)
        return Score(
            asked=len(answers),
            right=sum(answer.right for answer in answers),
            cost=sum(marking.cost for marking in self.markings),
            seconds=median(times) if times else None,
            best_streak=best,
        )

    @property
    def par(self) -> float:
        return median(question.par for question in self.sheet.questions)

    @property
    def is_quick(self) -> bool:
        """Whether the median time is within par. A reply that has no time counts as slow."""
        times = [inf if reply.seconds is None else reply.seconds for reply in self.replies]
        return median(times or [inf]) <= self.par

    @property
    def is_up_to_the_mark(self) -> bool:
        """Finished, accurate enough, and within the par time."""
        finished = len(self.replies) == len(self.sheet.questions)
        return finished and (self.score.accuracy or 0) >= PASS_MARK and self.is_quick

    @property
    def is_eased(self) -> bool:
        return self.sheet.plan is not None and self.sheet.plan.is_eased

    @property
    def passed(self) -> bool:
        return self.is_up_to_the_mark and not self.is_eased

    @property
    def next_plan(self) -> DrillPlan | None:
        """After a good run: the next level, or if this one was eased, the same level in full."""
        plan = self.sheet.plan
        if not plan or not self.is_up_to_the_mark:
            return None
        level = plan.level if plan.is_eased else plan.level + 1
        return plan.in_full(level) if level in LEVELS else None

    def misses(self) -> Sheet:
        """The questions that were missed, to try again outside the statistics."""
        asked = zip(self.sheet.questions, self.outcomes, strict=False)
        missed = tuple(question for question, was_right in asked if not was_right)
        if not missed:
            raise InputError("Nothing was missed in this run.")
        fields = {"title": "Another try", "origin": Origin.RETRY, "plan": None, "ending": None}
        return self.sheet.model_copy(update={**fields, "questions": missed, "reasons": ()})


def planned_sheet(
    plan: DrillPlan,
    profile: Profile,
    random: Random,
    history: Mapping[str, ItemRecord] | None = None,
) -> Sheet:
    def deal(item: str, number: int) -> list[Question]:
        stream = questions(
            profile, plan.kind, plan.level, random,
            item=item, history=history, pace=plan.pace, tolerant=not plan.strict,
        )  # fmt: skip
        return list(islice(stream, number))

    dealt = deal(plan.item, plan.size)
    if plan.kind == Kind.HANDS and plan.has_one_item:
        # The same cell every time would be answered without a look, so its neighbours join it.
        others = neighbours(Position.parse(plan.item))
        for place in random.sample(range(1, plan.size), plan.size // 2 if others else 0):
            dealt[place : place + 1] = deal(str(random.choice(others)), 1)
    return Sheet(
        title=plan.variant.name,
        profile=profile,
        questions=tuple(dealt),
        timed=plan.timed,
        plan=plan,
    )
