"""The rules as they are printed on the felt."""

from upcard.app.ui.formats import short
from upcard.app.ui.payouts import free_totals
from upcard.app.ui.rule_names import menu_choices
from upcard.engine.game import settlement
from upcard.engine.game.rules import Rules

_INSURANCE_ODDS = settlement.insurance_profit(True) / settlement.INSURANCE_STAKE


def printed_lines(rules: Rules) -> list[str]:
    """Four arcs, from the dealer outwards: the payout, the dealer, insurance and the plays."""
    flags, words = rules.flags, {label: name for label, (_, name) in menu_choices(rules).items()}
    dealer = [words["Soft 17"]]
    plays = [words["Doubling"], words["After a split"], words["Surrender"]]
    if flags.dealer_22_pushes:
        dealer.append(f"Dealer {settlement.DEALER_PUSHES_ON} pushes")
    if flags.twenty_one_wins:
        dealer.append("Your 21 always wins")
    if flags.free_bets:
        plays = [f"Free double on hard {free_totals(rules)}"]
        plays += ["Free split, except tens"] * (rules.max_hands > 1)
    if flags.doubles_any_cards:
        plays = [words["Doubling"] if flags.lowest_double else "Double on any number of cards"]
    if flags.rescue:
        plays.append("Rescue after a double")
    insurance = f"Insurance pays {short(_INSURANCE_ODDS)} to 1"
    return [words["Payout"], " · ".join(dealer), insurance, " · ".join(plays)]
