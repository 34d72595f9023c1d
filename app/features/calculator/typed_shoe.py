"""A shoe that was given by its counts."""

import re

from upcard.engine.errors import InputError
from upcard.engine.game.cards import SUITS, TEN, rank_plural, typed_words
from upcard.engine.game.deck import STANDARD_DECK
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.game.totals import TRIO_RANKS


def typed_shoe(counts: str, suits: str | None, rules: Rules) -> Shoe:
    """It need not fit the number of decks, unless its ten-values show 10s that the game lacks."""
    shoe, most = Shoe.parse(counts), Shoe.full(rules)[TEN]
    if rules.deck != STANDARD_DECK and not rules.is_infinite and shoe[TEN] > most:
        raise InputError(
            f"{rules.game.name} has no 10s, so {rules.decks}D holds {most} ten-values, "
            f"not {shoe[TEN]}."
        )
    return _with_suits(shoe, suits) if suits and rules.flags.suit_bonuses else shoe


def _with_suits(shoe: Shoe, text: str) -> Shoe:
    words = typed_words(text, "suits")
    are_counts = all(re.fullmatch(r"[0-9]{1,5}", word) for word in words)
    if not are_counts or len(words) != len(TRIO_RANKS) * len(SUITS):
        raise InputError(
            "Suits are twelve counts: the 6s, 7s and 8s, each as spades, hearts, clubs, diamonds."
        )
    suits = tuple(zip(*[map(int, words)] * len(SUITS), strict=True))
    for rank, by_suit in zip(TRIO_RANKS, suits, strict=True):
        if sum(by_suit) != shoe[rank]:
            raise InputError(
                f"The suits of the {rank_plural(rank)} add up to {sum(by_suit)}, "
                f"but the shoe has {shoe[rank]}."
            )
    return Shoe(shoe.counts, suits)
