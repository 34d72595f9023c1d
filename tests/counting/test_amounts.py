import pytest
from hypothesis import given
from hypothesis import strategies as st

from upcard.engine.common.numbers import amount_text, parse_amount
from upcard.engine.errors import InputError


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("10,000", 10_000),
        ("10.000", 10_000),
        ("$1 000", 1000),
        ("1.234,50 €", 1234.5),
        ("1,234.50", 1234.5),
        ("7,5", 7.5),
        ("12.1250", 12.125),
        ("0.125", 0.125),
        ("1.234.567", 1_234_567),
        ("12.50", 12.5),
    ],
)
def test_money_is_read_as_people_type_it(text, amount):
    assert parse_amount(text, "a bet") == amount


@pytest.mark.parametrize(
    ("text", "ways"), [("12.125", "12125 .* 12.1250"), ("$2.500", "2500 .* 2.5")]
)
def test_an_amount_that_can_be_read_in_two_ways_is_refused_with_both(text, ways):
    with pytest.raises(InputError, match=ways):
        parse_amount(text, "a unit")


@given(st.floats(0.01, 1e9) | st.integers(10, 10**7).map(lambda n: n / 1000), st.booleans())
def test_an_amount_written_into_a_field_reads_back_the_same(amount, grouped):
    assert parse_amount(amount_text(amount, grouped), "a unit") == amount
