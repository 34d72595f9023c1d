"""Putting counts on an equal footing: the same index plays, and each one's own best ramp."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from upcard.engine.common.blocks import Runner
from upcard.engine.counting.count import Count
from upcard.engine.errors import InputError
from upcard.engine.game.actions import Action
from upcard.engine.play.fitted_bets import CountBets
from upcard.engine.simulation.plan.money import SIMULATED, Method
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.results.ramps import Reweighting
from upcard.engine.simulation.run import pilot_run
from upcard.engine.strategy.index_sets.generate import insurance_index
from upcard.engine.strategy.index_sets.published import has_published_indices
from upcard.engine.strategy.indices import IndexPlay, Indices, Source
from upcard.engine.strategy.position import Position


def with_count(plan: Plan, count: Count) -> Plan:
    """The plan for another count, with all that it states in counts moved to the same edge."""
    rules, own, wong = plan.game.rules, plan.play.counting, plan.back_counting
    play: dict[str, Any] = {"count": count, "deck_estimate": own.deck_estimate}
    play["rounding"] = own.rounding
    if count.scale == own.scale:
        return plan.changed(play=play)
    if wong and wong.by_running_count and own.is_balanced:
        raise InputError(
            f"Back-counting by the running count of {own} has no equal in {count}. "
            "Enter and leave by the true count instead."
        )
    count = count.judged(own.deck_estimate, own.rounding)
    indices = plan.play.indices
    if indices != Source.NONE and not (
        indices == Source.PUBLISHED and has_published_indices(count)
    ):
        play["indices"] = Source.GENERATED.value
    if isinstance(plan.play.insurance, float):
        play["insurance"] = insurance_index(rules, count)

    def moved(**stated: Any) -> CountBets:
        return CountBets(count=own, decks=rules.decks, **stated).fitted(rules, count)

    changes: dict[str, Any] = {"play": play}
    if plan.bets.ramp.steps:
        changes["bets"] = {"ramp": moved(ramp=plan.bets.ramp).ramp}
    if plan.bets.method == Method.KELLY:
        changes["kelly"] = {"edge": SIMULATED}
    if plan.game.spots_by_count.steps:
        changes["game"] = {"spots_by_count": moved(ramp=plan.game.spots_by_count).ramp}
    if wong:
        seat = moved(enter_at=wong.enter_at, leave_at=wong.leave_at)
        levels = {"enter_at": seat.enter_at, "leave_at": seat.leave_at, "by_running_count": False}
        changes["back_counting"] = None if seat.enter_at is seat.leave_at is None else levels
    return plan.changed(**changes)


def matched_indices(sets: Sequence[Indices], model: Indices | None = None) -> list[Indices]:
    """Each set cut to as many plays as the smallest has, whatever their order.

    A generated set keeps the plays of `model` first, then its most valuable others. Unless it is
    given, the model is the smallest set that was not generated.
    """
    sets_in_use = [indices for indices in sets if indices.source != Source.NONE]
    chosen = [model] if model else [each for each in sets_in_use if each.source != Source.GENERATED]
    model = min(chosen, key=lambda each: (len(each.plays), repr(each.plays)), default=Indices())
    size = min((len(each.plays) for each in (*sets_in_use, *chosen)), default=0)
    wanted = set(map(_choice, model.plays))

    def cut(indices: Indices) -> Indices:
        if indices.source == Source.GENERATED:
            plays = sorted(indices.plays, key=lambda play: _choice(play) not in wanted)
            indices = replace(indices, plays=tuple(plays))
        return indices.top(size)

    return list(map(cut, sets))


def _choice(play: IndexPlay) -> tuple[Position, Action]:
    return play.position, play.decides


def bet_range(plan: Plan) -> tuple[float, float]:
    """The smallest and the largest bet of a plan's ramp, in money."""
    sizes = plan.bets.ramp.sizes
    return plan.game.amount(sizes[0]), plan.game.amount(sizes[-1])


def with_best_ramp(plan: Plan, smallest: float, largest: float, runner: Runner) -> Plan:
    """The ramp between these bets with the best SCORE, fitted on other shoes than the plan's."""
    if smallest == largest:
        return plan
    reweighting = Reweighting(pilot_run(plan, runner))
    return reweighting.best_for_score(plan, smallest, largest) if reweighting.is_possible else plan
