"""All that the coach has to say today: the costliest leaks, and what to practise."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from upcard.engine.training.coach.costs.leaks import Assessment, Leak
from upcard.engine.training.coach.practice.schedule import NAMED_LEAKS, Practice, todays_practice
from upcard.engine.training.coach.record.memory import PlayerRecord


@dataclass(frozen=True)
class Coaching:
    record: PlayerRecord
    assessment: Assessment
    today: date

    @cached_property
    def practice(self) -> Practice:
        return todays_practice(self.record, self.assessment, self.today)

    @property
    def costliest_leaks(self) -> list[Leak]:
        return self.assessment.leaks[:NAMED_LEAKS]

    @property
    def other_costs(self) -> float:
        """What the leaks that are not named cost, with slips too rare to be named at all."""
        named = sum(max(leak.cost.value, 0) for leak in self.costliest_leaks)
        return round(self._sum_of_areas - named, 2)

    @property
    def overlaps(self) -> bool:
        """Whether the total is less than the sum of the areas."""
        total = self.assessment.total
        return total is not None and round(self._sum_of_areas - total.value, 2) > 0

    @property
    def _sum_of_areas(self) -> float:
        return sum(cost.value for cost in self.assessment.areas.values() if cost)

    @property
    def largest_area(self) -> float:
        return max((cost.value for cost in self.assessment.areas.values() if cost), default=0)
