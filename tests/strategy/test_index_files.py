"""Index files, read and written."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from upcard.engine.counting.presets import HI_LO
from upcard.engine.errors import InputError
from upcard.engine.game.actions import Action
from upcard.engine.game.cards import RANKS
from upcard.engine.game.hand import Hand, make_ups
from upcard.engine.game.legality import legal_actions
from upcard.engine.game.rules import Rules
from upcard.engine.strategy.files.reading import decoded, read_index_text
from upcard.engine.strategy.files.writing import write_index_file
from upcard.engine.strategy.index_sets.generate import generate_indices
from upcard.engine.strategy.index_sets.published import published_indices
from upcard.engine.strategy.indices import IndexPlay, Indices
from upcard.engine.strategy.position import ROWS, TOTAL_ROWS, Position, Row
from upcard.engine.strategy.system import system_for

STAND, HIT, DOUBLE, SPLIT, SURRENDER = Action
RULES = Rules.parse("S17 LS")
LINE = "+16 10 0 0 0 2 -1.5 1 +1000"


def read(text, rules=RULES):
    return read_index_text(text, rules).indices(rules, HI_LO)


def action(indices, place, count, *options):
    total, soft, upcard = place
    return system_for(RULES, indices).action(
        Position(Row(total, soft), upcard), frozenset({STAND, HIT, *options}), count
    )


def assert_survives_a_file(indices, rules):
    back = read(write_index_file(indices, rules, HI_LO), rules)
    assert back.insurance == indices.insurance
    for ours, theirs in zip(*(system_for(rules, i).playbook for i in (indices, back)), strict=True):
        assert np.array_equal(ours, theirs)


def test_a_bound_belongs_to_the_play_after_it():
    indices = read("-18 2 1 0 0  2 -17 1 +1 3 1000  # a negative total is soft")
    plays = [action(indices, (18, True, 2), count, DOUBLE) for count in (-18, -17, 0.9, 1)]
    assert plays == [HIT, STAND, STAND, DOUBLE]


def test_a_line_matches_its_exact_flags():
    assert action(read(LINE), (16, False, 10), 0) == STAND
    assert action(read(LINE), (16, False, 10), 0, DOUBLE) == HIT


def test_with_no_surrender_line_the_chart_decides_surrender_first():
    zero_lines = "16 10 1 0 0 2 0 1 1000\n14 10 1 0 0 2 0 1 1000\n"
    assert action(read(zero_lines), (16, False, 10), 5, DOUBLE, SURRENDER) == SURRENDER
    assert action(read(zero_lines), (14, False, 10), 5, DOUBLE, SURRENDER) == STAND
    both = read(zero_lines + "16 10 1 0 1 5 4 1 1000")
    assert action(both, (16, False, 10), 5, DOUBLE, SURRENDER) == STAND


@pytest.mark.parametrize("text", ["\n", "# no exceptions", "# Mine\n# insurance is for suckers"])
def test_a_file_with_no_plays_is_refused(text):
    with pytest.raises(InputError, match="no index plays"):
        read(text)


@pytest.mark.parametrize(
    ("text", "index"),
    [("Take insurance at +5", 5), ("# insurance: +3", 3), ("# Mine\n# insurance: never", None)],
)
def test_insurance_alone_is_a_set(text, index):
    assert (read(text).plays, read(text).insurance) == ((), index)


def test_a_file_written_for_an_empty_set_reads():
    assert read(write_index_file(Indices(), RULES, HI_LO)).is_empty
    released = (Path(__file__).parents[1] / "data/schema_2/indices.txt").read_text("utf-8")
    only_heading = read("\n".join(released.splitlines()[:3]))
    assert (only_heading.plays, only_heading.insurance) == ((), 3)


def test_a_missing_insurance_index_is_generated():
    assert read(LINE).insurance == 3
    assert read(f"# Insurance: +1.5\n{LINE}").insurance == 1.5
    assert read(f"Insurance,1.5,,\n{LINE}").insurance == 1.5
    assert read(f"# insurance -1\n{LINE}").insurance == -1
    assert read(f"# insurance: never\n{LINE}").insurance is None


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff# café\r\n\r\n{LINE}\r\n",
        LINE.replace(" ", "\t"),
        LINE.replace(" ", ","),
        LINE.replace(" ", ";").replace(".", ",") + ";;",
        LINE.replace("-", "−"),
        f"6 decks, H17\n,,,\ntotal,upcard,can_double\n{LINE}",
        f"```text\nsep=;\nInsurance;+3;;\n{LINE}\n```",
        " ".join(f"{float(word.replace('−', '-')):E}" for word in LINE.partition("#")[0].split()),
        LINE.replace("1000", "1,000"),
    ],
)
def test_a_file_as_people_save_it(text):
    assert read(decoded(text.encode())) == read(LINE)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("16 9 0 0 0 2 5 1", "not of the form"),
        ("16 9 0 0 0 2 five 1 1000", '"five" is not a number'),
        ("22 9 0 0 0 1 1000", "Hard totals go from"),
        ("16 11 0 0 0 1 1000", "Upcards go from"),
        ("16 9 2 0 0 1 1000", "0 or 1"),
        ("16 9 0 0 0 6 1000", "Plays are"),
        ("16 9 0 0 0 3 1000", "can_double is 0"),
        ("16 9 0 0 0 2 5 1 3 2 1000", "must rise"),
        ("16 10 0 0 0 1 1000", "contradicts line 1"),
    ],
)
def test_a_bad_line_is_named_by_its_number(line, cause):
    with pytest.raises(InputError, match=f"Line 3 .*{cause}"):
        read(f"{LINE}\n\n{line}")


@pytest.mark.parametrize(
    "first", ["l6 9 0 0 0 2 5 1 1000", "Insure from 2 to 3", "16 9 0", "16 v 10 at +2"]
)
def test_a_first_line_with_a_slip_is_not_taken_for_a_title(first):
    with pytest.raises(InputError, match="Line 1 "):
        read(f"{first}\n{LINE}")


def test_words_among_the_lines_or_instead_of_them_are_refused():
    with pytest.raises(InputError, match="Line 2 "):
        read(f"{LINE}\n15 v 10: stand at +4")
    with pytest.raises(InputError, match="no index plays"):
        read("# Shopping\neggs")


def test_editing_one_hand_leaves_the_files_other_lines_in_force():
    indices = read(f"{LINE}\n12 2 0 0 0 1 1000")
    edited = indices.edited([replace(indices.plays[0], index=4)], None)
    assert [action(edited, (16, False, 10), count, DOUBLE) for count in (3, 4)] == [HIT, STAND]
    assert action(edited, (12, False, 2), 0) == STAND


def test_published_and_generated_indices_play_the_same_from_a_file():
    assert_survives_a_file(published_indices(RULES, HI_LO), RULES)
    assert_survives_a_file(generate_indices(RULES, HI_LO), RULES)


@st.composite
def index_plays(draw):
    row = draw(st.sampled_from([row for row in ROWS if row.total in (12, 16)]))
    actions = draw(st.permutations([a for a in Action if row.pair or a != SPLIT]))
    return IndexPlay(row, 10, *actions[:2], draw(st.integers(-30, 30)) / 3)


@pytest.mark.slow
@settings(max_examples=15)
@given(st.lists(index_plays(), max_size=7, unique_by=lambda p: (p.row, p.decides)))
def test_any_indices_are_legal_and_play_the_same_from_a_file(plays):
    indices = Indices(plays=tuple(plays))
    assert_survives_a_file(indices, RULES)
    table = system_for(RULES, indices).playbook.plays
    for options in range(table.shape[3]):
        assert all((options << 1 | 1) >> int(a) & 1 for a in np.unique(table[:, :, :, options]))


@st.composite
def lines_for_16(draw):
    """By flags: a line's first play, and then each bound with the play from it."""
    lines = {}
    for flags in draw(st.sets(st.tuples(*[st.integers(0, 1)] * 3), min_size=1)):
        play = st.sampled_from([action for action in Action if (1, 1, *flags)[action]])
        bounds = sorted(draw(st.lists(st.integers(-2, 2), max_size=4)))
        lines[flags] = [(bound, draw(play)) for bound in (-999, *bounds)]
    return lines


