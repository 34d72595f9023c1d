"""Index plays: where a count overrules the chart."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import combinations, pairwise
from math import inf
from typing import Any

from upcard.engine.common.numbers import signed
from upcard.engine.counting.count import MAX_COUNT
from upcard.engine.errors import InputError, quoted
from upcard.engine.game.actions import Action
from upcard.engine.game.cards import RANKS, rank_text
from upcard.engine.strategy.playbook import MAX_STEPS, CountStep
from upcard.engine.strategy.position import ROWS, TOTAL_ROWS, Position, Row

GAIN_ROUNDS = 10_000
DECISION_ORDER = (Action.SURRENDER, Action.SPLIT, Action.DOUBLE, Action.STAND)


Legal = frozenset[Action]


@dataclass(frozen=True)
class IndexPlay:
    """`action` is right at or above `index`, and `below` under it.

    `gain` is what following it adds to the EV of a round, or None if that is not known.
    """

    row: Row
    upcard: int
    action: Action
    below: Action
    index: float
    gain: float | None = None

    def __post_init__(self) -> None:
        if self.row not in ROWS or self.upcard not in RANKS:
            raise InputError(f"{quoted(self.row)} against {self.upcard} is not on the chart.")
        check_index(self.index)
        if self.action == self.below:
            raise InputError(f"{self.name} has the same play on both sides of its index.")
        if Action.SPLIT in (self.action, self.below) and not self.row.pair:
            raise InputError(f"{self.name} cannot be split. Name the pair, as in pair 8.")

    def __str__(self) -> str:
        return f"{self.name}: {self.action} at {signed(self.index)} or more, else {self.below}"

    @property
    def name(self) -> str:
        return self.position.title

    @property
    def position(self) -> Position:
        return Position(self.row, self.upcard)

    @property
    def decides(self) -> Action:
        """The step of the decision order that it settles; STAND for hit or stand."""
        return next(step for step in DECISION_ORDER if step in (self.action, self.below))

    def at(self, count: float) -> Action:
        return self.action if count >= self.index else self.below


@dataclass(frozen=True)
class Line:
    """A hand's play at every count, as in an index file. It holds for exactly these flags."""

    total: int
    soft: bool
    upcard: int
    can_double: bool
    can_split: bool
    can_surrender: bool
    plays: tuple[Action, ...]
    bounds: tuple[float, ...] = ()  # where each play after the first begins

    def __post_init__(self) -> None:
        if self.position.row not in TOTAL_ROWS:
            raise InputError("Hard totals go from 4 to 21, and soft totals from -12 to -21.")
        if self.upcard not in RANKS:
            raise InputError(f"Upcards go from 1 (the ace) to 10, not {self.upcard}.")
        if not len(self.bounds) + 1 == len(self.plays) <= MAX_STEPS:
            raise InputError(f"A line has 1 to {MAX_STEPS} plays, with a bound between each two.")
        for bound in self.bounds:
            check_index(bound)
        if any(low > high for low, high in pairwise(self.bounds)):
            raise InputError("The bounds must rise from left to right.")
        for action in set(self.plays) - self.legal:
            raise InputError(f"It says to {action}, but can_{action} is 0.")

    @classmethod
    def tabulated(
        cls,
        position: Position,
        legal: Legal,
        play_at: Callable[[float], Action],
        bounds: Iterable[float] = (),
    ) -> "Line":
        """`bounds` are the counts at which the play may change. Those where it does are kept."""
        plays, changes = [play_at(-inf)], []
        for bound in sorted(bounds):
            if (play := play_at(bound)) != plays[-1]:
                plays.append(play)
                changes.append(bound)
        flags = Action.DOUBLE in legal, Action.SPLIT in legal, Action.SURRENDER in legal
        return cls(
            position.row.total,
            position.row.soft,
            position.upcard,
            *flags,
            tuple(plays),
            tuple(changes),
        )

    def simplified(self) -> "Line":
        return Line.tabulated(self.position, self.legal, self.at, self.bounds)

    @property
    def steps(self) -> list[CountStep]:
        return list(map(CountStep, self.plays, (*self.bounds, inf)))

    @property
    def position(self) -> Position:
        return Position(Row(self.total, self.soft), self.upcard)

    @property
    def legal(self) -> Legal:
        flags = (True, True, self.can_double, self.can_split, self.can_surrender)
        return frozenset(action for action in Action if flags[action])

    def at(self, count: float) -> Action:
        return self.plays[sum(count >= bound for bound in self.bounds)]


class Source(StrEnum):
    """Published and generated indices are made afresh when the rules or the count change."""

    NONE = "none"
    PUBLISHED = "i18"
    GENERATED = "generated"
    OWN = "own"


@dataclass(frozen=True)
class MadeFor:
    """The count and the game that a set of indices belongs to, as far as they are known."""

    count: str | None = None  # as `count_text` writes it
    rules: str | None = None  # a rule line


