"""The things that a player has to know, and what their profile says about each.

A record is kept by topic and lesson. So a change of rules or count keeps the record of every
topic whose lesson is the same, and starts afresh on the rest.
"""

from enum import StrEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from upcard.engine.common.numbers import plain, signed
from upcard.engine.game.actions import Action
from upcard.engine.game.cards import CARDS_PER_DECK, RANKS, rank_of, rank_text
from upcard.engine.game.shuffle import keeps_its_shoe
from upcard.engine.play.moves import Choice
from upcard.engine.play.profile import Profile
from upcard.engine.strategy.by_count import Length
from upcard.engine.strategy.grid import CODES, GridCell, chart_grid, opening_actions
from upcard.engine.strategy.position import Position
from upcard.engine.strategy.system import HIT_OR_STAND
from upcard.engine.training.grading.answers import Skill

NEVER = "never"
_NEAR = 2  # counts short of an index at which a player may deviate too soon


class Topic(NamedTuple):
    skill: Skill
    item: str = ""  # a cell of the chart, or a rank for a tag


class CasePart(StrEnum):
    """Cases of one topic that are met, missed and priced apart. A bet's also has its size."""

    USUAL = "usual"
    FALLBACK = "fallback"  # the hand may not double or surrender as its cell says
    CHARLIE = "charlie"  # the hand hits for its number of cards, where a shorter one stands
    SHORT = "short"  # the count has not quite reached an index
    EDGE = "edge"  # it has only just reached it
    BEYOND = "beyond"
    NEGATIVE = "negative"  # a true count below zero


class Case(NamedTuple):
    topic: Topic
    part: str


INSURANCE, BETS = Topic(Skill.INSURANCE), Topic(Skill.BET)
RUNNING_COUNT, TRAY, CONVERSION = map(Topic, (Skill.RUNNING_COUNT, Skill.DECKS, Skill.TRUE_COUNT))


def counts_cards(profile: Profile) -> bool:
    """Whether counting is the goal, in a game that leaves something to count."""
    return profile.is_counting and keeps_its_shoe(profile.rules)


@lru_cache(maxsize=32)
def lessons(profile: Profile) -> dict[Topic, str]:
    """Every topic of this profile's goal, with its right answer in words."""
    found = {
        Topic(Skill.CHART, str(place)): _chart_lesson(entry)
        for place, entry in chart_grid(profile.rules).items()
        if not place.row.pair or profile.rules.max_hands > 1
    }
    found[INSURANCE] = NEVER
    if counts_cards(profile):
        cells = [Position.parse(topic.item) for topic in found if topic.item]
        indexed = {Topic(Skill.DEVIATION, str(c)): _index_lesson(profile, c) for c in cells}
        found |= {topic: lesson for topic, lesson in indexed.items() if lesson}
        found |= _counting_lessons(profile)
    return found


def legal_plays(profile: Profile, cell: Position, length: Length) -> frozenset[Action]:
    return opening_actions(profile.rules, cell) if length == "dealt" else HIT_OR_STAND


def lengths_of(profile: Profile, cell: Position) -> tuple[Length, ...]:
    """The kinds of hand that a cell is asked about."""
    if cell.row.pair:
        return ("dealt",)
    is_near = profile.system.chart.cell(cell).hits_from is not None
    return ("dealt", "longer", "near_charlie") if is_near else ("dealt", "longer")


def declared_play(profile: Profile, cell: Position, length: Length, count: float | None) -> Action:
    """By the system; or with no count, by the chart."""
    if length == "near_charlie":
        return Action.HIT
    legal = legal_plays(profile, cell, length)
    if count is None:
        return profile.system.chart.action(cell, legal)
    return profile.system.action(cell, legal, count)


def play_case(profile: Profile, cell: Position, length: Length, count: float | None) -> Case:
    if length == "near_charlie" and profile.system.chart.cell(cell).exception:
        return Case(Topic(Skill.CHART, str(cell)), CasePart.CHARLIE)
    by_chart = declared_play(profile, cell, length, None)
    if count is not None and has_index(profile, cell):
        nearby = range(-_NEAR, _NEAR + 1)
        plays = (declared_play(profile, cell, length, count + off) for off in nearby)
        if (part := _side([play != by_chart for play in plays])) != CasePart.USUAL:
            return Case(Topic(Skill.DEVIATION, str(cell)), part)
    is_usual = by_chart == declared_play(profile, cell, "dealt", None)
    return Case(Topic(Skill.CHART, str(cell)), CasePart.USUAL if is_usual else CasePart.FALLBACK)


