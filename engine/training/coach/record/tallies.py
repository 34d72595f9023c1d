"""A fading tally of the replies in one case, in which recent answers count most."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from math import sqrt
from typing import Annotated, Any, NamedTuple, TypeVar, get_args

from pydantic import GetCoreSchemaHandler, GetPydanticSchema
from pydantic_core import CoreSchema, core_schema

from upcard.engine.training.coach.record.evidence import Excuse, Observation, TalliedReply

ON_RECORD = 0.25  # what is left of a mistake when it stops being held against the player

_FORGOTTEN = 0.02
_LEAST_KEPT = 0.5
_FAR_OUT = 0.3  # of the times that a count is out, about the most that it is a long way out
_CHANCE_DEVIATIONS = 3
_SHORTEST_CURE = 5
_FLUKE = 0.005  # a run of right answers that is rarer than this at the old rate is a cure

Key = TypeVar("Key")


def _pairs_schema(source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
    pair = core_schema.tuple_schema(list(map(handler.generate_schema, get_args(source))))
    pairs = core_schema.list_schema(pair)
    written = core_schema.plain_serializer_function_ser_schema(
        lambda mapping: list(mapping.items()), return_schema=pairs
    )
    return core_schema.no_info_after_validator_function(dict, pairs, serialization=written)


# Marks a dict that is stored as a list of pairs, since the keys of a JSON object are only text.
AS_PAIRS = GetPydanticSchema(_pairs_schema)


class ReplyWeights(NamedTuple):
    """A tally once the mistakes that a wrong count explains have been counted as right."""

    right: dict[TalliedReply, float]
    wrong: dict[TalliedReply, float]
    was_ever_missed: bool = False
    began_right: bool = False

    @property
    def answers(self) -> float:
        return sum(self.right.values()) + self.mistakes

    @property
    def mistakes(self) -> float:
        return sum(self.wrong.values())

    @property
    def usual_mistake(self) -> TalliedReply:
        """The wrong reply that is given most often."""
        return max(self.wrong, key=self.wrong.__getitem__, default=None)

    @property
    def shows_a_mistake(self) -> bool:
        return self.mistakes >= ON_RECORD


@dataclass(slots=True)
class RecentReplies:
    """Each reply has a weight, which starts at 1 and fades with time and with later answers."""

    right: Annotated[dict[TalliedReply, float], AS_PAIRS] = field(default_factory=dict)
    wrong: Annotated[dict[tuple[TalliedReply, Excuse], float], AS_PAIRS] = field(
        default_factory=dict
    )
    streak: int = 0  # right answers in a row
    missed_on: date | None = None
    missed_share: float = 0.0  # as it stood on that day
    began_right: bool = False  # the very first answer was right

    @property
    def answers(self) -> float:
        return sum(self.right.values()) + sum(self.wrong.values())

    def add(self, seen: Observation, day: date, span: int) -> None:
        """`span` is about how many answers the tally remembers."""
        self.fade(1 - 1 / span)
        self.began_right |= seen.is_right and self.missed_on is None
        if seen.is_right:
            self.right[seen.reply] = self.right.get(seen.reply, 0.0) + 1
            self.streak += 1
            if self.wrong and self._is_cured(day):
                self.wrong = {}
                self.fade(min(self.streak / sum(self.right.values()), 1))
        else:
            mistake = seen.reply, seen.excuse
            self.wrong[mistake] = self.wrong.get(mistake, 0.0) + 1
            self.streak, self.missed_on = 0, day
            self.missed_share = sum(self.wrong.values()) / (self.answers + 1)

    def allow_for_learning(self) -> None:
        """For a right answer after a night's sleep, which the old rate of misses makes unlikely.

        If the last answer was right too, the past counts for less: the player may have learnt.
        """
        if self.streak and self.wrong:
            self.fade(max(1 - self.missed_share, _LEAST_KEPT))

    def fade(self, kept: float) -> None:
        self.right, self.wrong = _faded(self.right, kept), _faded(self.wrong, kept)

    def excusing(self, miscount_rate: float) -> ReplyWeights:
        """For a player whose count is out this share of the time."""
        excused = {Excuse.NONE: 0.0}
        for excuse, share in ((Excuse.NEAR, miscount_rate), (Excuse.FAR, miscount_rate * _FAR_OUT)):
            made = sum(weight for (_, why), weight in self.wrong.items() if why == excuse)
            expected = share * self.answers
            is_explained = expected and made <= 1 + expected + _CHANCE_DEVIATIONS * sqrt(expected)
            excused[excuse] = 1 if is_explained else expected / (made or 1)
        right, wrong = defaultdict(float, self.right), defaultdict[TalliedReply, float](float)
        for (reply, excuse), weight in self.wrong.items():
            for replies, share in ((right, excused[excuse]), (wrong, 1 - excused[excuse])):
                if share:
                    replies[reply] += share * weight
        return ReplyWeights(right, wrong, self.missed_on is not None, self.began_right)

    def _is_cured(self, day: date) -> bool:
        """Right answers just after a correction prove little, so a cure has to last a night."""
        slept = self.missed_on is not None and day > self.missed_on
        is_long = self.streak >= _SHORTEST_CURE and (1 - self.missed_share) ** self.streak < _FLUKE
        return slept and is_long


def _faded(weights: dict[Key, float], kept: float) -> dict[Key, float]:
    return {key: kept * weight for key, weight in weights.items() if weight > _FORGOTTEN}
