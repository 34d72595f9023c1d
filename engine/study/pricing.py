"""Dealing shoes by the chart, and pricing the rounds that are picked from each."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from upcard.engine.counting.true_count import CountFlags
from upcard.engine.errors import ShoeTooShortError
from upcard.engine.game.cards import WrittenCard
from upcard.engine.game.shoe import Shoe
from upcard.engine.odds.round import PricedRound, price_round
from upcard.engine.odds.solver import Plays
from upcard.engine.play.profile import Bets
from upcard.engine.simulation.kernel_inputs import game_of
from upcard.engine.simulation.kernels.records import Records, as_record
from upcard.engine.simulation.kernels.replays import count_rounds, deal_shoe, replay_round
from upcard.engine.simulation.kernels.table import new_table
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.strategy.chart import basic_chart
from upcard.engine.strategy.playbook import Playbook
from upcard.engine.strategy.pricer_plays import counted_plays
from upcard.engine.strategy.system import system_for
from upcard.engine.study.plan import StudyPlan

REPLAYS = 2000  # of each priced round; together they cost a small part of pricing it
_PICKING_STREAM = 100  # clear of the streams that deal cards and make mistakes


class Played(NamedTuple):
    """Profits per opening bet from one strategy in one shoe."""

    won: float  # with the cards as they lay
    mean: float  # over the replays
    mean_square: float


class Prices(NamedTuple):
    basic: float
    perfect: float
    systems: list[float]
    perfect_play: Played
    own_play: Played
    mean_squares: list[float]  # of each system that has bets of its own


class PickedRound(NamedTuple):
    shoe: int
    weight: float  # the dealt rounds that it stands for
    dealt: int  # cards, before this round
    own_count: float  # the one that the player's bet follows
    own_bet: float
    system_bets: list[float]
    prices: Prices | None  # None if the shoe is too short to price


class _Solved(NamedTuple):
    priced: PricedRound
    plays: list[Plays]  # of each system


@dataclass(frozen=True)
class Pricer:
    """Deals and prices a study's shoes. It holds only arrays, so it can go to another machine."""

    plan: StudyPlan
    games: Records
    chart: Plays
    counts: list[CountFlags]
    playbooks: list[Playbook]

    @classmethod
    def of(cls, plan: StudyPlan) -> "Pricer":
        counts = [system.count.flags(plan.rules) for system in plan.systems]
        playbooks = [system_for(plan.rules, system.indices).playbook for system in plan.systems]
        table = {"rules": plan.rules, "penetration": plan.penetration}
        game = game_of(Plan.of(game=table, remove_luck=False))
        return cls(plan, as_record(game), basic_chart(plan.rules).plays, counts, playbooks)

    def warm_up(self) -> None:
        """Load or compile every kernel, so that a run's time is only its work."""
        next(self.rounds_of(0))

    def rounds_of(self, number: int) -> Iterator[PickedRound]:
        """The picked rounds of this shoe, which has the table's cards for the same seed."""
        plan, tables = self.plan, new_table(self.plan.seed, shoe_number=number)
        starts = np.zeros(plan.cut_card, np.int64)
        starts = starts[: deal_shoe(self.games, tables, self.chart, starts)]
        cards = tables["shoe"]["cards"][0, : self.games["pack_size"][0]]
        counts = np.zeros((len(self.counts), len(starts)))
        for flags, by_round in zip(self.counts, counts, strict=True):
            count_rounds(cards, flags, starts, by_round)
        bettors = [(plan.bets, counts[0]), *zip(plan.compared_bets, counts, strict=False)]
        amounts = [list(_amounts(bets, by_round.tolist())) for bets, by_round in bettors]

        random = np.random.default_rng([plan.seed, _PICKING_STREAM, number])
        picked = pick_rounds(len(starts), plan.per_shoe, random)
        for place in picked:
            start = int(starts[place])
            prices = self._prices(tables, cards[:start], random.integers(2**64, dtype=np.uint64))
            weight = len(starts) / len(picked)
            own, *compared = (by_round[place] for by_round in amounts)
            yield PickedRound(number, weight, start, counts.item(0, place), own, compared, prices)

    def _prices(self, tables: Records, gone: NDArray[np.uint8], key: np.uint64) -> Prices | None:
        try:
            priced, plays = self._solve(gone) if len(gone) else self._fresh_shoe
        except ShoeTooShortError:
            return None
        basic, *systems = priced.strategies
        compared = len(self.plan.compared_bets)
        replayed = (priced.best, *plays[: compared or 1])
        perfect, *played = (self._played(tables, each, key, len(gone)) for each in replayed)
        squares = [each.mean_square for each in played[:compared]]
        return Prices(basic, priced.perfect, systems, perfect, played[0], squares)

    def _played(self, tables: Records, plays: Plays, key: np.uint64, start: int) -> Played:
        profits = np.empty(1 + REPLAYS)
        replay_round(self.games, tables.copy(), plays, key, start, profits)
        replays = profits[1:]
        return Played(profits.item(0), float(replays.mean()), float((replays**2).mean()))

    @cached_property
    def _fresh_shoe(self) -> _Solved:
        return self._solve(np.zeros(0, np.uint8))

    def _solve(self, gone: NDArray[np.uint8]) -> _Solved:
        rules = self.plan.rules
        shoe = Shoe.after_cards(rules, list(map(WrittenCard.of, gone.tolist())))
        systems = [
            counted_plays(book, rules, count, count.start + count.card_tags[gone].sum(), shoe.size)
            for count, book in zip(self.counts, self.playbooks, strict=True)
        ]
        return _Solved(price_round(shoe, rules, [self.chart, *systems]), systems)


def _amounts(bets: Bets, counts: list[float]) -> Iterator[float]:
    is_in = False
    for count in counts:
        is_in = bets.plays(count, is_in)
        yield bets.amount(count) if is_in else 0.0


def pick_rounds(rounds: int, wanted: int | None, random: np.random.Generator) -> list[int]:
    """The rounds to price: evenly spaced from a random start, so each has the same chance."""
    picks = min(wanted or rounds, rounds)
    offset = int(random.integers(rounds))
    return [(offset + pick * rounds) // picks for pick in range(picks)]
