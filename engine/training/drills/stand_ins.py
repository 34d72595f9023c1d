"""Drills follow the profile. Where it lacks what a drill needs, something usual stands in."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from upcard.engine.counting.presets import HI_LO
from upcard.engine.game.shuffle import keeps_its_shoe
from upcard.engine.play.bets import Ramp
from upcard.engine.play.fitted_bets import HI_LO_RAMP, usual_ramp
from upcard.engine.play.profile import Bets, Goal, Profile
from upcard.engine.strategy.index_sets.generate import generate_indices, with_a_shoe
from upcard.engine.strategy.index_sets.published import has_published_indices, published_indices
from upcard.engine.strategy.indices import NO_INDICES, Source
from upcard.engine.training.drills.catalogue import Kind

GENERATED_PLAYS = 22
_STRATEGY = (Kind.HANDS, Kind.CHART)


class StandIn(NamedTuple):
    note: str  # tells the player
    apply: Callable[[Profile], Profile]


def stand_ins(profile: Profile, kind: Kind) -> list[StandIn]:
    found, count = [], profile.count
    if kind not in (*_STRATEGY, Kind.TAGS) and not keeps_its_shoe(profile.rules):
        why = "never removes a card" if profile.rules.is_infinite else "shuffles after every round"
        note = f"Your game {why}, so counting cannot beat it. This drill deals an ordinary shoe."
        found.append(StandIn(note, _with_a_shoe))
    converts = count.is_balanced or count.depth_base or count.depth_multiplier
    if kind in (Kind.CONVERSION, Kind.TRAY_CONVERSION) and not converts:
        note = f"{count} acts on the running count, with nothing to convert. This drill uses Hi-Lo."
        found.append(StandIn(note, _with_hi_lo))
    if kind in (Kind.DEVIATIONS, Kind.INDICES) and _lacks_indices(profile):
        used = "the Illustrious 18" if has_published_indices(count) else f"the best for {count}"
        found.append(StandIn(f"You have no indices, so this drill uses {used}.", _with_indices))
    if kind == Kind.BETS and not profile.bets.ramp.steps:
        ramp = _stand_in_ramp(profile)
        note = f"Your bets are flat, so this drill uses the ramp {ramp} (count:units)."
        found.append(StandIn(note, _with_a_ramp))
    return found


@lru_cache(maxsize=64)
def fitted(profile: Profile, kind: Kind) -> Profile:
    """The profile that this kind of question is dealt and graded by."""
    if kind in _STRATEGY:
        return profile
    for stand_in in stand_ins(profile, kind):
        profile = stand_in.apply(profile)
    return profile.changed(goal=Goal.COUNTING)


def _lacks_indices(profile: Profile) -> bool:
    """A named set is empty in a game that cannot be counted, but not in the shoe that stands in."""
    indices = profile.indices
    is_named = indices.source in (Source.PUBLISHED, Source.GENERATED)
    if is_named and not keeps_its_shoe(profile.rules):
        return False
    return not indices.plays and indices.insurance is None


def _with_a_shoe(profile: Profile) -> Profile:
    usual = Profile()
    return profile.changed(
        rules=with_a_shoe(profile.rules),
        penetration=usual.penetration,
        burn_cards=usual.burn_cards,
    )


def _with_hi_lo(profile: Profile) -> Profile:
    count = HI_LO.judged(profile.count.deck_estimate, profile.count.rounding)
    return profile.changed(count=count, indices=NO_INDICES, bets=Bets())


def _with_indices(profile: Profile) -> Profile:
    rules, count = profile.rules, profile.count
    if has_published_indices(count):
        return profile.changed(indices=published_indices(rules, count))
    return profile.changed(indices=generate_indices(rules, count).top(GENERATED_PLAYS))


def _stand_in_ramp(profile: Profile) -> Ramp:
    """Tags that do not follow the edge have no ramp of their own, but can still be practised."""
    usual = usual_ramp(with_a_shoe(profile.rules), profile.count)
    return usual if usual.steps else HI_LO_RAMP


def _with_a_ramp(profile: Profile) -> Profile:
    return profile.changed(bets=profile.bets.model_copy(update={"ramp": _stand_in_ramp(profile)}))
