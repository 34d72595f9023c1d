import json
import math

import pytest
from click.testing import CliRunner

from upcard.app.cli import main
from upcard.app.features.method import verification
from upcard.engine.verify import checks, published
from upcard.engine.verify.checks import CheckedFigure
from upcard.engine.verify.dealer_by_cards import dealer_by_cards


@pytest.fixture(autouse=True)
def short_simulation(monkeypatch):
    monkeypatch.setattr(checks, "SIMULATED_ROUNDS", 100_000)


@pytest.mark.slow
def test_the_installed_engine_passes_and_the_shortcuts_cost_what_is_known():
    result = CliRunner().invoke(main, ["verify", "--json"])
    found = json.loads(result.stdout)
    assert (result.exit_code, found["passed"]) == (0, True)
    sizes = [len(check["comparisons"]) for check in found["checks"]]
    assert sizes[:5] == [36, 4, 120, 120, 120]
    one_deck, six_decks, no_resplits = found["shortcuts"][:3]
    assert one_deck["points_off"] == pytest.approx(0.412163, abs=5.1e-7)
    assert six_decks["points_off"] == pytest.approx(0.065020, abs=5.1e-7)
    assert no_resplits["approximate"] == pytest.approx(0.325533, abs=5.1e-7)


@pytest.mark.slow
def test_a_miss_in_the_sixth_place_is_named_and_fails_the_command(monkeypatch):
    monkeypatch.setitem(published.INFINITE_DECK_SPLITS, ("8,8", "6"), 0.409331)
    result = CliRunner().invoke(main, ["verify"])
    assert result.exit_code == 1
    assert "split 8,8 against 6" in result.stdout


def test_a_figure_that_is_not_a_number_is_a_miss(monkeypatch):
    figures = [
        CheckedFigure(("game", "right"), 1, 1, 1e-9),
        CheckedFigure(("game", "lost"), math.nan, 1, 1e-9),
    ]
    monkeypatch.setattr(verification, "CHECKS", {"insurance": lambda: iter(figures)})
    assert not verification.verify()["passed"]


def test_the_enumerator_removes_cards_and_rules_out_a_natural():
    """A ten up, with an ace, a 2, a 5 and a ten left: the ace is not the hole card."""
    found = dealer_by_cards(10, (1, 1, 0, 0, 1, 0, 0, 0, 0, 1), False, True)
    expected = {"17": 4 / 18, "18": 2 / 18, "19": 0, "20": 6 / 18, "21": 0, "bust": 6 / 18}
    assert found == pytest.approx(expected)


def test_the_hash_follows_the_source_but_not_its_line_endings(monkeypatch, tmp_path):
    monkeypatch.setattr(verification, "ENGINE", tmp_path)
    hashes = []
    for text in (b"a = 1\n", b"a = 1\r\n", b"a = 2\n"):
        (tmp_path / "odds.py").write_bytes(text)
        hashes.append(verification.engine_hash())
    assert hashes[0] == hashes[1] != hashes[2]
