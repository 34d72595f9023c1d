"""Each check computes figures afresh and sets them beside ones that were found another way."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from upcard.engine.game.actions import Action
from upcard.engine.game.cards import ACE, UPCARDS, parse_upcard, rank_text
from upcard.engine.game.hand import Hand
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.odds.pricing import HandOdds, price_hand
from upcard.engine.odds.round import perfect_edge
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.run import simulate
from upcard.engine.strategy.chart import basic_edge
from upcard.engine.study.open_data import dealer_outcomes
from upcard.engine.verify import published
from upcard.engine.verify.dealer_by_cards import dealer_by_cards

SIX_PLACES = 5.1e-7
TWELVE_PLACES = 1e-9  # printed to twelve places; sums of millions of terms agree less closely
ROUNDING_ONLY = 1e-12
HOUSE_EDGE_TOLERANCE = 5e-5
STANDARD_ERRORS = 4
SIMULATED_ROUNDS = 50_000_000
SIMULATED_GAMES = ("6D H17 CSM", "1D S17 RSA LS CSM")
_SEED = 21


class CheckedFigure(NamedTuple):
    case: str
    found: float
    expected: float
    tolerance: float

    @property
    def difference(self) -> float:
        return abs(self.found - self.expected)

    @property
    def passed(self) -> bool:
        return self.difference <= self.tolerance


Comparisons = Iterator[CheckedFigure]


class EngineCheck(NamedTuple):
    name: str
    against: str
    compare: Callable[[], Comparisons]


def _odds(line: str, cards: str, up: str, unseen: str = "") -> HandOdds:
    rules, hand, upcard = Rules.parse(line), Hand.parse(cards), parse_upcard(up)
    shoe = Shoe.parse(unseen) if unseen else Shoe.after(rules, (*hand.ranks, upcard))
    return price_hand(hand, upcard, shoe, rules)


def _infinite_deck() -> Comparisons:
    for (cards, action), evs in published.INFINITE_DECK.items():
        for up, ev in zip(published.INFINITE_DECK_UPCARDS, evs, strict=True):
            found = _odds(published.INFINITE_DECK_RULES, cards, up).actions[Action.parse(action)]
            yield CheckedFigure(f"{action} {cards} against {up}", found.ev, ev, SIX_PLACES)


def _infinite_deck_splits() -> Comparisons:
    for (cards, up), ev in published.INFINITE_DECK_SPLITS.items():
        *_, to_the_limit = _evs(_odds(published.INFINITE_DECK_RULES, cards, up)).values()
        yield CheckedFigure(f"split {cards} against {up}", to_the_limit, ev, SIX_PLACES)


def _evs(odds: HandOdds) -> dict[str, float]:
    """Stand, hit and double where legal, then a split to each number of hands."""
    evs = {str(action): value.ev for action, value in odds.actions.items() if action < Action.SPLIT}
    by_hands = odds.actions[Action.SPLIT].ev_by_max_hands if Action.SPLIT in odds.actions else None
    return evs | {f"split to {hands} hands": ev for hands, ev in (by_hands or {}).items()}


def _dealer(decks: str) -> Comparisons:
    for soft_17, upcard in product(("H17", "S17"), UPCARDS):
        rules = Rules.parse(f"{decks} {soft_17}")
        unseen = Shoe.after(rules, [upcard])
        found = dealer_outcomes(upcard, unseen, rules)
        by_cards = dealer_by_cards(upcard, unseen.counts, rules.hits_soft_17, not rules.is_infinite)
        for ending, chance in by_cards.items():
            case = f"{soft_17}, {rank_text(upcard)} up, ends on {ending}"
            yield CheckedFigure(case, found[ending], chance, ROUNDING_ONLY)


def _insurance() -> Comparisons:
    for line, cards, ev in (("INF", "9,7", -1 / 13), ("1D", "9,7", -1 / 49), ("1D", "T,T", -1 / 7)):
        found = _odds(line, cards, rank_text(ACE)).insurance_ev or 0.0
        yield CheckedFigure(f"{line}, holding {cards}", found, ev, ROUNDING_ONLY)


def _depleted_shoes() -> Comparisons:
    for (line, unseen, cards, up), evs in published.DEPLETED_HANDS.items():
        found = _evs(_odds(line, cards, up, unseen))
        for (action, ev), expected in zip(found.items(), evs, strict=True):
            case = f"{line}, {unseen}: {action}, {cards} against {up}"
            yield CheckedFigure(case, ev, expected, TWELVE_PLACES)
    for (line, unseen), expected in published.DEPLETED_ROUNDS.items():
        ev = perfect_edge(Shoe.parse(unseen), Rules.parse(line))
        yield CheckedFigure(f"{line}, {unseen}: the round", ev, expected, TWELVE_PLACES)


def _perfect_edges() -> Comparisons:
    for line, expected in published.FRESH_ROUNDS.items():
        rules = Rules.parse(line)
        yield CheckedFigure(line, perfect_edge(Shoe.full(rules), rules), expected, TWELVE_PLACES)


def _house_edges() -> Comparisons:
    for line, expected in published.HOUSE_EDGES.items():
        rules = Rules.parse(line)
        yield CheckedFigure(
            line, -basic_edge(Shoe.full(rules), rules), expected, HOUSE_EDGE_TOLERANCE
        )


def _simulator() -> Comparisons:
    for line in SIMULATED_GAMES:
        rules = Rules.parse(line)
        run = simulate(Plan.of(rounds=SIMULATED_ROUNDS, seed=_SEED, game={"rules": rules}))
        exact, error = basic_edge(Shoe.full(rules), rules), run.standard_error or 0.0
        case = f"{line}, {run.rounds:,} rounds"
        yield CheckedFigure(case, run.ev_per_round, exact, STANDARD_ERRORS * error)


_BY_CARDS = "A separate enumeration, card by card in exact fractions"
CHECKS = (
    EngineCheck(
        "Stand, hit and double, infinite deck", published.INFINITE_DECK_SOURCE, _infinite_deck
    ),
    EngineCheck("Splits, infinite deck", published.INFINITE_DECK_SOURCE, _infinite_deck_splits),
    EngineCheck("20 dealer distributions, infinite deck", _BY_CARDS, partial(_dealer, "INF")),
    EngineCheck("20 dealer distributions, one deck", _BY_CARDS, partial(_dealer, "1D")),
    EngineCheck("20 dealer distributions, six decks", _BY_CARDS, partial(_dealer, "6D")),
    EngineCheck("Insurance", "Exact fractions, such as −1/13 for an infinite deck", _insurance),
    EngineCheck("Hands and rounds in depleted shoes", published.ANALYSER_SOURCE, _depleted_shoes),
    EngineCheck("Whole-game edges, perfect play", published.ANALYSER_SOURCE, _perfect_edges),
    EngineCheck("Whole-game edges, the chart", published.HOUSE_EDGE_SOURCE, _house_edges),
    EngineCheck("The simulator", "The exact engine, within four standard errors", _simulator),
)