@pytest.mark.slow
@given(lines_for_16(), st.sampled_from([6, 10]))
def test_any_lines_are_followed_as_the_manual_says(lines, upcard):
    indices = read(
        "\n".join(
            f"16 {upcard} {' '.join(map(str, flags))} {steps[0][1] + 1} "
            + "".join(f"{bound} {play + 1} " for bound, play in steps[1:])
            + "1000"
            for flags, steps in lines.items()
        )
    )
    for flags, count in product(product((0, 1), repeat=3), range(-3, 3)):
        options = [a for a, on in zip((DOUBLE, SPLIT, SURRENDER), flags, strict=True) if on]
        expected = action(Indices(), (16, False, upcard), count, *options)
        steps = lines.get(flags) or (expected != SURRENDER and lines.get((*flags[:2], 0)))
        if steps:
            expected = [play for bound, play in steps if count >= bound][-1]
        assert action(indices, (16, False, upcard), count, *options) == expected


def every_line(text):
    """As Eric Farmer's analyser reads them: by exact flags, with nothing to fall back on."""
    rows = [line.split() for line in text.splitlines() if not line.startswith("#")]
    return {tuple(map(int, row[:5])): list(map(float, row[5:])) for row in rows}


@pytest.mark.slow
@pytest.mark.parametrize("game", ["6D S17 LS", "1D H17"])
def test_a_written_file_needs_no_fallback_and_no_chart(game):
    rules = Rules.parse(game)
    indices = generate_indices(rules, HI_LO)
    text, system = write_index_file(indices, rules, HI_LO), system_for(rules, indices)
    lines = every_line(text)
    assert f"# lines: {len(lines)}\n" in text
    for hand in (hand for row in TOTAL_ROWS for hand in make_ups(row.total, row.soft)):
        for upcard, split_hands in product(RANKS, (1, 2)):
            legal = {
                STAND,
                HIT,
                *legal_actions(rules.flags, Hand(hand.ranks, split_hands).state, upcard),
            }
            flags = (int(action in legal) for action in (DOUBLE, SPLIT, SURRENDER))
            line = lines[-hand.total if hand.is_soft else hand.total, upcard, *flags]
            for count in (-30, -3, -1, 0, 2, 4, 30):
                play = next(p for p, end in zip(line[::2], line[1::2], strict=True) if count < end)
                assert play - 1 == system.play(hand, upcard, legal, count)


