"""Today's practice: about ten minutes of what has changed, what costs most, and what is due."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import islice
from math import exp
from statistics import median
from typing import NamedTuple

from upcard.engine.training.coach.costs.leaks import Assessment, Leak
from upcard.engine.training.coach.record import topics
from upcard.engine.training.coach.record.memory import Memory
from upcard.engine.training.coach.record.topics import Topic
from upcard.engine.training.drills.registry import usual_kind
from upcard.engine.training.drills.sheets import MAX_QUESTIONS, Reason
from upcard.engine.training.grading.answers import Skill

SECONDS = 600

# The questions in one set of a skill that is practised as a whole. Any other topic gets one.
_SET_SIZES = {Skill.RUNNING_COUNT: 3, Skill.DECKS: 4, Skill.TRUE_COUNT: 5, Skill.BET: 5}
_LEVEL_STABILITIES = (3, 10, 30)  # days that a topic holds for before each next level is asked
_SECONDS_BETWEEN = 1.5  # to read a verdict and take in the next question
_SHARE_OF_PAR = 0.7  # taken for an answer, until the player has been timed
_WEAK, _HABIT = 0.1, 0.5  # rates of mistakes
_RUSTY_MISS_RATE, _RUSTY_TRAY = 0.05, 0.5  # of a player who has let these skills go
_GUESS, _RAREST_SLIP = 0.5, 0.001  # the chance of missing a forgotten close call, and a plain one
_TEMPTING_GAP = 0.12  # in bets: a play that gives up this much is a third as tempting
_FEWEST_OF_A_SKILL = 3  # topics
_LEAK_QUESTIONS = 14

# Each reason's first share of the time. What is left then goes round in the same order.
_SHARES = {
    Reason.CHANGED: 0.5,
    Reason.LEAK: 0.35,
    Reason.DUE: 0.4,
    Reason.NEW: 0.25,
    Reason.EXTRA: 0.0,
}


class Exercise(NamedTuple):
    """The questions on one topic, and the time that they should take."""

    topic: Topic
    reason: Reason
    level: int
    questions: int
    seconds: float


@dataclass(frozen=True)
class Practice:
    exercises: list[Exercise]

    @property
    def questions(self) -> int:
        return sum(exercise.questions for exercise in self.exercises)

    @property
    def minutes(self) -> float:
        return sum(exercise.seconds for exercise in self.exercises) / 60

    @property
    def by_reason(self) -> dict[Reason, list[Exercise]]:
        found = {why: [each for each in self.exercises if each.reason == why] for why in Reason}
        return {why: exercises for why, exercises in found.items() if exercises}


def todays_practice(assessment: Assessment, today: date) -> Practice:
    """Within each reason, the topics that put most money at risk come first."""
    planner = _Planner(assessment)
    wanted = planner.by_reason(today)
    # Every skill is there each day, for whatever reason, so that the skills are mixed.
    for skill in Skill:
        of_skill = (
            each for found in wanted.values() for each in found if each.topic.skill == skill
        )
        planner.take(islice(of_skill, _FEWEST_OF_A_SKILL), SECONDS)
    for reason, share in _SHARES.items():
        planner.take(wanted[reason], share * SECONDS - planner.spent[reason])
    for exercises in wanted.values():
        planner.take(exercises, SECONDS)
    leaks = assessment.leaks
    places = {case.topic: place for place, leak in enumerate(leaks) for case in leak.missed}
    wanted[Reason.LEAK].sort(key=lambda each: places[each.topic])  # as the leaks are listed
    return Practice([e for found in wanted.values() for e in found if e.topic in planner.taken])


def leak_practice(assessment: Assessment, leak: Leak) -> Practice:
    """A drill of one leak. The rest of its row comes too, so that no answer can be guessed."""
    planner, missed = _Planner(assessment), [case.topic for case in leak.missed]
    if leak.skill in _SET_SIZES:
        usual = usual_kind(leak.skill).questions
        return Practice([planner.exercise(missed[0], Reason.LEAK, usual)])
    times = Counter((missed * _LEAK_QUESTIONS)[:_LEAK_QUESTIONS])
    others = dict.fromkeys(case.topic for case in leak.errors if case.topic not in times)
    return Practice(
        [
            *(planner.exercise(topic, Reason.LEAK, number) for topic, number in times.items()),
            *(planner.exercise(topic, Reason.EXTRA, 1) for topic in others),
        ]
    )


class _Planner:
    """Ranks the topics, and keeps track of the time that those taken so far will need."""

    def __init__(self, assessment: Assessment) -> None:
        self.assessment = assessment
        self.memories, self.paces = assessment.memories, _paces(assessment.memories)
        self.taken: dict[Topic, Exercise] = {}
        self.spent: dict[Reason, float] = defaultdict(float)
        self.questions = 0

    def by_reason(self, today: date) -> dict[Reason, list[Exercise]]:
        """An exercise for every topic, each reason's most urgent first."""
        leaks, (costs, rates) = self.assessment.leaks, _costs_and_miss_rates(self.assessment)
        named = {leak.missed[0].topic for leak in self.assessment.costliest_leaks}
        named |= {c.topic for leak in leaks for c in leak.missed if rates[c.topic] >= _WEAK}
        ranked: dict[Reason, list[tuple[float, Exercise]]] = {reason: [] for reason in Reason}
        for topic, at_risk in _money_at_risk(self.assessment).items():
            memory, sets = self.memories.get(topic), 1
            if topic in self.assessment.changed:
                reason, urgency, sets = Reason.CHANGED, at_risk, 2
            elif topic in named:
                reason, urgency = Reason.LEAK, abs(costs[topic])
                is_costliest = topic == leaks[0].missed[0].topic
                sets += is_costliest or (rates[topic] >= _HABIT and topic.skill not in _SET_SIZES)
            elif memory:
                reason = Reason.DUE if memory.due <= today else Reason.EXTRA
                urgency = at_risk * (1 - memory.recall(today + timedelta(days=1)))
            else:
                reason, urgency = Reason.NEW, at_risk
            questions = sets * _SET_SIZES.get(topic.skill, 1)
            ranked[reason].append((urgency, self.exercise(topic, reason, questions)))
        return {
            reason: [exercise for _, exercise in sorted(found, key=lambda pair: -pair[0])]
            for reason, found in ranked.items()
        }

    def exercise(self, topic: Topic, reason: Reason, questions: int) -> Exercise:
        memory = self.memories.get(topic, Memory())
        level = 1 + sum(memory.stability >= days for days in _LEVEL_STABILITIES)
        kind = usual_kind(topic.skill)
        answering = self.paces.get(topic.skill, _SHARE_OF_PAR * kind.par[level - 1])
        seconds = _SECONDS_BETWEEN + answering + kind.dealing_seconds[level - 1]
        return Exercise(topic, reason, level, questions, questions * seconds)

    def take(self, exercises: Iterable[Exercise], seconds: float) -> None:
        """Add as many as fit in these seconds, and in what is left of the ten minutes."""
        seconds = min(seconds, SECONDS - sum(self.spent.values()))
        for each in exercises:
            fits = each.seconds <= seconds and self.questions + each.questions <= MAX_QUESTIONS
            if (fits or not self.taken) and each.topic not in self.taken:
                self.taken[each.topic] = each
                self.spent[each.reason] += each.seconds
                self.questions += each.questions
                seconds -= each.seconds


