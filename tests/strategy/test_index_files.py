"""Index files and pasted grids."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from upcard.engine.counting.presets import HI_LO
from upcard.engine.errors import InputError
from upcard.engine.game.actions import Action
from upcard.engine.game.rules import Rules
from upcard.engine.strategy.generate import generate_indices
from upcard.engine.strategy.index_files import decoded, read_index_file, write_index_file
from upcard.engine.strategy.index_reading import indices_from_text
from upcard.engine.strategy.indices import ROWS, IndexPlay, Indices
from upcard.engine.strategy.presets import published_indices
from upcard.engine.strategy.system import system_for

STAND, HIT, DOUBLE, SPLIT, SURRENDER = Action
RULES = Rules.parse("S17 LS")
LINE = "+16 10 0 0 0 2 -1.5 1 +1000"
GRID = """\
hand\t2\t6\tT\tA
hard 16\t\t\tS0 R-3\t
12\t+3\t−1,5
11\tD\tD\tD\t1
A,8\t\t1
T,T\t\t4
insurance\t2
"""
GRID_PLAYS = [
    "Hard 16 against 10: stand at 0 or more, else hit",
    "Hard 16 against 10: surrender at −3 or more, else hit",
    "Hard 12 against 2: stand at +3 or more, else hit",
    "Hard 12 against 6: stand at −1.5 or more, else hit",
    "Hard 11 against A: double at +1 or more, else hit",
    "Soft 19 against 6: double at +1 or more, else stand",
    "10,10 against 6: split at +4 or more, else stand",
]


def read(text):
    return indices_from_text(text, RULES, HI_LO)


def action(indices, square, count, *options):
    return system_for(RULES, indices).action(square, frozenset({STAND, HIT, *options}), count)


def assert_survives_a_file(indices, rules):
    back = read_index_file(write_index_file(indices, rules), lambda: 99)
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


def test_a_file_of_comments_is_the_chart_but_an_empty_one_is_a_mistake():
    assert read("# no exceptions").lines == ()
    with pytest.raises(InputError, match="no lines"):
        read("\n")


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


@pytest.mark.parametrize("first", ["l6 9 0 0 0 2 5 1 1000", "Insure from +2", "16 9 0"])
def test_a_first_line_with_a_slip_is_not_taken_for_a_title(first):
    with pytest.raises(InputError, match="Line 1 "):
        read(f"{first}\n{LINE}")


def test_words_among_the_lines_or_instead_of_them_are_refused():
    with pytest.raises(InputError, match="Line 2 "):
        read(f"{LINE}\n15 v 10: stand at +4")
    with pytest.raises(InputError, match="no lines"):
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


@settings(max_examples=15)
@given(st.lists(index_plays(), max_size=7, unique_by=lambda p: (p.row, p.decides)))
def test_any_indices_are_legal_and_play_the_same_from_a_file(plays):
    indices = Indices(plays=tuple(plays))
    assert_survives_a_file(indices, RULES)
    table = system_for(RULES, indices).playbook.plays
    for options in range(table.shape[3]):
        assert all((options << 1 | 1) >> int(a) & 1 for a in np.unique(table[:, :, :, options]))


@pytest.mark.parametrize(
    "text",
    [
        GRID,
        GRID.upper().replace("\n", "\r\n"),
        "My indices\n\n" + GRID.replace("\t", ";"),
        "\n".join(",".join(f'"{c}"' for c in row.split("\t")) for row in GRID.splitlines()),
        "\n".join(f"\t{row}" for row in GRID.splitlines()),
    ],
)
def test_a_grid_as_spreadsheets_copy_and_save_it(text):
    assert (list(map(str, read(text).plays)), read(text).insurance) == (GRID_PLAYS, 2)


def test_a_row_of_indices_is_not_taken_for_a_row_of_upcards():
    assert [play.name for play in read(";;T;A\n;10;4;3").plays] == [
        "Hard 10 against 10",
        "Hard 10 against A",
    ]


def test_a_grids_numbers_may_be_in_any_format():
    formatted = read('"Hi-Lo, 6D",2.00,3E+00\n12.0,"3,0",1.5E+00')
    assert formatted == read("hand,2,3\n12,3,1.5")


def test_a_grids_sections_say_what_its_bare_numbers_mean():
    text = "Surrender;9;10\n15;2;0\nSoft\n;5;6\n19;1\nPairs;5;6\n10;5\nHard;2;4\n13;H<-1"
    assert list(map(str, read(text).plays)) == [
        "Hard 15 against 9: surrender at +2 or more, else hit",
        "Hard 15 against 10: surrender at 0 or more, else hit",
        "Soft 19 against 5: double at +1 or more, else stand",
        "10,10 against 5: split at +5 or more, else stand",
        "Hard 13 against 2: stand at −1 or more, else hit",
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [("16;x4", '"x4" under 2'), ("16;;;4", "under no upcard"), ("banana;4", "not a hand")],
)
def test_a_bad_row_of_a_grid_is_named(row, cause):
    with pytest.raises(InputError, match=f"Row 2 .*{cause}"):
        read(f"hand;2;3\n{row}")


@settings(max_examples=300)
@given(
    st.sampled_from(["", "hand;2;T\n", "16 10 0 0 0 "]),
    st.lists(st.sampled_from([*'012;, \n\t"#-<rp\0', "16", "1000", "8,8;", "insurance:", "soft"])),
)
def test_junk_is_read_or_refused(start, pieces):
    with suppress(InputError):
        assert isinstance(read(start + "".join(pieces)), Indices)
