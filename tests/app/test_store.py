import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from upcard.app.store import migrations
from upcard.app.store.database import FILE_NAME, Database, StoreError
from upcard.app.store.settings import profiles
from upcard.app.store.settings.preferences import get_preference, set_preference
from upcard.engine.errors import InputError
from upcard.engine.play.profile import Profile

pytestmark = pytest.mark.usefixtures("real_records")


def from_a_newer_version(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")


def with_a_torn_page(path):
    data = path.read_bytes()
    path.write_bytes(data[:8192] + b"\xff" * 4096 + data[12288:])


def from_another_program(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (from_a_newer_version, "newer version"),
        (with_a_torn_page, "damaged"),
        (from_another_program, "damaged"),
        (lambda path: path.write_text("not a database" * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:10_000]), "damaged"),
    ],
)
def test_a_file_that_is_not_safe_to_use_is_named_and_left_alone(tmp_path, spoil, message):
    Database(tmp_path).close()
    spoil(tmp_path / FILE_NAME)
    before = (tmp_path / FILE_NAME).read_bytes()
    with pytest.raises(StoreError, match=message):
        Database(tmp_path)
    assert (tmp_path / FILE_NAME).read_bytes() == before


def test_an_old_sqlite_is_named_before_anything_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(StoreError, match=r"needs SQLite 3\.35"):
        Database(tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_commit_asks_the_drive_itself_to_flush(database):
    with database.read() as db:
        assert db.execute("PRAGMA fullfsync").fetchone()[0] == 1


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StoreError, match="cannot make its data folder"):
        Database(tmp_path / "file" / "data")


@pytest.mark.parametrize(
    ("pragma", "message"), [("max_page_count = 1", "is full"), ("query_only = 1", "cannot write")]
)
def test_a_write_that_fails_says_why_and_saves_nothing(database, pragma, message):
    def write():
        with database.write() as db:
            set_preference(db, "small", 1)
            db.execute(f"PRAGMA {pragma}")
            set_preference(db, "large", "x" * 100_000)

    with pytest.raises(StoreError, match=message):
        write()
    with database.read() as db:
        assert get_preference(db, "small") is None


def test_a_page_shows_why_a_move_was_not_saved(client, database):
    before = client.get("/").text
    with database.read() as db:
        db.execute("PRAGMA query_only = 1")
    reply = client.post("/table/main/move", data={"turn": 1, "move": "play:stand"})
    assert (reply.status_code, "cannot write" in reply.text) == (503, True)
    assert client.get("/").text == before


def test_several_openings_of_one_folder_lose_no_write(tmp_path):
    def add_up(_):
        database = Database(tmp_path)
        for _ in range(20):
            with database.write() as db:
                set_preference(db, "total", get_preference(db, "total", 0) + 1)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add_up, range(4)))
    with Database(tmp_path).read() as db:
        assert get_preference(db, "total") == 80


def test_an_older_database_is_brought_up_to_date_or_not_at_all(tmp_path, monkeypatch):
    schema = tmp_path / "schema"
    monkeypatch.setattr(migrations, "SCHEMA", schema)
    schema.mkdir()
    (schema / "notes.sql").write_text("CREATE TABLE notes (a);\nINSERT INTO notes VALUES (1);")
    Database(tmp_path).close()
    (schema / "2").mkdir()
    (schema / "2" / "notes.sql").write_text("ALTER TABLE notes ADD b DEFAULT 2;\nNONSENSE;")
    with pytest.raises(sqlite3.OperationalError):
        Database(tmp_path)
    (schema / "2" / "notes.sql").write_text("ALTER TABLE notes ADD b DEFAULT 2;")
    (schema / "2" / "then.py").write_text("def migrate(db): db.execute('UPDATE notes SET b = 3')")
    with Database(tmp_path).read() as db:
        assert [tuple(row) for row in db.execute("SELECT * FROM notes")] == [(1, 3)]


@pytest.mark.slow
def test_profiles_are_added_renamed_switched_and_deleted(database):
    def names():
        return [profile.name for profile in profiles.list_profiles(db)]

    with database.write() as db:
        profiles.add_profile(db, Profile(name="Pitch", rules="2D"))
        profiles.save_profile(db, profiles.current_profile(db).changed(name="Downtown"))
        assert names() == ["Downtown", "My game"]
        with pytest.raises(InputError, match="already"):
            profiles.save_profile(db, Profile())
        profiles.switch_profile(db, "My game")
        assert profiles.current_profile(db) == Profile()
        profiles.delete_profile(db, "My game")
        assert profiles.current_profile(db).rules.decks == 2
        with pytest.raises(InputError, match="only profile"):
            profiles.delete_profile(db, "Downtown")
