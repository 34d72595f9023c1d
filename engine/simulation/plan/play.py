"""The parts of a plan that decide which cards are dealt and how they are played."""

from enum import StrEnum
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PlainSerializer, PlainValidator, field_validator, model_validator

from upcard.engine.common.numbers import is_number, parse_number, plain
from upcard.engine.common.validation import RequirementError, as_text
from upcard.engine.counting.count import MAX_COUNT, Count, DeckEstimate, Rounding
from upcard.engine.counting.notation import count_text, parse_count
from upcard.engine.counting.presets import HI_LO
from upcard.engine.errors import InputError, quoted
from upcard.engine.game.actions import Action
from upcard.engine.game.cards import parse_upcard, rank_text
from upcard.engine.game.rules import MAX_DECKS, Rules
from upcard.engine.game.shuffle import cut_card_at, fresh_pack, keeps_its_shoe
from upcard.engine.play.bets import MAX_UNITS, Ramp
from upcard.engine.play.profile import MAX_OTHER_PLAYERS, MAX_SPOTS
from upcard.engine.simulation.plan.fields import (
    WORD,
    Amount,
    Large,
    Level,
    Number,
    Percent,
    PlanSection,
    Share,
    Whole,
)
from upcard.engine.strategy.index_sets.sources import NAMES, named_indices
from upcard.engine.strategy.indices import Indices
from upcard.engine.strategy.position import Row

DEFAULT_PENETRATION = 75
MAX_WRONG_PLAYS = 2000
NEVER: Literal["never"] = "never"


def _count(value: object) -> Count:
    if isinstance(value, list):
        value = " ".join(map(str, value))
    return value if isinstance(value, Count) else parse_count(str(value))


