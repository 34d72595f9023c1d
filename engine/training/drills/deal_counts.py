"""Questions about counting: tags, the running count, the tray, the true count and the bet."""

from collections import Counter
from collections.abc import Iterator, Sequence

from upcard.engine.counting.count import Working
from upcard.engine.game.cards import CARDS_PER_DECK, parse_upcard, rank_of
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.play.profile import Profile
from upcard.engine.play.round import Round
from upcard.engine.training.drills import catalogue
from upcard.engine.training.drills.catalogue import Kind
from upcard.engine.training.drills.dealing import (
    MARKED_LEVEL,
    DrillRequest,
    ShoePoint,
    can_be_stated,
    cards_for,
    dealt_shoes,
    sampled_moments,
    tray_view,
)
from upcard.engine.training.drills.questions import (
    BetQuestion,
    ConversionQuestion,
    CountQuestion,
    DecksQuestion,
    Depth,
    Frame,
    TagQuestion,
)

ONE_DECK = Rules(decks=1)
_BEATS_AFTER_A_ROUND = 2
_NEGATIVE_WEIGHT = 2.0
_DECISIVE_WEIGHT = 2.5
_ZERO_WEIGHT = 0.15  # nothing is learnt by dividing 0
_FEWEST_DISCARDS = 6
_EVENNESS = 0.8  # 1 would ask for every bet equally often, and 0 as often as it is made


def tags(brief: DrillRequest) -> Iterator[TagQuestion]:
    while True:
        rank = parse_upcard(brief.item) if brief.item else None
        for card in cards_for(brief, (rank,)) if rank else _a_deck(brief):
            yield TagQuestion(kind=brief.kind, level=brief.level, card=card)


def flashes(brief: DrillRequest) -> Iterator[CountQuestion]:
    """Each question carries on through the shoe from where the last one stopped."""
    count, pace = brief.profile.count, brief.pace or brief.at_level(catalogue.PACES)
    for table in dealt_shoes(brief, int(brief.at_level(catalogue.ROUND_PLAYERS))):
        if brief.kind == Kind.ROUNDS:
            frames, together = list(map(_round_frame, table.rounds)), catalogue.FLASHED_ROUNDS
        else:
            size = 2 if brief.kind == Kind.PAIRS else 1
            frames = _frames(table.shown, size)
            together = int(brief.at_level(catalogue.FLASHED_CARDS)) // size
        for first in range(0, max(len(frames) - together, 0) + 1, together):
            before = [card for frame in frames[:first] for card in frame.cards]
            yield CountQuestion(
                kind=brief.kind,
                level=brief.level,
                start=count.running_count(brief.rules, before),
                is_fresh=not first,
                frames=tuple(frames[first : first + together]),
                pace=pace,
            )


def countdowns(brief: DrillRequest) -> Iterator[CountQuestion]:
    held = int(brief.at_level(catalogue.HELD_OUT))
    while True:
        deck = _a_deck(brief)
        yield CountQuestion(
            kind=brief.kind,
            level=brief.level,
            start=brief.profile.count.starting_count(ONE_DECK),
            is_fresh=True,
            frames=tuple(_frames(deck[held:], int(brief.at_level(catalogue.CARDS_PER_TURN)))),
            pace=None,
            held_out=tuple(deck[:held]),
        )


def trays(brief: DrillRequest) -> Iterator[DecksQuestion]:
    size = Shoe.full(brief.rules).size
    depths = sorted({moment.unseen for moment in sampled_moments(brief)})
    depths = [unseen for unseen in depths if size - unseen >= _FEWEST_DISCARDS] or depths
    while True:
        depth = tray_view(brief, brief.random.choice(depths), brief.level == MARKED_LEVEL)
        yield DecksQuestion(kind=brief.kind, level=brief.level, depth=depth)


def conversions(brief: DrillRequest) -> Iterator[ConversionQuestion]:
    moments, by_tray = sampled_moments(brief), brief.kind == Kind.TRAY_CONVERSION
    moments = [moment for moment in moments if by_tray or can_be_stated(brief, moment)] or moments
    workings = [brief.profile.count.working(brief.rules, *moment[:2]) for moment in moments]
    pool = list(zip(moments, workings, strict=True))
    if brief.level == 1 and not by_tray:
        pool = [pair for pair in pool if pair[1].decks.is_integer() and pair[1].decks > 1] or pool
    turning_points = _turning_points(brief.profile)
    weights = [_conversion_weight(working, turning_points) for _, working in pool]
    while True:
        moment, _ = brief.random.choices(pool, weights)[0]
        depth = Depth(unseen=moment.unseen)
        if by_tray:
            depth = tray_view(brief, moment.unseen, brief.level == MARKED_LEVEL)
        yield ConversionQuestion(
            kind=brief.kind, level=brief.level, running=moment.running, depth=depth
        )


def bets(brief: DrillRequest) -> Iterator[BetQuestion]:
    """Every bet of the ramp comes up about as often, though at the table most are the smallest."""
    plan, by_tray, dealt = brief.profile.bets, brief.level > 1, sampled_moments(brief)
    usable = [moment for moment in dealt if by_tray or can_be_stated(brief, moment)] or dealt
    moments = [moment for moment in usable if moment.between_rounds] or usable
    counts = [_betting_count(brief, moment) for moment in moments]
    outcomes = [(plan.amount(tc), plan.plays(tc, True), plan.plays(tc, False)) for tc in counts]
    times = Counter(outcomes)
    weights = [times[outcome] ** -_EVENNESS for outcome in outcomes]
    while True:
        moment = brief.random.choices(moments, weights)[0]
        unseen = moment.unseen
        yield BetQuestion(
            kind=brief.kind,
            level=brief.level,
            running=moment.running,
            aces_seen=moment.aces_seen,
            was_playing=plan.enter_at is None or brief.random.choice((True, False)),
            depth=tray_view(brief, unseen, marked=False) if by_tray else Depth(unseen=unseen),
            shoe=Shoe.after(brief.rules, map(rank_of, moment.shown)),
        )


def _a_deck(brief: DrillRequest) -> list[int]:
    shoe = brief.new_shoe(ONE_DECK)
    return [shoe.draw() for _ in range(CARDS_PER_DECK)]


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


def _turning_points(profile: Profile) -> set[float]:
    """The counts at which a bet or a play changes."""
    plan, indices = profile.bets, profile.indices
    points = {start for start, _ in plan.ramp.steps} | {play.index for play in indices.plays}
    leaves = None if plan.leave_at is None else plan.leave_at + 1
    return points | {at for at in (indices.insurance, plan.enter_at, leaves) if at is not None}


def _conversion_weight(working: Working, turning_points: set[float]) -> float:
    """An answer is decisive if a slip of half a point would cross a bet's or a play's count."""
    if working.running == 0:
        return _ZERO_WEIGHT
    is_decisive = any(abs(working.quotient - point) <= 0.5 for point in turning_points - {0})
    weight = _NEGATIVE_WEIGHT if working.quotient < 0 else 1.0
    return weight * (_DECISIVE_WEIGHT if is_decisive else 1.0)


def _betting_count(brief: DrillRequest, moment: ShoePoint) -> float:
    count = brief.profile.count
    return count.working(brief.rules, moment.running, moment.unseen, moment.aces_seen).true_count
