"""Grade replies about plays. A reply of None means that time ran out."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product

import numpy as np

from upcard.engine.common.numbers import parse_number, plain, signed
from upcard.engine.counting.working_text import working_text
from upcard.engine.errors import InputError
from upcard.engine.game.actions import Action
from upcard.engine.game.cards import TEN, UPCARDS, card_text
from upcard.engine.game.hand import Hand
from upcard.engine.game.legality import legal_actions
from upcard.engine.game.names import ranks_name, upcard_name
from upcard.engine.game.settlement import INSURANCE_STAKE
from upcard.engine.game.shoe import Shoe
from upcard.engine.odds.pricing import insurance_ev, price_hand
from upcard.engine.play.moves import Choice
from upcard.engine.play.profile import Profile
from upcard.engine.strategy.by_count import insurance_by_count, values_by_count
from upcard.engine.strategy.chart import basic_chart, shown_values
from upcard.engine.strategy.grid import (
    CODES,
    GridCell,
    IndexInUse,
    chart_grid,
    indices_in_use,
    opening_actions,
)
from upcard.engine.strategy.position import Position
from upcard.engine.strategy.row_values import Means
from upcard.engine.training.drills.deal_plays import INDEX_PREFIX, INSURANCE_ITEM
from upcard.engine.training.drills.markings import NO_REPLY, Answer, Marking
from upcard.engine.training.drills.offers import chosen, offers
from upcard.engine.training.drills.questions import ChartQuestion, IndexQuestion, PlayQuestion
from upcard.engine.training.grading.answers import NOISE, Skill

_INDEX_TOLERANCE = 0.05  # a fractional index is shown, and may be recalled, a little rounded


def mark_play(question: PlayQuestion, reply: str | None, profile: Profile) -> Marking:
    given = NO_REPLY if reply is None else chosen(offers(question, profile), reply)
    if question.running is not None and question.depth:
        working = profile.count.working(profile.rules, question.running, question.depth.unseen)
        marking = _by_system(question, given, profile, working.true_count)
        return replace(marking, working=(working_text(profile.count, working), *marking.working))
    if question.count is not None:
        return _by_system(question, given, profile, question.count)
    return (_never_insuring if question.insurance else _by_chart)(question, given, profile)


def mark_chart(question: ChartQuestion, reply: str | None, profile: Profile) -> Marking:
    """The reply is a code for each cell, row by row, with commas between. Blanks are not scored."""
    cells = [Position(*place) for place in product(question.rows, UPCARDS)]
    codes = [""] * len(cells) if reply is None else reply.split(",")
    if len(codes) != len(cells) or (reply is not None and not any(codes)):
        raise InputError("Fill in the chart first. Leave blank any cell that you do not know.")
    offered, grid = offers(question, profile), chart_grid(profile.rules)
    answers = tuple(
        _mark_cell(grid[cell], code and chosen(offered, code), question.with_fallbacks, profile)
        for cell, code in zip(cells, codes, strict=True)
    )
    right, blank = sum(answer.right for answer in answers), codes.count("")
    blanks = f", and {blank} left blank" if blank else ""
    return Marking(answers, f"{question.title}: {right} of {len(cells)} cells right{blanks}.")


def mark_index(question: IndexQuestion, reply: str | None, profile: Profile) -> Marking:
    stated = None if reply is None else parse_number(reply, "an index")
    cell, play, below = question.cell, question.play, question.below
    index = profile.indices.insurance or 0
    rule = f"At {signed(index)} or more, {play}. Below that, {below}."
    if cell:
        between = (play.action, below.action)
        asked = min(
            (p for p in profile.indices.plays_for(cell) if (p.action, p.below) == between),
            key=lambda each: abs(each.index - (stated or 0)),
        )
        used, *_ = indices_in_use(profile.system, [asked]) or [IndexInUse(asked, None, None)]
        index, when = asked.index, used.condition and f" That is only {used.condition}."
        rule = (
            f"At {signed(index)} or more, {used.play.action}. Below that, {used.play.below}.{when}"
        )
    title = cell.title if cell else "Insurance"
    answer = Answer(
        skill=Skill.DEVIATION if cell else Skill.INSURANCE,
        item=INDEX_PREFIX + str(cell or INSURANCE_ITEM),
        question=f"{title}: from what count do you {play}?",
        given=NO_REPLY if stated is None else plain(stated),
        expected=plain(index),
        right=stated is not None and abs(stated - index) <= _INDEX_TOLERANCE,
        error=None if stated is None else stated - index,
    )
    return Marking((answer,), f"{title}: the index is {signed(index)}.", (rule,))


def _by_chart(question: PlayQuestion, given: str, profile: Profile) -> Marking:
    """As at the table, a play that is worth more with these very cards is not a mistake."""
    rules, hand, up = profile.rules, question.hand, question.up
    odds = price_hand(hand, up, Shoe.after(rules, (*hand.ranks, up)), rules)
    cell = Position.of(hand, up, Action.SPLIT in odds.actions).cell
    expected = basic_chart(rules).play(hand, up, odds.actions)
    stake = profile.bets.flat_bet
    values = {str(action): stake * odds.actions[action].ev for action in odds.ranked}
    answer = _answer(question, given, str(expected), values, stake)
    answer = replace(answer, skill=Skill.CHART, item=str(cell))
    working, on_chart = [], basic_chart(rules).cell(cell)
    if on_chart.exception and len(hand.ranks) > 2:
        working.append(
            f"For the Charlie, the chart hits this total with {on_chart.exception} or more cards."
        )
    if (first := on_chart.ranking(len(hand.ranks))[0]) not in odds.actions:
        working.append(f"The chart would {first}, but this hand may not, so {expected}.")
    if not answer.right and given in values and values[given] >= values[str(expected)] - NOISE:
        answer = replace(answer, right=True, scored=False)
        working.append(
            f"The chart does not ask which cards make a total. With {ranks_name(hand.ranks)}, "
            f"to {given} is as good or better, so this is no mistake."
        )
    title = cell.title + f", with {len(hand.ranks)} cards" * bool(on_chart.exception)
    return Marking((answer,), f"{title}: the chart says {expected}.", tuple(working), values)


def _never_insuring(question: PlayQuestion, given: str, profile: Profile) -> Marking:
    unseen = Shoe.after(profile.rules, (*question.hand.ranks, question.up))
    stake = profile.bets.flat_bet
    worth = stake * INSURANCE_STAKE * insurance_ev(unseen)
    values = {str(Choice.DECLINE): 0.0, str(Choice.INSURE): worth}
    answer = _answer(question, given, str(Choice.DECLINE), values, stake)
    tens = f"{unseen[TEN] / unseen.size:.1%}"
    working = f"It pays 2 to 1, so a third of the unseen cards must be ten-values. Here {tens} are."
    return Marking((answer,), "The chart never takes insurance.", (working,), values)


def _by_system(question: PlayQuestion, given: str, profile: Profile, count: float) -> Marking:
    hand, up, stake = question.hand, question.up, profile.bets.amount(count)
    legal = legal_actions(profile.rules.flags, hand.state, up)
    cell = Position.of(hand, up, Action.SPLIT in legal).cell
    change: tuple[object, float, object] | None
    when = ""
    if question.insurance:
        expected = str(Choice.INSURE if profile.indices.insures(count) else Choice.DECLINE)
        change = (Choice.DECLINE, profile.indices.insurance or 0, Choice.INSURE)
        evs, title = _insurance_evs(profile, count), "Insurance"
    else:
        expected = str(profile.system.play(hand, up, legal, count))
        change = profile.system.nearest_index(hand, up, legal, count)
        when = _condition(profile, cell, change)
        by_action, title = _evs_at(profile, cell, hand, count), cell.title
        evs = {str(action): ev for action, ev in by_action.items() if action in legal}
    values = {play: stake * ev for play, ev in sorted(evs.items(), key=lambda pair: -pair[1])}
    answer = _answer(question, given, expected, values, stake, f" at {signed(count)}")
    answer = replace(answer, count=count)
    if not question.insurance:
        answer = replace(answer, skill=Skill.DEVIATION, item=str(cell))
    working = []
    if change:
        below, index, play = change
        side = "has reached" if count >= index else "is below"
        working.append(f"Your index{when}: {play} at {signed(index)} or more, else {below}.")
        working.append(f"A count of {signed(count)} {side} it, so {expected}.")
    if not answer.right and answer.cost == 0:
        working.append(
            "Your play gives up nothing at this count, but the grade follows your index."
        )
    return Marking((answer,), f"{title} at {signed(count)}: {expected}.", tuple(working), values)


def _condition(
    profile: Profile, cell: Position, change: tuple[Action, float, Action] | None
) -> str:
    for used in indices_in_use(profile.system, profile.indices.plays_for(cell)):
        if (used.play.below, used.play.index, used.play.action) == change and used.condition:
            return f", {used.condition}"
    return ""


def _answer(
    question: PlayQuestion,
    given: str,
    expected: str,
    values: Mapping[str, float],
    stake: float,
    when: str = "",
) -> Answer:
    priced = given in values and expected in values
    offer = "Insurance with " if question.insurance else ""
    up = upcard_name(question.up)
    cards = ranks_name(question.hand.ranks)
    return Answer(
        skill=Skill.INSURANCE,
        question=f"{offer}{cards} ({question.hand.label}) against {up}{when}",
        given=str(given),
        expected=expected,
        right=given == expected,
        cost=max(values[expected] - values[given], 0.0) if priced else None,
        stake=stake,
        details={"cards": " ".join(map(card_text, question.cards))},
    )


def _evs_at(profile: Profile, cell: Position, hand: Hand, count: float) -> dict[Action, float]:
    """Over the shoes that have this count; nothing if no shoe reaches it."""
    values = values_by_count(profile.rules, profile.count)
    if profile.system.chart.cell(cell).hits_with(len(hand.ranks)):
        return {}  # the curves leave out the hands that a Charlie decides
    curves = values.curves(cell, drawn=len(hand.ranks) > 2)
    places = np.flatnonzero((values.counts == round(count)) & (curves.chance > 0)).tolist()
    means = Means(curves.chance, curves.evs.T, curves.natural, np.empty(0))
    return shown_values(profile.rules, cell.upcard, means, places[0]) if places else {}


def _insurance_evs(profile: Profile, count: float) -> dict[str, float]:
    counts, chances, evs = insurance_by_count(profile.rules, profile.count)
    at = evs[(counts == round(count)) & (chances > 0)].tolist()
    return {str(Choice.INSURE): INSURANCE_STAKE * at[0], str(Choice.DECLINE): 0.0} if at else {}


def _mark_cell(entry: GridCell, code: str, with_fallbacks: bool, profile: Profile) -> Answer:
    cell, stake = entry.position, profile.bets.flat_bet
    expected = str(entry.play) if with_fallbacks else entry.play.action.letter
    legal = opening_actions(profile.rules, cell)
    values = basic_chart(profile.rules).cell(cell).values
    plays = [action for action in map(Action.parse, code) if action in legal]
    # "Double, else hit" is a plain hit in a cell that may not double.
    is_right = code == expected or (plays == [entry.play.action] and len(expected) == 1)
    cost = None
    if plays and plays[0] in values and entry.play.action in values:
        cost = stake * max(values[entry.play.action] - values[plays[0]], 0.0)
    return Answer(
        skill=Skill.CHART,
        item=str(cell),
        question=f"Blank chart: {cell.title}",
        given=_words(code) or NO_REPLY,
        expected=_words(expected),
        right=is_right,
        cost=cost,
        stake=stake,
        scored=bool(code),
        details={"given": code, "expected": expected},
    )


def _words(code: str) -> str:
    return code and CODES.get(code, str(Action.parse(code[0])))
