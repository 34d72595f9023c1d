"""The result of grading any answer: its mark, its price, and the facts that explain it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from pydantic import Field, PlainSerializer, PlainValidator

from upcard.engine.counting.count import Count, Working
from upcard.engine.game.cards import card_text
from upcard.engine.play.moves import Choice
from upcard.engine.play.situation import Situation
from upcard.engine.strategy.grid import IndexInUse
from upcard.engine.training.grading.answers import Answer, Skill
from upcard.engine.training.grading.items import Item, item_code, parse_item
from upcard.engine.training.grading.planned_bets import CoverFacts
from upcard.engine.training.grading.replies import Reply, parse_reply, reply_code


class Mark(StrEnum):
    RIGHT = "right"
    CLOSE = "close"  # right only by the tolerance for judging the decks
    FITS_SHOE = "fits-shoe"  # off the declared play, but as good here: no mistake, and not scored
    WRONG = "wrong"
    BLANK = "blank"  # a chart's cell that was left empty: not right, and not scored

    @classmethod
    def of(cls, is_right: bool, is_close: bool = False) -> "Mark":
        return cls.RIGHT if is_right else cls.CLOSE if is_close else cls.WRONG


@dataclass(frozen=True)
class PlayFacts:
    cards: tuple[int, ...]  # the hand's, with their suits
    situation: Situation


@dataclass(frozen=True)
class BetFacts:
    working: Working
    edge: float | None  # the round's. It is worked out only for a wrong bet
    tray: int | None = None  # the cards gone, if the decks left were judged by eye
    cover: CoverFacts | None = None


@dataclass(frozen=True)
class RunningFacts:
    start: float  # the running count when it was last known
    cards: tuple[int, ...]  # those shown since


@dataclass(frozen=True)
class DepthFacts:
    """Of a true count, or of the decks left."""

    working: Working
    tray: int | None  # the cards gone, if the decks left were judged by eye


@dataclass(frozen=True)
class TagFacts:
    card: int
    count: Count


@dataclass(frozen=True)
class IndexFacts:
    below: Choice
    play: Choice
    in_use: IndexInUse | None  # None for insurance


Facts = PlayFacts | BetFacts | RunningFacts | DepthFacts | TagFacts | IndexFacts
_ItemAsCode = Annotated[Item, PlainValidator(parse_item), PlainSerializer(item_code)]
_ReplyAsCode = Annotated[Reply, PlainValidator(parse_reply), PlainSerializer(reply_code)]


@dataclass(frozen=True, kw_only=True)
class Verdict:
    skill: Skill
    item: _ItemAsCode = None
    mark: Mark
    given: _ReplyAsCode
    expected: _ReplyAsCode
    is_borderline: bool = False  # misjudged decks would change the answer, and the reply passed
    cost: float = 0.0  # EV given up, in money
    is_priced: bool = False  # if not, the cost is unknown, or the skill has none of its own
    stake: float | None = None  # the opening bet
    error: float | None = None  # given less expected: a bet, a count, a tag, an index or decks
    count: float | None = None  # the rounded count that the right answer rests on
    facts: Annotated[Facts | None, Field(union_mode="left_to_right")] = None  # none for a cell
    aided: bool = False  # the answer was on show
    seconds: float | None = None
    # At the table:
    move: int | None = None  # how many of the shoe's moves came before it
    seen: int = 0  # how many of the shoe's cards had been shown
    conditions: tuple[str, ...] = ()  # the parts of casino conditions that were in force

    @property
    def is_right(self) -> bool:
        return self.mark not in (Mark.WRONG, Mark.BLANK)

    @property
    def is_wrong(self) -> bool:
        return self.mark == Mark.WRONG

    @property
    def is_scored(self) -> bool:
        """Whether it counts toward accuracy."""
        return not self.aided and self.mark not in (Mark.FITS_SHOE, Mark.BLANK)

    @property
    def situation(self) -> Situation | None:
        """Of a play or an insurance choice."""
        return self.facts.situation if isinstance(self.facts, PlayFacts) else None

    @property
    def cards(self) -> tuple[int, ...]:
        """Those of a play's hand, or those that were counted."""
        return self.facts.cards if isinstance(self.facts, PlayFacts | RunningFacts) else ()

    def as_answer(self, **details: object) -> Answer:
        """`details` say where it was asked, such as a drill's kind and level."""
        if self.cards:
            details["cards"] = " ".join(map(card_text, self.cards))
        if self.situation:
            details["best"] = self.situation.best
        if self.conditions:
            details["conditions"] = list(self.conditions)
        return Answer(
            skill=self.skill,
            item=self.item,
            given=self.given,
            expected=self.expected,
            right=self.is_right,
            close=self.mark == Mark.CLOSE,
            seconds=self.seconds,
            cost=self.cost if self.is_priced else None,
            stake=self.stake,
            count=self.count,
            error=self.error,
            cards=len(self.cards) if isinstance(self.facts, RunningFacts) else None,
            scored=self.is_scored,
            details={**details, "mark": self.mark, "aided": self.aided},
        )
