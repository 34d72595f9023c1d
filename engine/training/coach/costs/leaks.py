"""Leaks: errors gathered into what a player would call one mistake, and their total cost."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from upcard.engine.game.cards import UPCARDS
from upcard.engine.play.profile import Profile
from upcard.engine.strategy.position import Position, Row
from upcard.engine.training.coach.costs.measured_errors import (
    CaseError,
    MeasuredErrors,
    Uncertain,
    measure_errors,
)
from upcard.engine.training.coach.costs.miss_rates import DRAWS
from upcard.engine.training.coach.costs.prices import PriceList, price_list
from upcard.engine.training.coach.record.evidence import TalliedReply
from upcard.engine.training.coach.record.lessons import Lesson
from upcard.engine.training.coach.record.memory import Memory, PlayerRecord
from upcard.engine.training.coach.record.syllabus import Syllabus, syllabus_of
from upcard.engine.training.coach.record.topics import Case, CasePart, Topic
from upcard.engine.training.grading.answers import HALF_A_CENT, Skill

NAMED_LEAKS = 5

_QUANTILES = (0.025, 0.975)
_FEW_MISTAKES = 3
_FEW_ANSWERS = 150
_NARROW = 0.003  # a range is narrow within this share of the money bet, or within the cost itself


class Area(StrEnum):
    """Skills whose costs are shown, and simulated, together."""

    CHART = "chart"
    DEVIATIONS = "deviations"
    INSURANCE = "insurance"
    BETS = "bets"
    COUNT_KEEPING = "count keeping"
    CONVERSION = "conversion"


AREAS = {
    Skill.CHART: Area.CHART,
    Skill.DEVIATION: Area.DEVIATIONS,
    Skill.INSURANCE: Area.INSURANCE,
    Skill.BET: Area.BETS,
    Skill.TAGS: Area.COUNT_KEEPING,
    Skill.RUNNING_COUNT: Area.COUNT_KEEPING,
    Skill.DECKS: Area.CONVERSION,
    Skill.TRUE_COUNT: Area.CONVERSION,
}
_OVERLAPPING = {Area.DEVIATIONS, Area.BETS, Area.COUNT_KEEPING, Area.CONVERSION}


class Cost(NamedTuple):
    """Money an hour, with its 95% range."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, parts: Sequence[Uncertain]) -> "Cost":
        """A part with no mistake on record may be nothing at all, so the range allows for that."""
        value, draws = _summed(parts)
        _, shown = _summed([Uncertain(0, 0 * draws), *(part for part in parts if part.value)])
        ends = np.quantile([draws, shown], _QUANTILES, axis=1)
        return cls(value, min(ends.min().item(), value), max(ends.max().item(), value))


@dataclass(frozen=True, eq=False)
class Leak:
    """A row of the chart, one deviation, or a whole skill."""

    skill: Skill
    item: Row | Position | None
    errors: dict[Case, CaseError]

    @cached_property
    def suspected(self) -> list[Uncertain]:
        """The costs of the cases that were missed, and of those not yet shown to be known."""
        return [
            error.cost
            for error in self.errors.values()
            if error.tally.shows_a_mistake or not error.tally.right
        ]

    @cached_property
    def cost(self) -> Cost:
        """Below zero if it wins more by betting more than the player means to risk."""
        return Cost.of(self.suspected)

    @property
    def adds_risk(self) -> bool:
        return self.cost.value < -HALF_A_CENT

    @property
    def key(self) -> str:
        """What a form names it by, such as `chart soft 18`."""
        return f"{self.skill} {self.item}" if self.item else self.skill

    @property
    def is_thin(self) -> bool:
        return sum(error.tally.mistakes for error in self.errors.values()) < _FEW_MISTAKES

    @cached_property
    def missed(self) -> list[Case]:
        """The cases with a mistake on record, costliest first."""
        found = [case for case, error in self.errors.items() if error.tally.shows_a_mistake]
        return sorted(found, key=lambda case: -abs(self.errors[case].cost.value))

    def usual_reply(self, case: Case) -> TalliedReply:
        """The wrong reply that is most often given in a case that was missed."""
        wrong = self.errors[case].tally.wrong
        return max(wrong, key=wrong.__getitem__)


