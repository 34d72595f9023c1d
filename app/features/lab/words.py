"""Plans and results in words, for pages and the terminal alike."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from upcard.app.ui.formats import money, number, percent, plural, short
from upcard.engine.common.estimates import Estimate
from upcard.engine.common.numbers import plain, signed
from upcard.engine.game.shuffle import keeps_its_shoe
from upcard.engine.play.bets import Ramp
from upcard.engine.play.profile import Bets
from upcard.engine.simulation.plan.money import Method
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.plan.play import BackCounting, Mistakes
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
    game = plan.game
    parts = [str(game.rules)]
    if keeps_its_shoe(game.rules):
        parts.append(f"{short(game.percent_dealt, 1)}% dealt")
    if game.other_players:
        parts.append(plural(game.other_players, "other player"))
    if game.most_spots > 1:
        parts.append(f"{'up to ' if game.spots_by_count.steps else ''}{game.most_spots} spots")
    return ", ".join(parts)


def uses_count(plan: Plan) -> bool:
    by_count = plan.bets.ramp.steps or plan.bets.method == Method.KELLY or plan.back_counting
    plays = plan.play.indices != "none" or isinstance(plan.play.insurance, float)
    return bool(by_count or plays or plan.game.spots_by_count.steps)


def play_words(plan: Plan) -> str:
    indices = plan.play.indices
    named = _INDICES.get(
        indices if isinstance(indices, str) else indices.source, "your own indices"
    )
    words = f"{plan.play.count} with {named}" if uses_count(plan) else "The chart"
    return words if plan.mistakes == Mistakes() else f"{words}, with mistakes"


def bet_words(plan: Plan) -> str:
    sizes, unit = plan.bets.ramp.sizes, plan.game.unit
    if len(sizes) > 1:
        return (
            f"Bets of {money(plan.game.amount(sizes[0]))} to {money(plan.game.amount(sizes[-1]))}"
        )
    if plan.bets.method in (Method.FLAT, Method.RAMP):
        return f"Flat bets of {money(plan.game.amount())}"
    return f"{METHODS[plan.bets.method]}, in units of {money(unit)}"


def ramp_words(bettor: Plan | Bets) -> str:
    """Such as `10, then 40 from +2, 80 from +3`: the bets in money, within the table's limits."""
    if isinstance(bettor, Bets):
        ramp, base, amount = bettor.ramp, bettor.flat_bet, bettor.amount
        return _steps_words(base, {count: amount(count) for count, _ in ramp.steps})
    game, steps = bettor.game, bettor.bets.ramp.steps
    return _steps_words(game.amount(), {count: game.amount(units) for count, units in steps})


def _steps_words(base: float, bets: dict[float, float]) -> str:
    steps = [
        f"{money(bet)} from {signed(count)}"
        for (count, bet), last in zip(bets.items(), [base, *bets.values()], strict=False)
        if bet != last
    ]
    return f"{money(base)}, then {', '.join(steps)}" if steps else f"{money(base)} on every round"


def stated_bets(row: Mapping[str, Any]) -> str:
    """The bets in a row of a report, from its `ramp`, `unit`, `enter_at` and `leave_at`."""
    unit, steps = row["unit"], Ramp.parse(row["ramp"] or "").steps
    seat = BackCounting.model_construct(enter_at=row["enter_at"], leave_at=row["leave_at"])
    ramp = _steps_words(unit, {count: units * unit for count, units in steps})
    return ". ".join(filter(None, [ramp, seat_words(seat)]))


def seat_words(wong: BackCounting | Bets | None) -> str:
    if not wong:
        return ""
    levels = {"in at": wong.enter_at, "out at": wong.leave_at}
    words = ", ".join(
        f"{way} {signed(level)}" for way, level in levels.items() if level is not None
    )
    return words.capitalize()


def plan_words(plan: Plan) -> str:
    parts = (game_words(plan), play_words(plan), bet_words(plan), seat_words(plan.back_counting))
    return " · ".join(filter(None, parts))


def run_name(plan: Plan) -> str:
    """The plan's own, or one that tells it from its neighbours in the catalogue."""
    game = " ".join(str(plan.game.rules).split()[:2])
    return plan.name or f"{game}, {play_words(plan)}, {bet_words(plan).lower()}"
