"""One graded answer, from the table or a drill, and the names of the things that can be asked."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

NOISE = 1e-9  # a difference this small is only rounding
HALF_A_CENT = 0.005


class Skill(StrEnum):
    CHART = "chart"
    DEVIATION = "deviation"  # a play that has an index, on either side of it, or the index itself
    INSURANCE = "insurance"
    BET = "bet"  # with sitting out and leaving
    TAGS = "tags"
    RUNNING_COUNT = "running count"
    COUNTDOWN = "countdown"  # a whole deck against the clock, so its times stand apart
    DECKS = "decks"
    TRUE_COUNT = "true count"


class Origin(StrEnum):
    """Where an answer was given."""

    TABLE = "table"
    DRILL = "drill"
    PRACTICE = "practice"
    LESSON = "lesson"
    PLACEMENT = "placement"
    TEST_OUT = "test-out"
    RETRY = "retry"


@dataclass(frozen=True, kw_only=True)
class Answer:
    """`skill` and `item` together name what was asked, and stay the same from day to day.

    The item is a `Position`'s text for a play, and `index ` before that for recalling its index.
    It is a rank for a tag. It may be empty, for the skill as a whole.
    """

    skill: Skill
    item: str = ""
    question: str  # in words, complete enough to read in a spreadsheet
    given: str
    expected: str
    right: bool
    close: bool = False  # right only by the tolerance for judging the decks
    seconds: float | None = None
    cost: float | None = None  # EV lost, in money, or None where there is no price
    stake: float | None = None  # the opening bet that `cost` is for
    count: float | None = None  # the rounded count that the right answer rests on
    error: float | None = None  # given less expected: counts, decks left, indices and bets
    cards: int | None = None  # counted since the count was last known to be right
    scored: bool = True  # if not, it is kept but stays out of every statistic
    details: Mapping[str, Any] = field(default_factory=dict)  # any JSON, such as the cards
