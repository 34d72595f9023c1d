import pytest

from upcard.app.ui.formats import money, number, percent, plural, short, signed


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (number(-12345.67, 1), "−12,345.7"),
        (signed(-0.004, 2), "0.00"),
        (signed(3), "+3"),
        (short(100), "100"),
        (short(-0.001, signed=True), "0"),
        (short(2.5), "2.5"),
        (percent(-0.0062, 2), "−0.62%"),
        (percent(None), "–"),
        (money(7.5), "7.50"),
        (money(1000, signed=True), "+1,000"),
        (plural(1, "hand"), "1 hand"),
        (plural(2000, "hand"), "2,000 hands"),
    ],
)
def test_numbers_are_written_for_reading(written, expected):
    assert written == expected
