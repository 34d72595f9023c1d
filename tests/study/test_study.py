import json
from dataclasses import replace
from functools import reduce

import numpy as np
import pytest

from upcard.app.features.lab.study.report import study_report
from upcard.engine.common.blocks import Runner
from upcard.engine.counting.presets import COUNTS, HI_LO
from upcard.engine.errors import InputError
from upcard.engine.game.cards import rank_of
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.game.shuffle import DealingShoe
from upcard.engine.odds.round import perfect_edge
from upcard.engine.strategy.chart import basic_edge
from upcard.engine.strategy.edges.system_edge import system_edge
from upcard.engine.strategy.index_sets.published import published_indices
from upcard.engine.strategy.system import system_for
from upcard.engine.study import findings
from upcard.engine.study.distributions import study_distributions
from upcard.engine.study.findings import BettingWay, StudyFindings
from upcard.engine.study.plan import CountingSystem, StudyPlan
from upcard.engine.study.pricing import Pricer
from upcard.engine.study.study import run_study

RULES = Rules.parse("6D S17")
I18 = CountingSystem(indices=published_indices(RULES, HI_LO))
PLAN = StudyPlan(rules=RULES, systems=(I18,), shoes=100, per_shoe=2, seed=1)


def changed(**values):
    return StudyPlan.of(**{**dict(PLAN), **values})


def figures(study):
    return {**study_report(study), "seconds": 0}, study_distributions(
        study, range(1 + len(study.plan.with_indices))
    )


@pytest.fixture(scope="module")
def study():
    return run_study(PLAN)


@pytest.mark.slow
def test_each_round_has_the_exact_values_of_its_shoe(study):
    kept = study.findings.kept
    for place in range(0, 200, 41):
        dealt = DealingShoe(RULES, PLAN.seed, int(kept["shoe"][place]))
        shoe = Shoe.after(RULES, [rank_of(dealt.draw()) for _ in range(kept["dealt"][place])])
        by_system = system_edge(shoe, RULES, HI_LO, system_for(RULES, I18.indices).playbook)
        assert kept["perfect"][place] == pytest.approx(perfect_edge(shoe, RULES), abs=1e-13)
        assert kept["basic"][place] == pytest.approx(basic_edge(shoe, RULES), abs=1e-13)
        assert kept["systems"][place, 0] == pytest.approx(by_system, abs=1e-13)


@pytest.mark.slow
def test_the_figures_follow_their_definitions(study):
    report, kept = study_report(study), study.findings.kept

    def mean(values):
        return np.average(values, weights=kept["weight"])

    basic, perfect, system = mean(kept["basic"]), mean(kept["perfect"]), mean(kept["systems"][:, 0])
    assert report["rounds"] == 200
    assert report["playing_efficiency"] == pytest.approx((system - basic) / (perfect - basic))
    assert report["share_above_one_percent"] == pytest.approx(mean(kept["perfect"] > 0.01))
    slope, at_zero = np.polyfit(kept["own_count"], kept["perfect"], 1, w=np.sqrt(kept["weight"]))
    assert report["prediction"]["edge_per_count"] == pytest.approx(slope)
    assert report["prediction"]["edge_at_zero"] == pytest.approx(at_zero)
    bets = 10_000 * kept["perfect"].clip(0)
    assert report["betting"]["by_edge"]["expected"] == pytest.approx(mean(bets * kept["perfect"]))
    assert report["betting"]["with_minimum"]["average_bet"] == pytest.approx(mean(bets.clip(10)))
    for table in (report["by_depth"], report["by_count"], report["play_check"]["bands"]):
        assert sum(row["rounds"] for row in table) == 200


def test_the_published_figures_are_within_reach_of_a_small_study(study):
    """Eric Farmer's, for this game: the chart, perfect play, and what the second adds."""
    for name, published in (
        ("basic", -0.004239),
        ("perfect", -0.002333),
        ("perfect_gain", 0.001906),
    ):
        value, error = study.totals.mean(name)
        assert value == pytest.approx(published, abs=4 * error)
    assert abs(study.totals.estimate(lambda mean: mean["replayed"] - mean["perfect"]).z) < 4


@pytest.mark.slow
def test_the_share_captured_does_not_depend_on_the_size_of_the_bets():
    small = run_study(changed(shoes=12))
    large = run_study(changed(shoes=12, bets={"unit": 50}, edge_multiple=300, minimum_bet=0.3))
    for way in BettingWay:
        assert small.share_captured(way) == pytest.approx(large.share_captured(way), abs=1e-6)
    assert small.share_captured(BettingWay.BY_EDGE).value == pytest.approx(1)


