"""Grade replies about counting. A reply of None means that time ran out."""

from dataclasses import replace
from functools import partial

from upcard.engine.common.numbers import parse_number, plain, signed
from upcard.engine.counting.count import TAG_PLACES, DeckEstimate, Working
from upcard.engine.counting.counted_cards import counted_cards
from upcard.engine.counting.working_text import working_text
from upcard.engine.game.cards import CARDS_PER_DECK, card_text, is_red, rank_of, rank_text
from upcard.engine.game.names import rank_name
from upcard.engine.game.shoe import Shoe
from upcard.engine.play.profile import Profile
from upcard.engine.training.drills.markings import NO_REPLY, SIT_OUT, Answer, Marking
from upcard.engine.training.drills.offers import chosen, offers
from upcard.engine.training.drills.questions import (
    BetQuestion,
    ConversionQuestion,
    CountQuestion,
    DecksQuestion,
    Depth,
    TagQuestion,
)
from upcard.engine.training.grading.answers import HALF_A_CENT, NOISE, Skill
from upcard.engine.training.grading.bets import round_edge
from upcard.engine.training.grading.counts import _states
from upcard.engine.training.grading.replies import Stated

# Nobody sees a tray to the card. These say how much may be missed by eye.
_FINEST_STEP = DeckEstimate.QUARTER.cards
_BORDERLINE_CARDS = 3
_STEP_NAMES = {
    DeckEstimate.FULL: "deck",
    DeckEstimate.HALF: "half deck",
    DeckEstimate.QUARTER: "quarter deck",
}
_CLOSE = "It was close: a deck estimate one step away gives your answer, so it passes."


def mark_tag(question: TagQuestion, reply: str | None, profile: Profile) -> Marking:
    count, card = profile.count, question.card
    stated = None if reply is None else float(chosen(offers(question, profile), reply))
    rank, tag = rank_of(card), count.tag(card)
    by_colour = count.red_tags and count.red_tags[rank - 1] != count.tags[rank - 1]
    name = (("red " if is_red(card) else "black ") if by_colour else "") + rank_name(rank)
    answer = _stated(Skill.TAGS, f"The {count} tag of {card_text(card)}", stated, tag)
    verdict = f"In {count}, {name} counts {signed(tag, TAG_PLACES)}."
    return Marking((replace(answer, item=rank_text(rank)),), verdict)


def mark_count(question: CountQuestion, reply: str | None, profile: Profile) -> Marking:
    stated, cards = (
        _number(reply, "a count"),
        counted_cards(profile.count, question.cards, question.start),
    )
    final, start = cards[-1].running, signed(question.start, TAG_PLACES)
    skill = Skill.COUNTDOWN if question.held_out else Skill.RUNNING_COUNT
    answer = _stated(skill, f"The count after {len(cards)} cards, from {start}", stated, final)
    details = {"cards": " ".join(map(card_text, question.cards)), "pace": question.pace}
    up = sum(card.tag for card in cards if card.tag > 0)
    down = sum(card.tag for card in cards if card.tag < 0)
    working = [
        f"From {start}, the cards add {plain(up)} and take off {plain(-down)}, "
        f"which leaves {signed(final, TAG_PLACES)}."
    ]
    if answer.error and not answer.right:
        side = "high" if answer.error > 0 else "low"
        working.append(f"You were {plain(abs(answer.error))} too {side}.")
    answer = replace(answer, cards=len(cards), details=details)
    return Marking((answer,), f"The count is {signed(final, TAG_PLACES)}.", tuple(working))


def mark_decks(question: DecksQuestion, reply: str | None, profile: Profile) -> Marking:
    stated, unseen = _number(reply, "a number of decks"), question.depth.unseen
    judged, exact = _working(profile, 0, question.depth).decks, unseen / CARDS_PER_DECK
    tray = question.depth.discards(profile.rules)
    answer = _stated(Skill.DECKS, f"Decks left with {tray} cards in the tray", stated, judged, 2)
    if stated is not None:
        reach = max(profile.count.deck_estimate.cards, _FINEST_STEP) / 2
        missed_by = abs(stated * CARDS_PER_DECK - unseen)
        is_right = answer.right or missed_by <= reach
        is_close = question.depth.tolerant and missed_by <= reach + _BORDERLINE_CARDS
        answer = replace(
            answer,
            right=is_right or is_close,
            close=is_close and not is_right,
            error=stated - exact,
        )
    working = _tray_working(profile, question.depth)
    if answer.close:
        working += ("It was within a few cards of the line between two answers, so both pass.",)
    return Marking((answer,), f"{_decks(judged).capitalize()} left.", working)


