"""The one value that the table, the drills and the Lab follow."""

import json

import pytest

from tests.support.records import released, rows_in
from upcard.engine.counting.notation import parse_count
from upcard.engine.counting.presets import COUNTS, HI_LO
from upcard.engine.errors import InputError
from upcard.engine.game.rules import Rules
from upcard.engine.play.fitted_bets import usual_ramp
from upcard.engine.play.profile import Bets, Profile
from upcard.engine.strategy.files.reading import read_index_text
from upcard.engine.strategy.index_sets.published import published_indices

KO = COUNTS["ko"]
OWN = read_index_text("insurance 2\n16 10 0 0 0 2 0.5 1 1000", Rules()).stated


def test_a_profile_survives_json():
    profile = Profile().changed(rules="2D 6:5", count=COUNTS["red-seven"], indices=OWN)
    assert Profile.from_json(profile.to_json()) == profile


def test_indices_are_followed_only_when_counting():
    assert Profile().system.indices.is_empty
    assert Profile(goal="counting").system.indices == published_indices(Rules(), HI_LO)


@pytest.mark.slow
def test_published_indices_follow_the_rules_and_give_way_to_generated_ones():
    profile = Profile().changed(rules="S17 LS")
    assert profile.indices == published_indices(Rules.parse("S17 LS"), HI_LO)
    indices = profile.changed(count=COUNTS["ko"]).indices
    assert (indices.source, len(indices.plays)) == ("generated", 21)


def test_a_players_own_indices_outlast_a_change_of_rules_or_habits():
    changed = Profile(indices=OWN).changed(rules="2D S17", count=HI_LO.judged("full", "truncate"))
    assert changed.indices == OWN


@pytest.mark.slow
@pytest.mark.parametrize("other", ["ko", "zen", "hi-lo per-decks=0.5", "hi-lo start=10"])
def test_own_indices_and_bets_wait_for_their_count(other):
    mine = Profile(indices=OWN, bets={"ramp": "1:2,3:12", "enter_at": 1, "leave_at": -1})
    away = mine.changed(count=parse_count(other))
    assert (away.indices.source, len(away.indices.plays)) == ("generated", 1)
    assert away.bets.ramp.sizes == [1, 2, 12]
    assert away.bets.ramp != mine.bets.ramp
    assert away.indices_for(away.rules, HI_LO) == OWN
    restarted = Profile.from_json(away.changed(count=COUNTS["omega-2"]).to_json())
    assert restarted.changed(count=HI_LO) == mine


@pytest.mark.slow
def test_each_count_keeps_what_was_typed_for_it():
    ko = Profile().changed(count=KO)
    ko = ko.changed(bets=Bets(ramp="-4:2,4:10"), indices=OWN)
    hi_lo = ko.changed(count=HI_LO)
    assert (hi_lo.indices, hi_lo.bets) == (Profile().indices, Bets())
    again = hi_lo.changed(count=KO)
    assert (again.bets, again.indices) == (ko.bets, ko.indices)


def test_a_visit_to_another_count_leaves_no_trace():
    assert Profile().changed(count=KO).changed(count=HI_LO) == Profile()


@pytest.mark.slow
def test_a_fitted_ramp_follows_the_decks_and_a_typed_one_does_not():
    fitted = Profile().changed(count=KO)
    assert fitted.bets.ramp == Profile(count=KO).bets.ramp == usual_ramp(Rules(), KO)
    seated = fitted.changed(bets=fitted.bets.model_copy(update={"unit": 25, "enter_at": -2}))
    bets = seated.changed(rules="1D").bets
    assert bets.ramp == usual_ramp(Rules.parse("1D"), KO) != fitted.bets.ramp
    assert (bets.unit, bets.enter_at) == (25, -2)
    typed = fitted.changed(bets=Bets(ramp="-4:2,4:10"))
    assert typed.changed(rules="1D").bets == typed.bets


def test_hi_los_ramp_in_a_saved_ko_profile_is_not_taken_for_kos():
    saved = Profile(count=KO, bets=Bets())
    assert not saved.has_fitted_ramp
    assert saved.changed(count=HI_LO).bets == Bets()


def test_a_cut_is_remembered_through_a_game_with_no_indices():
    ko = Profile().changed(count=KO)
    assert ko.changed(rules="CSM").indices.is_empty
    assert ko.changed(rules="CSM").changed(rules="6D").indices == ko.indices


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"rules": "S17 H17"}, "contradict"),
        ({"name": " "}, "Name"),
        ({"penetration": 1, "burn_cards": 3}, "cut card"),
        ({"bankroll": float("inf")}, "Bankroll"),
        ({"bets": {"table_minimum": 50, "table_maximum": 25}}, "minimum, 50, is above"),
        ({"bets": {"enter_at": 1, "leave_at": 1}}, "must be below"),
    ],
)
def test_a_bad_field_is_named(fields, cause):
    with pytest.raises(InputError, match=cause):
        Profile().changed(**fields)


def test_bets_follow_the_ramp_within_the_limits():
    bets = Profile(bets={"ramp": "2:4,3:8", "unit": 25, "table_maximum": 150}).bets
    assert [bets.amount(count) for count in (1, 2, 3)] == [25, 100, 150]


def test_a_profile_that_was_stored_before_cover_is_written_as_it_was():
    stored = rows_in(released("export.json", schema=3), "answer_profiles")
    texts = [row["profile"] for row in stored]
    assert texts
    assert [json.loads(Profile.from_json(text).to_json()) for text in texts] == [
        *map(json.loads, texts)
    ]