def test_a_written_file_reads_back_to_the_same_plays_in_the_same_order():
    indices = generate_indices(RULES, HI_LO).top(12)
    back = read(write_index_file(indices, RULES, HI_LO))
    assert Counter(back.plays) == Counter(replace(play, gain=None) for play in indices.plays)
    squares = [
        list(dict.fromkeys(p.position.as_total for p in each.plays)) for each in (indices, back)
    ]
    assert squares[0] == squares[1]


def test_the_chart_in_a_written_file_does_not_follow_it_into_other_rules():
    text = write_index_file(published_indices(RULES, HI_LO), RULES, HI_LO)
    h17, options = Rules.parse("H17"), frozenset({STAND, HIT, DOUBLE})
    assert (
        system_for(h17, read(text, h17)).action(Position.parse("soft 19 v 6"), options, 0) == DOUBLE
    )


def test_an_edit_to_the_chart_in_a_written_file_is_kept():
    text = write_index_file(published_indices(RULES, HI_LO), RULES, HI_LO)
    edited = text.replace(" -19  6  1 0 0  1 +1000", " -19  6  1 0 0  3 +1000")
    assert [action(read(each), (19, True, 6), 0, DOUBLE) for each in (text, edited)] == [
        STAND,
        DOUBLE,
    ]


@pytest.mark.slow
@settings(max_examples=300)
@given(
    st.sampled_from(["", "hand;2;T\n", "16 10 0 0 0 "]),
    st.lists(st.sampled_from([*'012;, \n\t"#-<rp\0', "16", "1000", "8,8;", "insurance:", "soft"])),
)
def test_junk_is_read_or_refused(start, pieces):
    with suppress(InputError):
        assert isinstance(read(start + "".join(pieces)), Indices)
