"""The best ramp, Explore's figures and the price of cover."""

import json
from itertools import pairwise
from math import hypot

import pytest
from click.testing import CliRunner

from upcard.app.cli import main
from upcard.engine.common.blocks import Runner
from upcard.engine.play.bets import Ramp
from upcard.engine.play.cover import Cover
from upcard.engine.simulation.advice import best_ramp as fitting
from upcard.engine.simulation.advice import cover_prices, deep_deals
from upcard.engine.simulation.advice.ramp_search import Prospect, RampLimits, RampSearch
from upcard.engine.simulation.advice.what_if import entering_at, what_if
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.results.ramps import Reweighting
from upcard.engine.simulation.run import simulate

pytestmark = pytest.mark.slow

TABLE = {"rules": "2D S17 LS", "table_minimum": 5, "table_maximum": 500}
PLAN = Plan.of(rounds=1_000_000, seed=1, game=TABLE, play={"indices": "i18"}, bets={"ramp": "2:8"})
COUNTS = range(-30, 30)


@pytest.fixture(autouse=True)
def shorter(monkeypatch):
    monkeypatch.setattr(fitting, "FITTING_ROUNDS", 2_000_000)
    monkeypatch.setattr(cover_prices, "ROUNDS", 300_000)


@pytest.fixture(scope="module")
def run():
    return Reweighting(simulate(PLAN))


def limits(**changes):
    return RampLimits(**{"bankroll": 10_000, "spread": 8, "chip": 5, "risk": 0.05} | changes)


@pytest.mark.parametrize(
    ("bankroll", "spread", "chip"), [(4000, 8, 5), (10_000, 8, 5), (30_000, 12, 25), (10**7, 6, 25)]
)
def test_the_best_ramp_is_one_that_a_person_would_bet(run, bankroll, spread, chip):
    wishes = limits(bankroll=bankroll, spread=spread, chip=chip)
    best = fitting.best_ramp(run, wishes)
    bets = list(best.bets.values())
    assert best.prospect == Prospect.WITHIN_RISK
    assert best.earnings.range_of("risk_of_ruin")[1] <= 0.05
    assert all(bet % chip == 0 and 5 <= bet <= min(spread * bets[0], 500) for bet in bets)
    assert 1 < len(bets) <= 5
    assert all(low < high for low, high in pairwise(bets))
    assert 0 <= best.rounding_cost < 0.15 * best.earnings.money_per_hour.value


def test_the_search_beats_the_usual_ramps_that_keep_to_the_risk(run):
    fit = RampSearch(run.payoffs, limits(), PLAN.bets).best()
    rivals = [
        run.earnings(PLAN.changed(game={"unit": unit}, bets={"ramp": ramp}))
        for unit in (10, 15, 20, 25)
        for ramp in ("2:8", "1:2,2:4,3:8", "2:2,3:4,4:6,5:8")
    ]
    safe = [each.money_per_hour.value for each in rivals if each.figure("risk_of_ruin") <= 0.05]
    assert 100 * fit.ev > max(safe)


@pytest.mark.parametrize(
    "changes",
    [{}, {"game": {"rules": "6D S17 LS"}}, {"play": {"count": "ko", "indices": "none"}}],
)
def test_the_best_ramp_is_within_a_chip_of_itself_on_other_seeds(changes):
    runs = [Reweighting(simulate(PLAN.changed(seed=seed, **changes))) for seed in range(3)]
    for bankroll in range(10_000, 30_000, 2500):
        ramps = [fitting.best_ramp(run, limits(bankroll=bankroll)).plan.bets for run in runs]
        for count in COUNTS:
            bets = [ramp.amount(count) for ramp in ramps]
            assert max(bets) - min(bets) <= 5


def test_a_small_bankroll_gets_the_safest_ramp_and_a_bad_game_the_least_loss(run):
    small = fitting.best_ramp(run, limits(bankroll=200))
    assert (small.prospect, small.plan.bets.unit) == (Prospect.TOO_RISKY, 5)
    bolder = run.earnings(PLAN.changed(game={"unit": 5}))
    assert small.earnings.figure("bankroll_for_risk") < bolder.figure("bankroll_for_risk")
    bad = Reweighting(simulate(PLAN.changed(game={"rules": "8D 6:5"}, rounds=200_000)))
    best = fitting.best_ramp(bad, limits(spread=2))
    assert (best.prospect, best.plan.bets.unit) == (Prospect.LOSES, 5)


@pytest.mark.parametrize("more", ["--set bankroll=20000", "--set cover.max_jump=2"])
def test_the_printed_ramp_gives_the_printed_figures(more):
    def simulated(options):
        common = f"simulate --rules 2D --rounds 500000 --seed 3 --json --set bankroll=50000 {more}"
        return json.loads(CliRunner().invoke(main, f"{common} {options}".split()).stdout)

    best = simulated("--best-ramp --chip 25")["best_ramp"]
    again = simulated(f"--ramp {best['ramp']}")
    for name in ("money_per_hour", "risk_of_ruin"):
        assert again[name] == best[name]
    ramp = Ramp.parse(best["ramp"])
    assert all(10 * ramp.units(count) % 25 == 0 for count in COUNTS)


@pytest.mark.parametrize(
    ("penetration", "entry", "two_spots"), [(55, None, False), (80, 1, False), (75, None, True)]
)
def test_explore_agrees_with_a_run_of_its_plan(penetration, entry, two_spots):
    plan = PLAN.changed(bankroll=20_000, game={"rules": "6D S17 LS", "penetration": penetration})
    plan = entering_at(plan, entry)
    exploration = deep_deals.deep_deal(plan, Runner()).exploration
    best = what_if(exploration, plan, limits(bankroll=20_000, spread=12), two_spots).best
    quick, real = best.earnings, simulate(best.plan).earnings
    assert best.plan.bets.most_spots == 1 + two_spots
    assert abs(quick.ev.value - real.ev.value) < 3.5 * hypot(quick.ev.error, real.ev.error)
    assert abs(quick.sd.value - real.sd.value) < 4 * real.sd.error


def test_each_habit_is_priced_as_a_run_with_it_less_a_run_without():
    chosen = Cover(raise_only_after_win=True, max_jump=2)
    prices = cover_prices.cover_prices(PLAN, chosen, 2)
    covered, bare = (simulate(PLAN.changed(rounds=300_000, cover=each)) for each in (chosen, None))
    gap = covered.earnings.money_per_hour.value - bare.earnings.money_per_hour.value
    assert prices.together.change.value == pytest.approx(gap)
    for price in (*prices.habits.values(), prices.together):
        assert price.change.interval[1] < 0
        assert price.tracking < prices.bare.tracking
