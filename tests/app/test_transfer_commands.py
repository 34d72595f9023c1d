"""`upcard export` and `upcard import`."""

import errno
import json

import pytest
from click.testing import CliRunner

from tests.support.records import Installation, released
from upcard.app.cli import main
from upcard.app.store.database import FILE_NAME
from upcard.app.store.transfer import exporting


def upcard(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.fixture
def here(tmp_path):
    here = Installation(tmp_path / "here")
    here.play(5)
    return here


def test_an_export_is_imported_elsewhere_once(here, tmp_path):
    file, there = tmp_path / "record.json", tmp_path / "there"
    assert upcard("export", file, "--data-dir", tmp_path / "here").exit_code == 0
    assert file.read_bytes() == here.export()
    assert json.loads(upcard("import", file, "--data-dir", there, "--json").output)["answers"] == 5
    assert "Nothing was added" in upcard("import", file, "--data-dir", there).output
    assert Installation(there).history() == here.history()


def test_a_damaged_file_is_refused(here, tmp_path):
    before, file = here.history(), tmp_path / "cut.json"
    file.write_bytes(released("forked_a.json")[:-200])
    refusal = upcard("import", file, "--data-dir", tmp_path / "here")
    assert (refusal.exit_code, "ends too soon" in refusal.output) == (2, True)
    assert here.history() == before


@pytest.mark.parametrize(
    "name", [f"here/{FILE_NAME}", f"here/{FILE_NAME}-wal", "here/UPCARD.sqlite3", "link.json"]
)
def test_an_export_never_replaces_the_database(here, tmp_path, name):
    (tmp_path / "link.json").symlink_to(here.database.path)
    refusal = upcard("export", tmp_path / name, "--data-dir", tmp_path / "here")
    assert (refusal.exit_code, "database" in refusal.output) == (2, True)
    assert Installation(tmp_path / "here").count("answers") == 5


def test_an_export_that_fails_leaves_the_earlier_file(here, tmp_path, monkeypatch):
    def half(_, file):
        file.write(b"{")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(exporting, "write_json", half)
    (tmp_path / "out").mkdir()
    (file := tmp_path / "out" / "record.json").write_text("earlier")
    assert "No space" in upcard("export", file, "--data-dir", tmp_path / "here").output
    assert [each.read_text() for each in file.parent.iterdir()] == ["earlier"]


def test_a_mistyped_folder_is_not_exported_as_an_empty_record(tmp_path):
    refusal = upcard("export", tmp_path / "record.json", "--data-dir", tmp_path / "typo")
    assert ("stored nothing" in refusal.output, list(tmp_path.iterdir())) == (True, [])
