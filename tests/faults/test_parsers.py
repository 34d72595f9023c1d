"""The fuzzer's check, on seeded edits of good input."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.parsers import PARSERS

PIECES = [*'019.,;:=-+#"[] \t\n\0²٣−', "1e9", "nan", "inf", "9" * 30, "true", "A", "insurance"]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 3), st.sampled_from(PIECES) | st.text(max_size=2)),
    min_size=1,
    max_size=3,
)


@pytest.mark.parametrize("parser", PARSERS.values(), ids=PARSERS)
def test_good_input_is_read(parser):
    assert all(map(parser.check, parser.samples))


@pytest.mark.slow
@pytest.mark.parametrize("parser", PARSERS.values(), ids=PARSERS)
@settings(max_examples=60)
@given(st.data(), EDITS)
def test_edited_input_is_refused_or_survives_being_written(parser, data, edits):
    text = data.draw(st.sampled_from(parser.samples))
    for share, removed, piece in edits:
        place = int(share * len(text))
        text = text[:place] + piece + text[place + removed :]
    parser.check(text)
