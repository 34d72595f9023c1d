"""The player's record on one topic: recent answers, fading, and when it is next due (FSRS)."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time
from math import sqrt

from fsrs import Card, Rating, Scheduler, State

from upcard.engine.play.profile import Profile
from upcard.engine.training.coach.record.evidence import FAR, NEAR, Observation, Pace, observe
from upcard.engine.training.coach.record.topics import Topic, lessons
from upcard.engine.training.grading.answers import Answer, Origin, Skill

HALF_LIFE_DAYS = 60
ON_RECORD = 0.25  # what is left of a mistake when it stops being held against the player

# About how many answers a tally remembers. A skill's tally has to measure rarer slips.
_CELL_SPAN, _SKILL_SPAN = 30, 150
_WHOLE_SKILLS = (Skill.RUNNING_COUNT, Skill.DECKS, Skill.TRUE_COUNT, Skill.BET)
_TIMED_SPAN = 4
_FORGOTTEN = 0.02
_FAR_ASTRAY = 0.3  # of the times that a count is out, about the most that it is a long way out
_CHANCE_DEVIATIONS = 3
_SHORTEST_CURE = 5
_FLUKE = 0.005  # a run of right answers that is rarer than this at the old rate is a cure

_SCHEDULER = Scheduler(
    learning_steps=(), relearning_steps=(), maximum_interval=180, enable_fuzzing=False
)
_RATINGS = {Pace.SLOW: Rating.Hard, Pace.USUAL: Rating.Good, Pace.QUICK: Rating.Easy}


@dataclass(slots=True)
class RecentReplies:
    """Replies, each with the weight that is left of it."""

    right: dict[str, float] = field(default_factory=dict)
    wrong: dict[str, float] = field(default_factory=dict)
    streak: int = 0
    missed_on: date | None = None
    missed_share: float = 0.0  # as it stood on that day

    @property
    def answers(self) -> float:
        return sum(self.right.values()) + self.mistakes

    @property
    def mistakes(self) -> float:
        return sum(self.wrong.values())

    def add(self, reply: str, is_right: bool, day: date, span: int) -> None:
        self.fade(1 - 1 / span)
        replies = self.right if is_right else self.wrong
        replies[reply] = replies.get(reply, 0.0) + 1
        self.streak = self.streak + 1 if is_right else 0
        if not is_right:
            self.missed_on, self.missed_share = day, self.mistakes / (self.answers + 1)
        elif self._is_cured(day):
            kept = min(self.streak / sum(self.right.values()), 1)
            self.wrong = {}
            self.fade(kept)

    def fade(self, kept: float) -> None:
        self.right, self.wrong = (
            {reply: kept * weight for reply, weight in replies.items() if weight > _FORGOTTEN}
            for replies in (self.right, self.wrong)
        )

    def settled(self, astray: float) -> "RecentReplies":
        """Less the mistakes that a count which is out this share of the time would explain."""
        settled = replace(self, right=dict(self.right), wrong={})
        excused = {}
        for mark, share in ((NEAR, astray), (FAR, astray * _FAR_ASTRAY)):
            doubtful = sum(weight for reply, weight in self.wrong.items() if reply[0] == mark)
            expected = share * self.answers
            is_explained = expected and doubtful <= 1 + expected + _CHANCE_DEVIATIONS * sqrt(
                expected
            )
            excused[mark] = 1 if is_explained else expected / (doubtful or 1)
        for marked, weight in self.wrong.items():
            reply, share = marked.lstrip(NEAR + FAR), excused.get(marked[0], 0)
            for replies, part in ((settled.right, share), (settled.wrong, 1 - share)):
                if part:
                    replies[reply] = replies.get(reply, 0.0) + part * weight
        return settled

    def _is_cured(self, day: date) -> bool:
        """Right answers just after a correction prove little, so a cure has to last a night."""
        slept = self.missed_on is not None and day > self.missed_on
        is_long = self.streak >= _SHORTEST_CURE and (1 - self.missed_share) ** self.streak < _FLUKE
        return bool(self.wrong) and slept and is_long


@dataclass(slots=True)
class Memory:
    parts: dict[str, RecentReplies] = field(default_factory=dict)
    last_at: datetime | None = None
    rating: Rating | None = None  # the lowest on the day of `last_at`
    stability: float = 0.0  # days until the chance of recall has fallen to 90%
    difficulty: float = 0.0
    due: date = date.min
    seconds: float | None = None  # that an answer has lately taken

    def add(self, seen: Observation, at: datetime) -> None:
        """A day's first answer is its review. After that, only its first miss is one."""
        day = at.date()
        days = max((day - self.last_at.date()).days, 0) if self.last_at else 0
        for tally in self.parts.values() if days else ():
            tally.fade(0.5 ** (days / HALF_LIFE_DAYS))
        span = _SKILL_SPAN if seen.case.topic.skill in _WHOLE_SKILLS else _CELL_SPAN
        self.parts.setdefault(seen.case.part, RecentReplies()).add(
            seen.reply, seen.is_right, day, span
        )
        rating = _RATINGS[seen.pace] if seen.is_right else Rating.Again
        if days or not self.last_at or rating == Rating.Again != self.rating:
            card, _ = _SCHEDULER.review_card(self._card(), rating, _midnight(day))
            self.stability, self.difficulty = card.stability or 0.0, card.difficulty or 0.0
            self.rating, self.due = rating, card.due.date()
        if seen.seconds is not None:
            usual = self.seconds or seen.seconds
            self.seconds = usual + (seen.seconds - usual) / _TIMED_SPAN
        self.last_at = at

    def recall(self, day: date) -> float:
        """The chance of remembering it on this day."""
        return _SCHEDULER.get_card_retrievability(self._card(), _midnight(day))

    def _card(self) -> Card:
        if not self.last_at:
            return Card(card_id=0)
        return Card(
            card_id=0,
            state=State.Review,
            stability=self.stability,
            difficulty=self.difficulty,
            last_review=_midnight(self.last_at.date()),
        )


@dataclass
class PlayerRecord:
    """All that is known of one player, under any rules and counts: by topic, then lesson."""

    memories: dict[Topic, dict[str, Memory]] = field(default_factory=dict)

    def add(self, answer: Answer, profile: Profile, origin: Origin, at: datetime) -> None:
        if seen := observe(answer, profile, origin):
            by_lesson = self.memories.setdefault(seen.case.topic, {})
            by_lesson.setdefault(seen.lesson, Memory()).add(seen, at)

    def holding(self, profile: Profile) -> Mapping[Topic, Memory]:
        """What was learnt that is still right for this profile."""
        taught = lessons(profile).items()
        found = ((topic, self.memories.get(topic, {}).get(lesson)) for topic, lesson in taught)
        return {topic: memory for topic, memory in found if memory}

    def changed(self, profile: Profile) -> dict[Topic, str]:
        """The topics last practised with another right answer than this profile's, and that one."""
        found = {}
        for topic, lesson in lessons(profile).items():
            answered = self.memories.get(topic, {}).items()
            times = [
                (m.last_at.timestamp(), old == lesson, old) for old, m in answered if m.last_at
            ]
            # A counter's index for insurance is no business of the basic goal, which never insures.
            is_shown = profile.is_counting or topic.skill == Skill.CHART
            if times and is_shown and (latest := max(times)[-1]) != lesson:
                found[topic] = latest
        return found


def _midnight(day: date) -> datetime:
    """FSRS works in whole days of UTC, so it is given the player's own calendar days as those."""
    return datetime.combine(day, time(), UTC)