def insurance_case(profile: Profile, count: float | None) -> Case:
    if count is None or not counts_cards(profile):
        return Case(INSURANCE, CasePart.USUAL)
    nearby = range(-_NEAR, _NEAR + 1)
    return Case(INSURANCE, _side([profile.indices.insures(count + off) for off in nearby]))


def declared_insurance(profile: Profile, count: float | None) -> Choice:
    insures = count is not None and counts_cards(profile) and profile.indices.insures(count)
    return Choice.INSURE if insures else Choice.DECLINE


def has_index(profile: Profile, cell: Position) -> bool:
    indices = profile.system.indices
    return bool(indices.plays_sharing(cell) or indices.lines_for(cell))


def bet_case(profile: Profile, count: float, amount: float) -> Case:
    """A slip next to a step of the ramp costs far less than one away from it."""
    bets, nearby = profile.bets, (count - 1, count, count + 1)
    plans = {(bets.amount(at), bets.plays(at, True), bets.plays(at, False)) for at in nearby}
    return Case(
        BETS, f"{bet_size(profile, amount)} {CasePart.EDGE if len(plans) > 1 else CasePart.USUAL}"
    )


def bet_size(profile: Profile, amount: float) -> str:
    """In units, so that the record outlives a change of stakes."""
    return plain(amount / profile.bets.unit, 2)


def _side(deviates: list[bool]) -> CasePart:
    """From whether the play leaves the chart at this count, and at those on either side."""
    if deviates[_NEAR]:
        return CasePart.BEYOND if all(deviates[_NEAR - 1 : _NEAR + 2]) else CasePart.EDGE
    return CasePart.SHORT if any(deviates) else CasePart.USUAL


def _chart_lesson(entry: GridCell) -> str:
    play = CODES.get(str(entry.play), str(entry.play.action))
    return f"{play}; hit with {entry.hits_from} or more cards" if entry.hits_from else play


def _index_lesson(profile: Profile, cell: Position) -> str:
    rules = []
    for length in lengths_of(profile, cell)[:2] * has_index(profile, cell):
        steps = profile.system.steps(cell, legal_plays(profile, cell, length))
        changes = [f"{new.action} from {signed(old.below)}" for old, new in pairwise(steps)]
        if changes:
            rules.append(", ".join([*changes, f"else {steps[0].action}"]))
    return "; with more cards, ".join(dict.fromkeys(rules))


def _counting_lessons(profile: Profile) -> dict[Topic, str]:
    count, bets, found = profile.count, profile.bets, {}
    for rank in RANKS:
        tags = {count.tag(card) for card in range(CARDS_PER_DECK) if rank_of(card) == rank}
        found[Topic(Skill.TAGS, rank_text(rank))] = " or ".join(signed(t, 3) for t in sorted(tags))
    found[RUNNING_COUNT] = "tags " + " ".join(found.values())
    if count.is_balanced:
        found[CONVERSION] = f"per {plain(count.per_decks)} deck, rounding: {count.rounding}"
    elif count.depth_base or count.depth_multiplier:
        allowance = f"{plain(count.depth_base)} and {plain(count.depth_multiplier)} a deck played"
        found[CONVERSION] = f"less {allowance}, rounding: {count.rounding}"
    if CONVERSION in found:
        found[TRAY] = "the decks left"
    if profile.indices.insurance is not None:
        found[INSURANCE] = f"from {signed(profile.indices.insurance)}"
    limits = {"in from": bets.enter_at, "out at": bets.leave_at}
    seats = [f"{what} {signed(at)}" for what, at in limits.items() if at is not None]
    if bets.ramp.steps or seats:
        found[BETS] = ", ".join([f"ramp {bets.ramp}", *seats])
    return found
