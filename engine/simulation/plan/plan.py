"""What to simulate: a game, a way of playing and betting, and for how long."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import Field, StringConstraints, model_validator

from upcard.engine.common.numbers import plain
from upcard.engine.common.validation import checked
from upcard.engine.errors import InputError
from upcard.engine.game.shuffle import MAX_SEED
from upcard.engine.simulation.plan.fields import Amount, PlanSection, Risk, Whole, plain_key
from upcard.engine.simulation.plan.money import BetMethod, Kelly, Method, TripPlan
from upcard.engine.simulation.plan.play import BackCounting, GamePlan, Mistakes, PlayPlan

DEFAULT_ROUNDS = 10_000_000
MAX_ROUNDS = 10**12
MAX_NAME_LENGTH = 80


class Plan(PlanSection):
    """With nothing set: one player, flat one-unit bets, the chart, no insurance, no burn card."""

    name: Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_NAME_LENGTH)] = ""
    rounds: Whole = Field(default=DEFAULT_ROUNDS, ge=1, le=MAX_ROUNDS)  # watched rounds included
    seed: Annotated[Whole, Field(ge=0, le=MAX_SEED)] | None = None  # None: a fresh one
    bankroll: Amount = 10_000
    risk: Risk = 0.05  # the risk of ruin to size a bankroll for
    try_every_action: bool = False
    game: GamePlan = GamePlan()
    play: PlayPlan = PlayPlan()
    bets: BetMethod = BetMethod()
    kelly: Kelly = Kelly()
    back_counting: BackCounting | None = None
    trip: TripPlan | None = None
    mistakes: Mistakes = Mistakes()

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.kelly != Kelly() and self.bets.method != Method.KELLY:
            raise InputError('The [kelly] keys need method = "kelly" under [bets].')
        if trip := self.trip_played:
            if self.bankroll < self.game.smallest_bet:
                raise InputError(
                    f"A bankroll of {plain(self.bankroll)} does not cover the smallest bet, "
                    f"{plain(self.game.smallest_bet)}."
                )
            if trip.goal is not None and trip.goal <= self.bankroll:
                raise InputError(
                    "The goal is the bankroll to stop at: put it above the bankroll of "
                    f"{plain(self.bankroll)}, not at {plain(trip.goal)}."
                )
        return self

    @classmethod
    def of(cls, **values: Any) -> "Plan":
        """Such as `Plan.of(rounds=10**8, game={"rules": "2D S17"}, bets={"ramp": "2:4"})`."""
        return checked(cls, values)

    def changed(self, **values: Any) -> "Plan":
        """A checked copy. A mapping changes only the keys of a section that it names."""
        fields = dict(self)
        for key, value in values.items():
            if isinstance(value, Mapping) and isinstance(section := fields.get(key), PlanSection):
                stated = {name: getattr(section, name) for name in section.model_fields_set}
                value = stated | {plain_key(name): new for name, new in value.items()}
            fields[key] = value
        return checked(Plan, fields)

    def to_data(self) -> dict[str, Any]:
        """For JSON, and back through `of`."""
        return self.model_dump(mode="json")

    @property
    def needs_trips(self) -> bool:
        """Whether a bet depends on earlier results."""
        return self.bets.is_progression or self.kelly.resize

    @property
    def trip_played(self) -> TripPlan | None:
        return self.trip or (TripPlan() if self.needs_trips else None)

    @property
    def trip_count(self) -> int:
        """Enough trips to play `rounds` if none ended early."""
        return -(-self.rounds // trip.rounds) if (trip := self.trip_played) else 0
