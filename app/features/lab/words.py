"""Plans and results in words, for pages and the terminal alike."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from upcard.app.ui.formats import money, number, percent, plural, short
from upcard.engine.common.estimates import Estimate
from upcard.engine.common.numbers import plain, signed
from upcard.engine.game.shuffle import keeps_its_shoe
from upcard.engine.play.fitted_bets import CountBets
from upcard.engine.play.setup import Stakes
from upcard.engine.simulation.plan.mistakes import Mistakes
from upcard.engine.simulation.plan.money import Method, PlanBets
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.results.earnings import Earnings

METHODS = {
    Method.FLAT: "Flat bets",
    Method.RAMP: "A ramp by count",
    Method.KELLY: "Kelly bets",
    Method.MARTINGALE: "Martingale",
    Method.SEQUENCE: "A sequence",
    Method.LABOUCHERE: "Labouchère",
    Method.PERCENTAGE: "A percentage of the last bet",
    Method.SHARE_OF_LOSSES: "A share of losses so far",
}
MEASURES = {
    "round": "Per round",
    "round_played": "Per round played",
    "hand": "Per hand",
    "initial_bet": "Per initial bet",
    "100_rounds": "Per 100 rounds",
    "hour": "Per hour",
}
_INDICES = {"none": "the chart", "i18": "the Illustrious 18", "generated": "generated indices"}


class FigureTable(NamedTuple):
    title: str
    headings: list[str]
    rows: list[list[str]]
    words: bool = False  # its cells are sentences rather than figures


def give_or_take(estimate: Estimate, places: int = 2, signed: bool = False) -> str:
    """With its 95% margin."""
    text = number(estimate.value, places, signed)
    return text if estimate.margin is None else f"{text} ± {number(estimate.margin, places)}"


def percent_give_or_take(estimate: Estimate, places: int = 2, signed: bool = False) -> str:
    text = give_or_take(estimate.times(100), places, signed)
    return text if estimate.value is None else f"{text}%"


def typed_percent(share: float) -> str:
    """As someone would type it: `5%`, `13.5%`."""
    return f"{plain(100 * share)}%"


def chance(share: float | None) -> str:
    if share is not None and 0 < share < 0.0005:
        return "under 0.1%"
    return percent(share, 0 if share in (0, 1) else 1)


def roughly(value: float | None, places: int = 0) -> str:
    """Large figures to three digits, which is already more than a simulation knows."""
    return number(value and (float(f"{value:.3g}") if value >= 1000 else value), places)


def figure_range(earnings: Earnings, name: str, places: int = 0) -> str:
    """Where the EV's 95% interval leaves a figure that follows from it."""
    ends = sorted(end for end in earnings.range_of(name) or () if end is not None)
    if earnings.figure(name) is None or not ends:
        return ""
    texts = [chance(end) if name == "risk_of_ruin" else roughly(end, places) for end in ends]
    if len(ends) == 1:
        return f"0 to {texts[0]}" if name == "score" else f"{texts[0]} or more"
    return " to ".join(texts) if texts[0] != texts[1] else ""


def verdict(earnings: Earnings) -> str:
    hourly = earnings.money_per_hour
    if earnings.ev.may_be_zero:
        return "This plan is too close to even to call."
    verb = "wins" if earnings.wins else "loses"
    return f"This plan {verb} about {number(abs(hourly.value or 0), 2)} an hour."


def game_words(plan: Plan) -> str:
    parts, bets = [str(plan.rules)], plan.bets
    if keeps_its_shoe(plan.rules):
        parts.append(f"{short(plan.penetration, 1)}% dealt")
    if plan.other_players:
        parts.append(plural(plan.other_players, "other player"))
    if bets.most_spots > 1:
        parts.append(f"{'up to ' if bets.spots_by_count.steps else ''}{bets.most_spots} spots")
    return ", ".join(parts)


def play_words(plan: Plan) -> str:
    source = plan.indices if isinstance(plan.indices, str) else plan.indices.source
    named = _INDICES.get(source, "your own indices")
    words = f"{plan.count} with {named}" if plan.uses_count else "The chart"
    return words if plan.mistakes == Mistakes() else f"{words}, with mistakes"


def bet_words(bets: PlanBets) -> str:
    if len(bets.ramp.sizes) > 1:
        return f"Bets of {' to '.join(map(money, bets.ramp_range))}"
    if bets.is_by_ramp:
        return f"Flat bets of {money(bets.flat_bet)}"
    return f"{METHODS[bets.method]}, in units of {money(bets.unit)}"


def ramp_words(bets: Stakes) -> str:
    """Such as `10, then 40 from +2, 80 from +3`: the bets in money, within the table's limits."""
    amounts = {count: bets.amount(count) for count, _ in bets.ramp.steps}
    base, before = money(bets.flat_bet), [bets.flat_bet, *amounts.values()]
    steps = [
        f"{money(bet)} from {signed(count)}"
        for (count, bet), last in zip(amounts.items(), before, strict=False)
        if bet != last
    ]
    return f"{base}, then {', '.join(steps)}" if steps else f"{base} on every round"


def seat_words(bets: Stakes) -> str:
    """Such as `In at +1, out at −1`. Empty if every round is played."""
    levels = {"in at": bets.enter_at, "out at": bets.leave_at}
    words = (f"{way} {signed(level)}" for way, level in levels.items() if level is not None)
    return ", ".join(words).capitalize()


def stated_bets(row: Mapping[str, Any]) -> str:
    """The bets in a row of a report, from its `ramp`, `unit`, `enter_at` and `leave_at`."""
    bets = Stakes(**{key: row[key] for key in ("unit", *CountBets.STATED) if row[key] is not None})
    return ". ".join(filter(None, [ramp_words(bets), seat_words(bets)]))


def plan_words(plan: Plan) -> str:
    parts = (game_words(plan), play_words(plan), bet_words(plan.bets), seat_words(plan.bets))
    return " · ".join(filter(None, parts))


def run_name(plan: Plan) -> str:
    """The plan's own, or one that tells it from its neighbours in the catalogue."""
    game = " ".join(str(plan.rules).split()[:2])
    return plan.name or f"{game}, {play_words(plan)}, {bet_words(plan.bets).lower()}"