@dataclass(frozen=True, kw_only=True)
class Indices:
    """Index plays, the most valuable first, and the count from which to insure (None: never).

    Indices from a file also keep its `lines`. Those decide the positions that they name, and the
    `plays` for such positions only describe them.
    """

    plays: tuple[IndexPlay, ...] = ()
    insurance: float | None = None
    insurance_gain: float | None = None
    lines: tuple[Line, ...] = ()
    source: Source = Source.OWN
    limit: int | None = None  # the N of `top`, if any plays were cut
    made_for: MadeFor = MadeFor()

    def __post_init__(self) -> None:
        if self.insurance is not None:
            check_index(self.insurance)
        for position, plays in self.by_total.items():
            if position not in self.lines_by_total:
                _check_clashes(plays)

    @cached_property
    def by_total(self) -> dict[Position, list[IndexPlay]]:
        """Each position's plays, by rising index."""
        found = defaultdict(list)
        for play in sorted(self.plays, key=lambda play: play.index):
            found[play.position.as_total].append(play)
        return dict(found)

    @cached_property
    def lines_by_total(self) -> dict[Position, dict[Legal, Line]]:
        found: dict[Position, dict[Legal, Line]] = defaultdict(dict)
        for line in self.lines:
            found[line.position][line.legal] = line
        return dict(found)

    def stated_line(self, position: Position, legal: Legal, by_chart: Action) -> Line | None:
        """A file's. With none that can surrender, the chart decides that, and then the other."""
        lines = self.lines_by_total.get(position, {})
        if legal in lines:
            return lines[legal]
        if by_chart == Action.SURRENDER or not (line := lines.get(legal - {Action.SURRENDER})):
            return None
        return replace(line, can_surrender=True)

    def plays_in_force(self, position: Position) -> list[IndexPlay]:
        """There are none where they only describe a file's lines."""
        return [] if position in self.lines_by_total else self.by_total.get(position, [])

    @property
    def is_empty(self) -> bool:
        return not self.plays and not self.lines and self.insurance is None

    def plays_for(self, position: Position) -> list[IndexPlay]:
        """By rising index. A pair's are only its own, without those of its total."""
        cell = position.cell
        return [play for play in self.by_total.get(cell.as_total, []) if play.position == cell]

    def insures(self, count: float) -> bool:
        return self.insurance is not None and count >= self.insurance

    def top(self, number: int) -> "Indices":
        """The first plays. Insurance is kept, and is not one of them."""
        if number < 0:
            raise InputError(f"The number of plays to keep cannot be {number}.")
        if number >= len(self.plays):
            return self
        return replace(self._with_plays(self.plays[:number]), limit=number)

    def edited(self, plays: Iterable[IndexPlay], insurance: float | None) -> "Indices":
        plays = tuple(plays)
        if (plays, insurance) == (self.plays, self.insurance):
            return self
        gain = self.insurance_gain if insurance == self.insurance else None
        changed = self._with_plays(plays)
        return replace(
            changed, insurance=insurance, insurance_gain=gain, source=Source.OWN, limit=None
        )

    def _with_plays(self, plays: tuple[IndexPlay, ...]) -> "Indices":
        """A file's lines stay in force wherever the plays are as they were."""
        changed = {play.position.as_total for play in set(plays) ^ set(self.plays)}
        lines = tuple(line for line in self.lines if line.position not in changed)
        return replace(self, plays=plays, lines=lines)

    def entries(self) -> list[dict[str, Any]]:
        """The plays and insurance as plain data, ranked by gain where that is known."""
        rows: list[tuple[object, ...]] = [
            (str(p.row), rank_text(p.upcard), str(p.action), str(p.below), _bare(p.index), p.gain)
            for p in self.plays
        ]
        if self.insurance is not None:
            index = _bare(self.insurance)
            rows.insert(0, ("insurance", "A", "insure", "decline", index, self.insurance_gain))
        keys = ("hand", "up", "action", "below", "index", "gain")
        entries: list[dict[str, Any]] = [dict(zip(keys, row, strict=True)) for row in rows]
        if all(entry["gain"] is not None for entry in entries):
            entries.sort(key=lambda entry: -entry["gain"])
        return entries


def shown_gain(gain: float | None) -> float | None:
    """A gain as tables show it: units per `GAIN_ROUNDS` rounds."""
    return None if gain is None else gain * GAIN_ROUNDS


def check_index(index: float) -> None:
    if not abs(index) <= MAX_COUNT:
        raise InputError(f"An index is between -{MAX_COUNT} and {MAX_COUNT}, not {index:g}.")


def _check_clashes(plays: list[IndexPlay]) -> None:
    if len({play.index for play in plays}) >= MAX_STEPS:
        raise InputError(f"{plays[0].name} has more than {MAX_STEPS - 1} indices.")
    for earlier, later in combinations(plays, 2):
        if (earlier.row, earlier.decides) != (later.row, later.decides):
            continue
        between = any(earlier.index < play.index < later.index for play in plays)
        if earlier.index == later.index or (earlier.action == later.action and not between):
            raise InputError(f"{later.name} has two indices for one choice. Keep one of them.")


def _bare(index: float) -> float:
    return int(index) if index == int(index) else index


NO_INDICES = Indices(source=Source.NONE)
