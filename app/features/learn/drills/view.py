"""What the drill templates need to know about one question of a run."""

from dataclasses import dataclass
from functools import cached_property

from upcard.engine.counting.counted_cards import CountedCard, counted_cards
from upcard.engine.game.legality import surrenders_before_peek
from upcard.engine.play.profile import Profile
from upcard.engine.training.drills.catalogue import Kind
from upcard.engine.training.drills.markings import Marking
from upcard.engine.training.drills.offers import Offer, offers
from upcard.engine.training.drills.questions import CountQuestion, Depth, PlayQuestion, Question
from upcard.engine.training.drills.runs import DrillRun
from upcard.engine.training.drills.stand_ins import fitted, stand_ins


def deserves_a_look(run: DrillRun, number: int) -> bool:
    """Whether to stop at the working. After a plain right answer, the next question just comes."""
    marking, kind = run.marking(number), run.sheet.questions[number].kind
    return not marking.is_right or marking.is_close or kind in (Kind.CHART, Kind.COUNTDOWN)


@dataclass(frozen=True)
class View:
    run: DrillRun
    number: int

    @property
    def question(self) -> Question:
        return self.run.sheet.questions[self.number]

    @cached_property
    def profile(self) -> Profile:
        return fitted(self.run.sheet.profile, self.question.kind)

    @cached_property
    def marking(self) -> Marking | None:
        """None until the question has been answered."""
        return self.run.marking(self.number) if self.number < len(self.run.replies) else None

    @cached_property
    def previous(self) -> Marking | None:
        return self.run.marking(self.number - 1) if self.number else None

    @property
    def offers(self) -> list[Offer]:
        return offers(self.question, self.profile)

    @property
    def notes(self) -> list[str]:
        """What stands in for the player's own settings, said at the first question of its kind."""
        kind, earlier = self.question.kind, self.run.sheet.questions[: self.number]
        if any(question.kind == kind for question in earlier):
            return []
        return [stand_in.note for stand_in in stand_ins(self.run.sheet.profile, kind)]

    @property
    def is_before_peek(self) -> bool:
        question = self.question
        if not isinstance(question, PlayQuestion) or question.insurance or len(question.cards) > 2:
            return False
        return surrenders_before_peek(self.profile.rules.flags, question.up)

    def counted_cards(self, question: CountQuestion) -> list[CountedCard]:
        return counted_cards(self.profile.count, question.cards, question.start)

    def discards(self, depth: Depth) -> int:
        return depth.discards(self.profile.rules)

    def decks_left(self, depth: Depth) -> float:
        return self.profile.count.working(self.profile.rules, 0, depth.unseen).decks
