"""The engine's results for any rules, as flat tables. EVs are fractions of the opening bet."""

from collections.abc import Callable, Iterator
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

from upcard.engine.counting.count import Count
from upcard.engine.errors import InputError
from upcard.engine.game.actions import Action
from upcard.engine.game.cards import ACE, RANKS, TEN, UPCARDS, rank_text
from upcard.engine.game.hand import Hand
from upcard.engine.game.rule_changes import single_changes
from upcard.engine.game.rules import Rules
from upcard.engine.game.settlement import splits_free
from upcard.engine.game.shoe import Shoe
from upcard.engine.odds.pricing import DEALER_OUTCOMES, price_hand
from upcard.engine.odds.round import price_round
from upcard.engine.strategy.chart import basic_chart
from upcard.engine.strategy.edges.effects import effects_of_removal
from upcard.engine.strategy.index_sets.generate import generate_indices
from upcard.engine.strategy.position import TRIO_CODES


class DataSet(NamedTuple):
    columns: tuple[str, ...]
    make: Callable[[Rules, Count], Iterator[tuple[object, ...]]]
    needs_count: bool = False

    def rows(self, rules: Rules, count: Count) -> list[dict[str, Any]]:
        if self.needs_count and rules.is_infinite:
            raise InputError("With infinite decks no card is ever removed, so there is no count.")
        return [dict(zip(self.columns, row, strict=True)) for row in self.make(rules, count)]


def dealer_outcomes(upcard: int, unseen: Shoe, rules: Rules) -> dict[str, float]:
    """Where the dealer peeks, given no natural. `unseen` is all that the dealer can draw."""
    any_hand = Hand((ACE, TEN))  # its cards are not among the unseen, so they change nothing
    return price_hand(any_hand, upcard, unseen, rules, peeked=True).dealer


def _chart(rules: Rules, count: Count) -> Iterator[tuple[object, ...]]:
    chart = basic_chart(rules)
    tables = [("hard", chart.hard), ("soft", chart.soft), ("pair", chart.pairs)]
    if free := chart.free:
        pairs = {
            rank: cells for rank, cells in free.pairs.items() if splits_free(rules.flags, rank)
        }
        tables += [("free hard", free.hard), ("free soft", free.soft), ("free pair", pairs)]
    for kind, rows in (*tables, ("doubled hard", chart.doubled)):
        for row, cells in rows.items():
            hand = f"{kind} {rank_text(row) if kind.endswith('pair') else row}"
            for upcard, cell in cells.items():
                order = " ".join(map(str, cell.actions))
                evs, trio = map(cell.values.get, Action), TRIO_CODES.get(cell.trio_exception or 0)
                figures = (*evs, cell.frequency, cell.exception, trio)
                yield hand, rank_text(upcard), str(cell.actions[0]), order, *figures


def _actions(rules: Rules, count: Count) -> Iterator[tuple[object, ...]]:
    for ranks in combinations_with_replacement(RANKS, 2):
        for upcard in UPCARDS:
            odds = price_hand(Hand(ranks), upcard, Shoe.after(rules, (*ranks, upcard)), rules)
            situation = (*map(rank_text, ranks), rank_text(upcard))
            for action, value in odds.actions.items():
                figures = (value.ev, value.win, value.push, value.lose)
                yield *situation, str(action), *figures, action == odds.best, odds.before_peek


def _dealer(rules: Rules, count: Count) -> Iterator[tuple[object, ...]]:
    for upcard in UPCARDS:
        chances = dealer_outcomes(upcard, Shoe.after(rules, [upcard]), rules)
        yield rank_text(upcard), *chances.values()


def _house_edges(rules: Rules, count: Count) -> Iterator[tuple[object, ...]]:
    games = [("", rules)] + [
        (token if taken_on else f"no {token}", changed)
        for token, taken_on, changed in single_changes(rules)
    ]
    for change, game in games:
        priced = price_round(Shoe.full(game), game, [basic_chart(game).plays])
        yield change, str(game), -priced.strategies[0], -priced.perfect


def _removal(rules: Rules, count: Count) -> Iterator[tuple[object, ...]]:
    return zip(map(rank_text, RANKS), *effects_of_removal(rules), strict=True)


def _indices(rules: Rules, count: Count) -> Iterator[tuple[object, ...]]:
    return (tuple(entry.values()) for entry in generate_indices(rules, count).entries())


_EXCEPTIONS = ("hits_from_cards", "hits_for_678")
DATA_SETS = {
    "chart": DataSet(
        ("hand", "up", "play", "order", *map(str, Action), "frequency", *_EXCEPTIONS), _chart
    ),
    "actions": DataSet(
        ("first", "second", "up", "action", "ev", "win", "push", "lose", "best", "before_peek"),
        _actions,
    ),
    "dealer": DataSet(("up", *DEALER_OUTCOMES), _dealer),
    "house-edges": DataSet(
        ("change", "game", "house_edge_basic", "house_edge_perfect"), _house_edges
    ),
    "removal": DataSet(("rank", "edge", "insurance"), _removal),
    "indices": DataSet(
        ("hand", "up", "action", "below", "index", "gain"), _indices, needs_count=True
    ),
}
