"""Grade a stated tag, running count, number of decks or true count."""

from collections.abc import Iterable

from upcard.engine.counting.count import TAG_PLACES, Count, Rounding
from upcard.engine.game.cards import rank_of
from upcard.engine.play.profile import Profile
from upcard.engine.training.grading.answers import Skill
from upcard.engine.training.grading.bands import Band, mark_in
from upcard.engine.training.grading.items import TagItem
from upcard.engine.training.grading.readings import (
    BORDERLINE_CARDS,
    CountReading,
    Tolerance,
    eye_step,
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
    running = _running(count, start, facts.cards)
    return Verdict(
        skill=Skill.COUNTDOWN if is_countdown else Skill.RUNNING_COUNT,
        mark=mark_in(running_bands(count, start, facts.cards), given),
        given=given,
        expected=Stated(running),
        error=_error(given, running),
        facts=facts,
    )


def grade_decks(
    given: Stated | None, profile: Profile, unseen: int, tolerance: Tolerance
) -> Verdict:
    """Its error is from the exact number of decks."""
    facts = _depth(profile, CountReading(0, unseen, Tolerance.STRICT))
    mark = mark_in(decks_bands(profile, unseen, tolerance), given)
    error = given.number - unseen / profile.rules.deck.size if given else None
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
        mark, working = mark_in(true_count_bands(profile, reading, own), given), facts.working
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


def running_bands(count: Count, start: float, cards: Iterable[int]) -> list[Band]:
    return [Band.around(_running(count, start, cards))]


def decks_bands(profile: Profile, unseen: int, tolerance: Tolerance) -> list[Band]:
    """Right within half of the player's step."""
    deck, reach = profile.rules.deck.size, eye_step(profile) / 2
    judged, exact = CountReading(0, unseen).working(profile).decks, unseen / deck
    bands = [Band.around(judged), Band.around(exact, reach / deck)]
    close = Band.around(exact, (reach + BORDERLINE_CARDS) / deck, Mark.CLOSE)
    return bands + [close] * (tolerance == Tolerance.STEP)


def true_count_bands(profile: Profile, *readings: CountReading) -> list[Band]:
    """The rounded count, or a decimal that is near the quotient; then the same for misjudged decks.

    A bare whole number claims to be the rounded count: -2 for -2.1 is a slip, and -2.0 is not.
    """
    needs_point = profile.count.rounding != Rounding.NONE
    marked = [(reading.working(profile), Mark.RIGHT) for reading in readings]
    marked += [(each, Mark.CLOSE) for reading in readings for each in reading.misjudged(profile)]
    return [
        band
        for working, mark in marked
        for band in (
            Band.around(working.true_count, 0, mark),
            Band.around(working.quotient, DECIMAL_TOLERANCE, mark, needs_point),
        )
    ]


def _running(count: Count, start: float, cards: Iterable[int]) -> float:
    return round(start + sum(map(count.tag, cards)), TAG_PLACES) + 0.0


def _depth(profile: Profile, reading: CountReading) -> DepthFacts:
    return DepthFacts(reading.working(profile), reading.tray(profile))


def _error(given: Stated | None, expected: float) -> float | None:
    return round(given.number - expected, 2 * TAG_PLACES) + 0.0 if given else None
