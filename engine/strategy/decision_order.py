"""Index plays written out as a line, which is the one form that a system follows.

An index play settles one choice, and leaves the others to the chart and to other plays. They are
made in the order surrender, split, double, then hit or stand.
"""

from functools import partial

from upcard.engine.game.actions import Action
from upcard.engine.strategy.indices import DECISION_ORDER, IndexPlay, Legal, Line
from upcard.engine.strategy.position import Position


def line_from_plays(
    position: Position, legal: Legal, plays: list[IndexPlay], ranking: list[Action]
) -> Line:
    """`plays` are the position's, by rising index. `ranking` is the chart's order of `legal`."""
    entries = [
        play
        for play in plays
        if {play.action, play.below} <= legal
        and (Action.SPLIT in legal or not play.position.row.pair)
    ]
    settle = _settle_pair if Action.SPLIT in legal else _settle
    bounds = [play.index for play in entries]
    return Line.tabulated(position, legal, partial(settle, entries, ranking), bounds)


def _settle_pair(entries: list[IndexPlay], ranking: list[Action], count: float) -> Action:
    own = [play for play in entries if play.position.row.pair]
    if _settle(own, _without(Action.SURRENDER, ranking), count) == Action.SPLIT:
        return _settle(own, ranking, count)
    # The total's indices now apply, except where the pair has one of its own.
    settled = {play.decides for play in own}
    entries = own + [
        play for play in entries if not play.position.row.pair and play.decides not in settled
    ]
    return _settle(entries, _without(Action.SPLIT, ranking), count, of_pair=True)


def _settle(
    entries: list[IndexPlay], ranking: list[Action], count: float, of_pair: bool = False
) -> Action:
    """`entries` are by rising index, and `ranking` is the chart's order of the open actions."""
    for step in DECISION_ORDER:
        deciding = [play for play in entries if play.decides == step]
        if deciding:
            reached = [play for play in deciding if count >= play.index]
            named = reached[-1].action if reached else deciding[0].below
            if of_pair and not deciding[0].position.row.pair and named != step:
                # What the total does instead may not suit the pair: one deck stands on 7,7 v T.
                ranking = _without(step, ranking)
            else:  # the play that is named leads the ranking, unless a later step overrules it
                ranking = [named, *ranking]
        if ranking[0] == step:
            return step
        ranking = _without(step, ranking)
    return Action.HIT


def _without(step: Action, ranking: list[Action]) -> list[Action]:
    return [action for action in ranking if action != step]
