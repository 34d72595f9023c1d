"""The side bet at the table. Its money is kept apart from the main game's, and from its grades."""

from collections.abc import Iterable
from dataclasses import dataclass

from upcard.engine.errors import ShoeTooShortError
from upcard.engine.game.rules import Rules
from upcard.engine.play.side_stakes import SideStake
from upcard.engine.side_bets.pay_tables import PayTable
from upcard.engine.side_bets.pricing import price_side_bet, unseen_after


def live_edge(table: PayTable, rules: Rules, shown: Iterable[int]) -> float | None:
    """From the cards that the player has seen, and no others. None if too few are left."""
    try:
        return price_side_bet(table, unseen_after(rules, shown), rules).ev
    except ShoeTooShortError:
        return None


@dataclass
class SideRecord:
    """Of a round in which a side bet was on offer."""

    stake: SideStake
    edge: float | None = None  # before the deal, if it was taken
    outcome: str | None = None  # once it is settled

    @property
    def at_stake(self) -> float:
        return 0.0 if self.outcome else self.stake.amount

    @property
    def pays(self) -> float:
        return self.stake.table.prizes[self.outcome] if self.outcome else 0.0

    @property
    def won(self) -> float:
        return self.stake.amount * self.pays

    @property
    def worth(self) -> float:
        """In money, on average, when it was made."""
        return self.stake.amount * (self.edge or 0.0)

    @property
    def cost(self) -> float:
        """Nothing if the edge was the player's, however the cards then fell."""
        return max(-self.worth, 0.0)


@dataclass
class SideTally:
    bets: int = 0
    won: float = 0.0
    worth: float = 0.0

    @classmethod
    def of(cls, records: Iterable[SideRecord | None]) -> "SideTally":
        tally = cls()
        for record in records:
            if record and record.outcome:
                tally.add(record)
        return tally

    def add(self, record: SideRecord) -> None:
        self.bets += 1
        self.won += record.won
        self.worth += record.worth
