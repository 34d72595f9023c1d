"""The running-count drill: flashed cards and rounds, counting down a deck, and single tags."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from operator import mul

from upcard.engine.common.validation import Frozen
from upcard.engine.counting.counted_cards import CountedCard, counted_cards
from upcard.engine.errors import InputError
from upcard.engine.game.rules import Rules
from upcard.engine.play.profile import Profile
from upcard.engine.play.round import Round
from upcard.engine.training.drills.hands import cards_for
from upcard.engine.training.drills.kinds import (
    Card,
    DrillRequest,
    Kind,
    NumberQuestion,
    Question,
    chosen,
)
from upcard.engine.training.drills.shoes import dealt_shoes
from upcard.engine.training.grading.answers import Skill
from upcard.engine.training.grading.bands import Band
from upcard.engine.training.grading.counts import grade_running_count, grade_tag, running_bands
from upcard.engine.training.grading.items import TagItem
from upcard.engine.training.grading.replies import Stated
from upcard.engine.training.grading.verdict import Verdict

# By level.
PACES = (1.2, 0.8, 0.5, 0.33)  # seconds a card
FLASHED_CARDS = (10, 16, 26, 40)  # for one question
PLAYERS = (1, 2, 4, 6)
CARDS_PER_TURN = (1, 1, 2, 2)
HELD_OUT = (1, 2, 2, 4)

_FLASHED_ROUNDS = 2
_BEATS_AFTER_A_ROUND = 2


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


class CountQuestion(NumberQuestion):
    start: float
    is_fresh: bool  # these are the first cards after a shuffle
    frames: tuple[Frame, ...]
    pace: float | None  # seconds to a beat; None if the player turns the cards
    held_out: tuple[Card, ...] = ()  # of a deck that is counted down

    @property
    def cards(self) -> list[int]:
        return [card for frame in self.frames for card in frame.cards]

    @property
    def details(self) -> dict[str, object]:
        return super().details | {"pace": self.pace}

    def counted(self, profile: Profile) -> list[CountedCard]:
        return counted_cards(profile.count, self.cards, self.start)

    def bands(self, profile: Profile) -> list[Band]:
        return running_bands(profile.count, self.start, self.cards)

    def grade(self, given: Stated | None, profile: Profile) -> list[Verdict]:
        is_countdown = bool(self.held_out)
        return [grade_running_count(given, profile.count, self.start, self.cards, is_countdown)]


class TagQuestion(Question[Stated]):
    card: Card

    def offers(self, profile: Profile) -> list[Stated]:
        count = profile.count
        return [Stated(tag) for tag in sorted({*count.tags, *(count.red_tags or ())})]

    def read(self, typed: str, profile: Profile) -> Stated:
        return chosen(self.offers(profile), typed)

    def grade(self, given: Stated | None, profile: Profile) -> list[Verdict]:
        return [grade_tag(given, self.card, profile.count)]


def _flashed_cards(request: DrillRequest, at_a_time: int) -> Iterator[CountQuestion]:
    for table in dealt_shoes(request.profile, request.random, request.at_level(PLAYERS)):
        together = request.at_level(FLASHED_CARDS) // at_a_time
        yield from _through_a_shoe(request, _frames(table.shown, at_a_time), together)


def _flashed_rounds(request: DrillRequest) -> Iterator[CountQuestion]:
    for table in dealt_shoes(request.profile, request.random, request.at_level(PLAYERS)):
        yield from _through_a_shoe(request, list(map(_round_frame, table.rounds)), _FLASHED_ROUNDS)


def _through_a_shoe(
    request: DrillRequest, frames: list[Frame], together: int
) -> Iterator[CountQuestion]:
    """Questions of `together` frames. Each carries on from the count where the last stopped."""
    for first in range(0, max(len(frames) - together, 0) + 1, together):
        before = [card for frame in frames[:first] for card in frame.cards]
        yield CountQuestion(
            kind=request.kind,
            level=request.level,
            start=request.profile.count.running_count(request.rules, before),
            is_fresh=not first,
            frames=tuple(frames[first : first + together]),
            pace=request.pace or request.at_level(PACES),
        )


def _countdowns(request: DrillRequest) -> Iterator[CountQuestion]:
    held = request.at_level(HELD_OUT)
    while True:
        deck = _shuffled_deck(request)
        yield CountQuestion(
            kind=request.kind,
            level=request.level,
            start=request.profile.count.starting_count(_one_deck(request.rules)),
            is_fresh=True,
            frames=tuple(_frames(deck[held:], request.at_level(CARDS_PER_TURN))),
            pace=None,
            held_out=tuple(deck[:held]),
        )


def _tags(request: DrillRequest) -> Iterator[TagQuestion]:
    item = request.item
    if not isinstance(item, TagItem | None):
        raise InputError("That is not a card. A drill of tags keeps to one rank, such as 7 or T.")
    while True:
        for card in cards_for(request, (item.rank,)) if item else _shuffled_deck(request):
            yield TagQuestion(kind=request.kind, level=request.level, card=card)


def _shuffled_deck(request: DrillRequest) -> list[int]:
    shoe = request.new_shoe(_one_deck(request.rules))
    return [shoe.draw() for _ in range(request.rules.deck.size)]


def _one_deck(rules: Rules) -> Rules:
    return rules.changed("1D")


def _frames(cards: Sequence[int], size: int) -> list[Frame]:
    groups = (tuple(cards[first : first + size]) for first in range(0, len(cards), size))
    return [Frame(hands=(group,), beats=((0,) * len(group),), length=size) for group in groups]


def _round_frame(played: Round) -> Frame:
    hands = [played.dealer, *(hand.cards for seat in played.seats for hand in seat.hands)]
    times = sorted(placed.shown_at or 0 for hand in hands for placed in hand)
    return Frame(
        hands=tuple(tuple(placed.card for placed in hand) for hand in hands),
        beats=tuple(tuple(times.index(placed.shown_at or 0) for placed in hand) for hand in hands),
        length=len(times) + _BEATS_AFTER_A_ROUND,
    )


SINGLES = Kind(
    code="singles",
    asks=CountQuestion,
    deal=partial(_flashed_cards, at_a_time=1),
    questions=8,
    par=(8, 6, 4, 3),
    paces=PACES,
    dealing_seconds=tuple(map(mul, FLASHED_CARDS, PACES)),
)
PAIRS = replace(
    SINGLES,
    code="pairs",
    deal=partial(_flashed_cards, at_a_time=2),
    usual_for=(Skill.RUNNING_COUNT,),
)
ROUNDS = replace(SINGLES, code="rounds", deal=_flashed_rounds, questions=6)
COUNTDOWN = Kind(
    code="countdown",
    asks=CountQuestion,
    deal=_countdowns,
    questions=3,
    par=(75, 50, 35, 25),
    usual_for=(Skill.COUNTDOWN,),
    always_shows_working=True,
)
TAGS = Kind(
    code="tags",
    asks=TagQuestion,
    deal=_tags,
    questions=30,
    par=(5, 3, 2, 1.2),
    usual_for=(Skill.TAGS,),
    stand_ins=(),
)
KINDS = (SINGLES, PAIRS, ROUNDS, COUNTDOWN, TAGS)
