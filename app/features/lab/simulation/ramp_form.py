"""Reading the bet editor's fields."""

from collections.abc import Mapping

from upcard.app.features.lab.fields import in_percent, in_quotes
from upcard.app.ui.formats import money
from upcard.engine.common.numbers import is_number, parse_number, signed
from upcard.engine.common.validation import checked
from upcard.engine.errors import InputError
from upcard.engine.simulation.advice.ramp_search import RampLimits
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.results.ramps import Amounts, with_bets

BET = "bet."
LIMIT_LABELS = {
    "bankroll": "Bankroll",
    "risk": "Risk of ruin, %",
    "spread": "Spread, 1 to",
    "chip": "Smallest chip",
}


def typed_limits(form: Mapping[str, str]) -> RampLimits:
    typed = {name: form.get(name, "") for name in LIMIT_LABELS}
    return checked(RampLimits, typed | {"risk": in_percent(typed["risk"])}, in_quotes(LIMIT_LABELS))


def has_bets(form: Mapping[str, str]) -> bool:
    return any(name.startswith(BET) for name in form)


def edited_plan(plan: Plan, form: Mapping[str, str]) -> Plan:
    """The run's plan with the editor's bets, bankroll and risk, for fresh shoes."""
    typed = {name.removeprefix(BET): text for name, text in form.items() if name.startswith(BET)}
    labels = {f"bets.{count}": _label(parse_number(count)) for count in filter(is_number, typed)}
    limits, bets = typed_limits(form), checked(Amounts, {"bets": typed}, labels).bets
    lowest, highest = plan.bets.table_minimum or 0.01, plan.bets.table_maximum
    for count, bet in bets.items():
        if not lowest <= bet <= (highest or bet):
            limit = f"minimum, {money(lowest)}" if bet < lowest else f"maximum, {money(highest)}"
            raise InputError(f"{_label(count)}, {money(bet)}, is past the table {limit}.")
    return with_bets(
        plan.changed(bankroll=limits.bankroll, risk=limits.risk, seed=None, name=""), bets
    )


def _label(count: float) -> str:
    return f"The bet at a count of {signed(count)}"
