"""The sums over a study's priced rounds. Blocks of them merge, and their size does not grow."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from upcard.engine.study.plan import StudyPlan
from upcard.engine.study.pricing import PickedRound
from upcard.engine.study.totals import ShoeTotals

DEPTH_BANDS = 8
EDGE_BOUNDS = np.array([-4, -3, -2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2, 3, 4]) / 100
KEPT_ROUNDS = 50_000
PATH_POINTS = 400
ONE_PERCENT = 0.01

Columns = dict[str, NDArray[Any]]


class BettingWay(StrEnum):
    BY_EDGE = "by_edge"
    WITH_MINIMUM = "with_minimum"
    OWN = "own"


class Group(NamedTuple):
    """The rounds at one level of `depth`, `count` or `edge`."""

    by: str
    level: int


ALL = Group("all", 0)


@dataclass(frozen=True)
class StudyFindings:
    picked: ShoeTotals  # over every picked round: whether it was `left_out`
    groups: dict[Group, ShoeTotals]  # over priced rounds; empty if there are none
    kept: Columns  # the first priced rounds, one by one, for plots
    path: Columns  # running sums over the priced rounds, at evenly spaced points
    shortfall: float  # the most by which perfect play fell below another strategy

    @classmethod
    def of(cls, plan: StudyPlan, rounds: Sequence[PickedRound]) -> "StudyFindings":
        left_out = {"left_out": [r.prices is None for r in rounds]}
        picked = ShoeTotals.of([r.shoe for r in rounds], [r.weight for r in rounds], left_out)
        if not (kept := _columns(rounds)):
            return cls(picked, {}, {}, {}, 0.0)
        gains = np.column_stack([np.zeros(len(kept["shoe"])), _system_gains(kept)])
        shortfall = max((gains.max(axis=1) - (kept["perfect"] - kept["basic"])).max(), 0.0)
        bets = _bets(plan, kept)
        groups = _grouped(plan, kept, _edges(kept) | bets | _compared_bets(kept))
        sums = {name: column.cumsum() for name, column in bets.items()}
        path = {"rounds": np.arange(len(gains)) + 1, **sums}
        return cls(picked, groups, kept, path, float(shortfall))

    def merged(self, later: "StudyFindings") -> "StudyFindings":
        groups = self.groups | later.groups
        for group in self.groups.keys() & later.groups.keys():
            groups[group] = self.groups[group] + later.groups[group]
        is_full = len(self.kept.get("shoe", ())) >= KEPT_ROUNDS
        kept = self.kept if is_full else _joined(self.kept, later.kept)
        onward = {name: sums + self.path.get(name, [0])[-1] for name, sums in later.path.items()}
        path = _thinned(_joined(self.path, onward))
        shortfall = max(self.shortfall, later.shortfall)
        return StudyFindings(self.picked + later.picked, groups, kept, path, shortfall)

    def levels(self, by: str) -> dict[int, ShoeTotals]:
        return {group.level: self.groups[group] for group in sorted(self.groups) if group.by == by}


def depth_band(plan: StudyPlan, dealt: NDArray[np.int64]) -> NDArray[np.int64]:
    return dealt * DEPTH_BANDS // plan.cut_card


def _columns(rounds: Sequence[PickedRound]) -> Columns:
    rows = [
        {
            **{name: value for name, value in r._asdict().items() if name != "prices"},
            **{
                name: getattr(prices, name)
                for name in ("basic", "perfect", "systems", "mean_squares")
            },
            **{f"perfect_{name}": value for name, value in prices.perfect_play._asdict().items()},
            **{f"own_{name}": value for name, value in prices.own_play._asdict().items()},
        }
        for r in rounds
        if (prices := r.prices)
    ]
    return {name: np.array([row[name] for row in rows]) for name in (rows[0] if rows else ())}


def _system_gains(rounds: Columns) -> NDArray[np.float64]:
    return rounds["systems"] - rounds["basic"][:, None]


def _edges(rounds: Columns) -> Columns:
    edge, count = rounds["perfect"], rounds["own_count"]
    return {
        "basic": rounds["basic"],
        "perfect": edge,
        "perfect_gain": edge - rounds["basic"],
        **{f"gain_{number}": gain for number, gain in enumerate(_system_gains(rounds).T)},
        "positive": edge > 0,
        "above_one_percent": edge > ONE_PERCENT,
        "replayed": rounds["perfect_mean"],
        "count": count,
        "count_squared": count**2,
        "count_by_perfect": count * edge,
        "perfect_squared": edge**2,
    }


def _bets(plan: StudyPlan, rounds: Columns) -> Columns:
    """In money, for each way of betting: the bet, and its expected, actual and squared result."""
    perfect = rounds["perfect"]
    by_edge = plan.edge_multiple * np.maximum(perfect, 0)
    ways = {
        BettingWay.BY_EDGE: (by_edge, perfect, "perfect"),
        BettingWay.WITH_MINIMUM: (np.maximum(by_edge, plan.minimum_bet), perfect, "perfect"),
        BettingWay.OWN: (rounds["own_bet"], rounds["systems"][:, 0], "own"),
    }
    columns = {}
    for way, (bet, edge, player) in ways.items():
        columns[f"{way}_bet"], columns[f"{way}_expected"] = bet, bet * edge
        columns[f"{way}_actual"] = bet * rounds[f"{player}_won"]
        columns[f"{way}_square"] = bet**2 * rounds[f"{player}_mean_square"]
    return columns


def system_way(number: int) -> str:
    """The prefix of the columns for a system's own bets, as a `BettingWay` is for the others."""
    return f"system_{number}"


def _compared_bets(rounds: Columns) -> Columns:
    columns = {}
    for number, bet in enumerate(rounds["system_bets"].T):
        way = system_way(number)
        columns[f"{way}_bet"], columns[f"{way}_expected"] = bet, bet * rounds["systems"][:, number]
        columns[f"{way}_square"] = bet**2 * rounds["mean_squares"][:, number]
    return columns


def _grouped(plan: StudyPlan, rounds: Columns, columns: Columns) -> dict[Group, ShoeTotals]:
    levels = {
        ALL.by: np.full(len(rounds["shoe"]), ALL.level),
        "depth": depth_band(plan, rounds["dealt"]),
        "count": np.floor(rounds["own_count"]).astype(np.int64),
        "edge": np.searchsorted(EDGE_BOUNDS, rounds["perfect"]),
    }
    groups = {}
    for by, level_of_round in levels.items():
        for level in np.unique(level_of_round).tolist():
            here = level_of_round == level
            within = {name: column[here] for name, column in columns.items()}
            groups[Group(by, level)] = ShoeTotals.of(
                rounds["shoe"][here], rounds["weight"][here], within
            )
    return groups


def _joined(first: Columns, second: Columns) -> Columns:
    if not (first and second):
        return first or second
    return {name: np.concatenate([first[name], second[name]]) for name in first}


def _thinned(path: Columns) -> Columns:
    if len(path.get("rounds", ())) <= 2 * PATH_POINTS:
        return path
    evenly = np.linspace(1, path["rounds"][-1], PATH_POINTS)
    places = np.unique(np.searchsorted(path["rounds"], evenly))
    return {name: sums[places] for name, sums in path.items()}
