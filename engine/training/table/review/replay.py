"""Trying a decision again, or a whole shoe. Neither adds to any statistic."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from upcard.engine.common.numbers import plain
from upcard.engine.errors import InputError, quoted
from upcard.engine.play.moves import Choice, Deal, Move
from upcard.engine.play.profile import Goal, Profile
from upcard.engine.play.table import Table
from upcard.engine.training.grading.answers import Origin, Skill
from upcard.engine.training.grading.grader import SIT_OUT, grade_play
from upcard.engine.training.grading.verdict import Mark, Verdict
from upcard.engine.training.table.game import Game
from upcard.engine.training.table.options import Mode, TableOptions
from upcard.engine.training.table.practice_deals import PracticeDeal
from upcard.engine.training.table.records import RoundRecord
from upcard.engine.training.table.state import BEFORE_THE_DEAL, SettingsChange, Terms

_PLAY_ORDER = (Choice.HIT, *(choice for choice in Choice if choice != Choice.HIT))


def retry_choices(verdict: Verdict, profile: Profile) -> list[str]:
    """In an order that says nothing of which is best. A stated count has none."""
    if verdict.advice:
        return [choice.value for choice in _PLAY_ORDER if choice in verdict.advice.values]
    if verdict.skill != Skill.BET:
        return []
    bets = profile.bets
    amounts = {bets.within_limits(round(bets.unit * size, 2)) for size in bets.ramp.sizes}
    if verdict.expected != SIT_OUT:
        amounts.add(float(verdict.expected))  # schema 2 kept only the shoe's last ramp
    return [SIT_OUT, *(plain(amount, 2) for amount in sorted(amounts))]


def retried(verdict: Verdict, profile: Profile, given: str) -> Verdict:
    """Graded by the stored values. The count is stated, so no deck estimate is allowed for."""
    if given not in retry_choices(verdict, profile):
        raise InputError(f"{quoted(given)} was not a choice here.")
    if verdict.advice:
        return grade_play(verdict.advice, Choice(given), tolerant=False)
    planned = "to sit out" if verdict.expected == SIT_OUT else f"to bet {verdict.expected}"
    mark = Mark.RIGHT if given == verdict.expected else Mark.WRONG
    return replace(verdict, mark=mark, given=given, cost=0.0, rule=f"Your plan was {planned}.")


def replay(
    fresh: Table,
    moves: Sequence[Move],
    records: list[RoundRecord],
    options: TableOptions,
    exit_link: str,
) -> Game:
    """A game of this one shoe, with a bankroll of its own, at the player's usual `options`.

    Each round has the seats and settings that it had the first time.
    """
    if any(record.is_practice for record in records):
        raise InputError("Some of this shoe's hands were chosen for practice, so it has no replay.")
    if not _deals_the_same(fresh, moves, records):
        raise InputError("This version of Upcard would deal that shoe differently.")
    stretches = groupby(
        _settings(fresh.profile, moves, records),
        key=lambda each: (each.profile, each.face_down, each.hides_hole_card),
    )
    terms = Terms(
        title="Replay",
        last_shoe=fresh.number,
        origin=Origin.RETRY,
        exit_link=exit_link,
        changes=tuple(next(stretch) for _, stretch in stretches),
    )
    options = options.model_copy(update={"mode": Mode.QUIZ, "practice": PracticeDeal.ANY})
    return Game.start(fresh.profile, fresh.seed, fresh.number, options, terms)


def _settings(
    first: Profile, moves: Sequence[Move], records: list[RoundRecord]
) -> Iterator[SettingsChange]:
    """At each deal, and wherever they changed after one."""
    deals = (move for move in moves if isinstance(move, Deal))
    for record, deal in zip(records, deals, strict=True):
        dealt = _as_dealt(record.dealt_under(first), deal, record.was_counting)
        for position, profile in [(BEFORE_THE_DEAL, dealt), *record.changes.items()]:
            yield SettingsChange(
                round=record.number,
                position=position,
                profile=profile,
                face_down=deal.face_down,
                hides_hole_card=deal.hides_hole_card,
            )


def _as_dealt(profile: Profile, deal: Deal, was_counting: bool) -> Profile:
    """Schema 2 kept only a shoe's last profile, but each deal shows its own seats and goal."""
    has_stand_in = not deal.bets and (profile.other_players, deal.others) == (0, 1)
    bets = profile.bets.model_copy(update={"spots": len(deal.bets) or profile.bets.spots})
    goal = Goal.COUNTING if was_counting else Goal.BASIC
    others = 0 if has_stand_in else deal.others
    return profile.model_copy(update={"goal": goal, "bets": bets, "other_players": others})


def _deals_the_same(fresh: Table, moves: Sequence[Move], records: list[RoundRecord]) -> bool:
    try:
        table = Table(fresh.profile, fresh.seed, fresh.number, moves)
    except InputError:
        return False
    return table.shown == [card for record in records for card in record.shown]
