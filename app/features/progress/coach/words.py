"""The coach's words: for topics and lessons, for leaks, and for why something is practised."""

from upcard.app.ui.formats import listed, money
from upcard.app.ui.plays import chart_play_name, position_name, position_title, rank_name, row_name
from upcard.app.ui.skills import SKILL_LABELS, skill_name
from upcard.engine.common.numbers import plain, signed
from upcard.engine.game.cards import UPCARDS, parse_upcard
from upcard.engine.simulation.plan.mistakes import WrongPlay
from upcard.engine.strategy.position import Position, Row
from upcard.engine.training.coach.costs.leaks import Area, Assessment, Leak
from upcard.engine.training.coach.practice.schedule import Exercise, Practice
from upcard.engine.training.coach.record import lessons, topics
from upcard.engine.training.coach.record.evidence import TalliedReply
from upcard.engine.training.coach.record.topics import Case, CasePart
from upcard.engine.training.drills.sheets import Reason
from upcard.engine.training.grading.answers import Skill
from upcard.engine.training.grading.items import Item, TagItem

AREAS = {
    Area.CHART: skill_name(Skill.CHART),
    Area.DEVIATIONS: skill_name(Skill.DEVIATION),
    Area.INSURANCE: skill_name(Skill.INSURANCE),
    Area.BETS: skill_name(Skill.BET),
    Area.COUNT_KEEPING: "Count keeping",
    Area.CONVERSION: "True-count conversion",
}
_WHY = {
    Reason.CHANGED: "the right answer has changed since you learnt it",
    Reason.DUE: "it is due for review before you forget it",
    Reason.NEW: "it matters most of what you have yet to be asked",
    Reason.EXTRA: "nothing is due, and it would be the costliest to forget",
}
_HANDS = {
    CasePart.FALLBACK: " with three or more cards",
    CasePart.CHARLIE: " near a Charlie",
}
_MOST_CLAUSES, _MOST_NAMED = 2, 3
_SMALL_RATE = 0.001
_CLEAR_BIAS = 0.15  # decks


def topic_words(skill: Skill, item: Item | Row) -> str:
    """Inside a sentence: `soft 18 against 9`, `the tag of 5`, `the tray`."""
    if isinstance(item, TagItem):
        return f"the tag of {rank_name(item.rank)}"
    if isinstance(item, Position | Row):
        hand = position_name(item) if isinstance(item, Position) else row_name(item)
        return f"the index for {hand}" if skill == Skill.DEVIATION else hand
    return SKILL_LABELS[skill].phrase


def skills_words(skills: list[Skill]) -> str:
    return listed(SKILL_LABELS[skill].phrase for skill in skills)


def lesson_words(lesson: lessons.Lesson) -> str:
    """Such as `double, else hit`, or `stand from +4, else hit`."""
    match lesson:
        case lessons.ChartLesson(play, hits_from):
            charlie = f"; hit with {hits_from} or more cards" if hits_from else ""
            return chart_play_name(play) + charlie
        case lessons.IndexLesson(by_length):
            return "; with more cards, ".join(
                "".join(f"{play} from {signed(at)}, " for at, play in changes) + f"else {lowest}"
                for lowest, changes in by_length
            )
        case lessons.InsuranceLesson(start):
            return "never" if start is None else f"from {signed(start)}"
        case lessons.BetLesson(ramp, enter_at, leave_at):
            limits = {"in from": enter_at, "out at": leave_at}
            seats = (f", {what} {signed(at)}" for what, at in limits.items() if at is not None)
            return f"ramp {ramp}{''.join(seats)}"
        case lessons.TagLesson(tags):
            return " or ".join(signed(tag, 3) for tag in tags)
        case lessons.ConversionLesson(rounding, per_decks, None) if per_decks:
            return f"per {plain(per_decks)} deck, rounding: {rounding}"
        case lessons.ConversionLesson(rounding, _, (base, by_deck)):
            return f"less {plain(base)} and {plain(by_deck)} a deck played, rounding: {rounding}"
    raise ValueError(f"{lesson!r} is never listed.")


def changes(assessment: Assessment) -> list[tuple[str, str, str]]:
    """Each topic whose right answer has changed, with the old answer and the new."""
    new = assessment.syllabus.lessons
    return [
        (_capital(topic_words(*topic)), lesson_words(old), lesson_words(new[topic]))
        for topic, old in assessment.changed.items()
        if topic != topics.RUNNING_COUNT  # the tags that have changed say it all
    ]


def leak_title(leak: Leak) -> str:
    if isinstance(leak.item, Position):
        return f"Deviation: {position_name(leak.item)}"
    return SKILL_LABELS[leak.skill].leak or _capital(topic_words(leak.skill, leak.item))


