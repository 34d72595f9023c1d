"""A graded answer at the table."""

from dataclasses import dataclass
from enum import StrEnum

from upcard.engine.game.cards import card_text
from upcard.engine.strategy.position import Position
from upcard.engine.training.grading.advice import Advice
from upcard.engine.training.grading.answers import Answer, Skill


class Mark(StrEnum):
    RIGHT = "right"
    CLOSE = "close"  # right, and a deck estimate one step away would change the answer
    FITS_SHOE = "fits-shoe"  # off the declared play, but as good here: neither right nor wrong
    WRONG = "wrong"


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """`rule` says what was right without giving the count away; `reason` has the numbers."""

    skill: Skill
    mark: Mark
    question: str
    given: str
    expected: str
    rule: str
    reason: str
    cost: float = 0.0  # EV given up, in money
    stake: float | None = None  # the opening bet
    error: float | None = None  # a bet or a count, less the right one
    cards: int | None = None  # counted since the running count was last known
    advice: Advice | None = None  # for a play or an insurance choice
    running_count: float | None = None
    true_count: float | None = None
    aided: bool = False  # the answer was on show, so it is left out of accuracy
    seconds: float | None = None
    move: int = 0  # how many of the shoe's moves came before it
    seen: int = 0  # how many of the shoe's cards had been shown

    @property
    def is_wrong(self) -> bool:
        return self.mark == Mark.WRONG

    @property
    def is_right(self) -> bool:
        return self.mark in (Mark.RIGHT, Mark.CLOSE)

    @property
    def counts(self) -> bool:
        """Whether it counts toward accuracy."""
        return not self.aided and self.mark != Mark.FITS_SHOE

    def as_answer(self, **details: object) -> Answer:
        advice, item = self.advice, ""
        if advice:
            details |= {"cards": " ".join(map(card_text, advice.cards)), "best": advice.best}
            if self.skill != Skill.INSURANCE:
                item = str(Position.of(advice.hand, advice.upcard, advice.can_split).cell)
        return Answer(
            skill=self.skill,
            item=item,
            question=self.question,
            given=self.given,
            expected=self.expected,
            right=self.is_right,
            close=self.mark == Mark.CLOSE and self.given != self.expected,
            seconds=self.seconds,
            cost=self.cost if self.stake else None,
            stake=self.stake,
            count=self.true_count,
            error=self.error,
            cards=self.cards,
            scored=self.counts,
            details={**details, "move": self.move, "mark": self.mark, "aided": self.aided},
        )
