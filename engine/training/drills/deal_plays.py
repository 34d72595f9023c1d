"""Questions about plays: flash hands, the blank chart, deviations and their indices."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import cycle, permutations
from math import ceil, exp, sqrt
from random import Random
from typing import TypeVar

from upcard.engine.counting.count import Rounding
from upcard.engine.errors import InputError
from upcard.engine.game.cards import ACE, UPCARDS, rank_of
from upcard.engine.game.hand import Hand, make_ups
from upcard.engine.game.legality import legal_actions
from upcard.engine.game.shoe import Shoe
from upcard.engine.game.totals import BEST_TOTAL
from upcard.engine.play.moves import Choice
from upcard.engine.strategy.by_count import values_by_count
from upcard.engine.strategy.chart import basic_chart
from upcard.engine.strategy.grid import SHOWN_ROWS, TABLES
from upcard.engine.strategy.indices import IndexPlay
from upcard.engine.strategy.position import Position, Row
from upcard.engine.training.drills.catalogue import Focus
from upcard.engine.training.drills.dealing import (
    DrillRequest,
    ItemRecord,
    can_be_stated,
    cards_for,
    hand_in,
    is_plausible,
    sampled_moments,
)
from upcard.engine.training.drills.questions import (
    ChartQuestion,
    Depth,
    IndexQuestion,
    PlayQuestion,
)

INSURANCE_ITEM = "insurance"
INDEX_PREFIX = "index "
FOCUS_TABLES = dict(zip((Focus.HARD, Focus.SOFT, Focus.PAIRS), TABLES, strict=True))

# By level.
_MANY_CARD_SHARES = (0, 0.25, 0.4, 0.4)
_TEMPTING_GAPS = (0.3, 0.25, 0.12, 0.12)  # a play this much worse is still an easy slip, in bets
_PLAYS_TAUGHT = (6, 18, 10_000, 10_000)
_FALLBACKS_LEVEL, _SHUFFLED_LEVEL, _UNCONVERTED_LEVEL = 3, 4, 4

_EXCEPTION_SHARE = 0.6  # of a cell's longer hands, those that just reach its Charlie exception
_LEAST_COST = 0.03  # even a mistake that costs nothing is worth some practice
_REVIEW_PER_MISS, _MOST_REVIEW = 0.15, 0.4  # the share of questions that go over past misses
_MISS_WEIGHT = 4
_INSURANCE_WEIGHT = 2
_LOWEST_MANY_CARD_TOTAL = 9
_THOUGHTFUL_HARD_TOTALS = range(8, 18)
_OFFSETS = (-2, -1, -1, 0, 0, 1)  # from the index: as often below it as not
_HAND_ATTEMPTS = 4

Item = TypeVar("Item")


def flash_hands(brief: DrillRequest) -> Iterator[PlayQuestion]:
    focused = brief.item in tuple(Focus)
    cells = _cells_in(brief, Focus(brief.item)) if focused else [Position.parse(brief.item)]
    if cells[0].row.total >= BEST_TOTAL:
        raise InputError("There is nothing to decide on 21.")
    share = 1 if brief.item == Focus.MANY_CARDS else brief.at_level(_MANY_CARD_SHARES)
    chart = basic_chart(brief.rules)
    for cell in _weighted(brief.random, cells, _cell_weights(brief, cells)):
        many_cards, exception = brief.random.random() < share, chart.cell(cell).exception
        if many_cards and exception and brief.random.random() < _EXCEPTION_SHARE:
            hand = hand_of_length(brief, cell, exception)
        else:
            hand = hand_in(brief, cell, many_cards)
        yield play_question(brief, hand, cell.upcard)


def blank_charts(brief: DrillRequest) -> Iterator[ChartQuestion]:
    if brief.item and brief.item not in FOCUS_TABLES:
        raise InputError("A blank chart is of hard totals, soft totals or pairs.")
    for title in cycle([FOCUS_TABLES[Focus(brief.item)]] if brief.item else TABLES):
        rows = list(TABLES[title])
        if brief.level == 1:
            rows = [r for r in rows if r.soft or r.pair or r.total in _THOUGHTFUL_HARD_TOTALS]
        if brief.level >= _SHUFFLED_LEVEL:
            brief.random.shuffle(rows)
        yield ChartQuestion(
            kind=brief.kind,
            level=brief.level,
            title=title,
            rows=tuple(rows),
            with_fallbacks=brief.level >= _FALLBACKS_LEVEL,
        )


def deviations(brief: DrillRequest) -> Iterator[PlayQuestion]:
    values_by_count(brief.rules, brief.profile.count)  # now, so that no verdict waits for it
    count, insurance = brief.profile.count, brief.profile.indices.insurance
    by_count: dict[float, list[tuple[float, int]]] = {}
    for moment in sampled_moments(brief) if brief.level >= _UNCONVERTED_LEVEL else ():
        if can_be_stated(brief, moment):
            working = count.working(brief.rules, moment.running, moment.unseen)
            by_count.setdefault(working.true_count, []).append(moment[:2])
    for play in _index_plays(brief):
        if play:
            hand, upcard = (
                hand_it_decides(brief, play) or play.position.row.example,
                play.position.upcard,
            )
        else:
            shoe = brief.new_shoe()
            hand, upcard = Hand((rank_of(shoe.draw()), rank_of(shoe.draw()))), ACE
        near = _count_near(brief, play.index if play else insurance or 0)
        given: dict[str, object] = {"count": near}
        if near in by_count:
            running, unseen = brief.random.choice(by_count[near])
            given = {"running": running, "depth": Depth(unseen=unseen)}
        yield play_question(brief, hand, upcard).model_copy(
            update={"insurance": play is None, **given}
        )


def index_recalls(brief: DrillRequest) -> Iterator[IndexQuestion]:
    for play in _index_plays(brief, INDEX_PREFIX):
        yield IndexQuestion(
            kind=brief.kind,
            level=brief.level,
            cell=play.position if play else None,
            play=Choice.of(play.action) if play else Choice.INSURE,
            below=Choice.of(play.below) if play else Choice.DECLINE,
        )


def neighbours(cell: Position) -> list[Position]:
    """The cells beside, above and below it on the chart."""
    rows = next((rows for rows in TABLES.values() if cell.row in rows), (cell.row,))
    down, across = rows.index(cell.row), UPCARDS.index(cell.upcard)
    places = ((down, across - 1), (down, across + 1), (down - 1, across), (down + 1, across))
    return [
        Position(rows[row], UPCARDS[column])
        for row, column in places
        if 0 <= row < len(rows) and 0 <= column < len(UPCARDS)
    ]


def hand_of_length(brief: DrillRequest, cell: Position, cards: int) -> Hand:
    """A hand of the cell's total with this many cards, in an order that a player could draw."""
    full = Shoe.full(brief.rules)
    hands = [
        hand
        for hand in _make_ups(cell.row, cards)
        if all([*hand.ranks, cell.upcard].count(rank) <= full[rank] for rank in hand.ranks)
    ]
    if not hands:
        return cell.row.example
    ranks = brief.random.choice(hands).ranks
    orders = [Hand(order) for order in sorted(set(permutations(ranks)))]
    return brief.random.choice([*filter(is_plausible, orders)] or orders)