def mark_conversion(question: ConversionQuestion, reply: str | None, profile: Profile) -> Marking:
    stated, depth = _number(reply, "a count"), question.depth
    working = _working(profile, question.running, depth)
    asked = f"Running count {signed(question.running)} with {_depth_text(working, depth)}"
    answer = _stated(Skill.TRUE_COUNT, asked, stated, working.true_count, 2)
    if stated is not None and reply is not None:
        states = partial(_states, Stated.parse(reply), profile.count)
        others = _misjudged(profile, question.running, depth)
        is_right = states([working])
        is_close = not is_right and states(others)
        error = stated - (working.quotient if stated % 1 else working.true_count)
        answer = replace(answer, right=is_right or is_close, close=is_close, error=error)
    steps = (*_tray_working(profile, depth), working_text(profile.count, working))
    return Marking(
        (replace(answer, count=working.true_count),),
        f"The true count is {signed(working.true_count)}.",
        steps + (_CLOSE,) * answer.close,
    )


def mark_bet(question: BetQuestion, reply: str | None, profile: Profile) -> Marking:
    given = NO_REPLY if reply is None else chosen(offers(question, profile), reply)
    plan, depth, aces = profile.bets, question.depth, question.aces_seen

    def planned(working: Working) -> float:
        return plan.planned(working.true_count, question.was_playing)

    working = _working(profile, question.running, depth, aces)
    expected, count = planned(working), signed(working.true_count)
    bet = None if reply is None else 0.0 if given == SIT_OUT else float(given)
    near = {planned(each) for each in _misjudged(profile, question.running, depth, aces)}
    is_right = bet is not None and abs(bet - expected) < HALF_A_CENT
    is_close = not is_right and bet in near
    rule = f"At {count} your ramp bets {plain(expected, 2)}."
    steps = [*_tray_working(profile, depth), working_text(profile.count, working)]
    cost = 0.0 if is_right or is_close else None
    if bet is not None and cost is None and (edge := round_edge(question.shoe, profile.rules)):
        cost = max((expected - bet) * plan.spots * edge, 0.0)
        risk = ", but it added risk" if bet > expected else ""
        remark = "" if cost else f" Your bet gave up no EV{risk}."
        steps.append(f"This shoe's edge was {signed(100 * edge)}%.{remark}")
    answer = Answer(
        skill=Skill.BET,
        question=f"The bet at running count {signed(question.running)} "
        f"with {_depth_text(working, depth)}",
        given=given,
        expected=plain(expected, 2) if expected else SIT_OUT,
        right=is_right or is_close,
        close=is_close,
        cost=cost,
        stake=expected or None,
        count=working.true_count,
        error=None if bet is None else bet - expected,
    )
    verdict = rule if expected else f"At {count} your plan is to sit out."
    return Marking((answer,), verdict, (*steps, *[_CLOSE] * is_close))


def _number(reply: str | None, what: str) -> float | None:
    return None if reply is None else parse_number(reply, what)


def _stated(
    skill: Skill, question: str, stated: float | None, value: float, places: int = TAG_PLACES
) -> Answer:
    return Answer(
        skill=skill,
        question=question,
        given=NO_REPLY if stated is None else plain(stated),
        expected=plain(value, places),
        right=stated is not None and abs(stated - value) < NOISE,
        error=None if stated is None else round(stated - value, 2 * TAG_PLACES),
    )


def _working(
    profile: Profile, running: float, depth: Depth, aces: int | None = None, steps_off: int = 0
) -> Working:
    return profile.count.working(profile.rules, running, depth.unseen, aces, steps_off)


def _misjudged(
    profile: Profile, running: float, depth: Depth, aces: int | None = None
) -> list[Working]:
    """What a tray judged a step off would give. Stated decks leave nothing to misjudge."""
    if not depth.as_tray:
        return []
    step = profile.count.deck_estimate.cards
    reach = max(_FINEST_STEP // step, 1) if depth.tolerant else _BORDERLINE_CARDS // step
    return [_working(profile, running, depth, aces, off) for off in range(-reach, reach + 1)]


def _decks(decks: float) -> str:
    return f"{plain(decks, 2)} {'deck' if decks == 1 else 'decks'}"


def _depth_text(working: Working, depth: Depth) -> str:
    return f"{_decks(working.decks)} left" + (", judged from the tray" if depth.as_tray else "")


def _tray_working(profile: Profile, depth: Depth) -> tuple[str, ...]:
    if not depth.as_tray:
        return ()
    size, judged = Shoe.full(profile.rules).size, _working(profile, 0, depth).decks
    dealt, left = (size - depth.unseen) / CARDS_PER_DECK, depth.unseen / CARDS_PER_DECK
    text = (
        f"The tray holds {size - depth.unseen} cards, which is {plain(dealt, 2)} of the "
        f"{_decks(size / CARDS_PER_DECK)}. That leaves {plain(left, 2)}"
    )
    step = _STEP_NAMES.get(profile.count.deck_estimate)
    if step and judged != left:
        text += f", which you take as {plain(judged, 2)}, to the nearest {step}"
    return (f"{text}.",)
