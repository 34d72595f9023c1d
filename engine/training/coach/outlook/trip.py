"""A trip to a casino, and what it is expected to cost."""

from datetime import date
from typing import Annotated, NamedTuple

from pydantic import Field

from upcard.engine.common.fields import Amount
from upcard.engine.common.validation import Frozen, as_text
from upcard.engine.errors import InputError, quoted
from upcard.engine.game.rules import Rules
from upcard.engine.play.profile import Profile
from upcard.engine.play.setup import Money
from upcard.engine.training.coach.costs.leaks import Assessment

FEWEST_HOURS, USUAL_HOURS, MOST_HOURS = 0.5, 10, 10_000
MOST_DAYS_AHEAD = 366


class Trip(Frozen):
    day: date  # its first
    rules: Annotated[Rules, as_text(Rules)]
    bet: Money  # a counter's unit
    hours: Amount = Field(ge=FEWEST_HOURS, le=MOST_HOURS)

    def days_left(self, today: date) -> int:
        """0 on the day, and less after it."""
        return (self.day - today).days

    def played_by(self, profile: Profile) -> Profile:
        """The player in its game and at its stakes. Their table limits widen to take the bet."""
        profile = profile.changed(rules=self.rules)
        bets = profile.bets
        stakes = {
            "unit": self.bet,
            "table_minimum": min(bets.table_minimum, self.bet),
            "table_maximum": max(bets.table_maximum, self.bet),
        }
        return profile.changed(bets=bets.model_copy(update=stakes))


class TripCost(NamedTuple):
    """In money, on average. A counter's edge over the house is a cost below zero."""

    edge: float  # what faultless play would cost
    leaks: float
    unseen: float  # slips, and what has been tested too little

    @classmethod
    def of(cls, assessment: Assessment, faultless_hourly: float, hours: float) -> "TripCost":
        hourly = (-faultless_hourly, assessment.seen.value, assessment.unseen.value)
        return cls(*(hours * each for each in hourly))

    @property
    def mistakes(self) -> float:
        return self.leaks + self.unseen

    @property
    def total(self) -> float:
        return self.edge + self.mistakes

    @property
    def losses(self) -> float:
        """The parts that are above zero, which is what a bar can show."""
        return max(self.edge, 0) + self.mistakes


def parse_day(text: str, today: date) -> date:
    """As a browser's date field sends it."""
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise InputError(f"{quoted(text)} is not a date such as {today}.") from None


def day_ahead(text: str, today: date) -> date:
    day = parse_day(text, today)
    if day < today:
        raise InputError("That date has passed. Choose today, or a day to come.")
    if (day - today).days > MOST_DAYS_AHEAD:
        raise InputError("That is over a year away. Choose a nearer date.")
    return day
