"""What a drill asks. A question holds only what is asked: `marking` works out the answer."""

from typing import Annotated, Literal

from pydantic import Field

from upcard.engine.common.validation import Frozen, as_text
from upcard.engine.game.cards import CARDS_PER_DECK, rank_of
from upcard.engine.game.hand import Hand
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.play.moves import Choice
from upcard.engine.strategy.position import Position, Row
from upcard.engine.training.drills.catalogue import LEVELS, VARIANTS, Kind

Card = Annotated[int, Field(ge=0, lt=CARDS_PER_DECK)]
Level = Annotated[int, Field(ge=min(LEVELS), le=max(LEVELS))]


class Depth(Frozen):
    """How far a shoe has been dealt. It is shown as a tray, or else stated in decks."""

    unseen: int
    as_tray: bool = False
    turn: float = 24
    tilt: float = 14
    marked: bool = False
    tolerant: bool = False  # the decks may be judged a step off

    def discards(self, rules: Rules) -> int:
        """The cards in the tray."""
        return Shoe.full(rules).size - self.unseen


class _Question(Frozen):
    kind: Kind
    level: Level

    @property
    def par(self) -> float:
        return VARIANTS[self.kind].par[self.level - 1]


class PlayQuestion(_Question):
    """By the chart; or given a `count`, or a running count and a depth, by the system."""

    form: Literal["play"] = "play"
    cards: tuple[Card, ...]
    upcard: Card
    insurance: bool = False
    count: float | None = None
    running: float | None = None
    depth: Depth | None = None

    @property
    def hand(self) -> Hand:
        return Hand(tuple(map(rank_of, self.cards)))

    @property
    def up(self) -> int:
        return rank_of(self.upcard)


class ChartQuestion(_Question):
    form: Literal["chart"] = "chart"
    title: str
    rows: tuple[Annotated[Row, as_text(Row)], ...]
    with_fallbacks: bool


class TagQuestion(_Question):
    form: Literal["tag"] = "tag"
    card: Card


class Frame(Frozen):
    """Cards that are on view together. For a round, the dealer's hand is first."""

    hands: tuple[tuple[Card, ...], ...]
    beats: tuple[tuple[int, ...], ...]  # when each card appears, from the frame's start
    length: int  # in beats

    @property
    def cards(self) -> list[int]:
        """In the order that they appear."""
        placed = [
            pair
            for beats, hand in zip(self.beats, self.hands, strict=True)
            for pair in zip(beats, hand, strict=True)
        ]
        return [card for _, card in sorted(placed, key=lambda pair: pair[0])]


class CountQuestion(_Question):
    form: Literal["count"] = "count"
    start: float
    is_fresh: bool  # these are the first cards after a shuffle
    frames: tuple[Frame, ...]
    pace: float | None  # seconds to a beat; None if the player turns the cards
    held_out: tuple[Card, ...] = ()

    @property
    def cards(self) -> list[int]:
        return [card for frame in self.frames for card in frame.cards]


class DecksQuestion(_Question):
    form: Literal["decks"] = "decks"
    depth: Depth


class ConversionQuestion(_Question):
    form: Literal["conversion"] = "conversion"
    running: float
    depth: Depth


class IndexQuestion(_Question):
    form: Literal["index"] = "index"
    cell: Annotated[Position, as_text(Position)] | None  # None for insurance
    play: Choice
    below: Choice


class BetQuestion(_Question):
    form: Literal["bet"] = "bet"
    running: float
    aces_seen: int
    was_playing: bool
    depth: Depth
    shoe: Annotated[Shoe, as_text(Shoe)]  # which prices a wrong bet


Question = Annotated[
    PlayQuestion
    | ChartQuestion
    | TagQuestion
    | CountQuestion
    | DecksQuestion
    | ConversionQuestion
    | IndexQuestion
    | BetQuestion,
    Field(discriminator="form"),
]
