"""Counts and numbers as they are typed."""

from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from upcard.app.web.count_form import count_fields, count_from_form
from upcard.engine.common.numbers import parse_number, signed
from upcard.engine.counting.count import Count, DeckEstimate, Rounding
from upcard.engine.counting.notation import count_text, parse_count
from upcard.engine.counting.presets import COUNTS
from upcard.engine.errors import InputError

tags = st.tuples(*[st.integers(0, 3000).map(lambda n: n / 1000)] * 9, st.just(-1))
counts = st.builds(
    Count,
    name=st.just("Mine"),
    tags=tags,
    red_tags=st.none() | tags,
    start=st.integers(-30, 30),
    per_decks=st.sampled_from([0.5, 1, 2]),
    deck_estimate=st.sampled_from(DeckEstimate),
    from_tray=st.booleans(),
    rounding=st.sampled_from(Rounding),
    lowest=st.integers(-50, -1),
    ace_weight=st.sampled_from([0, 1.5]),
)


@pytest.mark.parametrize(
    ("text", "value"),
    [("+3", 3), ("3", 3), ("-2", -2), ("−2", -2), ("2.5", 2.5), (" 2,5 ", 2.5), ("- .5", -0.5)],
)
def test_numbers_as_people_type_them(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize("text", ["", "nan", "inf", "1e99", "1,2,3", "--1", "½", "2²"])
def test_what_is_not_a_number(text):
    with pytest.raises(InputError):
        parse_number(text)


def test_a_count_is_written_with_its_sign():
    assert [signed(value) for value in (3, -1.5, -0.001, 10)] == ["+3", "−1.5", "0", "+10"]


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("HiLo", "hi-lo"),
        ("Hi-Opt II", "hi-opt-2"),
        ("hi-opt-i", "hi-opt-1"),
        ("zen-count", "zen"),
        ("red-7", "red-seven"),
        ("-1,0.5,1,1,1.5,1,0.5,0,-0.5,-1", "wong-halves"),
        ("−1; 0,5; 1; 1; 1,5; 1; 0,5; 0; −0,5; −1", "wong-halves"),
        ("-1 1 1 1 1 1 1:0 0 0 -1 start-per-deck=-2", "red-seven"),
    ],
)
def test_ways_to_name_a_count(text, key):
    assert count_text(parse_count(text)) == key


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hi-opt-3", "Did you mean hi-opt-"),
        ("1 2 3", "ten tags"),
        ("0 0 0 0 0 0 0 0 0 0", "not 0"),
        ("1 1 1 1 1 1 1 1 1 99", "between -20 and 20"),
        ("ko rounding=up", '"up" is not a rounding'),
        ("ko colour=red", '"colour" is not a setting'),
        ("hi-lo lowest=5 highest=2", "lowest count must be below"),
    ],
)
def test_a_bad_count_names_its_fault(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_count(text)


@settings(max_examples=60)
@given(counts | st.sampled_from(list(COUNTS.values())))
def test_a_count_survives_its_text_and_its_form(count):
    assert replace(parse_count(count_text(count)), name=count.name) == count
    assert count_from_form(count_fields(count)) == count


def test_changed_tags_lose_the_presets_name():
    assert count_from_form(count_fields(COUNTS["ko"]) | {"tag_8": "1"}).name == "Own count"


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*"-1 0,5:=;[.", "ko ", "start=", "lowest", "9" * 30, "é"])))
def test_junk_is_read_or_refused(pieces):
    with suppress(InputError):
        assert len(parse_count("".join(pieces)).tags) == 10