def play_question(brief: DrillRequest, hand: Hand, upcard: int) -> PlayQuestion:
    *cards, up = cards_for(brief, (*hand.ranks, upcard))
    return PlayQuestion(kind=brief.kind, level=brief.level, cards=tuple(cards), upcard=up)


@lru_cache(maxsize=64)
def _make_ups(row: Row, cards: int) -> list[Hand]:
    return [hand for hand in make_ups(row.total, row.soft, cards) if len(hand.ranks) == cards]


def _cells_in(brief: DrillRequest, focus: Focus) -> list[Position]:
    rows = list(SHOWN_ROWS)
    if focus == Focus.MANY_CARDS:
        rows = [row for row in rows if not row.pair and row.total >= _LOWEST_MANY_CARD_TOTAL]
        rows.remove(Row(13, soft=True))  # only three aces make it
    elif focus != Focus.ALL:
        rows = list(TABLES[FOCUS_TABLES[focus]])
    return [Position(row, upcard) for row in rows for upcard in UPCARDS]


def _cell_weights(brief: DrillRequest, cells: list[Position]) -> list[float]:
    """Each is the chance of a slip, times its cost, times (the root of) how often it is met."""
    chart, tempting = basic_chart(brief.rules), brief.at_level(_TEMPTING_GAPS)
    usual, missed, miss_rates = [], [], 0.0
    for cell in cells:
        entry = chart.cell(cell)
        best, *others = sorted(entry.values.values(), reverse=True)
        gap = best - max(others, default=best)
        if entry.exception and brief.at_level(_MANY_CARD_SHARES):
            gap = min(gap, tempting)  # the two-card play is easy, but the exception is not
        met = sqrt(entry.frequency) or _LEAST_COST
        record = brief.history.get(str(cell), ItemRecord())
        miss_rate = record.wrong / max(record.answers, 1)
        usual.append(exp(-gap / tempting) * sqrt(_LEAST_COST + gap) * met)
        missed.append(miss_rate * sqrt(_LEAST_COST + record.cost / max(record.wrong, 1)) * met)
        miss_rates += miss_rate
    review = min(_REVIEW_PER_MISS * miss_rates, _MOST_REVIEW)
    usual_scale, missed_scale = (1 - review) / sum(usual), review / (sum(missed) or 1)
    return [a * usual_scale + b * missed_scale for a, b in zip(usual, missed, strict=True)]


