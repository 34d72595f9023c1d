"""Grade a stated tag, running count, number of decks or true count."""

from collections.abc import Iterable

from upcard.engine.counting.count import TAG_PLACES, Count, Rounding, Working
from upcard.engine.game.cards import CARDS_PER_DECK, rank_of
from upcard.engine.play.profile import Profile
from upcard.engine.training.grading.answers import NOISE, Skill
from upcard.engine.training.grading.items import TagItem
from upcard.engine.training.grading.readings import (
    BORDERLINE_CARDS,
    FINEST_STEP,
    CountReading,
    Tolerance,
)
from upcard.engine.training.grading.replies import Stated
from upcard.engine.training.grading.verdict import DepthFacts, Mark, RunningFacts, TagFacts, Verdict

DECIMAL_TOLERANCE = 0.1


def grade_tag(given: Stated | None, card: int, count: Count) -> Verdict:
    error = _error(given, count.tag(card))
    return Verdict(
        skill=Skill.TAGS,
        item=TagItem(rank_of(card)),
        mark=Mark.of(error == 0),
        given=given,
        expected=Stated(count.tag(card)),
        error=error,
        facts=TagFacts(card, count),
    )


def grade_running_count(
    given: Stated | None,
    count: Count,
    start: float,
    cards: Iterable[int],
    is_countdown: bool = False,
) -> Verdict:
    """The count stood at `start`, as the player knew, before these cards were shown."""
    facts = RunningFacts(start, tuple(cards))
    running = round(start + sum(map(count.tag, facts.cards)), TAG_PLACES) + 0.0
    error = _error(given, running)
    return Verdict(
        skill=Skill.COUNTDOWN if is_countdown else Skill.RUNNING_COUNT,
        mark=Mark.of(error == 0),
        given=given,
        expected=Stated(running),
        error=error,
        facts=facts,
    )


def grade_decks(
    given: Stated | None, profile: Profile, unseen: int, tolerance: Tolerance
) -> Verdict:
    """Right within half of the player's step. Its error is from the exact number of decks."""
    facts = _depth(profile, CountReading(0, unseen, Tolerance.STRICT))
    mark, error = Mark.WRONG, None
    if given:
        reach = max(profile.count.deck_estimate.cards, FINEST_STEP) / 2
        missed_by = abs(given.number * CARDS_PER_DECK - unseen)
        is_right = _error(given, facts.working.decks) == 0 or missed_by <= reach
        is_close = tolerance == Tolerance.STEP and missed_by <= reach + BORDERLINE_CARDS
        mark, error = Mark.of(is_right, is_close), given.number - unseen / CARDS_PER_DECK
    return Verdict(
        skill=Skill.DECKS,
        mark=mark,
        given=given,
        expected=Stated(facts.working.decks),
        is_borderline=mark == Mark.CLOSE,
        error=error,
        facts=facts,
    )


def grade_true_count(
    given: Stated | None, profile: Profile, reading: CountReading, own_running: float | None = None
) -> Verdict:
    """It tests the conversion alone, so it may follow from the running count the player gave."""
    facts, mark, error = _depth(profile, reading), Mark.WRONG, None
    if given:
        own = reading if own_running is None else reading._replace(running=own_running)
        working = facts.working
        exact = [working, own.working(profile)]
        near = reading.misjudged(profile) + own.misjudged(profile)
        mark = Mark.of(_states(given, profile.count, exact), _states(given, profile.count, near))
        error = _error(given, working.quotient if given.has_point else working.true_count)
    return Verdict(
        skill=Skill.TRUE_COUNT,
        mark=mark,
        given=given,
        expected=Stated(facts.working.true_count),
        is_borderline=mark == Mark.CLOSE,
        error=error,
        count=facts.working.true_count,
        facts=facts,
    )


def _states(given: Stated, count: Count, workings: Iterable[Working]) -> bool:
    """Whether it is the rounded count of one of these, or a decimal that is near its quotient.

    A bare whole number claims to be the rounded count: -2 for -2.1 is a slip, and -2.0 is not.
    """
    is_decimal = given.has_point or count.rounding == Rounding.NONE
    return any(
        given.number == working.true_count
        or (is_decimal and abs(given.number - working.quotient) <= DECIMAL_TOLERANCE + NOISE)
        for working in workings
    )


def _depth(profile: Profile, reading: CountReading) -> DepthFacts:
    return DepthFacts(reading.working(profile), reading.tray(profile))


def _error(given: Stated | None, expected: float) -> float | None:
    return round(given.number - expected, 2 * TAG_PLACES) + 0.0 if given else None
