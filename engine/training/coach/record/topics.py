"""The units in which the coach keeps its record.

A topic is one thing to know, such as a cell of the chart or judging the tray. A case is one of
the ways in which a topic comes up, such as just short of its index.
"""

from enum import StrEnum
from typing import NamedTuple

from upcard.engine.game.shuffle import keeps_its_shoe
from upcard.engine.play.profile import Profile
from upcard.engine.strategy.position import Position
from upcard.engine.training.drills.kinds import Focus
from upcard.engine.training.grading.answers import Skill
from upcard.engine.training.grading.items import Item


class Topic(NamedTuple):
    skill: Skill
    item: Item = None

    @property
    def cell(self) -> Position | None:
        """The chart's cell, for a chart play or a deviation."""
        return self.item if isinstance(self.item, Position) else None

    @property
    def table(self) -> Focus | None:
        """For a chart play: hard totals, soft totals or pairs."""
        if self.skill != Skill.CHART or not (cell := self.cell):
            return None
        return Focus.PAIRS if cell.row.pair else Focus.SOFT if cell.row.soft else Focus.HARD


class CasePart(StrEnum):
    USUAL = "usual"
    FALLBACK = "fallback"  # the hand may not double or surrender as its cell says
    CHARLIE = "charlie"  # the hand hits for its number of cards, where a shorter one stands
    SHORT = "short"  # the count has not quite reached an index
    EDGE = "edge"  # it has only just reached it; or it is next to a step of the ramp
    BEYOND = "beyond"  # it is well past the index
    NEGATIVE = "negative"  # a true count below zero


class Case(NamedTuple):
    """The cases of one topic are tallied and priced apart, since they differ in both ways."""

    topic: Topic
    part: CasePart = CasePart.USUAL
    units: float = 0.0  # for a bet, the right one


INSURANCE, BETS = Topic(Skill.INSURANCE), Topic(Skill.BET)
RUNNING_COUNT, TRAY, CONVERSION = map(Topic, (Skill.RUNNING_COUNT, Skill.DECKS, Skill.TRUE_COUNT))


def counts_cards(profile: Profile) -> bool:
    """Whether counting is the goal, in a game that leaves something to count."""
    return profile.is_counting and keeps_its_shoe(profile.rules)
