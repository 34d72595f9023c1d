"""A graded reply."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from upcard.engine.training.grading.answers import Answer

NO_REPLY = "no answer"


@dataclass(frozen=True)
class Marking:
    answers: tuple[Answer, ...]  # one, but for a blank chart, which has one for each cell
    verdict: str  # the right answer, in a sentence
    working: tuple[str, ...] = ()
    values: Mapping[str, float] = field(default_factory=dict)  # of each play, in money, best first

    @property
    def is_right(self) -> bool:
        return all(answer.right for answer in self.answers)

    @property
    def is_close(self) -> bool:
        """Right, but with something to learn from the working."""
        return self.is_right and any(answer.close or not answer.scored for answer in self.answers)

    @property
    def cost(self) -> float:
        return sum(answer.cost or 0 for answer in self.answers)
