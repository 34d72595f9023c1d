"""The drill questions of a step's check, and of the placement quiz."""

from contextlib import suppress
from itertools import islice
from random import Random
from statistics import median
from typing import NamedTuple

from upcard.engine.errors import InputError
from upcard.engine.play.profile import Profile
from upcard.engine.training.drills.catalogue import VARIANTS
from upcard.engine.training.drills.choosing import questions
from upcard.engine.training.drills.questions import Question
from upcard.engine.training.drills.runs import DrillPlan, Sheet, planned_sheet
from upcard.engine.training.grading.answers import Origin
from upcard.engine.training.path.steps import PathStep


class PlacementSection(NamedTuple):
    """The placement quiz's questions on one step. It is known if all are right, within par."""

    step: PathStep
    first: int
    size: int
    par: float  # for the mean time


def par_of(step: PathStep) -> float:
    """The time within which the usual answer of its check must come."""
    pars = [[VARIANTS[part.kind].par[part.level - 1]] * part.in_check for part in step.parts]
    return median(par for each in pars for par in each)


def check_sheet(step: PathStep, profile: Profile, random: Random, title: str = "") -> Sheet:
    asked = _dealt(step, profile, random, is_placement=False)
    return Sheet(title=title, profile=profile, questions=tuple(asked), origin=Origin.LESSON)


def practice_sheet(step: PathStep, profile: Profile, random: Random) -> Sheet:
    """The step's drill at its first level, which is easier than the check."""
    return planned_sheet(
        DrillPlan(kind=step.parts[0].kind, item=step.parts[0].item), profile, random
    )


def placement_sheet(
    steps: list[PathStep], profile: Profile, random: Random
) -> tuple[Sheet | None, list[PlacementSection]]:
    """None if none of these steps is checked by a drill."""
    asked: list[Question] = []
    sections = []
    for step in steps:
        with suppress(InputError):  # such as indices of which none changes a play
            if dealt := _dealt(step, profile, random, is_placement=True):
                par = max(question.par for question in dealt)
                sections.append(PlacementSection(step, len(asked), len(dealt), par))
                asked += dealt
    if not asked:
        return None, []
    title, origin = "Placement quiz", Origin.PLACEMENT
    return Sheet(title=title, profile=profile, questions=tuple(asked), origin=origin), sections


def _dealt(step: PathStep, profile: Profile, random: Random, is_placement: bool) -> list[Question]:
    asked: list[Question] = []
    for part in step.parts:
        if size := part.in_placement if is_placement else part.in_check:
            asked += islice(questions(profile, part.kind, part.level, random, item=part.item), size)
    return asked
