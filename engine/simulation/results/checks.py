"""A run's checks on itself, and what its reader should be warned of."""

from math import comb
from typing import Literal, NamedTuple

from upcard.engine.game.cards import CARDS_PER_DECK, FACES, SUITS
from upcard.engine.game.rules import Rules
from upcard.engine.game.shuffle import keeps_its_shoe
from upcard.engine.simulation.plan.money import Method
from upcard.engine.simulation.results.result import Result

PAIRS_PASS, PAIRS_WARN = 0.006, 0.012
ENOUGH_HANDS = 50_000  # by then, the pass mark is five standard errors wide
MOST_SPLITS = 0.08
MOST_AT_MAXIMUM = 0.1


class SelfCheck(NamedTuple):
    name: str
    status: Literal["pass", "warn", "fail", "too few rounds"]
    observed: float
    expected: float  # or the most that passes
    message: str


def matching_pair_chance(rules: Rules) -> float:
    """Of two opening cards with one face: two kings, but not a king and a queen."""
    if rules.decks is None:
        return 1 / len(FACES)
    return len(FACES) * comb(len(SUITS) * rules.decks, 2) / comb(CARDS_PER_DECK * rules.decks, 2)


def self_checks(result: Result) -> list[SelfCheck]:
    total = result.sums.total
    if not (hands := total("spots")):
        return []
    checks = [_pairs(total("matching_pairs") / hands, hands, result.plan.rules)]
    share = total("split_spots") / hands
    checks.append(_at_most("splits", share, MOST_SPLITS, "of opening hands were split"))
    if result.plan.bets.method == Method.KELLY:
        share = total("bets_at_maximum") / result.rounds_played
        what = "of Kelly bets hit the table maximum"
        checks.append(_at_most("kelly_at_maximum", share, MOST_AT_MAXIMUM, what))
    return checks


def _pairs(share: float, hands: float, rules: Rules) -> SelfCheck:
    expected = matching_pair_chance(rules)
    message = f"{share:.2%} of opening hands were two of one face; {expected:.2%} is expected."
    if hands < ENOUGH_HANDS:
        return SelfCheck("pairs", "too few rounds", share, expected, message)
    gap = abs(share - expected)
    if gap <= PAIRS_PASS:
        return SelfCheck("pairs", "pass", share, expected, message)
    return SelfCheck("pairs", "warn" if gap <= PAIRS_WARN else "fail", share, expected, message)


def _at_most(name: str, share: float, most: float, what: str) -> SelfCheck:
    message = f"{share:.1%} {what}; over {most:.0%} is a warning."
    return SelfCheck(name, "warn" if share > most else "pass", share, most, message)


def warnings(result: Result) -> list[str]:
    plan, found = result.plan, []
    if result.partial:
        found.append(f"Partial result: the run was stopped after {result.rounds:,} rounds.")
    if not result.rounds_played:
        found.append("No round was played: the count never reached the one to enter at.")
    elif result.earnings.ev.may_be_zero:
        found.append(
            "The edge is within its error of zero, so this run cannot tell whether the plan wins "
            "or loses. Run more rounds."
        )
    if not keeps_its_shoe(plan.rules) and (plan.penetration != 75 or plan.burn_cards > 1):
        found.append("Every round has a fresh shoe here, so there is no cut card or burn card.")
    return found + [c.message for c in self_checks(result) if c.status in ("warn", "fail")]