class GamePlan(PlanSection):
    rules: Annotated[Rules, as_text(Rules)] = Rules()
    penetration: Percent | None = None
    cut_card: Annotated[Whole, Field(ge=1)] | None = None
    burn_cards: Whole = Field(default=0, ge=0)
    other_players: Whole = Field(default=0, ge=0, le=MAX_OTHER_PLAYERS)
    spots: Whole = Field(default=1, ge=1, le=MAX_SPOTS)
    spots_by_count: Annotated[Ramp, as_text(Ramp)] = Ramp()  # `spots` holds below its first step
    rounds_per_hour: Large = Field(default=100, ge=1, le=10_000)
    unit: Amount = 10
    table_minimum: Amount | None = None
    table_maximum: Amount | None = None

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.penetration is not None and self.cut_card is not None:
            raise InputError("Give the penetration or the cut card, not both. Clear one of them.")
        if self.penetration is not None and not 1 <= self.penetration <= 100:
            raise InputError(
                f"Penetration is a percentage from 1 to 100, such as 75, not {self.penetration:g}."
            )
        if keeps_its_shoe(self.rules):
            self._check_cut_card()
        for _, spots in self.spots_by_count.steps:
            if spots not in range(1, MAX_SPOTS + 1):
                raise InputError(f"A player has 1 to {MAX_SPOTS} spots by count, not {spots:g}.")
        if (self.table_minimum or 0) > self.largest_bet:
            raise InputError(
                f"The table minimum, {plain(self.table_minimum or 0)}, is above the table "
                f"maximum, {plain(self.largest_bet)}."
            )
        return self

    def _check_cut_card(self) -> None:
        if self.cut_at > (cards := len(fresh_pack(self.rules))):
            raise InputError(f"The cut card cannot come after {self.cut_at} of {cards} cards.")
        if self.burn_cards >= self.cut_at:
            raise InputError(
                f"The cut card comes after {self.cut_at} cards, so fewer than that can be burnt, "
                f"not {self.burn_cards}."
            )

    @property
    def cut_at(self) -> int:
        if self.cut_card and keeps_its_shoe(self.rules):
            return self.cut_card
        return cut_card_at(self.rules, self.penetration or DEFAULT_PENETRATION)

    @property
    def percent_dealt(self) -> float:
        if self.cut_card:  # rounded up, so that it gives the same cut card back
            return min(max(-(-10_000 * self.cut_card // len(fresh_pack(self.rules))) / 100, 1), 100)
        return self.penetration or DEFAULT_PENETRATION

    @property
    def most_spots(self) -> int:
        return int(max(self.spots, *self.spots_by_count.sizes))

    @property
    def smallest_bet(self) -> float:
        return self.table_minimum or min(self.unit, self.largest_bet)

    def amount(self, units: float = 1) -> float:
        """A bet in money, within the table's limits."""
        return min(max(round(units * self.unit, 2), self.table_minimum or 0.01), self.largest_bet)

    @property
    def largest_bet(self) -> float:
        return self.table_maximum or MAX_UNITS * self.unit


class PlayPlan(PlanSection):
    count: Annotated[Count, PlainValidator(_count), PlainSerializer(count_text)] = HI_LO
    deck_estimate: Annotated[DeckEstimate, WORD] | None = None  # None: the count's own
    rounding: Annotated[Rounding, WORD] | None = None
    indices: str | Indices = "none"
    insurance: float | Literal["never"] | None = None  # None: the index that `indices` has

    @field_validator("indices", mode="before")
    @classmethod
    def _names_a_set(cls, value: Any) -> Any:
        if isinstance(value, Indices | dict):
            return value
        if (name := str(value).strip().lower()) not in NAMES:
            raise InputError(f"{quoted(value)} is not a set of indices: use {', '.join(NAMES)}.")
        return name

    @field_validator("insurance", mode="before")
    @classmethod
    def _is_an_index_or_never(cls, value: Any) -> Any:
        if value is None or str(value).strip().lower() == NEVER:
            return value and NEVER
        if not is_number(str(value)) or abs(index := parse_number(str(value))) > MAX_COUNT:
            raise RequirementError(f"a count from -{MAX_COUNT} to {MAX_COUNT}, or {NEVER}")
        return index

    @property
    def counting(self) -> Count:
        return self.count.judged(self.deck_estimate, self.rounding)

    def indices_for(self, rules: Rules) -> Indices:
        if isinstance(self.indices, Indices):
            return self.indices
        return named_indices(self.indices, rules, self.counting)

    def insurance_index(self, indices: Indices) -> float | None:
        if self.insurance is None:
            return indices.insurance
        return None if isinstance(self.insurance, str) else self.insurance


class WhileOut(StrEnum):
    """In the order of the kernels' numbers for them."""

    WATCH = "watch"
    NEW_SHOE = "new-shoe"
    MINIMUM = "minimum"


class BackCounting(PlanSection):
    enter_at: Level | None = None
    leave_at: Level | None = None
    by_running_count: bool = False
    while_out: Annotated[WhileOut, WORD] = WhileOut.WATCH

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        enter, leave = self.enter_at, self.leave_at
        if enter is None and leave is None:
            raise InputError("Back-counting needs a count to enter at, one to leave at, or both.")
        if enter is not None and leave is not None and leave >= enter:
            raise InputError("The count to leave at must be below the count to enter at.")
        if leave is None and self.while_out == WhileOut.NEW_SHOE:
            raise InputError("Moving to a fresh shoe needs a count to leave at.")
        return self


def _upcard(value: object) -> str:
    return rank_text(parse_upcard("A" if value == 1 else str(value)))


class WrongPlay(PlanSection):
    hand: Annotated[Row, as_text(Row)]
    up: Annotated[str, PlainValidator(_upcard)] | None = None  # None: every upcard
    play: Annotated[Action, as_text(Action)] | None = None  # None: the next best
    rate: Share = 1


class Mistakes(PlanSection):
    miss_rate: Share = 0  # of shown cards, left out of the count
    wrong_tag_rate: Share = 0  # of the others, counted with another card's tag
    deck_bias: Number = Field(
        default=0, ge=-MAX_DECKS, le=MAX_DECKS
    )  # judged decks left minus true
    deck_spread: Number = Field(
        default=0, ge=0, le=MAX_DECKS
    )  # its standard deviation between rounds
    conversion_slip_rate: Share = 0  # of rounds, with the true count one off
    bet_slip_rate: Share = 0  # of rounds, with the bet for a count one off
    missed_deviation_rate: Share = 0  # of decisions, made by the chart whatever the count
    missed_insurance_rate: Share = 0  # of insurance bets that the index calls for
    needless_insurance_rate: Share = 0  # of the other offers, taken anyway
    wrong_plays: tuple[WrongPlay, ...] = Field(default=(), max_length=MAX_WRONG_PLAYS)