@dataclass(frozen=True, eq=False)
class Assessment:
    """A player's record as it bears on one profile, with their errors priced in its game."""

    memories: dict[Topic, Memory]
    changed: dict[Topic, Lesson]  # the topics last practised under another lesson, and that one
    prices: PriceList
    errors: MeasuredErrors

    @property
    def profile(self) -> Profile:
        return self.prices.profile

    @cached_property
    def syllabus(self) -> Syllabus:
        return syllabus_of(self.profile)

    @cached_property
    def leaks(self) -> list[Leak]:
        """Costliest first. One that only adds risk ranks by the money that it moves."""
        found = [leak for leak in self._candidates if leak.missed]
        return sorted(found, key=lambda leak: -abs(sum(cost.value for cost in leak.suspected)))

    @property
    def costliest_leaks(self) -> list[Leak]:
        return self.leaks[:NAMED_LEAKS]

    @property
    def other_costs(self) -> float:
        """What the rest of the leaks cost, with slips too rare to be called leaks."""
        named = sum(max(leak.cost.value, 0) for leak in self.costliest_leaks)
        return round(sum(self.area_values) - named, 2)

    @property
    def area_values(self) -> list[float]:
        return [cost.value for cost in self.areas.values() if cost]

    @property
    def overlaps(self) -> bool:
        """Whether faults in counting overlap, so that the total is less than the areas' sum."""
        return self.total is not None and round(sum(self.area_values) - self.total.value, 2) > 0

    @cached_property
    def areas(self) -> dict[Area, Cost | None]:
        """The cost of each area of the player's goal; None where there is no answer to go by."""
        skills = {topic.skill for topic in self.syllabus.lessons}
        areas = [area for area in Area if area in map(AREAS.get, skills)]
        losses = {area: self._losses({area}) for area in areas}
        return {area: Cost.of(parts) if parts else None for area, parts in losses.items()}

    @cached_property
    def total(self) -> Cost | None:
        """None if there is no answer to go by."""
        return Cost.of(self.losses) if self.losses else None

    @cached_property
    def losses(self) -> list[Uncertain]:
        """Parts that add up to the total."""
        return [
            *self._losses(set(Area) - _OVERLAPPING),
            *_overlapped(self._losses(_OVERLAPPING), self.prices.counting_gain),
        ]

    @cached_property
    def unmeasured(self) -> list[Skill]:
        """Skills with no answer to go by. Keeping the count shows the tags to be known."""
        measured = {Skill.TAGS, *(case.topic.skill for case in self.errors.cases)}
        needed = {topic.skill for topic in self.syllabus.lessons}
        return [skill for skill in AREAS if skill in needed - measured]

    @property
    def is_thin(self) -> bool:
        """Whether the total rests on too little evidence."""
        answers = sum(error.tally.answers for error in self.errors.cases.values())
        if not self.total or answers < _FEW_ANSWERS:
            return True
        (value, low, high), bets = self.total, self.profile.bets
        wagered = bets.flat_bet * bets.spots * self.profile.rounds_per_hour
        return high - low > max(value, _NARROW * wagered)

    def misplays(self, leak: Leak) -> dict[tuple[TalliedReply, TalliedReply, CasePart], list[int]]:
        """A row's missed upcards, by the play made, the right one and the part."""
        found = defaultdict(list)
        for case in leak.missed:
            if cell := case.topic.cell:
                right = self.prices.cases[case].right
                found[leak.usual_reply(case), right, case.part].append(cell.upcard)
        return {play: sorted(upcards, key=UPCARDS.index) for play, upcards in found.items()}

    @cached_property
    def _candidates(self) -> list[Leak]:
        """The errors as they would be gathered into leaks, with a mistake on record or not."""
        gathered: dict[tuple[Skill, Row | Position | None], dict[Case, CaseError]] = {}
        for case, error in self.errors.cases.items():
            skill, cell = case.topic.skill, case.topic.cell
            item = cell.row if cell and skill == Skill.CHART else cell
            gathered.setdefault((skill, item), {})[case] = error
        return [Leak(*name, errors) for name, errors in gathered.items()]

    def _losses(self, areas: set[Area]) -> list[Uncertain]:
        """What is won by overbetting is not set against what other leaks lose."""
        leaks = (leak for leak in self._candidates if AREAS[leak.skill] in areas)
        costs = (_summed(error.cost for error in leak.errors.values()) for leak in leaks)
        return [Uncertain(max(value, 0.0), np.maximum(draws, 0.0)) for value, draws in costs]


def assess(record: PlayerRecord, profile: Profile) -> Assessment:
    prices, memories = price_list(profile), record.holding(profile)
    return Assessment(memories, record.changed(profile), prices, measure_errors(memories, prices))


def _overlapped(losses: list[Uncertain], gain: float) -> list[Uncertain]:
    """Each fault in counting takes its share of what the others leave of the gain from it."""
    if gain <= 0:
        return losses
    found, left = [], np.ones(1 + DRAWS)
    for loss in sorted(losses, key=lambda loss: -loss.value):
        alone = np.append(loss.value, loss.draws)
        within = np.minimum(alone, gain)
        together = alone - within * (1 - left)
        left *= 1 - within / gain
        found.append(Uncertain(together.item(0), together[1:]))
    return found


def _summed(parts: Iterable[Uncertain]) -> Uncertain:
    values, draws = zip(*parts, strict=True)
    return Uncertain(float(sum(values)), np.sum(draws, axis=0))
