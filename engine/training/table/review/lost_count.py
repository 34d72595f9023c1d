"""Where a running count was lost: the cards between the last sure count and a wrong one."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from upcard.engine.counting.count import TAG_PLACES
from upcard.engine.counting.counted_cards import CountedCard
from upcard.engine.play.profile import Profile
from upcard.engine.training.grading.verdict import Verdict
from upcard.engine.training.table.records import RoundRecord

# What each slip adds to the count, in multiples of the card's tag. The likeliest is first.
_SLIPS = {"missing": -1, "reversing the sign of": -2, "double-counting": 1}


class Suspect(NamedTuple):
    slip: str
    tag: float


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
        earlier: Verdict | None,
        records: Sequence[RoundRecord],
        profile: Profile,
    ) -> "LostCount":
        """`earlier` is the running count that was stated before `check`, in the same shoe."""
        since, carried = max(check.seen - (check.cards or 0), 0), 0.0
        if earlier and earlier.seen > since:
            since, carried = earlier.seen, earlier.error or 0.0
        shown = [(record.number, card) for record in records for card in record.shown]
        count = profile.count
        running = start = count.running_count(profile.rules, (card for _, card in shown[:since]))
        rounds: dict[int, list[CountedCard]] = {}
        for number, cards in groupby(shown[since : check.seen], key=lambda pair: pair[0]):
            for _, card in cards:
                running = round(running + count.tag(card), TAG_PLACES)
                rounds.setdefault(number, []).append(CountedCard(card, count.tag(card), running))
        drift = round((check.error or 0.0) - carried, TAG_PLACES)
        return cls(since, start if running == check.running_count else None, carried, drift, rounds)

    @property
    def cards(self) -> list[CountedCard]:
        return [card for cards in self.rounds.values() for card in cards]

    @property
    def suspect(self) -> Suspect | None:
        """The likeliest slip on a single card that would explain the drift, if there is one."""
        tags = {card.tag for card in self.cards} if self.drift and self.start is not None else ()
        suspects = (Suspect(slip, self.drift / times) for slip, times in _SLIPS.items())
        return next((suspect for suspect in suspects if suspect.tag in tags), None)
