"""What the usual approximations of other calculators would cost, measured with the engine."""

from itertools import product
from typing import NamedTuple

from upcard.engine.game.actions import Action
from upcard.engine.game.cards import UPCARDS, rank_text
from upcard.engine.game.hand import Hand
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.odds.pricing import price_hand
from upcard.engine.odds.round import perfect_edge
from upcard.engine.strategy.chart import basic_edge
from upcard.engine.study.open_data import dealer_outcomes


class Approximation(NamedTuple):
    case: tuple[object, ...]  # the kind of approximation, then where it was measured
    exact: float
    approximate: float

    @property
    def points_off(self) -> float:
        """In percentage points."""
        return 100 * abs(self.approximate - self.exact)


def measure_approximations() -> list[Approximation]:
    return [
        _fixed_proportions("1D"),
        _fixed_proportions("6D"),
        _no_resplits(),
        _infinite_deck(),
        _totals_only(),
    ]


def _fixed_proportions(decks: str) -> Approximation:
    """The worst of the dealer's chances, when only the upcard is taken out of the shoe."""
    found = []
    for soft_17, upcard in product(("H17", "S17"), UPCARDS):
        rules = Rules.parse(f"{decks} {soft_17}")
        unseen = Shoe.after(rules, [upcard])
        fixed = dealer_outcomes(upcard, unseen, rules.changed("INF"))
        for ending, exact in dealer_outcomes(upcard, unseen, rules).items():
            case = ("fixed_proportions", decks, soft_17, ending, rank_text(upcard))
            found.append(Approximation(case, exact, fixed[ending]))
    return max(found, key=lambda each: each.points_off)


def _no_resplits() -> Approximation:
    exact, split_once = (
        price_hand(Hand((8, 8)), 6, Shoe.full(rules), rules).actions[Action.SPLIT].ev
        for rules in (Rules.parse("INF S17"), Rules.parse("INF S17 SP2"))
    )
    return Approximation(("no_resplits", "INF S17", "8,8", 6), exact, split_once)


def _infinite_deck() -> Approximation:
    exact, infinite = (
        perfect_edge(Shoe.full(rules), rules) for rules in map(Rules.parse, ("6D S17", "INF S17"))
    )
    return Approximation(("infinite_deck", "6D S17"), exact, infinite)


def _totals_only() -> Approximation:
    rules = Rules.parse("1D S17")
    exact, by_total = (edge(Shoe.full(rules), rules) for edge in (perfect_edge, basic_edge))
    return Approximation(("totals_only", "1D S17"), exact, by_total)
