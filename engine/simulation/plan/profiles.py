"""From a player's profile to a plan, and back. Their Setup goes across as it is."""

from dataclasses import replace

from upcard.engine.errors import InputError
from upcard.engine.play.profile import Goal, Profile
from upcard.engine.simulation.plan.money import Method
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.strategy.indices import Indices, Source

NEEDS_A_RAMP = "A profile bets by a ramp. Fit a ramp to this run, and use that."


def plan_from_profile(profile: Profile, counting: bool | None = None) -> Plan:
    """`counting` overrules the profile's goal. A player who does not count bets flat."""
    plan = Plan.from_setup(profile)
    if profile.is_counting if counting is None else counting:
        return plan.changed(play={"indices": by_name(profile.indices)})
    return plan.changed(
        play={"indices": Source.NONE},
        bets=None,
        back_counting=None,
        cover=None,
        game={"spots_by_count": "flat"},
    )


def by_name(indices: Indices) -> str | Indices:
    """Named indices follow the plan's rules and count when those are changed."""
    return indices if indices.source == Source.OWN or indices.limit is not None else indices.source


def profile_from_plan(plan: Plan, profile: Profile) -> Profile:
    """`profile`, with the plan's set-up.

    A plan that does not count leaves the profile's count, indices, ramp and cover as they are. One
    with no table limits leaves those, widened if its bets need it.
    """
    if not plan.bets.is_by_ramp:
        raise InputError(NEEDS_A_RAMP)
    if plan.enters_by_undivided_count:  # the table cannot practise it
        plan = plan.changed(back_counting=None)
    fields, (smallest, largest) = plan.setup_fields(), plan.bets.ramp_range
    bets = fields.pop("bets") | {
        "table_minimum": plan.bets.table_minimum or min(profile.bets.table_minimum, smallest),
        "table_maximum": plan.bets.table_maximum or max(profile.bets.table_maximum, largest),
    }
    indices = fields["indices"] = plan.index_set.edited(plan.index_set.plays, plan.insurance_index)
    seats_by_count = plan.bets.is_back_counting or plan.bets.spots_by_count.steps
    if plan.bets.method == Method.FLAT and not seats_by_count and indices.is_empty:
        del fields["count"], fields["indices"], fields["cover"]
        seated = profile.changed(goal=Goal.BASIC, **fields)
        return seated.changed(bets=bets | seated.count_bets.stated)
    if replace(plan.count, name=profile.count.name) == profile.count:  # a stored plan has no name
        del fields["count"]
    return profile.changed(goal=Goal.COUNTING, bets=bets, **fields)
