"""One player in one game. The table, the drills and the Lab all follow it."""

from dataclasses import replace
from enum import StrEnum
from math import inf
from typing import Annotated, Any, Self

from pydantic import (
    Field,
    StringConstraints,
    model_validator,
)

from upcard.engine.common.validation import Frozen, as_text, checked
from upcard.engine.counting.count import MAX_COUNT, MAX_NAME_LENGTH, Count
from upcard.engine.counting.presets import HI_LO
from upcard.engine.errors import InputError
from upcard.engine.game.rules import Rules
from upcard.engine.game.shuffle import cut_card_at, keeps_its_shoe
from upcard.engine.play.bets import Ramp, stays_in
from upcard.engine.play.fitted_bets import BY_COUNT, HI_LO_RAMP, CountBets, usual_ramp
from upcard.engine.strategy.index_sets.generate import made_for
from upcard.engine.strategy.index_sets.published import has_published_indices, published_indices
from upcard.engine.strategy.index_sets.sources import for_another_count, refitted
from upcard.engine.strategy.indices import NO_INDICES, Indices, Source
from upcard.engine.strategy.system import System, system_for

MAX_MONEY = 1_000_000_000
MAX_SPOTS = 3
MAX_OTHER_PLAYERS = 6
MAX_BURN_CARDS = 52
CARDS_PER_HAND = 2.7  # the usual mean, for the dealer too


Money = Annotated[float, Field(ge=0.01, le=MAX_MONEY)]
CountLevel = Annotated[float, Field(ge=-MAX_COUNT, le=MAX_COUNT)]


class Goal(StrEnum):
    BASIC = "basic"
    COUNTING = "counting"


class Bets(Frozen):
    ramp: Annotated[Ramp, as_text(Ramp)] = HI_LO_RAMP
    unit: Money = 10
    table_minimum: Money = 5
    table_maximum: Money = 1000
    enter_at: CountLevel | None = None  # back-counting: play from this count up
    leave_at: CountLevel | None = None  # and stop at this count or below
    spots: int = Field(default=1, ge=1, le=MAX_SPOTS)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.table_minimum > self.table_maximum:
            raise InputError("The table minimum is above the table maximum.")
        enter, leave = self.enter_at, self.leave_at
        if enter is not None and leave is not None and leave >= enter:
            raise InputError("The count to leave at must be below the count to enter at.")
        return self

    def within_limits(self, amount: float) -> float:
        return min(max(amount, self.table_minimum), self.table_maximum)

    @property
    def flat_bet(self) -> float:
        """One unit, or the nearest bet that the table takes."""
        return self.within_limits(self.unit)

    def amount(self, count: float) -> float:
        """The ramp's bet on each spot, in money."""
        return self.within_limits(round(self.unit * self.ramp.units(count), 2))

    def plays(self, count: float, was_playing: bool) -> bool:
        """Whether a back-counter is in the next round. With no entry or exit count, always."""
        enter, leave = (-inf if at is None else at for at in (self.enter_at, self.leave_at))
        return stays_in(count, was_playing, enter, leave)

    def planned(self, count: float, was_playing: bool) -> float:
        """The bet on each spot in the next round; 0 to sit it out."""
        return self.amount(count) if self.plays(count, was_playing) else 0.0


class SetAside(Frozen):
    """What a player had for a count that they left, which comes back with that count."""

    count: Count
    indices: Indices | None = None
    bets: CountBets | None = None
    bets_fitted_from: CountBets = CountBets()

    @property
    def has_own_indices(self) -> bool:
        return self.indices is not None and self.indices.source == Source.OWN

    @property
    def has_own_bets(self) -> bool:
        return self.bets is not None and not self.bets.is_fit_of(self.bets_fitted_from)


