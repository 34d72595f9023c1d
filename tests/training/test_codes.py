"""Items and replies are stored by these codes, so a change to one would orphan a record."""

import pytest

from upcard.engine.errors import InputError
from upcard.engine.game.actions import Action
from upcard.engine.play.moves import Choice
from upcard.engine.strategy.position import ChartPlay, Position, Row
from upcard.engine.training.grading.items import IndexItem, TagItem, item_code, parse_item
from upcard.engine.training.grading.replies import (
    LEAVE,
    SIT_OUT,
    Stated,
    Wager,
    parse_reply,
    reply_code,
)


@pytest.mark.parametrize(
    ("item", "code"),
    [
        (None, ""),
        (Position(Row(16), 10), "hard 16 v T"),
        (Position(Row.of_pair(1), 1), "pair A v A"),
        (IndexItem(Position(Row(19, soft=True), 6)), "index soft 19 v 6"),
        (IndexItem(None), "index insurance"),
        (TagItem(10), "T"),
    ],
)
def test_an_item_s_code_goes_both_ways(item, code):
    assert (item_code(item), parse_item(code)) == (code, item)


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (None, ""),
        (Choice.STAND, "stand"),
        (Choice.PLAY_ON, "play on"),
        (ChartPlay(Action.STAND), "S"),
        (ChartPlay(Action.DOUBLE, Action.STAND), "Ds"),
        (Wager(7.5), "bet:7.5"),
        (Wager(1e9), "bet:1000000000"),
        (SIT_OUT, "bet:0"),
        (LEAVE, "bet:leave"),
        (Stated(-0.0), "0"),
        (Stated(-2), "-2"),
        (Stated(-2, has_point=True), "-2.0"),
        (Stated(1 / 3), "0.3333333333333333"),
        (Stated(1e-7), "1e-07"),
    ],
)
def test_a_reply_s_code_goes_both_ways(reply, code):
    assert (reply_code(reply), parse_reply(code)) == (code, reply)


@pytest.mark.parametrize("code", ["double, else hit", "Hx", "bet:", "bet:nan", "2 decks"])
def test_anything_else_is_refused(code):
    with pytest.raises(InputError):
        parse_reply(code)
    with pytest.raises(InputError):
        parse_item(code)


@pytest.mark.parametrize(("typed", "code"), [("+2", "2"), ("2,0", "2.0"), (" −2.50 ", "-2.5")])
def test_a_typed_number_keeps_its_point(typed, code):
    assert str(Stated.parse(typed)) == code
