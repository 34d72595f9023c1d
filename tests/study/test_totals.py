from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

from upcard.engine.study.pricing import pick_rounds
from upcard.engine.study.totals import ShoeTotals


@pytest.fixture
def rounds():
    random = np.random.default_rng(3)
    shoe = np.repeat(np.arange(400), 3)
    x = 2 + random.normal(size=400)[shoe] + random.normal(size=len(shoe))
    return shoe, random.uniform(10, 20, 400)[shoe], {"x": x, "y": x**2 + random.normal(size=len(x))}


def part(rounds, here):
    shoe, weight, columns = rounds
    return ShoeTotals.of(shoe[here], weight[here], {name: c[here] for name, c in columns.items()})


def test_the_error_of_any_formula_agrees_with_a_jackknife_over_shoes(rounds):
    def formula(mean):
        return mean["x"] / np.sqrt(mean["y"])

    shoe, weight, columns = rounds
    found = ShoeTotals.of(*rounds).estimate(formula)

    def plainly(here):
        return formula({k: np.average(c[here], weights=weight[here]) for k, c in columns.items()})

    without_each = [plainly(shoe != number) for number in range(400)]
    assert found.value == pytest.approx(plainly(shoe >= 0))
    assert found.error == pytest.approx(np.std(without_each) * np.sqrt(399), rel=0.02)


def test_copies_of_a_round_in_one_shoe_add_no_precision():
    values = np.random.default_rng(1).normal(size=50)
    shoe = np.repeat(np.arange(50), 10)
    found = ShoeTotals.of(shoe, np.ones(500), {"x": values[shoe]}).mean("x")
    assert found.error == pytest.approx(values.std(ddof=1) / np.sqrt(50))


def test_parts_add_up_to_the_whole(rounds):
    merged = part(rounds, rounds[0] < 150) + part(rounds, rounds[0] >= 150)
    assert merged.mean("y") == pytest.approx(ShoeTotals.of(*rounds).mean("y"))
    assert (merged.rounds, merged.shoes) == (1200, 400)


def test_what_is_undefined_is_none_and_a_constant_has_no_error():
    assert ShoeTotals.of([7, 7], [1, 1], {"x": [1, 2]}).mean("x") == (1.5, None)
    totals = ShoeTotals.of([0, 1, 2], [3, 4, 5], {"x": [0.1] * 3, "zero": [0] * 3})
    assert totals.mean("x").error == 0
    assert totals.estimate(lambda mean: mean["x"] / mean["zero"]) == (None, None)


@pytest.mark.parametrize(
    ("size", "wanted"), [(43, 1), (43, 2), (44, 4), (10, 7), (5, 9), (6, None)]
)
def test_every_round_of_a_shoe_is_picked_equally_often(size, wanted):
    picked = Counter()
    for start in range(size):
        picks = pick_rounds(size, wanted, SimpleNamespace(integers=lambda _, start=start: start))
        assert len(set(picks)) == min(wanted or size, size)
        picked.update(picks)
    assert picked == dict.fromkeys(range(size), min(wanted or size, size))
