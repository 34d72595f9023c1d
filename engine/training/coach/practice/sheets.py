"""From a practice to its questions."""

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
from upcard.engine.training.coach.record import topics
from upcard.engine.training.coach.record.topics import Case, CasePart
from upcard.engine.training.drills.catalogue import Kind
from upcard.engine.training.drills.choosing import asking_about, questions_for
from upcard.engine.training.drills.deal_plays import hand_of_length, play_question
from upcard.engine.training.drills.dealing import DrillRequest, ShoePoint, hand_in, sampled_moments
from upcard.engine.training.drills.questions import Question
from upcard.engine.training.drills.runs import Sheet
from upcard.engine.training.grading.answers import Origin, Skill

HOME = "/progress"

_OFFSETS = (-3, -2, -1, 0, 1, 2)  # from an index
_WEAK_CASE_WEIGHT = 6
_LONGER_HAND_WEIGHT = 0.3
_SAMPLED_SHOES = 4


def practice_sheet(title: str, practice: Practice, assessment: Assessment, random: Random) -> Sheet:
    """Each topic's questions are spread over the whole run, so the skills are mixed."""
    asker, placed = _Asker(assessment, random), []
    for exercise in practice.exercises:
        start = random.random()
        for number, question in enumerate(islice(asker.ask(exercise), exercise.questions)):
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


class _Asker:
    def __init__(self, assessment: Assessment, random: Random) -> None:
        self.assessment, self.profile, self.random = assessment, assessment.profile, random
        self.brief = DrillRequest(kind=Kind.HANDS, level=1, profile=self.profile, random=random)

    def ask(self, exercise: Exercise) -> Iterator[Question]:
        skill, item = exercise.topic
        brief = replace(self.brief, kind=asking_about(skill, item)[0], level=exercise.level)
        if skill == Skill.INSURANCE:
            return (self._insurance(brief) for _ in count())
        if skill in (Skill.CHART, Skill.DEVIATION):
            return (self._play(brief, exercise.topic) for _ in count())
        moments = None if skill in (Skill.TAGS, Skill.RUNNING_COUNT) else self._moments
        return questions_for(replace(brief, item=item, moments=moments))

    @cached_property
    def _moments(self) -> list[ShoePoint]:
        return sampled_moments(self.brief, _SAMPLED_SHOES)

    def _play(self, brief: DrillRequest, topic: topics.Topic) -> Question:
        profile, cell = self.profile, Position.parse(topic.item)
        counts: list[float | None] = [None]
        if topic.skill == Skill.DEVIATION:
            plays = profile.indices.plays_sharing(cell)
            counts = [at for play in plays for at in self._near(play.index)] or self._near(0)
        ways = list(product(topics.lengths_of(profile, cell), counts))
        cases = {way: topics.play_case(profile, cell, *way) for way in ways}
        # Longer hands are asked for where they have a play of their own.
        weights = [
            self._weight(case)
            if case.topic == topic and (length == "dealt" or case != cases["dealt", at])
            else 0
            for (length, at), case in cases.items()
        ]
        length, at = self.random.choices(list(cases), weights)[0] if any(weights) else ways[0]
        hand, hits_from = (
            hand_in(brief, cell, length != "dealt"),
            profile.system.chart.cell(cell).hits_from,
        )
        if hits_from and length == "near_charlie":
            hand = hand_of_length(brief, cell, hits_from)
        elif hits_from and len(hand.ranks) >= hits_from:
            hand = hand_of_length(brief, cell, hits_from - 1)
        return play_question(brief, hand, cell.upcard).model_copy(update={"count": at})

    def _insurance(self, brief: DrillRequest) -> Question:
        index, at = self.profile.indices.insurance, None
        if topics.counts_cards(self.profile) and index is not None:
            counts = self._near(index)
            weights = [self._weight(topics.insurance_case(self.profile, at)) for at in counts]
            at = self.random.choices(counts, weights)[0]
        else:
            brief = replace(brief, kind=Kind.HANDS)
        shoe = brief.new_shoe()
        hand = Hand((rank_of(shoe.draw()), rank_of(shoe.draw())))
        return play_question(brief, hand, ACE).model_copy(update={"insurance": True, "count": at})

    def _near(self, index: float) -> list[float | None]:
        return [self.profile.count.rounded(ceil(index) + offset) for offset in _OFFSETS]

    def _weight(self, case: Case) -> float:
        """The cases of a topic that the player misses come up most."""
        if case not in self.assessment.prices.cases:
            return 0
        fault = self.assessment.faults.cases.get(case)
        usual = _LONGER_HAND_WEIGHT if case.part == CasePart.FALLBACK else 1
        return usual + _WEAK_CASE_WEIGHT * (fault.rate if fault else 0)