@pytest.mark.slow
def test_a_back_counter_bets_nothing_until_the_count_lets_them_in():
    plan = changed(rules="2D", shoes=4, per_shoe=None, bets={"enter_at": 1, "leave_at": -1})
    kept = run_study(plan).findings.kept
    assert set(kept["own_bet"][(kept["own_count"] <= -1) | (kept["dealt"] == 0)]) == {0}
    assert kept["own_bet"][kept["own_count"] >= 1].min() >= 10


@pytest.mark.slow
def test_sampled_rounds_stand_for_all_the_rounds_of_their_shoes():
    every, some = (run_study(changed(rules="2D", shoes=3, per_shoe=n)) for n in (None, 4))
    assert some.totals.rounds == 12
    assert some.totals.weight == pytest.approx(every.totals.rounds)
    assert set(some.findings.kept["perfect"]) < set(every.findings.kept["perfect"])


@pytest.mark.slow
def test_one_seed_gives_one_result_on_any_number_of_threads():
    one, three = (run_study(changed(shoes=26), Runner(workers=n)) for n in (1, 3))
    assert figures(one) == figures(three)


@pytest.mark.slow
def test_a_cluster_gives_the_result_that_threads_do():
    distributed = pytest.importorskip("distributed")
    plan = changed(shoes=14)
    with distributed.LocalCluster(
        n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        on_cluster = run_study(plan, Runner(scheduler=cluster.scheduler_address))
    assert figures(on_cluster) == figures(run_study(plan))


@pytest.mark.slow
def test_cancelling_keeps_the_shoes_that_are_done():
    runner = Runner(workers=1)
    runner = replace(runner, on_progress=lambda progress: runner.cancel.set())
    report = study_report(run_study(changed(shoes=10_000), runner))
    assert report["partial"]
    assert (report["shoes"], report["rounds"]) == (12, 24)


def test_a_system_with_no_indices_has_no_efficiency_to_report():
    report = study_report(run_study(changed(shoes=2, systems=[CountingSystem(count=COUNTS["ko"])])))
    assert report["systems"] == []
    assert "playing_efficiency" not in report


@pytest.mark.parametrize("line", ["INF S17", "6D S17 CSM"])
def test_with_nothing_to_count_the_edges_are_exact_and_the_rest_is_null(line):
    rules = Rules.parse(line)
    report, shapes = figures(run_study(changed(rules=rules, shoes=30)))
    json.dumps([report, shapes], allow_nan=False)
    assert report["perfect_ev"] == pytest.approx(perfect_edge(Shoe.full(rules), rules))
    assert (report["perfect_ev_error"], report["share_positive"]) == (0, 0)
    assert report["prediction"]["variance_explained"] is None
    assert report["betting"]["own"]["share_captured"] is None


def test_one_round_has_values_but_no_errors():
    report, shapes = figures(run_study(changed(shoes=1, per_shoe=1)))
    json.dumps([report, shapes], allow_nan=False)
    assert report["perfect_ev"] > report["basic_ev"]
    assert report["perfect_ev_error"] is None


@pytest.mark.slow
def test_rounds_too_short_to_price_are_left_out_and_counted():
    report = study_report(run_study(changed(rules="1D", penetration=100, shoes=2, per_shoe=None)))
    assert report["rounds"] < report["rounds_dealt"]
    assert report["share_left_out"] == pytest.approx(1 - report["rounds"] / report["rounds_dealt"])


def test_a_long_study_keeps_a_bounded_part_of_its_rounds(monkeypatch):
    monkeypatch.setattr(findings, "KEPT_ROUNDS", 100)
    block = StudyFindings.of(PLAN, [r for n in range(5) for r in Pricer.of(PLAN).rounds_of(n)])
    merged = reduce(StudyFindings.merged, [block] * 300)
    assert len(merged.kept["shoe"]) == 100
    assert len(merged.path["rounds"]) <= 2 * findings.PATH_POINTS
    assert merged.path["rounds"][-1] == merged.groups[findings.ALL].rounds == 3000
    assert merged.path["own_actual"][-1] == pytest.approx(300 * block.path["own_actual"][-1])


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"shoes": 0}, "Shoes"),
        ({"shoes": "1e30"}, "Shoes"),
        ({"per_shoe": "-1"}, "Per shoe"),
        ({"penetration": "0.75"}, "Penetration"),
        ({"seed": "x"}, "Seed must be"),
        ({"systems": [I18] * 7}, "1 to 6 systems"),
    ],
)
def test_a_bad_plan_is_refused_by_name(values, cause):
    with pytest.raises(InputError, match=cause):
        changed(**values)


def test_only_the_split_method_lets_the_chart_lead_perfect_play_and_only_just():
    shoe = Shoe.parse("22 24 22 24 24 20 24 24 23 92")
    assert 0 < basic_edge(shoe, RULES) - perfect_edge(shoe, RULES) < 2e-7
    unsplit = RULES.changed("SP1")
    assert basic_edge(shoe, unsplit) <= perfect_edge(shoe, unsplit) + 1e-15
