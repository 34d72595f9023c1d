from itertools import product
from pathlib import Path

import pytest

from upcard.engine.errors import InputError
from upcard.engine.game.actions import Action
from upcard.engine.game.cards import RANKS
from upcard.engine.game.hand import Hand, make_ups
from upcard.engine.game.rules import Rules
from upcard.engine.simulation.plan.files import read_plan
from upcard.engine.strategy.chart import basic_chart
from upcard.engine.strategy.grid import chart_grid
from upcard.engine.strategy.position import (
    CHART_PLAYS,
    ROWS,
    TOTAL_ROWS,
    ChartPlay,
    Position,
    row_number_of,
)


def test_every_cell_reads_back_from_its_text():
    cells = [Position(*place) for place in product(ROWS, RANKS)]
    assert [Position.parse(str(cell)) for cell in cells] == cells


@pytest.mark.parametrize(
    ("hand", "code", "cell"),
    [
        (Hand((6, 10), 2, free=True), "free hard 16 v T", "free hard 16 v T"),
        (Hand((8, 8), 2, free=True), "free pair 8 v T", "free pair 8 v T"),
        (Hand((2, 3, 4, 5)), "hard 14 v T with 4 cards", "hard 14 v T"),
        (Hand((6, 8)), "hard 14 v T with mixed cards", "hard 14 v T"),
        (Hand((6, 8), suits=(1, 1)), "hard 14 v T with suited cards", "hard 14 v T"),
        (Hand((7, 7), suits=(0, 0)), "pair 7 v T with spade cards", "pair 7 v T"),
        (Hand((1, 2, 3), doubled=True), "doubled hard 16 v T with 3 cards", "doubled hard 16 v T"),
        (Hand((4, 5, 2), doubled=True), "doubled hard 12 v T with 3 cards", "doubled hard 12 v T"),
    ],
)
def test_a_variants_hand_has_a_code_that_reads_back(hand, code, cell):
    position = Position.of(hand, 10, True)
    assert (position.code, str(position)) == (code, cell)
    assert (Position.parse(code), Position.parse(cell)) == (position, position.cell)
    assert Position.of(position.example, 10, True).cell == position.cell


@pytest.mark.parametrize(
    "text", ["", "doubled pair 8 v T", "hard 16", "hard 16 v 11", "hard 22 v T", "v T"]
)
def test_text_that_is_no_cell_is_refused(text):
    with pytest.raises(InputError):
        Position.parse(text)


@pytest.mark.parametrize(
    ("cards", "can_split", "text", "total"),
    [
        ("88", True, "pair 8 v T", "hard 16 v T"),
        ("88", False, "hard 16 v T", "hard 16 v T"),
        ("AA", True, "pair A v T", "soft 12 v T"),
        ("A25", True, "soft 18 v T", "soft 18 v T"),
    ],
)
def test_a_hand_has_its_place(cards, can_split, text, total):
    position = Position.of(Hand.parse(cards), 10, can_split)
    assert (position.cell, position.cards) == (Position.parse(text), len(cards))
    assert position.as_total == Position.parse(total)._replace(cards=len(cards))


def test_kernels_number_the_rows_as_python_does():
    assert [row.number for row in ROWS] == list(range(len(ROWS)))
    hands = [hand for row in TOTAL_ROWS for hand in make_ups(row.total, row.soft)]
    for hand, can_split in product(hands, (True, False)):
        assert ROWS[row_number_of(hand.state, can_split)] == Position.of(hand, 2, can_split).row


def test_a_free_stake_changes_no_play():
    chart = basic_chart(Rules())
    for cell in chart_grid(Rules()):
        assert chart.action(cell._replace(free=True), Action) == chart.action(cell, Action)


def test_a_charts_plays_read_back_from_their_codes():
    assert [ChartPlay.parse(str(play).upper()) for play in CHART_PLAYS] == list(CHART_PLAYS)
    assert ChartPlay.parse("Ds") == (Action.DOUBLE, Action.STAND)
    with pytest.raises(InputError, match="not a chart's play"):
        ChartPlay.parse("Hs")


def test_a_released_plan_file_places_its_own_indices():
    file = Path(__file__).parents[1] / "data/schema_2/plan_with_indices.toml"
    indices = read_plan(file.read_bytes()).indices
    position = Position.parse("hard 16 v T")
    ((play,), (line,)) = indices.plays_for(position), indices.lines_for(position)
    assert (play.at(-1), play.at(0)) == (line.at(-1), line.at(0)) == (Action.HIT, Action.STAND)
