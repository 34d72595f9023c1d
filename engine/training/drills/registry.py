"""The drills, in the order that they are learnt.

A drill is a module here with a tuple `KINDS`, and the template `drills/SLUG.html`.
"""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from upcard.engine.training.drills.kinds import Kind
from upcard.engine.training.grading.answers import Skill

_SLUGS = (
    "strategy",
    "running-count",
    "decks",
    "true-count",
    "deviations",
    "betting",
)


class Drill(NamedTuple):
    slug: str
    module: ModuleType

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return tuple(self.module.KINDS)

    @property
    def is_counting(self) -> bool:
        return all(kind.is_counting for kind in self.kinds)


DRILLS = {
    slug: Drill(slug, import_module(f"{__package__}.{slug.replace('-', '_')}")) for slug in _SLUGS
}
KINDS = {kind.code: kind for drill in DRILLS.values() for kind in drill.kinds}


def drill_of(kind: Kind) -> Drill:
    return next(drill for drill in DRILLS.values() if kind in drill.kinds)


def usual_kind(skill: Skill) -> Kind:
    """The kind of question with which the coach, and Progress, practise this skill."""
    return next(kind for kind in KINDS.values() if skill in kind.usual_for)
