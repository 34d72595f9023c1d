"""A side bet on the felt. It lies beside the player's first spot, and reads that spot's cards."""

from dataclasses import dataclass

from upcard.engine.common.numbers import money_text
from upcard.engine.errors import InputError
from upcard.engine.play.setup import MAX_MONEY
from upcard.engine.side_bets.pay_tables import PayTable


@dataclass(frozen=True)
class SideStake:
    table: PayTable
    amount: float  # 0 if it is on offer, and passed up

    def __post_init__(self) -> None:
        if not 0 <= self.amount <= MAX_MONEY:
            raise InputError(f"A side bet is at most {money_text(MAX_MONEY)}.")
