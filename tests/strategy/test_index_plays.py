"""What a counter plays: the chart, overruled by indices."""

import numpy as np
import pytest

from upcard.engine.counting.notation import parse_count
from upcard.engine.counting.presets import HI_LO
from upcard.engine.errors import InputError
from upcard.engine.game.actions import Action
from upcard.engine.game.cards import parse_upcard
from upcard.engine.game.hand import Hand
from upcard.engine.game.legality import legal_actions, legal_mask
from upcard.engine.game.rules import Rules
from upcard.engine.strategy.chart import basic_chart
from upcard.engine.strategy.index_sets.published import published_indices
from upcard.engine.strategy.indices import NO_INDICES, IndexPlay, Indices
from upcard.engine.strategy.playbook import choose
from upcard.engine.strategy.position import Row
from upcard.engine.strategy.system import system_for

STAND, HIT, DOUBLE, SPLIT, SURRENDER = Action


def played(cards, up, count, rules="S17", indices=None, split_hands=1, counting=HI_LO):
    """The play, which the table's lookup and the simulator's must agree on."""
    rules, hand, upcard = Rules.parse(rules), Hand.parse(cards, split_hands), parse_upcard(up)
    system = system_for(rules, indices or published_indices(rules, counting))
    count = counting.rounded(count)
    action = system.play(hand, upcard, legal_actions(rules.flags, hand.state, upcard), count)
    mask = legal_mask(rules.flags, hand.state, upcard, False)
    assert choose(system.playbook, hand.state, upcard, mask, count) == action
    return action


def own(*entries):
    return Indices(plays=tuple(IndexPlay(Row.parse(hand), *rest) for hand, *rest in entries))


@pytest.mark.parametrize(
    ("rules", "cards", "up", "count", "action"),
    [
        ("S17", "A34", "4", 0, STAND),
        ("S17", "A24", "4", 0, HIT),
        ("S17 SP1", "JK", "6", 9, STAND),
        ("S17 SP1", "AA", "4", 5, HIT),
        ("S17 LS", "T6", "T", 2, SURRENDER),
        ("S17 LS", "T42", "T", 2, STAND),
        ("S17", "T5", "T", 1, HIT),
        ("S17 LS", "T5", "9", 2, SURRENDER),
        ("S17 LS", "T5", "T", -1, HIT),
        ("S17", "54", "2", 1, DOUBLE),
        ("S17", "54", "2", 0.5, HIT),
        ("S17", "T2", "4", -0.5, HIT),
        ("S17", "T2", "4", 0, STAND),
        ("S17 2D", "66", "7", 0, SPLIT),
        ("S17", "66", "7", 0, HIT),
        ("1D LS", "77", "T", 2, STAND),  # hard 14's index rules out surrender, and no more
        ("1D LS", "77", "T", 3, SURRENDER),
        ("1D LS", "T4", "T", 2, HIT),
        ("S17", "TT", "6", 4, SPLIT),
        ("S17", "65", "A", 0, HIT),
        ("H17", "65", "A", -1, DOUBLE),
        ("H17", "65", "A", -2, HIT),
    ],
)
def test_hi_lo_with_the_published_indices(rules, cards, up, count, action):
    assert played(cards, up, count, rules) == action


@pytest.mark.parametrize(
    ("rules", "cards", "up", "action"),
    [
        ("S17", "88", "T", SPLIT),
        ("S17 SP1", "88", "T", STAND),
        ("S17", "66", "3", SPLIT),
        ("S17", "55", "T", DOUBLE),
        ("S17 LS", "77", "T", SURRENDER),
    ],
)
def test_a_totals_index_applies_to_a_pair_only_when_it_is_not_split(rules, cards, up, action):
    assert played(cards, up, 4, rules) == action


def test_a_pair_that_stops_splitting_follows_its_total():
    indices = own(("8,8", 10, HIT, SPLIT, 6), ("16", 10, STAND, HIT, 0))
    assert [played("88", "T", count, "S17", indices) for count in (5, 6)] == [SPLIT, STAND]
    assert played("88", "T", 6, "S17 LS", indices) == SURRENDER


def test_a_hand_may_have_several_indices():
    indices = own(("soft 18", 2, STAND, HIT, -9), ("soft 18", 2, DOUBLE, STAND, 1))
    assert [played("A7", "2", c, "S17", indices) for c in (-10, 0, 1)] == [HIT, STAND, DOUBLE]
    assert [played("A34", "2", c, "S17", indices) for c in (-10, 0, 1)] == [HIT, STAND, STAND]


def test_split_aces_are_never_told_to_hit():
    indices = own(("A,A", 10, SPLIT, HIT, -4), ("soft 18", 10, STAND, HIT, 9))
    assert played("AA", "T", -5, "S17 RSA", indices) == HIT
    assert played("AA", "T", -5, "S17 RSA", indices, split_hands=2) == SPLIT
    assert played("A7", "T", 0, "S17 RSA", indices, split_hands=2) == STAND


@pytest.mark.parametrize("line", ["S17", "S17 LS", "S17 ENHC ES", "S17 SP1"])
def test_no_indices_is_the_chart(line):
    rules = Rules.parse(line)
    assert np.array_equal(system_for(rules, NO_INDICES).playbook[0], basic_chart(rules).playbook[0])


def test_insurance_follows_the_count_alone():
    indices = published_indices(Rules(), HI_LO)
    assert [indices.insures(count) for count in (2, 3)] == [False, True]
    assert not NO_INDICES.insures(999)


def test_published_indices_fit_a_truncated_count():
    truncated = HI_LO.judged(rounding="truncate")
    for counting in (HI_LO, truncated):
        plays = [played("T3", "2", count, counting=counting) for count in (-1.5, -0.5)]
        assert plays == [HIT, STAND]


def test_published_indices_leave_out_what_the_rules_make_wrong():
    assert len(published_indices(Rules.parse("S17 LS"), HI_LO).entries()) == 22
    assert len(published_indices(Rules.parse("S17"), HI_LO).entries()) == 18
    assert played("65", "A", 5, "S17 ENHC ES") == HIT
    assert played("T5", "T", -1, "S17 ENHC ES") == SURRENDER


@pytest.mark.parametrize("count", ["ko", "hi-lo per-decks=0.5"])
def test_published_indices_belong_to_hi_lo(count):
    with pytest.raises(InputError, match="generated"):
        published_indices(Rules(), parse_count(count))


def test_the_top_few_keep_insurance():
    top = published_indices(Rules(), HI_LO).top(2)
    assert [entry["hand"] for entry in top.entries()] == ["insurance", "hard 16", "hard 15"]


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ([("16", 10, STAND, STAND, 0)], "same play"),
        ([("16", 10, SPLIT, HIT, 0)], "Name the pair"),
        ([("16", 11, STAND, HIT, 0)], "not on the chart"),
        ([("16", 10, STAND, HIT, float("nan"))], "An index is between"),
        ([("16", 10, STAND, HIT, 0), ("16", 10, STAND, HIT, 2)], "two indices"),
        ([("16", 10, *(STAND, HIT)[:: (-1) ** n], n) for n in range(8)], "more than 7"),
    ],
)
def test_indices_that_make_no_sense_are_refused(entries, cause):
    with pytest.raises(InputError, match=cause):
        own(*entries)
