"""Dealing the questions of a practice."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import count, islice, product
from math import ceil
from random import Random

from upcard.engine.game.cards import ACE, rank_of
from upcard.engine.game.hand import Hand
from upcard.engine.strategy.position import Position
from upcard.engine.training.coach.costs.leaks import Assessment
from upcard.engine.training.coach.practice.schedule import Exercise, Practice
from upcard.engine.training.coach.record.topics import Case, CasePart, Topic
from upcard.engine.training.drills.catalogue import Kind
from upcard.engine.training.drills.choosing import asking_about, questions_for
from upcard.engine.training.drills.deal_plays import hand_of_length, play_question
from upcard.engine.training.drills.dealing import DrillRequest, ShoePoint, hand_in, sampled_moments
from upcard.engine.training.drills.questions import Question
from upcard.engine.training.drills.runs import Sheet
from upcard.engine.training.grading.answers import Origin, Skill
from upcard.engine.training.grading.items import item_code

HOME = "/progress"

_OFFSETS = (-3, -2, -1, 0, 1, 2)  # from an index
_WEAK_CASE_WEIGHT = 6
_LONGER_HAND_WEIGHT = 0.3
_SAMPLED_SHOES = 4


def practice_sheet(title: str, practice: Practice, assessment: Assessment, random: Random) -> Sheet:
    """Each topic's questions are spread over the whole run, so the skills are mixed."""
    dealer, placed = _QuestionDealer(assessment, random), []
    for exercise in practice.exercises:
        start = random.random()
        for number, question in enumerate(islice(dealer.ask(exercise), exercise.questions)):
            placed.append(((number + start) / exercise.questions, question, exercise.reason))
    placed.sort(key=lambda entry: entry[0])
    return Sheet(
        title=title,
        profile=assessment.profile,
        questions=tuple(question for _, question, _ in placed),
        reasons=tuple(str(reason) for _, _, reason in placed),
        origin=Origin.PRACTICE,
        home=HOME,
    )


class _QuestionDealer:
    def __init__(self, assessment: Assessment, random: Random) -> None:
        self.assessment, self.random = assessment, random
        self.profile, self.syllabus = assessment.profile, assessment.syllabus
        self.request = DrillRequest(kind=Kind.HANDS, level=1, profile=self.profile, random=random)

    def ask(self, exercise: Exercise) -> Iterator[Question]:
        skill, item = exercise.topic
        request = replace(self.request, kind=asking_about(skill, "")[0], level=exercise.level)
        if skill == Skill.INSURANCE:
            return (self._insurance(request) for _ in count())
        if cell := exercise.topic.cell:
            return (self._play(request, skill, cell) for _ in count())
        moments = None if skill in (Skill.TAGS, Skill.RUNNING_COUNT) else self._shoe_points
        return questions_for(replace(request, item=item_code(item), moments=moments))

    @cached_property
    def _shoe_points(self) -> list[ShoePoint]:
        return sampled_moments(self.request, _SAMPLED_SHOES)

    def _play(self, request: DrillRequest, skill: Skill, cell: Position) -> Question:
        topic, syllabus = Topic(skill, cell), self.syllabus
        counts: list[float | None] = [None]
        if skill == Skill.DEVIATION:
            lines = syllabus.index_lessons[cell].by_length
            counts = [at for line in lines for index, _ in line.changes for at in self._near(index)]
        ways = list(product(syllabus.lengths(cell), counts))
        cases = {way: syllabus.play_case(cell, *way) for way in ways}
        # Longer hands are asked for where they have a play of their own.
        weights = [
            self._weight(case)
            if case.topic == topic and (length == "dealt" or case != cases["dealt", at])
            else 0
            for (length, at), case in cases.items()
        ]
        length, at = self.random.choices(list(cases), weights)[0] if any(weights) else ways[0]
        hand = hand_in(request, cell, length != "dealt")
        hits_from = syllabus.system.chart.cell(cell).hits_from
        if hits_from and length == "near_charlie":
            hand = hand_of_length(request, cell, hits_from)
        elif hits_from and len(hand.ranks) >= hits_from:
            hand = hand_of_length(request, cell, hits_from - 1)
        return play_question(request, hand, cell.upcard).model_copy(update={"count": at})

    def _insurance(self, request: DrillRequest) -> Question:
        index, at = self.syllabus.insurance_index, None
        if index is not None:
            counts = self._near(index)
            weights = [self._weight(self.syllabus.insurance_case(at)) for at in counts]
            at = self.random.choices(counts, weights)[0]
        else:
            request = replace(request, kind=Kind.HANDS)
        shoe = request.new_shoe()
        hand = Hand((rank_of(shoe.draw()), rank_of(shoe.draw())))
        return play_question(request, hand, ACE).model_copy(update={"insurance": True, "count": at})

    def _near(self, index: float) -> list[float | None]:
        return [self.profile.count.rounded(ceil(index) + offset) for offset in _OFFSETS]

    def _weight(self, case: Case) -> float:
        """The cases of a topic that the player misses come up most."""
        if case not in self.assessment.prices.cases:
            return 0
        error = self.assessment.errors.cases.get(case)
        usual = _LONGER_HAND_WEIGHT if case.part == CasePart.FALLBACK else 1
        return usual + _WEAK_CASE_WEIGHT * (error.rate if error else 0)
