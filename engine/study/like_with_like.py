"""A study's systems on an equal footing, as a sweep puts its counts."""

from upcard.engine.common.blocks import Runner
from upcard.engine.counting.count import Count
from upcard.engine.game.shuffle import keeps_its_shoe
from upcard.engine.play.profile import Bets
from upcard.engine.simulation.like_with_like import (
    bet_range,
    matched_indices,
    with_best_ramp,
    with_count,
)
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.plan.play import NEVER
from upcard.engine.strategy.index_sets.published import has_published_indices
from upcard.engine.strategy.indices import Indices, Source
from upcard.engine.study.plan import StudyPlan


def set_names(counts: list[Count], names: list[str]) -> list[str]:
    """Beside Hi-Lo with the Illustrious 18, `i18` for another count is those plays, generated."""
    asking = [count for count, name in zip(counts, names, strict=True) if _is_published(name)]
    if not any(map(has_published_indices, asking)):
        return names
    return [
        Source.GENERATED if _is_published(name) and not has_published_indices(count) else name
        for count, name in zip(counts, names, strict=True)
    ]


def _is_published(name: str) -> bool:
    return name.strip().lower() == Source.PUBLISHED


def like_with_like(
    study: StudyPlan, bets: Bets, count: Count, runner: Runner, model: Indices | None = None
) -> StudyPlan:
    """Each system gets its own best ramp with the spread of `bets`, which follow `count`.

    Different counts get as many index plays, after `model` if there is one. A count that is given
    twice is there to compare its sets of indices, so then every set is left whole.
    """
    systems = study.systems
    if len(systems) < 2 or not keeps_its_shoe(study.rules):
        return study
    sets = [system.indices for system in systems]
    if len({system.count for system in systems}) == len(systems):
        sets = matched_indices(sets, model)
    base = _simulation(study, bets, count)
    smallest, largest = bet_range(base)
    fitted = []
    for system, indices in zip(systems, sets, strict=True):
        habits = {"deck_estimate": None, "rounding": None}
        plan = with_count(base, system.count).changed(play={"indices": indices, **habits})
        own = _bets(with_best_ramp(plan, smallest, largest, runner), bets)
        fitted.append(system.model_copy(update={"indices": indices, "bets": own}))
    return StudyPlan.of(**{**dict(study), "systems": fitted, "spread": largest / smallest})


def _simulation(study: StudyPlan, bets: Bets, count: Count) -> Plan:
    limits = {"table_minimum": bets.table_minimum, "table_maximum": bets.table_maximum}
    seat = {"enter_at": bets.enter_at, "leave_at": bets.leave_at}
    return Plan.of(
        seed=study.seed,
        game={"rules": study.rules, "penetration": study.penetration, "unit": bets.unit, **limits},
        play={"count": count, "insurance": NEVER},
        bets={"ramp": bets.ramp},
        back_counting=None if bets.enter_at is bets.leave_at is None else seat,
    )


def _bets(plan: Plan, bets: Bets) -> Bets:
    wong = plan.back_counting
    seat = {"enter_at": wong and wong.enter_at, "leave_at": wong and wong.leave_at}
    return bets.model_copy(update={"ramp": plan.bets.ramp, "unit": plan.game.unit, **seat})
