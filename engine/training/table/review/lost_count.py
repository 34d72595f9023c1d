"""Where a running count was lost: the cards between the last sure count and a wrong one."""

from collections.abc import Sequence
from dataclasses import dataclass

from upcard.engine.counting.count import TAG_PLACES
from upcard.engine.counting.counted_cards import CountedCard, counted_cards
from upcard.engine.play.profile import Profile
from upcard.engine.training.grading.replies import Stated
from upcard.engine.training.grading.verdict import Verdict
from upcard.engine.training.reasons.slips import Suspect, suspect_among
from upcard.engine.training.table.records import RoundRecord


@dataclass(frozen=True)
class LostCount:
    since: int  # cards shown when the count was last stated or known
    start: float | None  # the right count then; None if the tags were not kept, as in schema 2
    carried: float  # of the error, from an earlier count that nobody put right
    drift: float  # the rest of the error, which arose among these cards
    rounds: dict[int, list[CountedCard]]

    @classmethod
    def of(
        cls,
        check: Verdict,
        since: int,
        earlier: Verdict | None,
        records: Sequence[RoundRecord],
        profile: Profile,
    ) -> "LostCount":
        """The count was last known after `since` cards. `earlier` is the count stated before."""
        carried = 0.0
        if earlier and earlier.seen > since:
            since, carried = earlier.seen, earlier.error or 0.0
        shown = [(record.number, card) for record in records for card in record.shown]
        count = profile.count
        start = count.running_count(profile.rules, (card for _, card in shown[:since]))
        stretch = shown[since : check.seen]
        counted = counted_cards(count, (card for _, card in stretch), start)
        rounds: dict[int, list[CountedCard]] = {}
        for (number, _), card in zip(stretch, counted, strict=True):
            rounds.setdefault(number, []).append(card)
        has_tags = Stated(counted[-1].running if counted else start) == check.expected
        drift = round((check.error or 0.0) - carried, TAG_PLACES)
        return cls(since, start if has_tags else None, carried, drift, rounds)

    @property
    def cards(self) -> list[CountedCard]:
        return [card for cards in self.rounds.values() for card in cards]

    @property
    def suspect(self) -> Suspect | None:
        """The likeliest slip on a single card that would explain the drift, if there is one."""
        tags = {card.tag for card in self.cards} if self.start is not None else ()
        return suspect_among(tags, self.drift)
