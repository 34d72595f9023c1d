"""Drills follow the profile. Where it lacks what a drill needs, something usual stands in."""

from collections.abc import Callable
from typing import NamedTuple

from upcard.engine.game.shuffle import keeps_its_shoe
from upcard.engine.play.profile import Profile
from upcard.engine.strategy.index_sets.generate import with_a_shoe


class StandIn(NamedTuple):
    code: str  # by which the drill's template tells the player of it
    is_needed: Callable[[Profile], bool]
    apply: Callable[[Profile], Profile]


def _with_an_ordinary_shoe(profile: Profile) -> Profile:
    usual = Profile()
    return profile.changed(
        rules=with_a_shoe(profile.rules),
        penetration=usual.penetration,
        burn_cards=usual.burn_cards,
    )


ORDINARY_SHOE = StandIn("shoe", lambda own: not keeps_its_shoe(own.rules), _with_an_ordinary_shoe)
