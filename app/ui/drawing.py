"""What the card, chip and tray macros need to know in order to draw."""

from functools import lru_cache
from math import cos, radians, sin
from typing import NamedTuple

from upcard.engine.game.cards import CARDS_PER_DECK, FACES, SUITS, is_red

FACE_NAMES = ("ace", *map(str, range(2, 11)), "jack", "queen", "king")
SUIT_NAMES = ("spades", "hearts", "clubs", "diamonds")
CHIP_VALUES = (1000, 500, 100, 25, 5, 1)
MOST_CHIPS_DRAWN = 6

# SVG paths. The suits are 24 wide, and the court cards' headwear 48.
OUTLINES = {
    "s": "M12 1C9 6 2 9.5 2 14.5a4.7 4.7 0 0 0 8.8 2.3C10.6 19.5 9.7 21.5 8 23h8"
    "c-1.7-1.5-2.6-3.5-2.8-6.2A4.7 4.7 0 0 0 22 14.5C22 9.5 15 6 12 1z",
    "h": "M12 22.5C9 17.5 1.5 13.5 1.5 7.8A5.4 5.4 0 0 1 12 6a5.4 5.4 0 0 1 10.5 1.8"
    "c0 5.7-7.5 9.7-10.5 14.7z",
    "c": "M10.5 10h3c-.7 6 .1 10.5 2.5 13H8c2.4-2.5 3.2-7 2.5-13z"
    "M7 6.4a5 5 0 0 1 10 0a5 5 0 0 1 -10 0zM1.2 14a5 5 0 0 1 10 0a5 5 0 0 1 -10 0z"
    "M12.8 14a5 5 0 0 1 10 0a5 5 0 0 1 -10 0z",
    "d": "M12 .5q4 6.5 9 11.5-5 5-9 11.5Q8 17 3 12q5-5 9-11.5z",
    "K": "M5 21 1 5l13 8L24 0l10 13 13-8-4 16zM5 24h38v4H5z",
    "Q": "M8 21 3 10l10 5 3-9 8 8 8-8 3 9 10-5-5 11zM8 24h32v4H8z"
    "M20.5 5a3.5 3.5 0 0 1 7 0a3.5 3.5 0 0 1 -7 0z",
    "J": "M9 21C9 10 20 7 29 10c3-6 9-9 16-9-1 6-5 11-10 13q3 3 4 7zM7 24h34v4H7z",
}

# A casino card, in millimetres.
CARD_LENGTH, CARD_WIDTH, CARD_THICKNESS = 88.0, 63.0, 0.3
TRAY_HEADROOM, TRAY_MARGIN = 6.0, 4.0


class CardFace(NamedTuple):
    corner: str
    suit: str
    name: str
    is_red: bool
    is_court: bool


def card_face(card: int) -> CardFace:
    face, suit = divmod(card, len(SUITS))
    name = f"{FACE_NAMES[face]} of {SUIT_NAMES[suit]}"
    letter = FACES[face]
    return CardFace(letter.replace("T", "10"), SUITS[suit], name, is_red(card), letter in "JQK")


def chip_stack(amount: float) -> list[int]:
    """The chips that make up an amount, from the bottom up, as far as a small stack can show."""
    chips: list[int] = []
    for value in CHIP_VALUES:
        count, amount = divmod(amount, value)
        chips += [value] * min(int(count), MOST_CHIPS_DRAWN)
    return chips[:MOST_CHIPS_DRAWN] or [CHIP_VALUES[-1]]


class TrayDrawing(NamedTuple):
    """SVG geometry in millimetres: each shape is a list of points, but `edges` is a path."""

    view_box: str
    floor: str
    walls: list[str]
    front: str
    side: str
    top: str
    edges: str
    marks: list[tuple[str, float, float]]  # a line at each whole deck, and where its number goes


@lru_cache(maxsize=512)  # a shoe's every depth
def tray_drawing(cards: int, decks: int, turn: float, tilt: float) -> TrayDrawing:
    """A tray for `decks`, to scale, seen `turn` degrees from the side and `tilt` from above."""
    across, down = radians(turn), radians(tilt)

    def project(x: float, y: float, height: float) -> tuple[float, float]:
        depth = y * cos(across) - x * sin(across)
        return x * cos(across) + y * sin(across), -height * cos(down) - depth * sin(down)

    def points(*corners: tuple[float, float, float]) -> str:
        return " ".join("{:.1f},{:.2f}".format(*project(*corner)) for corner in corners)

    def upright(start: tuple[float, float], end: tuple[float, float], height: float) -> str:
        return points((*start, 0), (*end, 0), (*end, height), (*start, height))

    # `near` is the corner that points at the viewer.
    x, y = (CARD_LENGTH if turn >= 0 else -CARD_LENGTH) / 2, CARD_WIDTH / 2
    outer, near, inner, far = corners = (-x, -y), (x, -y), (x, y), (-x, y)
    stack = cards * CARD_THICKNESS
    rim = decks * CARDS_PER_DECK * CARD_THICKNESS + TRAY_HEADROOM
    xs, ys = zip(*(project(*corner, z) for corner in corners for z in (0, rim)), strict=True)
    box = (min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))
    margins = (-TRAY_MARGIN, -TRAY_MARGIN, 2 * TRAY_MARGIN, 2 * TRAY_MARGIN)
    heights = [card * CARD_THICKNESS for card in range(0, cards, 4)]
    levels = [deck * CARDS_PER_DECK * CARD_THICKNESS for deck in range(1, decks + 1)]
    return TrayDrawing(
        view_box=" ".join(f"{a + b:.1f}" for a, b in zip(box, margins, strict=True)),
        floor=points(*((*corner, 0) for corner in corners)),
        walls=[upright(outer, far, rim), upright(far, inner, rim), upright(inner, near, rim)],
        front=upright(outer, near, stack),
        side=upright(near, inner, stack),
        top=points(*((*corner, stack) for corner in corners)),
        edges="".join("M" + points((*outer, z), (*near, z), (*inner, z)) for z in heights),
        marks=[(points((*outer, z), (*near, z), (*inner, z)), *project(*near, z)) for z in levels],
    )
