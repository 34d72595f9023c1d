"""The cards that the calculator's page lays out: the hand, the dealer's and those seen."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from upcard.app.features.calculator.query import TypedOptions
from upcard.engine.errors import InputError
from upcard.engine.game.cards import parse_ranks
from upcard.engine.game.hand import parse_total
from upcard.engine.strategy.position import Row


@dataclass(frozen=True)
class LaidOut:
    """Whatever can be read of each field, so that a refused card can still be taken away."""

    hand: tuple[int, ...]
    total: Row | None  # if the hand was given as one
    dealer: tuple[int, ...]  # the upcard, and then any that the dealer turned or drew
    seen: Counter[int]

    @classmethod
    def of(cls, options: TypedOptions) -> "LaidOut":
        total = None
        with suppress(InputError):
            total = parse_total(options.cards or "")
        hand = () if total else _readable(options.cards)
        seen = Counter(_readable(options.seen))
        return cls(hand, Row(*total) if total else None, _readable(options.up), seen)


def _readable(text: str | None) -> tuple[int, ...]:
    with suppress(InputError):
        return parse_ranks(text or "")
    return ()
