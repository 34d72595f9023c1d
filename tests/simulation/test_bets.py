"""Ramps, Kelly, progressions and trips."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.simulation.dealt import dealt_rounds, trip_through
from upcard.engine.errors import InputError
from upcard.engine.play.bets import Ramp
from upcard.engine.simulation.kernels.records import AT_MINIMUM, PLAYED, WATCHED
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.results.by_count import bet_correlation, by_count
from upcard.engine.simulation.results.compare import difference
from upcard.engine.simulation.results.trips import trip_figures
from upcard.engine.simulation.run import simulate
from upcard.engine.strategy.edges.house_edge import house_edge


@pytest.mark.parametrize("text", ["2:4,3:8", " 3 : 8; +2:4 ", "2=4\n3=8.0"])
def test_a_ramp_bets_one_unit_below_its_first_step(text):
    ramp = Ramp.parse(text)
    assert [ramp.units(count) for count in (-5, 1.9, 2, 2.5, 3, 40)] == [1, 1, 4, 4, 8, 8]
    assert str(ramp) == "2:4,3:8"


@pytest.mark.parametrize("text", ["2", "2:4,2:5", "2:0", "2:-1", "a:b", "2:1,5", "2:nan", "9999:2"])
def test_a_bad_ramp_is_refused(text):
    with pytest.raises(InputError):
        Ramp.parse(text)


@pytest.mark.slow
@settings(max_examples=300)
@given(st.text("0123456789:,.-+ ;=e", max_size=16))
def test_any_text_is_a_ramp_that_reads_back_or_is_refused(text):
    try:
        ramp = Ramp.parse(text)
    except InputError:
        return
    assert Ramp.parse(str(ramp)) == ramp


@pytest.mark.parametrize(
    ("bets", "results", "expected"),
    [
        ({"method": "martingale"}, [-1, -1, 0, -2, 1, 1], [1, 2, 4, 4, 8, 1]),
        ({"method": "sequence"}, [1, 1, 0, 1, 1, 1, -1, 1], [1, 3, 2, 2, 6, 1, 3, 1]),
        (
            {"method": "sequence", "sequence": "1-2-5", "advance_on": "loss"},
            [-1, -1, 1, 1],
            [1, 2, 5, 1],
        ),
        ({"method": "labouchere"}, [-1, 1, 1, -1, 1, 1], [5, 6, 6, 3, 6, 5]),
        ({"method": "percentage"}, [-1, -1, 1, 1, 1], [1, 1.5, 2.25, 1.12, 1]),
        ({"method": "share-of-losses"}, [-2, -2, -1, -2, 1, 1], [1, 1, 1, 2, 3, 2]),
    ],
)
def test_progressions(bets, results, expected):
    assert trip_through(results, bets=bets)[0] == expected


@pytest.mark.parametrize(
    ("cover", "expected"),
    [
        ({"raise_only_after_win": True}, [1, 1, 1, 8, 1, 1]),
        ({"lower_only_after_loss": True}, [1, 8, 8, 8, 8, 1]),
        ({"same_after_push": True}, [1, 8, 8, 8, 1, 1]),
        ({"max_jump": 2.5}, [1, 2, 5, 8, 4, 2]),
    ],
)
def test_cover_holds_a_trips_bets_back(cover, expected):
    results, counts = [-1, 0, 1, 1, -1, 1], [0, 3, 3, 3, 0, 0]
    assert trip_through(results, counts, bets={"ramp": "2:8"}, cover=cover)[0] == expected


def test_cover_costs_money_and_loosens_the_bets_from_the_count():
    plan = Plan.of(rounds=50_000, seed=1, bets={"ramp": "1:2,2:4,3:8"})
    bare, covered = simulate(plan), simulate(plan.changed(cover={"raise_only_after_win": True}))
    counts = dealt_rounds(plan, plan.rounds)[0]["count"]
    bets = [plan.bets.ramp.units(count) for count in counts]
    assert bet_correlation(bare) == pytest.approx(np.corrcoef(counts, bets)[0, 1])
    assert bet_correlation(covered) < bet_correlation(bare)
    assert difference(bare, covered).per_round.z < -4
    assert bet_correlation(simulate(plan.changed(bets=None))) is None


def test_every_bet_obeys_the_table_limits():
    game = {"unit": 1, "table_minimum": 2, "table_maximum": 7}
    assert trip_through([-1] * 4, game=game, bets={"method": "martingale"})[0] == [2, 4, 7, 7]
    result = simulate(Plan.of(rounds=50_000, seed=1, game=game, bets={"ramp": "1:4,3:20"}))
    assert set(result.bet_sizes) == {2, 4, 7}


@pytest.mark.parametrize(
    ("kelly", "counts", "expected"),
    [
        # At +4: 10,000 x 0.5 x 0.02 / 1.38. At +9 the edge is capped: 125 / 1.48.
        ({"edge": "slope"}, [-3, 0, 4, 9], [1, 1, 72, 84]),
        # -0.5 truncates to 0, and 3.9 to 3, whose nearest key at or below is 2.
        ({"edge": "0:0.0013, 2:0.01, 4:0.02"}, [-1, -0.5, 3.9], [1, 5, 36]),
        ({"edge": "slope", "bankroll": 1000, "fraction": 1, "highest_variance": 1}, [2], [10]),
    ],
)
def test_kelly(kelly, counts, expected):
    bets, _ = trip_through([0] * len(counts), counts, bets={"method": "kelly"}, kelly=kelly)
    assert bets == expected


@pytest.mark.parametrize(("resize", "second"), [(False, 72), (True, 35)])
def test_kelly_follows_the_bankroll_only_when_it_resizes(resize, second):
    kelly = {"edge": "slope", "resize": resize}
    assert trip_through([-72, 0], 4, bets={"method": "kelly"}, kelly=kelly)[0] == [72, second]


@pytest.mark.slow
def test_kellys_own_table_allows_for_the_house_edge(monkeypatch):
    monkeypatch.setattr("upcard.engine.simulation.run.PILOT_ROUNDS", 500_000)
    plan = Plan.of(rounds=100_000, seed=1, bankroll=50_000, bets={"method": "kelly"})
    result = simulate(plan)
    assert result.kelly_edges[0] < 0 < result.kelly_edges[2] < 0.005 * 2
    assert {row.at_count: row.bet for row in by_count(result)}[0] == 1


def test_a_bankroll_that_goes_two_one_zero_is_ruined_whatever_comes_next():
    bets, trip = trip_through([-1, -1, 1.5, 1.5, 1.5], bankroll=2)
    assert (bets, trip["ruined"], trip["money"]) == ([1, 1], 1, 0)


def test_a_trip_stops_at_its_goal_and_never_bets_more_than_it_holds():
    bets, trip = trip_through([1, 1, -1], bankroll=5, trip={"goal": 7})
    assert (bets, trip["reached_goal"], trip["ruined"]) == ([1, 1], 1, 0)
    assert trip_through([-1] * 5, bankroll=10, bets={"method": "martingale"})[0] == [1, 2, 4, 3]


def test_trips_end_as_a_plain_walk_over_the_same_results_does():
    game = {"rules": "CSM", "unit": 1}
    plan = Plan.of(rounds=100_000, seed=1, game=game, bankroll=5, trip={"rounds": 50, "goal": 9})
    won = iter(dealt_rounds(plan, 100_000)[1]["ticks"] / 4)
    ends = []
    for _ in range(2000):
        money, rounds = 5, 0
        while 1 <= money < 9 and rounds < 50:
            money, rounds = money + next(won), rounds + 1
        ends.append(money)
    result, ends = simulate(plan), np.array(ends)
    trips = trip_figures(result)
    assert (trips.ruin.value, trips.goal.value) == ((ends < 1).mean(), (ends >= 9).mean())
    assert trips.profit.value == pytest.approx(ends.mean() - 5)
    assert (result.fan["p50"][0], result.fan["p50"][-1]) == (5, np.median(ends))


def test_no_progression_changes_the_edge_on_the_money_bet():
    result = simulate(
        Plan.of(rounds=200_000, seed=1, game={"rules": "6:5 CSM"}, bets={"method": "sequence"})
    )
    edge = result.measures["initial_bet"][0]
    assert result.average_initial_bet > 1.5
    assert abs(edge.value + house_edge(result.plan.rules)) < 4 * edge.error


def test_a_bet_follows_the_count_before_the_deal():
    result = simulate(Plan.of(rounds=100_000, seed=1, bets={"ramp": "1:10"}))
    assert all(row.bet == (10 if row.at_count >= 1 else 1) for row in by_count(result))
    entries, _ = dealt_rounds(result.plan, 2000)
    assert not entries["count"][entries["dealt"] == 0].any()


@pytest.mark.parametrize(("while_out", "status"), [("watch", WATCHED), ("minimum", AT_MINIMUM)])
@pytest.mark.parametrize("by_running_count", [False, True])
def test_a_back_counter_enters_and_leaves(while_out, status, by_running_count):
    wong = {
        "enter_at": 2,
        "leave_at": -1,
        "while_out": while_out,
        "by_running_count": by_running_count,
    }
    entries, _ = dealt_rounds(Plan.of(back_counting=wong), 3000)
    playing = False
    for entry in entries:
        level = entry["running" if by_running_count else "count"]
        playing = level >= 2 or (playing and entry["dealt"] > 0 and level > -1)
        assert entry["status"] == (PLAYED if playing else status)


def test_a_back_counter_who_moves_on_never_watches_a_poor_shoe():
    wong = {"enter_at": 1, "leave_at": -1, "while_out": "new-shoe"}
    result = simulate(
        Plan.of(rounds=200_000, seed=1, back_counting=wong, game={"spots_by_count": "3:2"})
    )
    assert by_count(result)[0].at_count == 0
    assert 0 < result.rounds_played == 200_000 - result.rounds_watched < 200_000
    assert 1 < result.average_initial_bet < 2
    per_played = result.measures["round_played"][0].value
    assert result.earnings.ev_per_hour.value == pytest.approx(
        100 * per_played * result.share_at_table
    )


def test_leaving_at_the_starting_count_still_ends():
    wong = {"enter_at": 900, "leave_at": 800, "while_out": "new-shoe"}
    assert simulate(Plan.of(rounds=1000, back_counting=wong)).rounds_watched == 1000
