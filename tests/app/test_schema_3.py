"""What release 0.2.0 stored opens whole, as a database and as an export."""

import pytest

from tests.support.records import Installation, released, released_folder
from upcard.app.server.factory import create_app
from upcard.app.store.history import exams, path
from upcard.app.store.history.rebuilding import refresh_totals
from upcard.app.store.totals.memories import load_record

pytestmark = pytest.mark.slow

EXPORT = released("export.json", schema=3)


@pytest.fixture
def here(tmp_path):
    here = Installation(released_folder(tmp_path / "released", schema=3))
    refresh_totals(here.database)
    return here


def test_every_row_and_every_pass_is_kept(here):
    tables = ["answers", "rounds", "shoes", "drill_runs", "exams", "profiles", "runs"]
    assert list(map(here.count, tables)) == [818, 150, 10, 23, 3, 2, 5]
    assert here.luck()[:2] == (147, -175)
    profile = here.profile()
    with here.database.read() as db:
        assert sum(status.is_passed for status in path.statuses(db, profile).values()) == 12
        assert exams.has_passed_test_out(db, profile)
        assert load_record(db).changed(profile) == {}


def test_every_stored_address_opens(here):
    client = create_app(here.database.path.parent).test_client()
    replies = {address: client.get(address, follow_redirects=True) for address in here.addresses()}
    assert [address for address, reply in replies.items() if reply.status_code != 200] == []


def test_play_goes_on_with_the_same_cards(here):
    game = here.game()
    assert game.table.shown[15:] == [18, 25, 38, 35, 51, 36, 44, 21, 16, 37, 17, 51, 12, 36]
    assert (game.table.decision.hand.ranks, game.table.decision.upcard) == ((10, 4), 5)
    assert game.state.bankroll == 20_025
    given = here.play(20) + here.play(20, name="test-0005893b153d")
    assert here.count("answers") == 818 + given


def test_the_export_is_the_same_history_and_adds_nothing_to_it(here, tmp_path):
    before, other = here.history(), Installation(tmp_path / "other")
    for copy in (here, other):
        copy.take(EXPORT)
        assert (copy.history(), copy.count("profiles")) == (before, 2)
