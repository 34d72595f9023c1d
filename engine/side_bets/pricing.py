"""A side bet's exact odds before the deal, once some cards have been seen."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from math import sqrt
from typing import NamedTuple

import numpy as np

from upcard.engine.errors import InputError, ShoeTooShortError
from upcard.engine.game.cards import CARD_CODES, FACES, WrittenCard, card_text, rank_plural
from upcard.engine.game.rules import Rules
from upcard.engine.game.shuffle import fresh_pack
from upcard.engine.side_bets.bet import SideBet
from upcard.engine.side_bets.draws import Codes
from upcard.engine.side_bets.pay_tables import PayTable

Unseen = tuple[int, ...]  # 52 counts. With `INF` they are proportions


class Outcome(NamedTuple):
    name: str
    chance: float
    pays: float  # to one

    @property
    def worth(self) -> float:
        """What it adds to the EV."""
        return self.chance * self.pays


@dataclass(frozen=True)
class SideOdds:
    outcomes: tuple[Outcome, ...]  # the loss is last

    @property
    def ev(self) -> float:
        """The mean profit on a stake of one."""
        return sum(outcome.worth for outcome in self.outcomes)

    @property
    def sd(self) -> float:
        return sqrt(sum(each.chance * (each.pays - self.ev) ** 2 for each in self.outcomes))

    @property
    def win_chance(self) -> float:
        return sum(outcome.chance for outcome in self.outcomes if outcome.pays > 0)


def full_shoe(rules: Rules) -> Codes:
    return np.bincount(fresh_pack(rules), minlength=CARD_CODES)


def unseen_after(rules: Rules, shown: Iterable[int]) -> Unseen:
    """Once these cards (0 to 51) have been dealt from a full shoe."""
    gone = np.array([] if rules.is_infinite else list(shown), np.intp)
    return tuple((full_shoe(rules) - np.bincount(gone, minlength=CARD_CODES)).tolist())


def unseen_after_written(bet: SideBet, rules: Rules, seen: Iterable[WrittenCard]) -> Unseen:
    """A card needs its suit if the bet reads suits. Where it makes no difference to the bet, one
    with no suit is any of its value, and a 10 in Spanish 21 is any ten-value."""
    if rules.is_infinite:
        return unseen_after(rules, ())
    full = full_shoe(rules)
    left, vague = full.copy(), []
    for written in seen:
        card, face = written.card, FACES[written.face].replace("T", "10")
        if written.suit is None and bet.reads_suits:
            raise InputError(f"{bet.name} pays by suit, so the {face} needs one, as in {face}h.")
        if not full[card] and bet.reads_faces:
            raise InputError(f"These decks have no 10s, and {bet.name} tells J, Q and K apart.")
        if written.suit is None or not full[card]:
            vague.append(written)
        elif left[card]:
            left[card] -= 1
        else:
            raise InputError(f"The shoe has only {full[card]} of {card_text(card)}.")
    for written in vague:
        same = bet.kinds == bet.kinds[written.card]
        if not left[same].any():
            suit = " of that suit" if bet.reads_suits else ""
            most = f"{full[same].sum()} {rank_plural(written.rank)}{suit}"
            raise InputError(f"The shoe has only {most}, and more than that are listed.")
        left[np.argmax(left * same)] -= 1
    return tuple(left.tolist())


@lru_cache(maxsize=256)
def price_side_bet(table: PayTable, unseen: Unseen, rules: Rules) -> SideOdds:
    shoes = np.array([unseen])
    if not table.bet.can_be_dealt(shoes)[0]:
        raise ShoeTooShortError(f"Too few cards are left to settle {table.bet.name}.")
    prizes, chances = table.prizes, table.chances(shoes, rules)[0].tolist()
    return SideOdds(tuple(map(Outcome, prizes, chances, prizes.values())))
