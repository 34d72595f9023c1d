import pytest

from upcard.engine.counting.count import Count
from upcard.engine.counting.presets import COUNTS, HI_LO
from upcard.engine.game.rules import Rules
from upcard.engine.strategy.edges.effects import effects_of_removal
from upcard.engine.study.removal import correlations, ranked_counts

RULES = Rules.parse("6D S17 SP2")
# From possibly-wrong/blackjack, in points of edge, ace first.
EFFECTS = (-0.0951, 0.0635, 0.0731, 0.0978, 0.1246, 0.0724, 0.0452, -0.0032, -0.0333, -0.0828)
# Betting and insurance correlation in Blackjack Review's comparison of systems, as transcribed in
# 8C9D/blackjack-trainer. Those given for UBZ II do not fit its tags.
PUBLISHED = {
    "hi-lo": (0.97, 0.76),
    "ko": (0.98, 0.78),
    "red-seven": (0.98, 0.78),
    "hi-opt-1": (0.88, 0.85),
    "hi-opt-2": (0.91, 0.91),
    "zen": (0.96, 0.85),
    "omega-2": (0.92, 0.85),
    "wong-halves": (0.99, 0.72),
    "mentor": (0.97, 0.80),
    "uston-apc": (0.90, 0.90),
    "revere-point-count": (0.98, 0.78),
    "uston-ace-five": (0.54, 0.0),
    "kiss-3": (0.97, 0.78),
}


def test_the_effects_of_removal_match_another_analyser():
    found = [100 * effect for effect in effects_of_removal(RULES).edge]
    assert found == pytest.approx(EFFECTS, abs=5.1e-5)


@pytest.mark.parametrize("preset", PUBLISHED)
def test_correlations_match_the_published_comparison(preset):
    assert correlations(COUNTS[preset], RULES) == pytest.approx(PUBLISHED[preset], abs=0.02)


def test_a_count_of_tens_is_a_perfect_insurance_count():
    assert correlations(Count(tags=(4,) * 9 + (-9,)), RULES).insurance == pytest.approx(1)


def test_a_short_payout_makes_aces_matter_less():
    neutral_aces = COUNTS["hi-opt-2"]
    at_six_to_five = correlations(neutral_aces, RULES.changed("6:5"))
    assert at_six_to_five.betting > correlations(neutral_aces, RULES).betting + 0.02


def test_with_nothing_to_follow_there_is_no_correlation():
    assert correlations(HI_LO, Rules.parse("INF")) == (None, None)
    assert correlations(Count(tags=(1,) * 10), RULES) == (None, None)


def test_every_preset_is_ranked():
    names = [count.name for count, _ in ranked_counts(RULES)]
    assert (names[0], names[-1], len(names)) == ("Wong Halves", "Uston Ace-Five", len(COUNTS) - 1)
