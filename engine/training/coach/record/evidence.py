"""What one graded answer says about the player."""

from collections.abc import Callable
from enum import Enum, auto
from functools import lru_cache
from math import ceil, log2
from typing import NamedTuple

from upcard.engine.common.numbers import plain
from upcard.engine.game.actions import Action
from upcard.engine.play.moves import Choice
from upcard.engine.play.profile import Profile
from upcard.engine.strategy.by_count import Length
from upcard.engine.strategy.position import ChartPlay, Position
from upcard.engine.strategy.system import HIT_OR_STAND
from upcard.engine.training.coach.record import topics
from upcard.engine.training.coach.record.topics import Case, CasePart, Topic
from upcard.engine.training.drills.catalogue import VARIANTS, Kind
from upcard.engine.training.drills.choosing import asking_about
from upcard.engine.training.grading.answers import Answer, Origin, Skill
from upcard.engine.training.grading.items import item_code
from upcard.engine.training.grading.replies import Reply, Wager

UNKNOWN = "?"  # a wrong reply that says nothing of what the player would do, as when time ran out
# Marks before a wrong reply that would be right if the count were a little out, or a long way out.
NEAR, FAR = "~", "^"
MOST_COUNT_ERROR = 3  # in largest tags. An error past it is a lost count, or a slip of the finger
MOST_CONVERSION_ERROR = 3
MOST_TRAY_ERROR, TRAY_GRAIN = 3, 1 / 16  # in decks

_LENGTHS_PER_DOUBLING = 3
_NEAR_COUNTS, _FAR_COUNTS = 2, 12
_AT_THE_TABLE = (Origin.TABLE, Origin.TEST_OUT)
_STEADY, _CASINO = 1, 3  # the places of these levels' par times
_PLAYS = {str(action) for action in Action}


class Pace(Enum):
    SLOW = auto()
    USUAL = auto()
    QUICK = auto()


class Observation(NamedTuple):
    case: Case
    lesson: str
    is_right: bool
    reply: str  # what was done, as it is tallied; for most right answers, nothing
    pace: Pace
    seconds: float | None


def observe(answer: Answer, profile: Profile, origin: Origin) -> Observation | None:
    """None for an answer that is no evidence, such as an aided one or a second try."""
    if not answer.scored or origin == Origin.RETRY:
        return None
    found = _READERS[answer.skill](answer, profile)
    lesson = found and topics.lessons(profile).get(found[0].topic)
    if not found or not lesson:
        return None
    case, reply = found
    if not answer.right and _rests_on_own_count(answer, origin):
        reply = _doubt(answer, profile) + reply
    return Observation(case, lesson, answer.right, reply, _pace(answer), answer.seconds)


_Reading = tuple[Case, str] | None


class _PlayAnswer(NamedTuple):
    """What matters of an answer about a play. There are few of these, so they can be cached."""

    item: str
    given: Reply
    expected: Reply
    is_right: bool
    cards: int  # 0 for a blank chart's cell
    at_count: float | None

    @classmethod
    def of(cls, answer: Answer, profile: Profile) -> "_PlayAnswer":
        cards, count = answer.hand_size, _count(answer, profile)
        return cls(
            item_code(answer.item), answer.given, answer.expected, answer.right, cards, count
        )


def _play(answer: Answer, profile: Profile) -> _Reading:
    return _read_play(_PlayAnswer.of(answer, profile), profile)


@lru_cache(maxsize=16_384)
def _read_play(play: _PlayAnswer, profile: Profile) -> _Reading:
    cell = _cells(profile).get(play.item)
    if not cell or (play.expected == Choice.PLAY_ON and play.is_right):
        return None  # after playing on, the play itself is asked for
    given, expected = _plays(play.given), _plays(play.expected)
    length = _length(play, profile, cell)
    if not play.is_right and given[0] == expected[0]:  # a blank chart's wrong fallback
        given, length = given[1:] or [UNKNOWN], "longer"
    reply = given[0] if given[0] in _PLAYS else UNKNOWN
    return topics.play_case(profile, cell, length, play.at_count), "" if play.is_right else reply


def _plays(reply: Reply) -> list[str]:
    plays = reply if isinstance(reply, ChartPlay) else (reply,)
    return [str(play) for play in plays if play is not None] or [UNKNOWN]


def _insurance(answer: Answer, profile: Profile) -> _Reading:
    if answer.item:  # the index was recalled, which is not the choice itself
        return None
    return topics.insurance_case(profile, answer.count), "" if answer.right else UNKNOWN


def _bet(answer: Answer, profile: Profile) -> _Reading:
    planned = profile.bets.amount(answer.count or 0) if answer.expected != Wager(0) else 0.0
    made = UNKNOWN if answer.error is None else topics.bet_size(profile, planned + answer.error)
    return topics.bet_case(profile, answer.count or 0, planned), "" if answer.right else made


def _tag(answer: Answer, profile: Profile) -> _Reading:
    return Case(
        Topic(Skill.TAGS, item_code(answer.item)), CasePart.USUAL
    ), "" if answer.right else UNKNOWN


