"""What progress/_conditions.html shows."""

from typing import NamedTuple

from upcard.app.store.history.conditions import skills_under_conditions
from upcard.app.web.context import current_profile, database
from upcard.engine.common.estimates import Estimate
from upcard.engine.training.grading.under_conditions import (
    FEWEST_ANSWERS,
    LATEST_ANSWERS,
    SkillUnderConditions,
    overall_loss,
)


class ConditionsView(NamedTuple):
    skills: list[SkillUnderConditions]
    loss: Estimate
    fewest: int = FEWEST_ANSWERS
    latest: int = LATEST_ANSWERS


def under_conditions() -> ConditionsView:
    variant = current_profile().rules.variant
    with database().read() as db:
        skills = skills_under_conditions(db, variant)
    return ConditionsView(skills, overall_loss(skills))
