"""The replies that a question offers, where it is not answered with a number."""

from typing import NamedTuple

from upcard.engine.common.numbers import plain, signed
from upcard.engine.errors import InputError, quoted
from upcard.engine.game.actions import Action
from upcard.engine.game.legality import why_not
from upcard.engine.play.moves import Choice
from upcard.engine.play.profile import Profile
from upcard.engine.strategy.grid import CODES, opening_actions
from upcard.engine.strategy.position import Position
from upcard.engine.training.drills.markings import SIT_OUT
from upcard.engine.training.drills.questions import (
    BetQuestion,
    ChartQuestion,
    PlayQuestion,
    Question,
    TagQuestion,
)

_BUTTON_ORDER = (Action.HIT, Action.STAND, Action.DOUBLE, Action.SPLIT, Action.SURRENDER)
_HOME_ROW = "ASDFGHJKL"
_DIGITS = "123456789"
_FALLBACK_KEYS = {"Ds": "X", "Rs": "T", "Rp": "Y", "Rd": "U"}


class Offer(NamedTuple):
    reply: str
    label: str
    key: str = ""
    why_not: str | None = None


def offers(question: Question, profile: Profile) -> list[Offer]:
    match question:
        case PlayQuestion(insurance=True):
            return [Offer(Choice.INSURE, "Insure", "I"), Offer(Choice.DECLINE, "Decline", "N")]
        case PlayQuestion():
            return _plays(question, profile)
        case ChartQuestion():
            return _codes(question, profile)
        case TagQuestion():
            tags = sorted({*profile.count.tags, *(profile.count.red_tags or ())})
            return _keyed([Offer(plain(tag), signed(tag, 3)) for tag in tags], _HOME_ROW)
        case BetQuestion():
            return _bets(profile)
    return []


def chosen(offered: list[Offer], reply: str) -> str:
    """The reply, if it is one that may be given."""
    for offer in offered:
        if offer.reply.lower() == reply.strip().lower():
            if offer.why_not:
                raise InputError(offer.why_not)
            return offer.reply
    replies = ", ".join(offer.reply for offer in offered if not offer.why_not)
    raise InputError(f"{quoted(reply)} is not an answer here: use {replies}.")


def _plays(question: PlayQuestion, profile: Profile) -> list[Offer]:
    flags, state = profile.rules.flags, question.hand.state
    return [
        Offer(str(each), each.name.title(), each.letter, why_not(flags, each, state, question.up))
        for each in _BUTTON_ORDER
        if each != Action.SURRENDER or flags.surrender
    ]


def _codes(question: ChartQuestion, profile: Profile) -> list[Offer]:
    legal = {
        a for row in question.rows for a in opening_actions(profile.rules, Position(row, upcard=2))
    }
    if not question.with_fallbacks:
        return [Offer(a.letter, str(a), a.letter) for a in _BUTTON_ORDER if a in legal]
    return [
        Offer(code, words, _FALLBACK_KEYS.get(code, code[0]))
        for code, words in CODES.items()
        if set(map(Action.parse, code)) <= legal
    ]


def _bets(profile: Profile) -> list[Offer]:
    plan = profile.bets
    amounts = sorted({plan.within_limits(round(plan.unit * size, 2)) for size in plan.ramp.sizes})
    offered = _keyed([Offer(plain(amount, 2), plain(amount, 2)) for amount in amounts], _DIGITS)
    sits_out = plan.enter_at is not None or plan.leave_at is not None
    return [Offer(SIT_OUT, "Sit out", "0")] * sits_out + offered


def _keyed(offered: list[Offer], keys: str) -> list[Offer]:
    return [offer._replace(key=keys[place : place + 1]) for place, offer in enumerate(offered)]
