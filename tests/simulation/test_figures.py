"""Each figure against its definition, worked out plainly from the rounds."""

import json
import math

import numpy as np
import pytest

from tests.simulation.dealt import dealt_rounds
from upcard.app.features.lab.simulation.report import report
from upcard.app.features.lab.simulation.warnings import warnings
from upcard.engine.common.estimates import ratio, rounds_for_precision
from upcard.engine.game.actions import Action
from upcard.engine.game.hand import Hand
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.odds.pricing import price_hand
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.results import checks, decisions
from upcard.engine.simulation.results.by_count import by_count, by_depth, by_fine_count
from upcard.engine.simulation.results.earnings import RiskFigures
from upcard.engine.simulation.results.insurance import (
    Offers,
    break_even_index,
    cautious_index,
    insurance_by_count,
)
from upcard.engine.simulation.results.result import Result
from upcard.engine.simulation.run import simulate
from upcard.engine.strategy.position import Row

COUNTER = Plan.of(seed=1, play={"indices": "i18"}, bets={"ramp": "1:2,2:4,3:8"})


@pytest.fixture(scope="module")
def counter():
    return simulate(COUNTER.changed(rounds=2_000_000))


def test_overall_figures_follow_from_the_rounds():
    plan = COUNTER.changed(rounds=30_000, game={"spots": 2, "rounds_per_hour": 64})
    entries, results = dealt_rounds(plan, plan.rounds)
    bets = np.array([plan.bets.ramp.units(count) for count in entries["count"]])
    won, hands = bets * results["ticks"] / 4, 2 + results["splits"].astype(int)
    data = report(simulate(plan.changed(remove_luck=False)))
    expected = {
        "rounds": 30_000,
        "ev_per_round": won.mean(),
        "sd_per_round": won.std(ddof=1),
        "ev_per_hand": won.sum() / hands.sum(),
        "ev_per_initial_bet": won.sum() / (2 * bets.sum()),
        "ev_per_hour": 64 * won.mean(),
        "money_sd_per_hour": 10 * 8 * won.std(ddof=1),
        "average_initial_bet": 2 * bets.mean(),
        "average_total_bet": (bets * (hands + results["doubles"] + results["insured"] / 2)).mean(),
        "di": 1000 * won.mean() / won.std(ddof=1),
    }
    assert {key: data[key] for key in expected} == pytest.approx(expected)
    assert data["rates"]["push_per_round"] == pytest.approx((won == 0).mean())
    assert data["bets"][-1] == {"units": 8, "rounds": (bets == 8).sum()}
    at_two = results["ticks"][entries["count"] == 2] / 8
    row = next(row for row in data["by_count"] if row["count"] == 2)
    assert (row["rounds"], row["ev"], row["sd"]) == pytest.approx(
        (len(at_two), at_two.mean(), at_two.std(ddof=1))
    )


def test_risk_figures():
    outlook = RiskFigures(ev=0.02, variance=16, bankroll=1000, target_risk=0.05)
    assert (outlook.di, outlook.score, outlook.n0) == pytest.approx((5, 25, 40_000))
    assert outlook.rounds_to_clear_95 == pytest.approx((1.96 * 200) ** 2)
    assert outlook.rounds_to_clear_99 == pytest.approx((2.576 * 200) ** 2)
    assert outlook.risk_of_ruin == pytest.approx(math.exp(-2.5))
    assert RiskFigures(0.02, 16, outlook.bankroll_for_risk, 0.5).risk_of_ruin == pytest.approx(0.05)
    assert rounds_for_precision(1.15, 0.001) == pytest.approx(2254**2)


def test_a_losing_game_has_no_score_and_certain_ruin():
    data = report(simulate(Plan.of(rounds=500_000, seed=1)))
    assert (data["score"], data["n0"], data["bankroll_for_risk"]) == (None, None, None)
    assert (data["risk_of_ruin"], data["edge_within_error"], data["warnings"]) == (1, False, [])
    assert data["sd_per_round"] ** 2 == pytest.approx(1.346, abs=0.015)  # Wizard of Odds


@pytest.mark.parametrize(
    "values",
    [
        {"rounds": 1},
        {"rounds": 30},
        {"rounds": 1, "trip": {"rounds": 1}},
        {"rounds": 99, "back_counting": {"enter_at": 500}},
    ],
)
def test_a_tiny_run_has_nulls_and_a_warning_but_no_nan(values):
    data = json.loads(json.dumps(report(simulate(Plan.of(seed=1, **values))), allow_nan=False))
    assert data["edge_within_error"]
    assert data["warnings"]


