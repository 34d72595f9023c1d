"""Shoes whose settings the first release wrote over, and the one purse that it had."""

import gzip
from pathlib import Path

import pytest

from tests.app.test_settings_in_mid_shoe import play_on, replayed, review_of
from tests.support.stacked import stored
from tests.support.table_player import faultless_move
from upcard.app.server.factory import create_app
from upcard.app.store.database import FILE_NAME
from upcard.app.store.settings import profiles

SAVED = Path(__file__).parents[1] / "data/schema_2/changed_in_mid_shoe.sqlite3.gz"


@pytest.fixture
def app(tmp_path):
    (tmp_path / FILE_NAME).write_bytes(gzip.decompress(SAVED.read_bytes()))
    app = create_app(tmp_path)
    yield app
    app.extensions["database"].close()


def shoe_numbered(database, number):
    with database.read() as db:
        query = "SELECT id FROM shoes WHERE game = 'main' AND number = ?"
        return db.execute(query, [number]).fetchone()[0]


def test_each_round_gets_back_its_count_and_its_seats(client, database):
    shoe = shoe_numbered(database, 0)
    review = review_of(database, shoe)
    counts = [record.dealt_under(review.profile).count.name for record in review.records]
    assert counts == ["Hi-Lo"] * 6 + ["Zen Count"] * (len(counts) - 6)
    lost = [entry for entry in review.mistakes if entry.lost]
    assert lost[0].profile.count.name == "Hi-Lo"
    assert all(entry.lost.start is not None for entry in lost)
    again = replayed(client, database, shoe)
    assert [(each.shown, each.running_count) for each in again.records] == [
        (each.shown, each.running_count) for each in review.records
    ]


def test_the_shoe_in_play_goes_on_and_keeps_its_past(database):
    play_on(database, faultless_move, lambda game: len(game.table.rounds) == 5)
    review = review_of(database, shoe_numbered(database, 1))
    units = [record.dealt_under(review.profile).bets.unit for record in review.records]
    assert units == [10, 10, 25, 25, 25]


def test_the_money_stays_with_the_profile_that_was_current(database):
    with database.write() as db:
        profiles.switch_profile(db, "Other")
    assert stored(database).available == 4555
    play_on(database, faultless_move, lambda game: not game.table.decision)
    assert stored(database).available == 300
    with database.write() as db:
        profiles.switch_profile(db, "My game")
    game = stored(database)
    assert game.available == 4755 + game.state.record.won
