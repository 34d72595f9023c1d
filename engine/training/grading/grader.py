"""Grade plays, bets and stated counts against what the player has declared."""

from collections.abc import Collection
from itertools import chain

from upcard.engine.common.numbers import plain, signed
from upcard.engine.counting.count import Count, Rounding, Working
from upcard.engine.counting.working_text import working_text
from upcard.engine.play.moves import Choice
from upcard.engine.play.round import Stage
from upcard.engine.play.table import Table
from upcard.engine.training.grading.advice import Advice, round_edge
from upcard.engine.training.grading.answers import NOISE, Skill
from upcard.engine.training.grading.reasons import question_of, reason_for, rule_for
from upcard.engine.training.grading.verdict import Mark, Verdict

SIT_OUT, LEAVE = "sit out", "leave"
DECIMAL_TOLERANCE = 0.1
_CLOSE = " It was close: one step in the deck estimate changes it."


def grade_play(
    advice: Advice, given: Choice, tolerant: bool = True, aided: bool = False
) -> Verdict:
    """`aided` says that the odds were on show. With `tolerant`, decks may be a step off."""
    mark = _mark(given, advice.declared, advice.near if tolerant else ())
    loss = advice.gap(advice.declared, given)
    if mark == Mark.WRONG and not advice.is_exact and given == advice.chart:
        mark = Mark.FITS_SHOE
    elif mark == Mark.WRONG and advice.is_exact and loss <= NOISE:
        # A counter who cannot see the odds is tested on the system alone, where it applies.
        mark = Mark.WRONG if advice.system and not aided else Mark.FITS_SHOE
    return Verdict(
        skill=_skill(advice),
        mark=mark,
        question=question_of(advice),
        given=given.value,
        expected=advice.declared.value,
        rule=rule_for(advice) + _CLOSE * (mark == Mark.CLOSE),
        reason=reason_for(advice, given),
        cost=max(loss, 0.0) if mark == Mark.WRONG else 0.0,
        stake=advice.bet,
        advice=advice,
        running_count=advice.working.running if advice.working else None,
        true_count=advice.working.true_count if advice.working else None,
        aided=aided,
    )


def planned_bet(table: Table, steps_off: int = 0) -> float:
    """What the profile bets on each spot in this shoe's next round; 0 to sit it out."""
    bets, count = table.profile.bets, table.working(steps_off, for_bet=True).true_count
    was_playing = bool(table.rounds and table.rounds[-1].spots)
    return bets.planned(count, was_playing)


def grade_bet(table: Table, bet: float, tolerant: bool = True, leaves: bool = False) -> Verdict:
    """Before the deal. A bet of 0 sits the round out, or with `leaves`, the rest of the shoe."""
    planned, working = planned_bet(table), table.working(for_bet=True)
    near = {planned_bet(table, off) for off in (-1, 1) if tolerant} - {planned}
    mark, cost, remark = _mark(bet, planned, near), 0.0, ""
    if mark == Mark.WRONG and (edge := round_edge(table.unseen, table.rules)) is not None:
        cost = max((planned - bet) * table.profile.bets.spots * edge, 0.0)
        remark = f" The edge was {signed(100 * edge)}%."
        if not cost:
            remark += " That gave up no EV" + (", but it added risk." if bet > planned else ".")
    rule = (
        f"Your ramp bets {plain(planned, 2)} here." if planned else "Your plan is to be out here."
    )
    if planned and not bet:
        rule = f"Your plan plays this round, for {plain(planned, 2)}."
    elif bet != planned and bet:
        rule += f" You bet {plain(bet, 2)}."
    return Verdict(
        skill=Skill.BET,
        mark=mark,
        question=f"The bet at a count of {signed(working.true_count)}",
        given=plain(bet, 2) if bet else LEAVE if leaves else SIT_OUT,
        expected=plain(planned, 2) if planned else SIT_OUT,
        rule=rule + _CLOSE * (mark == Mark.CLOSE),
        reason=working_text(table.profile.count, working) + remark,
        cost=cost,
        stake=planned or bet or table.profile.bets.unit,
        error=bet - planned,
        running_count=working.running,
        true_count=working.true_count,
    )


def grade_running_count(table: Table, stated: float, known_after: int = 0) -> Verdict:
    """The player last knew the count for sure when `known_after` cards had been shown."""
    working = table.working()
    error = stated - working.running
    is_right = abs(error) < NOISE
    off_by = f"{plain(abs(error))} too {'high' if error > 0 else 'low'}"
    return Verdict(
        skill=Skill.RUNNING_COUNT,
        mark=Mark.RIGHT if is_right else Mark.WRONG,
        question=f"The running count after {len(table.shown)} cards",
        error=error,
        cards=len(table.shown) - known_after,
        given=plain(stated),
        expected=plain(working.running),
        rule=f"The running count is {signed(working.running, 3)}."
        + ("" if is_right else f" You said {signed(stated, 3)}, which is {off_by}."),
        reason="",
        running_count=working.running,
        true_count=working.true_count,
    )


def grade_true_count(
    table: Table,
    stated: float,
    stated_running: float,
    tolerant: bool = True,
    has_point: bool = False,
) -> Verdict:
    """This tests the conversion alone, so it may start from the player's own running count."""
    working, count = table.working(), table.profile.count
    exact, *misjudged = (
        [
            count.working(table.rules, running, table.cards_unseen, steps_off=off)
            for running in (working.running, stated_running)
        ]
        for off in ((0, -1, 1) if tolerant else (0,))
    )
    if any(states_count(stated, has_point, count, each) for each in exact):
        mark = Mark.RIGHT
    else:
        is_close = any(states_count(stated, has_point, count, each) for each in chain(*misjudged))
        mark = Mark.CLOSE if is_close else Mark.WRONG
    remarks = {Mark.CLOSE: _CLOSE, Mark.WRONG: f" You said {signed(stated)}."}
    return Verdict(
        skill=Skill.TRUE_COUNT,
        mark=mark,
        question=f"The true count of {signed(working.running)} with {working.decks:.3g} decks left",
        error=stated - working.true_count if mark == Mark.WRONG else 0.0,
        given=plain(stated),
        expected=plain(working.true_count, 2),
        rule=working_text(count, working) + remarks.get(mark, ""),
        reason="",
        running_count=working.running,
        true_count=working.true_count,
    )


def has_decimal_point(typed: str) -> bool:
    return "." in typed or "," in typed


def states_count(stated: float, has_point: bool, count: Count, working: Working) -> bool:
    """The rounded count, or a decimal that is near the quotient.

    A bare whole number claims to be the rounded count: -2 for -2.1 is a slip, and -2.0 is not.
    """
    is_decimal = has_point or stated % 1 != 0 or count.rounding == Rounding.NONE
    is_near = abs(stated - working.quotient) <= DECIMAL_TOLERANCE + NOISE
    return stated == working.true_count or (is_decimal and is_near)


def _mark(given: object, expected: object, near: Collection[object]) -> Mark:
    if given != expected and given not in near:
        return Mark.WRONG
    return Mark.CLOSE if near else Mark.RIGHT


def _skill(advice: Advice) -> Skill:
    if advice.stage == Stage.INSURANCE:
        return Skill.INSURANCE
    return Skill.DEVIATION if advice.index or advice.declared != advice.chart else Skill.CHART
