"""The coach's words: what a leak is, and why something is practised."""

from typing import NamedTuple

from upcard.engine.common.numbers import plain, signed
from upcard.engine.game.cards import UPCARDS, parse_upcard
from upcard.engine.game.names import rank_name
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.strategy.position import Position, Row
from upcard.engine.training.coach.costs.leaks import Assessment, Leak
from upcard.engine.training.coach.practice.schedule import Exercise, Practice, Reason
from upcard.engine.training.coach.record import topics
from upcard.engine.training.coach.record.evidence import UNKNOWN
from upcard.engine.training.coach.record.memory import PlayerRecord
from upcard.engine.training.coach.record.topics import Case, CasePart, Topic
from upcard.engine.training.grading.answers import Skill

SKILL_WORDS = {
    Skill.CHART: "chart plays",
    Skill.DEVIATION: "deviations",
    Skill.INSURANCE: "insurance",
    Skill.BET: "bets",
    Skill.TAGS: "tags",
    Skill.RUNNING_COUNT: "the running count",
    Skill.DECKS: "the tray",
    Skill.TRUE_COUNT: "the true count",
}
REASONS = {
    Reason.CHANGED: "Changed since you learnt it",
    Reason.LEAK: "Costs you most",
    Reason.DUE: "Due for review",
    Reason.NEW: "New to you",
    Reason.EXTRA: "To keep sharp",
}
_WHY = {
    Reason.CHANGED: "the right answer has changed since you learnt it",
    Reason.DUE: "it is due for review before you forget it",
    Reason.NEW: "it matters most of what you have yet to be asked",
    Reason.EXTRA: "nothing is due, and it would be the costliest to forget",
}
_RATES = {
    "miss_rate": "Cards dropped",
    "wrong_tag_rate": "Cards given a wrong tag",
    "conversion_slip_rate": "True counts one out",
    "missed_deviation_rate": "Deviations missed",
    "missed_insurance_rate": "Good insurance turned down",
    "needless_insurance_rate": "Bad insurance taken",
}
_LEAK_TITLES = {
    Skill.INSURANCE: "Insurance",
    Skill.BET: "Bets off your ramp",
    Skill.TAGS: "Wrong tags",
    Skill.RUNNING_COUNT: "Dropped cards",
    Skill.DECKS: "Judging the tray",
    Skill.TRUE_COUNT: "Converting to a true count",
}
_HANDS: dict[str, str] = {
    CasePart.FALLBACK: " with three or more cards",
    CasePart.CHARLIE: " near a Charlie",
}
_MOST_CLAUSES, _MOST_NAMED, _MOST_CELLS = 2, 3, 12
_SMALL_RATE = 0.001
_CLEAR_BIAS = 0.15  # decks


class Change(NamedTuple):
    title: str
    old: str
    new: str


def changes(record: PlayerRecord, assessment: Assessment) -> list[Change]:
    profile = assessment.profile
    lessons, changed = topics.lessons(profile), record.changed(profile)
    # A change of tags is listed rank by rank, which says it all for the running count too.
    listed = (topic for topic in changed if topic != topics.RUNNING_COUNT)
    return [Change(_capital(topic_words(t)), changed[t], lessons[t]) for t in listed]


def topic_words(topic: Topic) -> str:
    if topic.skill == Skill.TAGS:
        return f"the tag of {_rank(topic.item)}"
    if not topic.item:
        return SKILL_WORDS[topic.skill]
    cell = _hand(topic.item)
    return f"the index for {cell}" if topic.skill == Skill.DEVIATION else cell


def leak_title(leak: Leak) -> str:
    if leak.skill == Skill.DEVIATION:
        return f"Deviation: {_hand(leak.item)}"
    return _LEAK_TITLES.get(leak.skill) or _capital(_hand(leak.item))


def leak_story(leak: Leak, assessment: Assessment) -> str:
    """What the player does, in a sentence."""
    faults, first = assessment.faults, leak.missed[0]
    match leak.skill:
        case Skill.CHART:
            return _chart_story(leak, assessment)
        case Skill.DEVIATION:
            lesson = topics.lessons(assessment.profile)[first.topic]
            fault = "too soon" if first.part == CasePart.SHORT else "too late, or not at all"
            return f"You leave the chart {fault}. Your index: {lesson}."
        case Skill.INSURANCE if first.part in (CasePart.EDGE, CasePart.BEYOND):
            return f"You turn it down where it pays: {_insurance_rule(assessment)}."
        case Skill.INSURANCE:
            return f"You take it where it loses: {_insurance_rule(assessment)}."
        case Skill.TAGS:
            ranks = [_rank(case.topic.item) for case in leak.missed]
            return f"You have mistaken the tag of {_listed(ranks)}."
        case Skill.RUNNING_COUNT if faults.miss_rate:
            cards = float(f"{1 / faults.miss_rate:.2g}")
            return f"Your counts are out as if you dropped one card in {cards:,.0f}."
        case Skill.RUNNING_COUNT:
            return "Your counts are out by about what your wrong tags would explain."
        case Skill.DECKS:
            return _tray_story(faults.deck_bias, faults.deck_spread)
        case Skill.BET:
            size, made = assessment.prices.cases[first].right, _usual_reply(leak, first)
            planned = f"your ramp bets {_units(size)}" if float(size) else "your plan is to be out"
            did = "run out of time" if made == UNKNOWN else f"bet {_units(made)}"
            return f"Where {planned}, you {'sit out' if made == '0' else did}."
    where = "below zero" if first.part == CasePart.NEGATIVE else "of zero and above"
    error = _usual_reply(leak, first)
    how = "out" if error == UNKNOWN else "too low" if error.startswith("-") else "too high"
    cause = " The cause may be the tray, which has not been measured."
    is_unclear = Skill.DECKS in assessment.unmeasured
    return f"At counts {where}, your true count comes out {how}." + cause * is_unclear


