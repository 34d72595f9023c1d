"""From a player's profile to a plan, and back."""

from dataclasses import replace
from typing import Any

from upcard.engine.errors import InputError
from upcard.engine.game.shuffle import keeps_its_shoe
from upcard.engine.play.profile import Goal, Profile
from upcard.engine.simulation.like_with_like import bet_range
from upcard.engine.simulation.plan.money import Method
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.plan.play import WhileOut
from upcard.engine.strategy.indices import Indices, Source


def plan_from_profile(profile: Profile, counting: bool | None = None) -> Plan:
    """`counting` overrules the profile's goal. A player who does not count bets flat."""
    bets = profile.bets
    game = {
        "rules": profile.rules,
        "other_players": profile.other_players,
        "spots": bets.spots,
        "rounds_per_hour": profile.rounds_per_hour,
        "unit": bets.unit,
        "table_minimum": bets.table_minimum,
        "table_maximum": bets.table_maximum,
    }
    if keeps_its_shoe(profile.rules):
        game |= {"penetration": profile.penetration, "burn_cards": profile.burn_cards}
    values: dict[str, Any] = {"bankroll": profile.bankroll, "game": game}
    values["play"] = {"count": profile.count}
    if profile.is_counting if counting is None else counting:
        values["play"]["indices"] = _by_name(profile.indices)
        values["bets"] = {"ramp": bets.ramp}
        if bets.enter_at is not None or bets.leave_at is not None:
            values["back_counting"] = {"enter_at": bets.enter_at, "leave_at": bets.leave_at}
    return Plan.of(**values)


def _by_name(indices: Indices) -> str | Indices:
    """Named indices follow the plan's rules and count when those are changed."""
    return indices if indices.source == Source.OWN or indices.limit else indices.source.value


def left_out_of_profile(plan: Plan) -> list[str]:
    """The parts of a plan that the table does not practise."""
    wong = plan.back_counting
    parts = {
        "spots by count": plan.game.spots_by_count.steps,
        "back-counting by the running count": wong
        and wong.by_running_count
        and plan.play.count.is_balanced,
        "what to do while out": wong and wong.while_out != WhileOut.WATCH,
    }
    return [name for name, present in parts.items() if present]


def profile_from_plan(plan: Plan, profile: Profile) -> Profile:
    """`profile`, with the plan's game, count, indices and bets.

    A plan that does not count leaves the profile's count as it is, and one without table limits
    leaves those, as far as its bets allow.
    """
    if plan.bets.method not in (Method.FLAT, Method.RAMP):
        raise InputError("A profile bets by a ramp. Fit a ramp to this run, and use that.")
    game, play, count = plan.game, plan.play, plan.play.counting
    if replace(count, name=profile.count.name) == profile.count:
        count = profile.count
    indices = play.indices_for(game.rules)
    indices = indices.edited(indices.plays, play.insurance_index(indices))
    wong = plan.back_counting
    wong = None if wong and wong.by_running_count and count.is_balanced else wong
    table = {
        "rules": game.rules,
        "penetration": game.percent_dealt,
        "burn_cards": game.burn_cards,
        "other_players": game.other_players,
        "rounds_per_hour": game.rounds_per_hour,
        "bankroll": plan.bankroll,
    }
    smallest, largest = bet_range(plan)
    stakes = {
        "unit": game.unit,
        "table_minimum": game.table_minimum or min(profile.bets.table_minimum, smallest),
        "table_maximum": game.table_maximum or max(profile.bets.table_maximum, largest),
        "spots": game.spots,
    }
    if not (plan.bets.ramp.steps or wong or not indices.is_empty):
        seated = profile.changed(goal=Goal.BASIC, **table)
        return seated.changed(bets=dict(seated.bets) | stakes)
    seat = {"enter_at": wong and wong.enter_at, "leave_at": wong and wong.leave_at}
    bets = {"ramp": plan.bets.ramp, **stakes, **seat}
    return profile.changed(goal=Goal.COUNTING, count=count, indices=indices, bets=bets, **table)
