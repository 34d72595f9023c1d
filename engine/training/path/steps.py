"""The steps, what each one asks, and which settings a pass in it rests on."""

from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from upcard.engine.game.cards import UPCARDS
from upcard.engine.play.profile import Profile
from upcard.engine.strategy.grid import TABLES, GridCell, chart_grid
from upcard.engine.strategy.position import Position
from upcard.engine.training.drills.catalogue import Focus, Kind
from upcard.engine.training.drills.deal_plays import FOCUS_TABLES

_DIGEST_LENGTH = 10
_CHART_STEPS = ("hard", "soft", "pairs")


class CheckKind(StrEnum):
    """How a step is passed."""

    QUIZ = "quiz"
    DRILL = "drill"
    TABLE = "table"


class CheckQuestions(NamedTuple):
    """Drill questions of one kind, and how many the step's check and the placement quiz ask."""

    kind: Kind
    level: int
    in_check: int
    in_placement: int
    item: str = ""


@dataclass(frozen=True)
class PathStep:
    slug: str
    title: str
    about: str
    check: CheckKind = CheckKind.DRILL
    parts: tuple[CheckQuestions, ...] = ()
    is_counting: bool = False

    @property
    def questions(self) -> int:
        return sum(part.in_check for part in self.parts)


def _chart_step(focus: Focus, about: str) -> PathStep:
    part = CheckQuestions(Kind.HANDS, 2, 20, 7, focus)
    return PathStep(focus.value, FOCUS_TABLES[focus], about, parts=(part,))


def _counting_step(slug: str, title: str, about: str, *parts: CheckQuestions) -> PathStep:
    return PathStep(slug, title, about, parts=parts, is_counting=True)


STEPS = (
    PathStep(
        "rules",
        "The rules",
        "What the cards are worth, who wins, and what it pays.",
        CheckKind.QUIZ,
    ),
    _chart_step(Focus.HARD, "Most of your hands: when to hit, stand and double."),
    _chart_step(Focus.SOFT, "Hands with an ace that can still drop from 11 to 1."),
    _chart_step(Focus.PAIRS, "When two hands are better than one."),
    PathStep("signals", "Hand signals", "How to tell a real dealer what you want.", CheckKind.QUIZ),
    _counting_step(
        "tags", "Tags", "The number that each card adds.", CheckQuestions(Kind.TAGS, 2, 30, 8)
    ),
    _counting_step(
        "running-count",
        "The running count",
        "Add up every card as it is shown.",
        CheckQuestions(Kind.SINGLES, 2, 3, 0),
        CheckQuestions(Kind.PAIRS, 2, 4, 1),
        CheckQuestions(Kind.ROUNDS, 2, 3, 2),
    ),
    _counting_step(
        "tray",
        "The tray",
        "Judge the decks left from the discards.",
        CheckQuestions(Kind.DECKS, 2, 10, 4),
    ),
    _counting_step(
        "true-count",
        "The true count",
        "Allow for the decks that are left.",
        CheckQuestions(Kind.CONVERSION, 2, 12, 3),
        CheckQuestions(Kind.TRAY_CONVERSION, 2, 8, 2),
    ),
    _counting_step(
        "bets", "Bets", "Bet more when the shoe favours you.", CheckQuestions(Kind.BETS, 2, 10, 4)
    ),
    _counting_step(
        "deviations",
        "Deviations",
        "When the count overrules the chart.",
        CheckQuestions(Kind.DEVIATIONS, 2, 20, 7),
    ),
    PathStep("table", "The full table", "All of it at once, with other players.", CheckKind.TABLE),
)
STEPS_BY_SLUG = {step.slug: step for step in STEPS}


def steps_for(profile: Profile) -> list[PathStep]:
    return [step for step in STEPS if profile.is_counting or not step.is_counting]


def why_optional(step: PathStep, profile: Profile) -> str | None:
    """Why this player can do without the step. It stays open to them."""
    count, indices = profile.count, profile.indices
    converts = count.is_balanced or count.depth_base or count.depth_multiplier
    if step.slug in ("tray", "true-count") and not converts:
        return f"{count} acts on the running count alone."
    if step.slug == "bets" and not profile.bets.ramp.steps:
        return "Your bets are flat."
    if step.slug == "deviations" and not indices.plays and indices.insurance is None:
        return "You have no indices."
    return None


@lru_cache(maxsize=16)
def bases(profile: Profile) -> dict[str, str]:
    """For each step, a digest of its right answers. A pass holds for as long as that does.

    The full table's is all the others', the chart's first: so a counter's pass at the table
    begins with the basis of a basic strategy player's, and holds for that goal too.
    """
    rules, count, grid = profile.rules, profile.count, chart_grid(profile.rules)
    judging = (count.deck_estimate, count.from_tray)
    converting = _numbers(count.per_decks, count.depth_base, count.depth_multiplier)
    rests_on: dict[str, object] = {
        "rules": (rules.hits_soft_17, rules.payout, rules.charlie),
        "signals": (),
        "tags": _numbers(*count.tags, *(count.red_tags or ())),
        "running-count": _numbers(*count.tags, *(count.red_tags or ())),
        "tray": (rules.decks, *map(str, judging)),
        "true-count": (count.is_balanced, str(count.rounding), converting),
        "bets": (str(profile.bets.ramp), profile.bets.enter_at, profile.bets.leave_at),
        "deviations": _index_plays(profile),
    }
    for focus, title in FOCUS_TABLES.items():
        rests_on[focus.value] = [
            _taught(grid[Position(row, up)]) for row in TABLES[title] for up in UPCARDS
        ]
    found = {slug: digest(value) for slug, value in rests_on.items()}
    counted = [step.slug for step in steps_for(profile) if step.is_counting]
    return found | {"table": "".join(found[slug] for slug in (*_CHART_STEPS, *counted))}


def _taught(entry: GridCell) -> str:
    return f"{entry.play}{entry.hits_from or ''}"


def _index_plays(profile: Profile) -> list[str]:
    plays, insurance = profile.indices.plays, profile.indices.insurance
    named = (
        f"{p.position.row} {p.position.upcard} {p.action} {p.below} {p.index:g}" for p in plays
    )
    return [*sorted(named), "" if insurance is None else f"{insurance:g}"]


def _numbers(*values: float) -> list[float]:
    """The same whether a profile was just made, with whole numbers, or read from its JSON."""
    return [value + 0.0 for value in values]


def digest(value: object) -> str:
    return sha256(repr(value).encode()).hexdigest()[:_DIGEST_LENGTH]