def reason_words(reason: Reason, exercises: list[Exercise]) -> str:
    """Such as `soft 18 against 9, the tray and 12 more`."""
    if reason == Reason.LEAK:  # the hands of one row are one leak
        rows = (each.topic._replace(item=each.topic.item.split(" v ")[0]) for each in exercises)
        names = list(dict.fromkeys(map(topic_words, rows)))
    else:
        names = [topic_words(each.topic) for each in exercises]
    shown = _MOST_NAMED if len(names) <= _MOST_NAMED else _MOST_NAMED - 1
    return _listed(names[:shown] + [f"{len(names) - shown} more"] * (len(names) > shown))


def next_words(practice: Practice, assessment: Assessment) -> str:
    """The first thing to practise, and why."""
    reason, exercises = next(iter(practice.by_reason.items()))
    if reason == Reason.LEAK:
        leak = assessment.leaks[0]
        cost = "adds risk" if leak.adds_risk else f"costs you about {leak.cost.value:,.2f} an hour"
        return f"{leak_title(leak)}. That leak {cost}."
    if not assessment.total and reason == Reason.NEW:
        return "Ten minutes of questions, to find what your mistakes cost."
    return f"{_capital(topic_words(exercises[0].topic))}: {_WHY[reason]}."


def simulated_rates(plan: Plan, faultless: Plan) -> list[tuple[str, str]]:
    """Each error in the plan, and its size."""
    mistakes = plan.mistakes
    rates = {what: getattr(mistakes, name) for name, what in _RATES.items()}
    found = [(what, _share(rate)) for what, rate in rates.items() if rate]
    if mistakes.deck_bias or mistakes.deck_spread:
        size = f"out by {signed(mistakes.deck_bias)}, with a spread of {mistakes.deck_spread:.2f}"
        found.append(("Decks left", size))
    if plan.bets != faultless.bets:
        (_, lowest), *steps = plan.bets.ramp.steps
        rest = (f"{plain(units)} from {signed(start)}" for start, units in steps)
        found.append(("Mean bet, in units", ", ".join([plain(lowest), *rest])))
    plays = sorted(mistakes.wrong_plays, key=lambda play: -play.rate)
    for wrong in plays[:_MOST_CELLS]:
        play = "the next best play" if wrong.play is None else wrong.play
        found.append(
            (_capital(_hand(f"{wrong.hand} v {wrong.up}")), f"{play}, {_share(wrong.rate)}")
        )
    if rest_of_plays := plays[_MOST_CELLS:]:
        most = _share(rest_of_plays[0].rate)
        found.append((f"{len(rest_of_plays)} other hands", f"a wrong play, at most {most}"))
    return found


def skills_words(skills: list[Skill]) -> str:
    return _listed([SKILL_WORDS[skill] for skill in skills])


def _chart_story(leak: Leak, assessment: Assessment) -> str:
    upcards: dict[tuple[str, str, str], list[int]] = {}
    for case in leak.missed:
        mistake = _usual_reply(leak, case), assessment.prices.cases[case].right, case.part
        upcards.setdefault(mistake, []).append(Position.parse(case.topic.item).upcard)
    sentences = []
    for (given, right, part), ups in list(upcards.items())[:_MOST_CLAUSES]:
        against = _listed([rank_name(up) for up in UPCARDS if up in ups])
        cards = _HANDS.get(part, "")
        did = "miss it" if given == UNKNOWN else given
        sentences.append(f"Against {against}{cards} you {did}; the chart says {right}.")
    return " ".join(sentences)


def _tray_story(bias: float, spread: float) -> str:
    if abs(bias) < max(_CLEAR_BIAS, spread / 2):
        return f"Your estimates of the decks left scatter by about {plain(max(spread, 0.1), 1)}."
    many, low = ("many", "low") if bias > 0 else ("few", "high")
    decks = f"{plain(abs(bias), 1)} {'deck' if plain(abs(bias), 1) == '1' else 'decks'}"
    return f"You judge the tray about {decks} too {low}, so you think too {many} are left."


def _insurance_rule(assessment: Assessment) -> str:
    lesson = topics.lessons(assessment.profile)[topics.INSURANCE]
    return "never insure" if lesson == topics.NEVER else f"insure {lesson}"


def _usual_reply(leak: Leak, case: Case) -> str:
    wrong = leak.faults[case].tally.wrong
    return max(wrong, key=wrong.__getitem__)


def _hand(item: str) -> str:
    """A row or a cell, as pages say it: `hard 16 against 10`."""
    row, _, upcard = item.partition(" v ")
    return Row.parse(row).title.replace("Hard", "hard").replace("Soft", "soft") + (
        upcard and f" against {_rank(upcard)}"
    )


def _rank(text: str) -> str:
    return rank_name(parse_upcard(text))


def _share(rate: float) -> str:
    return f"{plain(100 * rate, 1 if rate >= _SMALL_RATE else 3)}% of the time"


def _units(size: str) -> str:
    return f"{size} {'unit' if size == '1' else 'units'}"


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