def _costs_and_miss_rates(assessment: Assessment) -> tuple[dict[Topic, float], dict[Topic, float]]:
    """Of each topic: what its mistakes cost an hour, and the rate of its most missed case."""
    costs, rates = defaultdict[Topic, float](float), defaultdict[Topic, float](float)
    for case, error in assessment.errors.cases.items():
        is_whole = case.topic.skill in _SET_SIZES and error.tally.answers
        rate = error.tally.mistakes / error.tally.answers if is_whole else error.rate
        rates[case.topic] = max(rates[case.topic], rate)
        costs[case.topic] += error.cost.value
    return costs, rates


def _money_at_risk(assessment: Assessment) -> dict[Topic, float]:
    """What each topic would cost an hour if it were forgotten, by how easy it is to get wrong."""
    prices, errors = assessment.prices, assessment.errors.cases
    # Whoever misses one hand of a row may well miss the rest of it.
    leaky = {c: leak.errors[leak.missed[0]].rate for leak in assessment.leaks for c in leak.errors}
    at_risk: dict[Topic, float] = defaultdict(float)
    for case, price in prices.cases.items():
        loss, error = abs(price.usual_loss), errors.get(case)
        gap = loss / price.stake if price.stake else 0
        chance = max(_GUESS * exp(-gap / _TEMPTING_GAP), _RAREST_SLIP, error.rate if error else 0)
        if error and not error.tally.answers:
            chance = max(chance, leaky.get(case, 0))
        elif error and error.tally.was_ever_missed:  # so the wrong play does tempt this player
            chance = max(chance, _GUESS)
        if case.topic.skill == Skill.TAGS:
            loss = abs(float(prices.miss_cost(price.times)))
        at_risk[case.topic] += loss * chance
    rusty = {
        topics.RUNNING_COUNT: float(prices.miss_cost(_RUSTY_MISS_RATE)),
        topics.TRAY: prices.tray_bias_cost(_RUSTY_TRAY),
    }
    taught = assessment.syllabus.lessons
    return at_risk | {topic: abs(cost) for topic, cost in rusty.items() if topic in taught}


def _paces(memories: Mapping[Topic, Memory]) -> dict[Skill, float]:
    """The seconds that this player usually takes to answer."""
    times = defaultdict(list)
    for topic, memory in memories.items():
        if memory.seconds is not None:
            times[topic.skill].append(memory.seconds)
    return {skill: median(seconds) for skill, seconds in times.items()}
