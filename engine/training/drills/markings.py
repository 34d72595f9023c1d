"""A graded reply."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from upcard.engine.training.grading import answers
from upcard.engine.training.grading.items import parse_item
from upcard.engine.training.grading.replies import Reply, parse_reply

NO_REPLY, SIT_OUT = "no answer", "sit out"


@dataclass(frozen=True, kw_only=True)
class Answer:
    """An answer in the words that a drill's page shows."""

    skill: answers.Skill
    item: str = ""
    question: str
    given: str
    expected: str
    right: bool
    close: bool = False
    seconds: float | None = None
    cost: float | None = None
    stake: float | None = None
    count: float | None = None
    error: float | None = None
    cards: int | None = None
    scored: bool = True
    details: Mapping[str, Any] = field(default_factory=dict)

    def typed(self) -> answers.Answer:
        fields = {**vars(self), "item": parse_item(self.item)}
        del fields["question"]
        return answers.Answer(
            **fields | {name: self._reply(name) for name in ("given", "expected")}
        )

    def _reply(self, name: str) -> Reply:
        text = self.details.get(name, getattr(self, name))
        if self.skill == answers.Skill.BET and text != NO_REPLY:
            text = f"bet:{0 if text == SIT_OUT else text}"
        return None if text == NO_REPLY else parse_reply(text)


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
