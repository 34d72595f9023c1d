"""What it costs to take side bets while the house has the edge."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from upcard.engine.side_bets.pay_tables import PayTable
from upcard.engine.training.table.side_bets import SideRecord

LATEST_ROUNDS = 200


class SideLeak(NamedTuple):
    """Money is for an hour at a table that offers the bet."""

    table: PayTable  # as it was last offered
    offered: int  # rounds
    taken_at_a_loss: int
    cost: float
    gain: float  # from the rounds in which it was taken with the edge


def side_leaks(records: Iterable[SideRecord], rounds_per_hour: float) -> list[SideLeak]:
    """Of records, newest first; costliest first. A bet is priced by its edge, not its result."""
    by_bet = defaultdict(list)
    for record in records:
        by_bet[record.stake.table.bet].append(record)
    leaks = []
    for offers in by_bet.values():
        hours, costs = len(offers) / rounds_per_hour, [each.cost for each in offers if each.cost]
        gain = sum(max(each.worth, 0.0) for each in offers)
        if costs:
            table = offers[0].stake.table
            leaks.append(SideLeak(table, len(offers), len(costs), sum(costs) / hours, gain / hours))
    return sorted(leaks, key=lambda leak: -leak.cost)