def _weighted(random: Random, items: Sequence[Item], weights: list[float]) -> Iterator[Item]:
    """Endless draws, never the same twice running unless there is only one."""
    last = None
    while True:
        others = [0 if place == last else weight for place, weight in enumerate(weights)]
        last = random.choices(range(len(items)), others)[0] if any(others) else last or 0
        yield items[last]


def _index_plays(brief: DrillRequest, prefix: str = "") -> Iterator[IndexPlay | None]:
    """None stands for insurance."""
    indices, wanted = brief.profile.indices, brief.item.removeprefix(INDEX_PREFIX)
    plays: list[IndexPlay | None] = [None] * (indices.insurance is not None) + list(indices.plays)
    most = len(plays) if wanted else int(brief.at_level(_PLAYS_TAUGHT)) + (None in plays)
    taught: list[IndexPlay | None] = []
    weights = []
    for play in plays:
        item = str(play.position) if play else INSURANCE_ITEM
        if len(taught) == most or wanted not in ("", item):
            continue
        if play is None or hand_it_decides(brief, play):
            record = brief.history.get(prefix + item, ItemRecord())
            weight = 1 + _MISS_WEIGHT * record.wrong / max(record.answers, 1)
            taught.append(play)
            weights.append(weight if play else weight * _INSURANCE_WEIGHT)
    if not taught:
        about = f"for {wanted} " if wanted else ""
        raise InputError(f"You have no index {about}that changes a play under your rules.")
    return _weighted(brief.random, taught, weights)


def hand_it_decides(brief: DrillRequest, play: IndexPlay) -> Hand | None:
    """With surrender on offer, say, only a longer 16 against a ten ever stands by its index."""
    for many_cards in (False, True):
        for _ in range(_HAND_ATTEMPTS):
            hand = hand_in(brief, play.position, many_cards)
            legal = legal_actions(brief.rules.flags, hand.state, play.position.upcard)
            change = brief.profile.system.nearest_index(
                hand, play.position.upcard, legal, play.index
            )
            if change and change[1] == play.index:
                return hand
    return None


def _count_near(brief: DrillRequest, index: float) -> float:
    count, offset = brief.profile.count, brief.random.choice(_OFFSETS)
    if count.rounding == Rounding.NONE:
        return count.rounded(round(index + offset / 2, 2))
    return count.rounded(ceil(index) + offset)
