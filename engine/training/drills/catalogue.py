"""The six drills, their kinds of question, and what each level asks."""

from dataclasses import dataclass
from enum import StrEnum

from upcard.engine.strategy.grid import HARD_TABLE, PAIR_TABLE, SOFT_TABLE

LEVELS = {1: "Learner", 2: "Steady", 3: "Sharp", 4: "Casino"}
PASS_MARK = 0.9  # the share right at which the next level is offered


class Kind(StrEnum):
    HANDS = "hands"
    CHART = "chart"
    TAGS = "tags"
    SINGLES = "singles"
    PAIRS = "pairs"
    ROUNDS = "rounds"
    COUNTDOWN = "countdown"
    DECKS = "decks"
    CONVERSION = "conversion"
    TRAY_CONVERSION = "tray-conversion"
    DEVIATIONS = "deviations"
    INDICES = "indices"
    BETS = "bets"


class Focus(StrEnum):
    """A part of the chart that a strategy drill keeps to."""

    ALL = ""
    HARD = "hard"
    SOFT = "soft"
    PAIRS = "pairs"
    MANY_CARDS = "many"


FOCUS_ROWS = {Focus.HARD: HARD_TABLE, Focus.SOFT: SOFT_TABLE, Focus.PAIRS: PAIR_TABLE}


@dataclass(frozen=True)
class Variant:
    name: str
    about: str
    questions: int  # in a run of the usual length
    levels: tuple[str, ...]  # what each one asks
    par: tuple[float, ...]  # a good time for one answer at each level, in seconds


FLASHED_KINDS = (Kind.SINGLES, Kind.PAIRS, Kind.ROUNDS)
# Seconds that each card is shown for, and how many are shown for one question, by level.
PACES = (1.2, 0.8, 0.5, 0.33)
FLASHED_CARDS = (10, 16, 26, 40)
ROUND_PLAYERS = (1, 2, 4, 6)
FLASHED_ROUNDS = 2
CARDS_PER_TURN = (1, 1, 2, 2)
HELD_OUT = (1, 2, 2, 4)

_FLASH_LEVELS = tuple(
    f"{cards} cards, {pace:g} s each" for cards, pace in zip(FLASHED_CARDS, PACES, strict=True)
)
_FLASH_PAR = (8, 6, 4, 3)
_TRAY_LEVELS = (
    "With a mark at each deck",
    "No marks, from the usual seat",
    "From any seat",
    "From any seat, at a glance",
)
_INDEX_LEVELS = ("Insurance and your first 6 plays", "Your first 18 plays", "All of your plays")

VARIANTS = {
    Kind.HANDS: Variant(
        "Flash hands",
        "One hand at a time. Those that you miss, and those that cost most, come up more often.",
        20,
        (
            "Two cards, with the total shown",
            "No total, and some hands of many cards",
            "More close calls and more cards",
            "The same, at a glance",
        ),
        (8, 5, 3.5, 2.5),
    ),
    Kind.CHART: Variant(
        "Blank chart",
        "Write the chart out from memory, a table at a time.",
        3,
        (
            "The rows that take thought",
            "Every row",
            "With what to do when you may not double or surrender",
            "The same, with the rows shuffled",
        ),
        (240, 200, 160, 120),
    ),
    Kind.TAGS: Variant(
        "Tags",
        "See a card and give its tag, until you no longer have to think.",
        30,
        ("Take your time", "Without a pause", "Quickly", "At a glance"),
        (5, 3, 2, 1.2),
    ),
    Kind.SINGLES: Variant(
        "Single cards", "Cards come one by one. Keep the count.", 8, _FLASH_LEVELS, _FLASH_PAR
    ),
    Kind.PAIRS: Variant(
        "Pairs", "Cards come in twos. Let high and low cancel.", 8, _FLASH_LEVELS, _FLASH_PAR
    ),
    Kind.ROUNDS: Variant(
        "Whole rounds",
        "Watch rounds being dealt and played, and count every card shown.",
        6,
        tuple(
            f"{players} at the table, {pace:g} s a card"
            for players, pace in zip(ROUND_PLAYERS, PACES, strict=True)
        ),
        _FLASH_PAR,
    ),
    Kind.COUNTDOWN: Variant(
        "Count down a deck",
        "Turn over a deck as fast as you can. Some cards are held out, so the end is unknown.",
        3,
        tuple(
            f"{turn} at a time, with {held} held out"
            for turn, held in zip(CARDS_PER_TURN, HELD_OUT, strict=True)
        ),
        (75, 50, 35, 25),
    ),
    Kind.DECKS: Variant(
        "The tray",
        "Look at the discards, and say how many decks are left to deal.",
        15,
        _TRAY_LEVELS,
        (12, 8, 5, 3),
    ),
    Kind.CONVERSION: Variant(
        "Decks given",
        "You are given the running count and the decks left.",
        20,
        ("Whole decks", "Any depth", "Any depth, quickly", "Any depth, at once"),
        (15, 9, 6, 4),
    ),
    Kind.TRAY_CONVERSION: Variant(
        "From the tray",
        "You are given the running count, and judge the decks left from the tray.",
        15,
        _TRAY_LEVELS,
        (20, 12, 8, 5),
    ),
    Kind.DEVIATIONS: Variant(
        "Play the hand",
        "A hand, and a count near its index: on one side of it or the other.",
        20,
        (*_INDEX_LEVELS, "All, from a running count and the decks left"),
        (10, 7, 4, 6),
    ),
    Kind.INDICES: Variant(
        "Recall the index",
        "Name the count at which a play changes.",
        15,
        (*_INDEX_LEVELS, "All, at once"),
        (12, 8, 5, 3),
    ),
    Kind.BETS: Variant(
        "Size the bet",
        "From the count and the tray to the bet that your ramp makes.",
        15,
        (
            "A running count and the decks left",
            "A running count and the tray",
            "The tray from any seat",
            "From any seat, at once",
        ),
        (15, 12, 8, 5),
    ),
}


@dataclass(frozen=True)
class Drill:
    slug: str
    name: str
    about: str
    kinds: tuple[Kind, ...]


DRILLS = (
    Drill(
        "strategy",
        "Strategy",
        "The right play for every hand, until it is automatic.",
        (Kind.HANDS, Kind.CHART),
    ),
    Drill(
        "running-count",
        "Running count",
        "Add up the cards as they go by, at a dealer's pace.",
        (Kind.SINGLES, Kind.PAIRS, Kind.ROUNDS, Kind.COUNTDOWN, Kind.TAGS),
    ),
    Drill("decks", "Deck estimation", "Judge the decks left from the discard tray.", (Kind.DECKS,)),
    Drill(
        "true-count",
        "True-count conversion",
        "Turn the running count into a true count, and round it.",
        (Kind.CONVERSION, Kind.TRAY_CONVERSION),
    ),
    Drill(
        "deviations",
        "Deviations",
        "Know when the count overrules the chart.",
        (Kind.DEVIATIONS, Kind.INDICES),
    ),
    Drill("betting", "Betting", "Turn a count and a tray into the right bet.", (Kind.BETS,)),
)


def drill_of(kind: Kind) -> Drill:
    return next(drill for drill in DRILLS if kind in drill.kinds)
