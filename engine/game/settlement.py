"""Who wins, and how much. Amounts are per unit of the opening bet."""

from upcard.engine.game.cards import ACE, TEN
from upcard.engine.game.rules import RuleFlags
from upcard.engine.game.totals import BEST_TOTAL, HandState, best_total, is_charlie, is_natural
from upcard.engine.jit import shared

LOST, SURRENDERED, PUSHED, WON, WON_NATURAL = range(5)
SURRENDER_LOSS = 0.5
INSURANCE_STAKE = 0.5
INSURANCE_PAYS = 2


@shared
def is_live(rules: RuleFlags, hand: HandState, surrendered: bool) -> bool:
    """Whether the hand's result depends on the dealer's total, so that the dealer must draw."""
    bust = hand.hard_sum > BEST_TOTAL
    return not (surrendered or bust or is_natural(hand) or is_charlie(rules, hand))


@shared
def awaits_natural(rules: RuleFlags, hand: HandState, surrendered: bool) -> bool:
    """With no hole card: whether a dealer natural would still change what the hand pays."""
    if surrendered and rules.early_surrender and hand.hands == 1:
        return False
    if not rules.natural_takes_all:
        return True  # it would hand back all but the opening bet, even after a bust
    return not rules.early_surrender if surrendered else hand.hard_sum <= BEST_TOTAL


@shared
def takes_second_card(upcard: int, live: bool, awaited: bool) -> bool:
    """With no hole card: whether the dealer draws a second card. See the two functions above."""
    return live or (awaited and upcard in (ACE, TEN))


@shared
def outcome(
    rules: RuleFlags, hand: HandState, surrendered: bool, dealer_total: int, dealer_natural: bool
) -> int:
    if surrendered:
        return LOST if dealer_natural and not rules.early_surrender else SURRENDERED
    if is_natural(hand):
        return PUSHED if dealer_natural else WON_NATURAL
    total = best_total(hand.hard_sum, hand.has_ace)
    if dealer_natural or total > BEST_TOTAL:
        return LOST
    if total > dealer_total or dealer_total > BEST_TOTAL or is_charlie(rules, hand):
        return WON
    return PUSHED if total == dealer_total else LOST


@shared
def hand_profit(rules: RuleFlags, result: int, doubled: bool) -> float:
    if result == WON_NATURAL:
        return rules.natural_pays
    if result == SURRENDERED:
        return -SURRENDER_LOSS
    stake = 2.0 if doubled else 1.0
    return stake if result == WON else -stake if result == LOST else 0.0


@shared
def spot_profit(rules: RuleFlags, hand_profits: float, hands: int, dealer_natural: bool) -> float:
    """What a spot wins, given the sum over its hands: a natural may take only the opening bet."""
    if dealer_natural and not rules.natural_takes_all:
        return max(hand_profits, -1.0) if hands == 1 else -1.0
    return hand_profits


@shared
def insurance_profit(dealer_natural: bool) -> float:
    return INSURANCE_STAKE * INSURANCE_PAYS if dealer_natural else -INSURANCE_STAKE


def offers_even_money(rules: RuleFlags, hand: HandState) -> bool:
    """Whether insuring this hand wins exactly one bet either way."""
    return is_natural(hand) and rules.natural_pays - INSURANCE_STAKE == 1
