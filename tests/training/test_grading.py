import pytest

from tests.support.stacked import dealt, profile_for
from upcard.engine.counting.count import Count
from upcard.engine.game.cards import parse_cards
from upcard.engine.play.moves import Choice
from upcard.engine.play.profile import Bets
from upcard.engine.play.table import Table
from upcard.engine.training.grading.advice import advise, round_edge
from upcard.engine.training.grading.answers import Skill
from upcard.engine.training.grading.grader import (
    grade_bet,
    grade_play,
    grade_running_count,
    grade_true_count,
)
from upcard.engine.training.grading.verdict import Mark


def advice_for(hand, dealer, draws="", rules="", plays="", table=None):
    table = dealt(hand, dealer, draws, rules, plays, table)
    return advise(table, table.decision)


def counting_table(running, rules="", **fields):
    """A fresh shoe whose Hi-Lo count starts from `running`."""
    profile = profile_for(rules, goal="counting", **fields)
    unfitted = {"indices": profile.indices, "bets": profile.bets}
    return Table(profile.changed(count=Count(start=running), **unfitted), seed=1)


def advice_at(true_count, hand, dealer, draws="", rules="", plays=""):
    shown = parse_cards(hand + dealer[0] + draws)
    table = counting_table(6 * true_count - sum(map(Count().tag, shown)), rules)
    return advice_for(hand, dealer, draws, plays=plays, table=table)


@pytest.mark.parametrize(
    ("rules", "hand", "dealer", "draws", "plays", "expected"),
    [
        ("", "A3", "4T", "4", "hit", "stand"),
        ("", "A2", "4T", "4", "hit", "hit"),
        ("SP1", "JK", "6T", "", "", "stand"),
        ("SP1", "AA", "5T", "", "", "hit"),
        ("2D", "66", "7T", "", "", "split"),
        ("6D", "66", "7T", "", "", "hit"),
        ("ES", "T6", "A5", "", "", "surrender"),
        ("ES", "TT", "A5", "", "", "play on"),
        ("", "TT", "A5", "", "", "decline"),
    ],
)
def test_the_chart_s_play_is_right(rules, hand, dealer, draws, plays, expected):
    verdict = grade_play(advice_for(hand, dealer, draws, rules, plays), Choice(expected))
    assert (verdict.mark, verdict.expected, verdict.cost) == (Mark.RIGHT, expected, 0)


@pytest.mark.parametrize(
    ("true_count", "rules", "hand", "dealer", "draws", "plays", "expected"),
    [
        (2, "LS", "T6", "T9", "", "", "surrender"),
        (2, "LS", "T4", "T9", "2", "hit", "stand"),
        (1, "NS", "T5", "T9", "", "", "hit"),
        (2, "LS", "T5", "99", "", "", "surrender"),
        (1, "", "54", "29", "", "", "double"),
        (0.5, "", "54", "29", "", "", "hit"),
        (-0.5, "", "T2", "49", "", "", "hit"),
        (0, "", "T2", "49", "", "", "stand"),
        (3, "", "A2", "A9", "", "", "insure"),
        (2.5, "", "AK", "A9", "", "", "decline"),
    ],
)
def test_the_system_s_play_is_right(true_count, rules, hand, dealer, draws, plays, expected):
    advice = advice_at(true_count, hand, dealer, draws, rules, plays)
    assert advice.working.quotient == true_count
    marks = {c: grade_play(advice, c, tolerant=False).mark for c in advice.values}
    assert [choice for choice, mark in marks.items() if mark != Mark.WRONG] == [expected]


def test_a_mistake_costs_the_gap_in_money():
    # Stand +0.063321 and hit -0.087616, by possibly-wrong/blackjack.
    verdict = grade_play(advice_for("A8", "T9"), Choice.HIT)
    assert verdict.mark == Mark.WRONG
    assert verdict.cost == pytest.approx(1.50937, abs=1e-5)
    assert verdict.rule == "The chart stands on soft 19 against 10."
    assert "standing is worth 1.51 more than hitting" in verdict.reason


def test_when_the_shoe_prefers_another_play_neither_is_wrong():
    advice = advice_for("45", "T9", "7", plays="hit")
    assert (advice.chart, advice.best) == (Choice.HIT, Choice.STAND)
    by_chart, by_shoe = grade_play(advice, Choice.HIT), grade_play(advice, Choice.STAND)
    assert (by_chart.mark, by_chart.counts) == (Mark.RIGHT, True)
    assert (by_shoe.is_wrong, by_shoe.is_right, by_shoe.counts) == (False, False, False)
    gap = advice.gap(Choice.STAND, Choice.HIT)
    assert by_chart.reason == by_shoe.reason == f"This shoe prefers standing, by {gap:.2f}."


