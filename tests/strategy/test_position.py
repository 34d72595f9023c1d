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


@pytest.mark.parametrize("text", ["", "hard 16", "hard 16 v 11", "hard 22 v T", "v T"])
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
