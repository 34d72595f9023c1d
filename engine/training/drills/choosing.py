"""Choose questions of any kind, or about one item."""

from collections.abc import Callable, Iterator, Mapping
from random import Random

from upcard.engine.play.profile import Profile
from upcard.engine.training.drills import deal_counts, deal_plays
from upcard.engine.training.drills.catalogue import Kind
from upcard.engine.training.drills.dealing import DrillRequest, ItemRecord
from upcard.engine.training.drills.questions import Question
from upcard.engine.training.drills.stand_ins import fitted
from upcard.engine.training.grading.answers import Skill

_DEALERS: dict[Kind, Callable[[DrillRequest], Iterator[Question]]] = {
    Kind.HANDS: deal_plays.flash_hands,
    Kind.CHART: deal_plays.blank_charts,
    Kind.TAGS: deal_counts.tags,
    Kind.SINGLES: deal_counts.flashes,
    Kind.PAIRS: deal_counts.flashes,
    Kind.ROUNDS: deal_counts.flashes,
    Kind.COUNTDOWN: deal_counts.countdowns,
    Kind.DECKS: deal_counts.trays,
    Kind.CONVERSION: deal_counts.conversions,
    Kind.TRAY_CONVERSION: deal_counts.conversions,
    Kind.DEVIATIONS: deal_plays.deviations,
    Kind.INDICES: deal_plays.index_recalls,
    Kind.BETS: deal_counts.bets,
}
_USUAL_KINDS = {
    Skill.CHART: Kind.HANDS,
    Skill.DEVIATION: Kind.DEVIATIONS,
    Skill.BET: Kind.BETS,
    Skill.TAGS: Kind.TAGS,
    Skill.RUNNING_COUNT: Kind.PAIRS,
    Skill.COUNTDOWN: Kind.COUNTDOWN,
    Skill.DECKS: Kind.DECKS,
    Skill.TRUE_COUNT: Kind.CONVERSION,
}


def questions(
    profile: Profile,
    kind: Kind,
    level: int,
    random: Random,
    *,
    item: str = "",
    history: Mapping[str, ItemRecord] | None = None,
    pace: float | None = None,
    tolerant: bool = True,
) -> Iterator[Question]:
    """An endless stream. Take several from one stream: starting it may deal a few shoes.

    `item` is as in an `Answer`, or a `Focus` for the strategy drills, or `insurance`. `history`
    is the player's record by item. `pace` is in seconds a card. With `tolerant`, a tray may be
    judged a step off.
    """
    brief = DrillRequest(
        kind=kind,
        level=level,
        profile=fitted(profile, kind),
        random=random,
        item=item,
        history=history or {},
        pace=pace,
        tolerant=tolerant,
    )
    return questions_for(brief)


def questions_for(brief: DrillRequest) -> Iterator[Question]:
    return _DEALERS[brief.kind](brief)


def asking_about(skill: Skill, item: str) -> tuple[Kind, str]:
    """The kind and the item with which `questions` asks again what an `Answer` was about."""
    if item.startswith(deal_plays.INDEX_PREFIX):
        return Kind.INDICES, item
    if skill == Skill.INSURANCE:
        return Kind.DEVIATIONS, deal_plays.INSURANCE_ITEM
    return _USUAL_KINDS[skill], item