class Profile(Frozen):
    """The count, the indices and the ramp are kept, but not followed, while the goal is basic."""

    name: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME_LENGTH)
    ] = "My game"
    goal: Goal = Goal.BASIC
    rules: Annotated[Rules, as_text(Rules)] = Rules()
    count: Count = HI_LO
    indices: Indices = published_indices(Rules(), HI_LO)
    bets: Bets = Bets()
    penetration: float = Field(default=75, ge=1, le=100)  # percent dealt before the cut card
    burn_cards: int = Field(default=1, ge=0, le=MAX_BURN_CARDS)
    other_players: int = Field(default=0, ge=0, le=MAX_OTHER_PLAYERS)
    rounds_per_hour: float = Field(default=100, ge=1, le=10_000)
    bankroll: Money = 1000
    bets_fitted_from: CountBets = CountBets()  # bets that differ from its fit are the player's own
    set_aside: tuple[SetAside, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _defaults_fit(cls, data: Any) -> Any:
        """Unless given, the indices are the published ones or none, and the ramp the usual one."""
        if not isinstance(data, dict):
            return data
        bets = data.get("bets", {})
        lacks_a_ramp = isinstance(bets, dict) and "ramp" not in bets
        if "indices" in data and not lacks_a_ramp:
            return data
        game = {name: data[name] for name in ("rules", "count") if name in data}
        bare = cls.model_validate({**game, "indices": NO_INDICES, "bets": Bets(), "burn_cards": 0})
        fitted: dict[str, Any] = {"indices": NO_INDICES, **data}
        if "indices" not in data and has_published_indices(bare.count):
            fitted["indices"] = published_indices(bare.rules, bare.count)
        if lacks_a_ramp:
            fitted["bets"] = {**bets, "ramp": usual_ramp(bare.rules, bare.count)}
        return fitted

    @model_validator(mode="after")
    def _burns_less_than_it_deals(self) -> Self:
        if keeps_its_shoe(self.rules) and self.burn_cards >= self.cut_card:
            raise InputError(
                f"The cut card comes after {self.cut_card} cards, so fewer than that can be burnt."
            )
        return self

    @classmethod
    def from_json(cls, text: str | bytes) -> "Profile":
        return checked(cls, text)

    def to_json(self) -> str:
        return self.model_dump_json()

    def changed(self, **fields: Any) -> "Profile":
        """A checked copy. Indices and bets that are not given follow a change of rules or count."""
        new = checked(Profile, {**dict(self), **fields})
        if "indices" in fields:
            fields["indices"] = _labelled(new.indices, new.rules, new.count)
        followed = {}
        if (new.rules, new.count) != (self.rules, self.count):
            followed = self._bets_for(new.rules, new.count)
            if "indices" not in fields:
                followed["indices"] = self.indices_for(new.rules, new.count)
        if new.count.scale != self.count.scale:
            followed["set_aside"] = self._set_aside_for(new.count)
        return checked(Profile, {**dict(self), **followed, **fields})

    def indices_for(self, rules: Rules, count: Count) -> Indices:
        """This player's indices in another game or count. Their own serve only their own count."""
        if count.scale == self.count.scale:
            return refitted(self.indices, rules, count)
        kept = self._kept_for(count).indices
        if kept is None:
            return for_another_count(self.indices, rules, count)
        return refitted(kept, rules, count)

    @property
    def has_fitted_ramp(self) -> bool:
        return self.bets.ramp == self.bets_fitted_from.fitted(self.rules, self.count).ramp

    @property
    def _count_bets(self) -> CountBets:
        typed = {name: getattr(self.bets, name) for name in BY_COUNT}
        return CountBets(count=self.count, decks=self.rules.decks, **typed)

    def _bets_for(self, rules: Rules, count: Count) -> dict[str, Any]:
        bets, source = self._count_bets, self.bets_fitted_from
        if count.scale == self.count.scale:
            bets = bets.following(source, rules, count)
        elif (kept := self._kept_for(count)).bets:
            source = kept.bets_fitted_from
            bets = kept.bets.following(source, rules, count)
        else:
            source = bets.as_source(source)
            bets = source.fitted(rules, count)
        moved = self.bets.model_copy(update={name: getattr(bets, name) for name in BY_COUNT})
        return {"bets": moved, "bets_fitted_from": source}

    def _kept_for(self, count: Count) -> SetAside:
        kept = (each for each in self.set_aside if each.count.scale == count.scale)
        return next(kept, SetAside(count=count))

    def _set_aside_for(self, count: Count) -> tuple[SetAside, ...]:
        """What cannot be worked out again, for every count but this one."""
        others = tuple(each for each in self.set_aside if each.count.scale != count.scale)
        bets, source = self._count_bets, self.bets_fitted_from
        is_from_another = source.count.scale != self.count.scale and bets.is_fit_of(source)
        left = SetAside(
            count=self.count,
            indices=self.indices if self.indices.source in (Source.OWN, Source.PUBLISHED) else None,
            bets=None if is_from_another else bets,
            bets_fitted_from=source,
        )
        return (*others, left) if left.indices or left.bets else others

    @property
    def is_counting(self) -> bool:
        return self.goal == Goal.COUNTING

    @property
    def cards_per_round(self) -> float:
        """On average, at this table."""
        return CARDS_PER_HAND * (self.other_players + self.bets.spots + 1)

    @property
    def cut_card(self) -> int:
        return cut_card_at(self.rules, self.penetration)

    @property
    def system(self) -> System:
        """What this player has declared: the chart, with the indices if they are counting."""
        return system_for(self.rules, self.indices if self.is_counting else NO_INDICES)


def _labelled(indices: Indices, rules: Rules, count: Count) -> Indices:
    """A player's own indices are for the count and game that they have, unless they say not."""
    if indices.source != Source.OWN or indices.made_for.count:
        return indices
    return replace(indices, made_for=made_for(rules, count))