def test_the_error_allows_for_related_rounds():
    shared = np.random.default_rng(1).normal(size=500)
    assert ratio(40 * shared, np.full(500, 40.0)).error == pytest.approx(
        shared.std(ddof=1) / 500**0.5
    )


def test_two_spots_share_a_dealer():
    one, two = (simulate(Plan.of(rounds=300_000, seed=1, game={"spots": n})) for n in (1, 2))
    assert 2.6 < (two.earnings.sd.value / one.earnings.sd.value) ** 2 < 2.9


@pytest.mark.slow
def test_the_edge_rises_with_the_count_and_with_depth(counter):
    rows = {row.at_count: row for row in by_count(counter)}
    assert rows[-4].ev.value < rows[0].ev.value < 0 < rows[4].ev.value
    assert (rows[0].is_thin, rows[15].is_thin) == (False, True)
    assert (
        sum(row.rounds for row in by_fine_count(counter) if 2 <= row.at_count < 3) == rows[2].rounds
    )
    depths = by_depth(counter)
    rich = depths.ev[np.array(depths.running_counts) >= 6]
    assert np.nanmean(rich[:, 9:]) > np.nanmean(rich[:, :3])


@pytest.mark.slow
def test_hi_lo_insures_from_about_three(counter):
    offers = insurance_by_count(counter)
    assert break_even_index(offers) in (3, 4)
    assert sum(row.offers for row in offers) / counter.rounds == pytest.approx(1 / 13, abs=0.001)


def test_the_cautious_index_wants_enough_offers_a_margin_and_no_later_drop():
    def rows(*shares):
        return [Offers(count, 100_000, round(100_000 * p)) for count, p in enumerate(shares)]

    assert cautious_index(rows(0.32, 0.335, 0.345, 0.343, 0.36)) == 2
    assert cautious_index(rows(0.32, 0.36, 0.335, 0.35, 0.36)) == 3
    assert cautious_index([Offers(-1, 499, 499), *rows(0.32, 0.35), Offers(2, 499, 0)]) == 1
    assert cautious_index(rows(0.32, 0.34)) is None
    assert Offers(0, 900, 300).ev.value == pytest.approx(0)


def test_the_self_checks_pass_and_can_fail(counter):
    assert checks.matching_pair_chance(Rules.parse("1D")) == pytest.approx(3 / 51)
    assert [check.status for check in checks.self_checks(counter)] == ["pass", "pass"]
    data = counter.to_data()
    data["plan"]["game"]["rules"] = "1D"
    assert checks.self_checks(Result.from_data(data))[0].status == "fail"


def test_too_many_splits_and_capped_kelly_bets_are_warned_of():
    mistakes = {"wrong_plays": [{"hand": "pair T", "play": "split"}]}
    kelly = {"bets": {"method": "kelly"}, "kelly": {"edge": "slope"}, "game": {"table_maximum": 20}}
    warned = " ".join(warnings(simulate(Plan.of(rounds=100_000, mistakes=mistakes, **kelly))))
    assert "were split" in warned
    assert "table maximum" in warned


def test_a_result_comes_back_whole_from_json(counter):
    assert report(Result.from_data(json.loads(json.dumps(counter.to_data())))) == report(counter)


@pytest.mark.slow
def test_every_action_wins_what_the_engine_says():
    rules = Rules.parse("CSM LS")
    result = simulate(Plan.of(rounds=200_000, seed=1, try_every_action=True, game={"rules": rules}))
    for text, upcard in [("A7", 9), ("88", 6), ("T9", 10), ("AA", 10), ("66", 10)]:
        hand = Hand.parse(text)
        odds = price_hand(hand, upcard, Shoe.after(rules, (*hand.ranks, upcard)), rules)
        row = Row(hand.total, hand.is_soft, hand.pair)
        (tried,) = decisions.tried_cell(result, row, upcard, two_cards=True).counts
        assert list(tried.actions) == sorted(odds.actions)
        for action, trial in tried.actions.items():
            assert abs(trial.ev.value - odds.actions[action].ev) <= 4 * trial.ev.error + 1e-12


@pytest.mark.slow
def test_the_implied_index_is_near_the_generated_one():
    plan = Plan.of(rounds=200_000, seed=1, try_every_action=True, game={"rules": "LS"})
    implied = {
        (str(f.play.position), f.play.action): f for f in decisions.implied_indices(simulate(plan))
    }
    for name, action in [("hard 16", Action.STAND), ("hard 15", Action.SURRENDER)]:
        found = implied[f"{name} v T", action]
        assert abs(found.crossing.value - (found.play.index - 0.5)) < 0.5 + 3 * found.crossing.error
        assert found.crossing.error < 1