def test_a_counter_is_held_to_the_system_unless_the_odds_were_on_show():
    advice = advice_at(-2, "45", "T9", "7", plays="hit")
    assert (advice.system, advice.best) == (Choice.HIT, Choice.STAND)
    unaided = grade_play(advice, Choice.STAND)
    assert (unaided.mark, unaided.cost, unaided.skill) == (Mark.WRONG, 0, Skill.DEVIATION)
    assert grade_play(advice, Choice.STAND, aided=True).mark == Mark.FITS_SHOE


def test_both_plays_pass_when_half_a_deck_would_change_the_answer():
    advice = advice_at(1, "54", "29")
    for choice in (Choice.DOUBLE, Choice.HIT):
        verdict = grade_play(advice, choice)
        assert (verdict.mark, verdict.cost) == (Mark.CLOSE, 0)
        assert "close" in verdict.rule
    assert grade_play(advice, Choice.STAND).mark == Mark.WRONG


def test_the_odds_do_not_depend_on_the_hole_card():
    assert advice_for("T6", "T2") == advice_for("T6", "TK")


def test_early_surrender_is_weighed_against_playing_on_with_the_natural_included():
    before = advice_for("T6", "T9", rules="ES")
    after = advice_for("T6", "T9", rules="ES", plays="play on")
    natural = 24 / 309
    expected = (1 - natural) * after.values[after.best].ev - natural
    assert before.values[Choice.PLAY_ON].ev == pytest.approx(expected)
    assert before.money(Choice.SURRENDER) == -5


def test_insurance_and_even_money_are_priced_from_the_share_of_tens():
    assert advice_for("97", "A5").money(Choice.INSURE) == pytest.approx(5 * (3 * 96 / 309 - 1))
    even_money = advice_for("AK", "A5")
    assert even_money.money(Choice.INSURE) == pytest.approx(10)
    assert even_money.money(Choice.DECLINE) == pytest.approx(15 * (1 - 95 / 309))
    assert not dealt("AK", "A5", rules="6:5").decision.is_even_money


def test_a_bet_is_graded_by_the_ramp():
    table = counting_table(21)  # +3.5, at which the ramp bets 4 units
    assert grade_bet(table, 40).mark == Mark.RIGHT
    too_much = grade_bet(table, 100)
    assert (too_much.mark, too_much.expected, too_much.error) == (Mark.WRONG, "40", 60)
    assert too_much.cost == pytest.approx(-60 * round_edge(table.unseen, table.rules))
    assert grade_bet(table, 0).given == "sit out"


def test_a_bet_has_the_same_tolerance_as_a_play():
    table = counting_table(18)
    assert [grade_bet(table, bet).mark for bet in (20, 40)] == [Mark.CLOSE] * 2
    assert grade_bet(table, 20, tolerant=False).mark == Mark.WRONG


@pytest.mark.parametrize(("running", "should_play"), [(-15, False), (0, False), (9, True)])
def test_a_back_counter_is_graded_on_when_to_be_out(running, should_play):
    table = counting_table(running, bets=Bets(enter_at=1, leave_at=-2))
    assert grade_bet(table, 10).is_right == should_play
    assert grade_bet(table, 0).is_right != should_play
    assert grade_bet(table, 0, leaves=True).is_right != should_play


def test_a_stated_running_count_must_be_exact():
    table = dealt("23", "4T", table=counting_table(0))
    assert grade_running_count(table, 3).is_right
    assert "1 too low" in grade_running_count(table, 2).rule


@pytest.mark.parametrize(
    ("stated", "own_running", "mark"),
    [(2, 17, "right"), (2.8, 17, "right"), (3, 17, "close"), (1, 17, "wrong"), (1, 8, "right")],
)
def test_a_true_count_tests_the_conversion_alone(stated, own_running, mark):
    assert grade_true_count(counting_table(17), stated, own_running).mark == mark


@pytest.mark.parametrize(
    ("stated", "has_point", "mark"), [(0, False, "right"), (1, True, "right"), (1, False, "wrong")]
)
def test_a_bare_whole_number_is_taken_as_the_rounded_count(stated, has_point, mark):
    table = counting_table(5.5)
    assert 0.9 < table.working().quotient < 1
    assert grade_true_count(table, stated, 5.5, False, has_point).mark == mark


@pytest.mark.parametrize(
    ("rules", "mark", "rule"),
    [
        ("CHARLIE5", "right", "hits soft 20 against 6 with 4 or more cards, for the Charlie."),
        ("CHARLIE6", "wrong", "stands on soft 20 against 6 with fewer than 5 cards."),
        ("", "wrong", "stands on soft 20 against 6."),
    ],
)
def test_a_counter_takes_the_card_that_surely_makes_a_charlie(rules, mark, rule):
    advice = advice_at(0, "A2", "6T", "25", rules, "hit, hit")
    verdict = grade_play(advice, Choice.HIT)
    assert (verdict.mark, verdict.rule) == (mark, f"Your system {rule}")
    assert grade_play(advice, Choice.STAND).is_right != verdict.is_right
