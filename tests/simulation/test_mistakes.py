import numpy as np
import pytest

from tests.simulation.dealt import dealt_rounds
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.results.by_count import by_count
from upcard.engine.simulation.results.compare import difference
from upcard.engine.simulation.run import simulate

FAULTLESS = Plan.of(rounds=200_000, seed=1, play={"indices": "i18"}, bets={"ramp": "1:3,3:12"})


def counted(**mistakes):
    return dealt_rounds(Plan.of(mistakes=mistakes), 20_000)[0]


@pytest.mark.parametrize(
    "mistakes",
    [
        {"miss_rate": 0.2},
        {"wrong_tag_rate": 0.1},
        {"deck_spread": 1},
        {"conversion_slip_rate": 0.3},
    ],
)
def test_errors_change_the_count_and_leave_the_cards(mistakes):
    right, wrong = counted(), counted(**mistakes)
    assert (right["dealt"] == wrong["dealt"]).all()
    assert (right["count"] != wrong["count"]).mean() > 0.1


def test_a_missed_card_is_left_out_of_the_count():
    right, half = counted()["running"], counted(miss_rate=0.5)["running"]
    assert not counted(miss_rate=1)["running"].any()
    assert np.polyfit(right, half, 1)[0] == pytest.approx(0.5, abs=0.06)


def test_a_biased_tray_changes_the_divisor():
    entries = counted(deck_bias=-1)
    decks = np.floor((312 - entries["dealt"].astype(int)) / 26 + 0.5) / 2
    assert (entries["count"] == np.floor(entries["running"] / (decks - 1))).all()


def test_a_slip_is_one_count_either_way():
    off = counted(conversion_slip_rate=0.2)["count"] - counted()["count"]
    assert [(off == way).mean() for way in (-1, 0, 1)] == pytest.approx([0.1, 0.8, 0.1], abs=0.012)


def test_a_bet_slip_changes_bets_near_a_step():
    result = simulate(FAULTLESS.changed(rounds=200_000, mistakes={"bet_slip_rate": 0.5}))
    bets = {row.at_count: row.bet for row in by_count(result)}
    assert (bets[-1], bets[0]) == (1, pytest.approx(1.5, abs=0.03))


def test_forgetting_every_index_is_playing_the_chart():
    forgets = FAULTLESS.changed(mistakes={"missed_deviation_rate": 1, "missed_insurance_rate": 1})
    assert simulate(forgets).ev_per_round == pytest.approx(
        simulate(FAULTLESS.changed(play={"indices": "none"})).ev_per_round
    )


def test_a_wrong_play_is_priced_on_the_same_shoes_with_a_small_error():
    faultless = simulate(FAULTLESS)
    careless = FAULTLESS.changed(mistakes={"wrong_plays": [{"hand": "hard 11", "rate": 0.5}]})
    cost = difference(faultless, simulate(careless)).per_round
    assert cost.z < -4
    assert cost.error < faultless.standard_error  # on other shoes it would be root 2 of that


def test_needless_insurance_costs_about_a_thirteenth_of_the_side_bet():
    careful = Plan.of(rounds=400_000, seed=1)
    needless = simulate(careful.changed(mistakes={"needless_insurance_rate": 0.5}))
    cost, taken = (
        difference(simulate(careful), needless).per_round,
        needless.rates["insurance"].value,
    )
    assert taken == pytest.approx(0.5 / 13, abs=0.001)
    assert abs(cost.value - taken * 0.5 * (3 * 96 / 311 - 1)) < 4 * cost.error


@pytest.mark.parametrize(
    ("line", "stake", "event"), [("FREEBET", "free", "splits"), ("SPANISH", "Doubled", "doubles")]
)
def test_a_wrong_play_is_made_only_with_its_own_stake(line, stake, event):
    plan = Plan.of(game={"rules": f"{line} CSM"})
    careless = plan.changed(mistakes={"wrong_plays": [{"hand": "12", "stake": stake}]})
    assert Plan.of(**careless.to_data()) == careless
    right, wrong = (dealt_rounds(each, 20_000)[1] for each in (plan, careless))
    assert (right != wrong).any()
    assert right[event][right != wrong].all()
