"""The row of the chart that a hand is played by, with only the plays that the hand may make."""

from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from upcard.engine.game.actions import Action
from upcard.engine.game.cards import UPCARDS
from upcard.engine.game.hand import Hand
from upcard.engine.game.legality import legal_actions, surrenders_before_peek
from upcard.engine.game.rules import Rules
from upcard.engine.play.situation import Situation
from upcard.engine.strategy.chart import basic_chart
from upcard.engine.strategy.grid import opening_actions
from upcard.engine.strategy.position import Position, Row


class Limit(Enum):
    """Why a hand's row differs from the printed one."""

    MORE_CARDS = auto()  # too many to double or surrender
    NEAR_CHARLIE = auto()
    AFTER_SPLIT = auto()
    AFTER_PEEK = auto()  # too late to surrender early


class HandRow(NamedTuple):
    row: Row
    plays: dict[int, Action]  # by upcard, in the chart's order
    limit: Limit | None


def row_of(situation: Situation) -> HandRow:
    rules = situation.rules
    is_too_late = situation.peeked and surrenders_before_peek(rules.flags, situation.upcard)
    return _row(rules, situation.hand, situation.position.row, is_too_late)


@lru_cache(maxsize=2048)
def _row(rules: Rules, hand: Hand, row: Row, peeked: bool) -> HandRow:
    chart, cells = basic_chart(rules), {up: Position(row, up) for up in UPCARDS}
    legal = {up: legal_actions(rules.flags, hand.state, up, peeked) for up in UPCARDS}
    plays = {up: chart.play(hand, up, legal[up]) for up in UPCARDS}
    limit = None
    if any(plays[up] != chart.action(at, opening_actions(rules, at)) for up, at in cells.items()):
        limit = Limit.AFTER_SPLIT if hand.split_hands > 1 else Limit.AFTER_PEEK
        if len(hand.ranks) > 2:
            is_usual = all(plays[up] == chart.action(at, legal[up]) for up, at in cells.items())
            limit = Limit.MORE_CARDS if is_usual else Limit.NEAR_CHARLIE
    return HandRow(row, plays, limit)