def _running_count(answer: Answer, profile: Profile) -> _Reading:
    """The reply is the cards counted, roughly, and how far out the count was."""
    if not answer.cards or answer.cards < 1:
        return None
    cards = round(2 ** (round(log2(answer.cards) * _LENGTHS_PER_DOUBLING) / _LENGTHS_PER_DOUBLING))
    largest = max(map(abs, (*profile.count.tags, *(profile.count.red_tags or ()))))
    off = 0 if answer.right else ceil(abs(answer.error or largest) / largest)
    return Case(topics.RUNNING_COUNT, CasePart.USUAL), f"{cards} {min(off, MOST_COUNT_ERROR)}"


def _tray(answer: Answer, profile: Profile) -> _Reading:
    """The reply is the decks said to be left, less the exact number."""
    if answer.error is None:
        return None
    error = _clamped(answer.error, MOST_TRAY_ERROR)
    return Case(topics.TRAY, CasePart.USUAL), plain(round(error / TRAY_GRAIN) * TRAY_GRAIN, 4)


def _conversion(answer: Answer, profile: Profile) -> _Reading:
    case = Case(topics.CONVERSION, CasePart.NEGATIVE if (answer.count or 0) < 0 else CasePart.USUAL)
    if answer.right or not answer.error:
        return case, "" if answer.right else UNKNOWN
    whole = round(answer.error) or (1 if answer.error > 0 else -1)
    return case, plain(_clamped(whole, MOST_CONVERSION_ERROR))


_READERS: dict[Skill, Callable[[Answer, Profile], _Reading]] = {
    Skill.CHART: _play,
    Skill.DEVIATION: _play,
    Skill.INSURANCE: _insurance,
    Skill.BET: _bet,
    Skill.TAGS: _tag,
    Skill.RUNNING_COUNT: _running_count,
    Skill.COUNTDOWN: _running_count,
    Skill.DECKS: _tray,
    Skill.TRUE_COUNT: _conversion,
}


@lru_cache(maxsize=32)
def _cells(profile: Profile) -> dict[str, Position]:
    items = (topic.item for topic in topics.lessons(profile) if topic.skill == Skill.CHART)
    return {item: Position.parse(item) for item in items}


def _count(answer: Answer, profile: Profile) -> float | None:
    return answer.count if topics.counts_cards(profile) else None


def _length(play: _PlayAnswer, profile: Profile, cell: Position) -> Length:
    """Two cards that a split has barred from their cell's play count as a longer hand."""
    if play.cards > 2:
        return "near_charlie" if profile.system.chart.cell(cell).hits_with(play.cards) else "longer"
    if cell.row.pair or _plays(play.expected) not in (["hit"], ["stand"]):
        return "dealt"
    is_free = topics.declared_play(profile, cell, "dealt", play.at_count) in HIT_OR_STAND
    return "dealt" if is_free else "longer"


def _rests_on_own_count(answer: Answer, origin: Origin) -> bool:
    """A drill states the count, and at most asks for the tray to be judged."""
    drill, level = answer.details.get("drill"), answer.details.get("level")
    by_tray = drill == Kind.TRAY_CONVERSION or (drill == Kind.BETS and level != 1)
    return origin in _AT_THE_TABLE or by_tray


def _doubt(answer: Answer, profile: Profile) -> str:
    count = _count(answer, profile)
    if count is None:
        return ""
    near = int(min(max(_NEAR_COUNTS, abs(count) / 2), _FAR_COUNTS))
    for mark, reach in ((NEAR, near), (FAR, _FAR_COUNTS)):
        if _is_right_at_any([count + off for off in range(-reach, reach + 1)], answer, profile):
            return mark
    return ""


def _is_right_at_any(counts: list[float], answer: Answer, profile: Profile) -> bool:
    if answer.skill == Skill.TRUE_COUNT:
        return True
    if answer.skill == Skill.INSURANCE:
        return any(topics.declared_insurance(profile, near) == answer.given for near in counts)
    if answer.skill == Skill.BET:
        plan = profile.bets
        if not (isinstance(answer.given, Wager) and answer.given.amount):
            return not all(plan.plays(near, was_playing=False) for near in counts)
        return any(Wager(plan.amount(n)) == answer.given and plan.plays(n, True) for n in counts)
    cell = _cells(profile).get(item_code(answer.item))
    if not cell or answer.skill != Skill.DEVIATION:
        return False
    length = _length(_PlayAnswer.of(answer, profile), profile, cell)
    plays = (topics.declared_play(profile, cell, length, near) for near in counts)
    return answer.given in map(str, plays)


def _pace(answer: Answer) -> Pace:
    drill = answer.details.get("drill")
    if answer.seconds is None or drill == Kind.CHART:
        return Pace.USUAL
    kind = Kind(drill) if drill in list(Kind) else asking_about(answer.skill, "")[0]
    par = VARIANTS[kind].par
    if answer.seconds > par[_STEADY]:
        return Pace.SLOW
    return Pace.QUICK if answer.seconds <= par[_CASINO] else Pace.USUAL


def _clamped(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)
