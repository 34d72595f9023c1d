"""What the first release stored keeps its divisor, its bets and its past indices."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from upcard.app.store.database import FILE_NAME, Database
from upcard.app.store.settings.profiles import list_profiles, parsed_profile
from upcard.engine.counting.presets import HI_LO
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.strategy.index_sets.published import published_indices

SAVED = Path(__file__).parents[1] / "data/schema_2/upcard.sqlite3.gz"


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    path = tmp_path_factory.mktemp("old") / FILE_NAME
    path.write_bytes(gzip.decompress(SAVED.read_bytes()))
    with closing(sqlite3.connect(path)) as old, old:
        old.execute("UPDATE profiles SET profile = replace(profile, '5:8', '5:8,1000:9')")
    database = Database(path.parent)
    with database.read() as db:
        yield db
    database.close()


def profile_named(db, name):
    return next(profile for profile in list_profiles(db) if profile.name == name)


def plan_where(db, condition):
    text = db.execute(f"SELECT plan FROM runs WHERE {condition}").fetchone()[0]
    return Plan.of(**json.loads(text))


@pytest.mark.slow
def test_revere_and_mentor_keep_dividing_by_whole_decks(db):
    assert profile_named(db, "Revere").count.per_decks == 1
    count = plan_where(db, "name LIKE '%Mentor%'").count
    assert (count.name, count.per_decks) == ("Mentor", 1)


@pytest.mark.slow
def test_a_one_deck_profile_gets_its_own_numbers(db):
    pitch = profile_named(db, "Pitch")
    assert pitch.indices == published_indices(pitch.rules, HI_LO)
    assert pitch.indices.insurance == 2


def test_past_answers_and_runs_keep_the_numbers_for_a_shoe(db):
    past = [parsed_profile(row[0]) for row in db.execute("SELECT profile FROM answer_profiles")]
    plan = plan_where(db, "kind = 'me'")
    sets = [p.indices for p in past if p.rules.decks == 2 and p.indices.source == "i18"]
    assert sets
    for indices in (*sets, plan.index_set):
        assert [play.index for play in indices.plays[:4]] == [0, 4, 5, 4]


def test_own_indices_learn_their_count(db):
    assert profile_named(db, "Own indices").indices.made_for.count == "hi-lo"


def test_ramps_that_reach_1000_bet_as_they_did(db):
    assert str(profile_named(db, "Counter").bets.ramp) == "2:2,3:4,4:6,5:8"
    assert plan_where(db, "kind = 'me'").bets.ramp.steps[0] == (-999, 1.19)
