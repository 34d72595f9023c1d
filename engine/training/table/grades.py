"""What the grader is told of a table: only the cards that have been shown, and the settings."""

from dataclasses import replace

from upcard.engine.game.cards import ACE, rank_of
from upcard.engine.play.moves import Choice
from upcard.engine.play.round import Decision
from upcard.engine.play.situation import Situation
from upcard.engine.play.table import Table
from upcard.engine.training.grading import bets, counts, plays
from upcard.engine.training.grading.planned_bets import LastBet, PlannedBet, planned_at
from upcard.engine.training.grading.readings import CountReading, Tolerance
from upcard.engine.training.grading.replies import Stated, Wager
from upcard.engine.training.grading.verdict import Verdict


def situation_at(table: Table, decision: Decision, tolerance: Tolerance) -> Situation:
    return plays.situation_in_shoe(
        table.profile,
        decision.hand,
        decision.upcard,
        table.unseen,
        decision.seat.bet,
        decision.stage,
        peeked=decision.peeked,
        reading=_reading(table, tolerance) if table.profile.is_counting else None,
    )


def planned_bet(table: Table, last: LastBet | None) -> PlannedBet:
    """What the profile bets in this shoe's next round."""
    count = table.working(for_bet=True).true_count
    return planned_at(table.profile, count, _was_playing(table), _in_force(last, table))


def of_play(
    table: Table, decision: Decision, given: Choice, tolerance: Tolerance, aided: bool = False
) -> Verdict:
    cards = tuple(placed.card for placed in decision.played.cards)
    return plays.grade_play(given, cards, situation_at(table, decision, tolerance), aided)


def of_bet(
    table: Table, given: Wager, tolerance: Tolerance, last: LastBet | None = None
) -> Verdict:
    """Before the deal. Cover may follow a mispay that was let pass: that slip is marked once."""
    aces = sum(rank_of(card) == ACE for card in table.shown)
    reading = _reading(table, tolerance)._replace(aces_seen=aces)
    was_playing, last = _was_playing(table), _in_force(last, table)
    verdict = bets.grade_bet(given, table.profile, reading, table.unseen, was_playing, last)
    if verdict.is_wrong and last and last.unpaid:
        as_paid = of_bet(
            table, given, tolerance, LastBet(last.amount, last.won - last.unpaid, last.shoe)
        )
        return as_paid if as_paid.is_right else verdict
    return verdict


def of_running_count(table: Table, given: Stated, known_after: int = 0) -> Verdict:
    """The player last knew the count for sure when `known_after` cards had been shown."""
    count, shown = table.profile.count, table.shown
    start = count.running_count(table.rules, shown[:known_after])
    verdict = counts.grade_running_count(given, count, start, shown[known_after:])
    return replace(verdict, count=table.working().true_count)


def of_true_count(table: Table, given: Stated, own_running: float, tolerance: Tolerance) -> Verdict:
    return counts.grade_true_count(given, table.profile, _reading(table, tolerance), own_running)


def _reading(table: Table, tolerance: Tolerance) -> CountReading:
    running = table.profile.count.running_count(table.rules, table.shown)
    return CountReading(running, table.cards_unseen, tolerance)


def _in_force(last: LastBet | None, table: Table) -> LastBet | None:
    is_forgotten = last and last.shoe != table.number and table.profile.cover.reset_at_shuffle
    return None if is_forgotten else last


def _was_playing(table: Table) -> bool:
    return bool(table.rounds and table.rounds[-1].spots)