def leak_story(leak: Leak, assessment: Assessment) -> str:
    """What the player does, in a sentence."""
    errors, first = assessment.errors, leak.missed[0]
    lesson, reply = assessment.syllabus.lessons[first.topic], _usual_reply(leak, first)
    match leak.skill:
        case Skill.CHART:
            return _chart_story(leak, assessment)
        case Skill.DEVIATION:
            when = "too soon" if first.part == CasePart.SHORT else "too late, or not at all"
            return f"You leave the chart {when}. Your index: {lesson_words(lesson)}."
        case Skill.INSURANCE:
            insures = assessment.syllabus.insurance_index is not None
            rule = f"insure {lesson_words(lesson)}" if insures else "never insure"
            if first.part in (CasePart.EDGE, CasePart.BEYOND):
                return f"You turn it down where it pays: {rule}."
            return f"You take it where it loses: {rule}."
        case Skill.TAGS:
            items = (case.topic.item for case in leak.missed)
            ranks = (rank_name(item.rank) for item in items if isinstance(item, TagItem))
            return f"You have mistaken the tag of {listed(ranks)}."
        case Skill.RUNNING_COUNT if errors.miss_rate:
            cards = float(f"{1 / errors.miss_rate:.2g}")
            return f"Your counts are out as if you dropped one card in {cards:,.0f}."
        case Skill.RUNNING_COUNT:
            return "Your counts are out by about what your wrong tags would explain."
        case Skill.DECKS:
            return _tray_story(errors.deck_bias, errors.deck_spread)
        case Skill.BET:
            plan = f"ramp bets {_units(first.units)}" if first.units else "plan is to be out"
            did = f"bet {_units(reply)}" if isinstance(reply, float) else "run out of time"
            return f"Where your {plan}, you {'sit out' if reply == 0 else did}."
    where = "below zero" if first.part == CasePart.NEGATIVE else "of zero and above"
    how = "out" if not isinstance(reply, float) else "too low" if reply < 0 else "too high"
    cause = " The cause may be the tray, which has not been measured."
    is_unclear = Skill.DECKS in assessment.unmeasured
    return f"At counts {where}, your true count comes out {how}." + cause * is_unclear


def reason_words(reason: Reason, exercises: list[Exercise]) -> str:
    """Such as `soft 18 against 9, the tray and 12 more`. For leaks, a row stands for its cells."""
    by_row, practised = reason == Reason.LEAK, (each.topic for each in exercises)
    found = (topic_words(t.skill, t.cell.row if by_row and t.cell else t.item) for t in practised)
    names = list(dict.fromkeys(found))
    shown = _MOST_NAMED if len(names) <= _MOST_NAMED else _MOST_NAMED - 1
    return listed(names[:shown] + [f"{len(names) - shown} more"] * (len(names) > shown))


def next_words(practice: Practice, assessment: Assessment) -> str:
    """The first thing to practise, and why."""
    reason, exercises = next(iter(practice.by_reason.items()))
    if reason == Reason.LEAK:
        leak = assessment.leaks[0]
        cost = f"costs you about {money(leak.cost.value, cents=True)} an hour"
        return f"{leak_title(leak)}. That leak {'adds risk' if leak.adds_risk else cost}."
    if not assessment.total and reason == Reason.NEW:
        return "Ten minutes of questions, to find what your mistakes cost."
    return f"{_capital(topic_words(*exercises[0].topic))}: {_WHY[reason]}."


def wrong_play_title(wrong: WrongPlay) -> str:
    return position_title(Position(wrong.hand, parse_upcard(wrong.up or "")))


def how_often(rate: float) -> str:
    return f"{plain(100 * rate, 1 if rate >= _SMALL_RATE else 3)}% of the time"


def _chart_story(leak: Leak, assessment: Assessment) -> str:
    upcards: dict[tuple[TalliedReply, TalliedReply, CasePart], list[int]] = {}
    for case in leak.missed:
        mistake = _usual_reply(leak, case), assessment.prices.cases[case].right, case.part
        if cell := case.topic.cell:
            upcards.setdefault(mistake, []).append(cell.upcard)
    sentences = []
    for (given, right, part), ups in list(upcards.items())[:_MOST_CLAUSES]:
        against = listed(rank_name(up) for up in UPCARDS if up in ups)
        cards, did = _HANDS.get(part, ""), given or "miss it"
        sentences.append(f"Against {against}{cards} you {did}; the chart says {right}.")
    return " ".join(sentences)


def _tray_story(bias: float, spread: float) -> str:
    if abs(bias) < max(_CLEAR_BIAS, spread / 2):
        return f"Your estimates of the decks left scatter by about {plain(max(spread, 0.1), 1)}."
    many, low = ("many", "low") if bias > 0 else ("few", "high")
    decks = f"{plain(abs(bias), 1)} {'deck' if plain(abs(bias), 1) == '1' else 'decks'}"
    return f"You judge the tray about {decks} too {low}, so you think too {many} are left."


def _usual_reply(leak: Leak, case: Case) -> TalliedReply:
    wrong = leak.errors[case].tally.wrong
    return max(wrong, key=wrong.__getitem__)


def _units(size: float) -> str:
    return f"{plain(size, 2)} {'unit' if size == 1 else 'units'}"


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
