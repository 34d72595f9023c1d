"""Drills that the first release stored are the same drills after the upgrade."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.support.records import Installation, released, released_folder, rows_in
from upcard.app.features.learn.drills.view import tray_angles
from upcard.app.store.database import FILE_NAME
from upcard.app.store.history.drills import find_run
from upcard.engine.training.drills.trays import Tray
from upcard.engine.training.grading.replies import SIT_OUT, Stated, Wager

RUNS = rows_in(released("export.json"), "drill_runs")


def upgraded_runs(folder):
    with Installation(folder).database.read() as db:
        return [find_run(db, row["id"]) for row in RUNS]


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Each with its sheet as it was stored."""
    found = upgraded_runs(released_folder(tmp_path_factory.mktemp("drills") / "released"))
    return [(run, json.loads(row["sheet"])) for run, row in zip(found, RUNS, strict=True)]


@pytest.mark.slow
def test_replies_are_graded_as_they_were(runs):
    marks = [pair for run, _ in runs for pair in zip(run.attempts, run.outcomes, strict=True)]
    assert len(marks) > 400
    (changed,) = [attempt for attempt, was_right in marks if attempt.is_right != was_right]
    # The first release's chart for a five-card Charlie hit even two cards here.
    assert (str(changed.verdict.item), changed.profile.rules.charlie) == ("soft 19 v T", 5)


def test_a_run_keeps_its_title_its_way_back_and_its_ending(runs):
    for run, old in runs:
        ending = run.try_id and f"/drills/path/tries/{run.try_id}"
        kept = (run.title, run.home or "/drills", ending)
        assert kept == (old["title"], old["home"], old["ending"])
    assert {reason for run, _ in runs for reason in run.sheet.reasons} == {"new", "leak", "extra"}


def test_a_tray_keeps_its_view(runs):
    views = [
        (question.depth.tray, stored["depth"])
        for run, old in runs
        for question, stored in zip(run.sheet.questions, old["questions"], strict=True)
        if stored.get("depth")
    ]
    assert {tray and tray.any_seat for tray, _ in views} == {None, False, True}
    for tray, old in views:
        assert isinstance(tray, Tray) == old["as_tray"]
        if tray:
            assert tray_angles(tray) == [old["turn"], old["tilt"]]
            assert (tray.marked, tray.tolerant) == (old["marked"], old["tolerant"])


def test_replies_as_people_typed_them_become_codes(tmp_path):
    typed = {
        ("conversion", 0): (" − 2,0", Stated(-2, has_point=True)),
        ("conversion", 1): ("+3", Stated(3)),
        ("conversion", 2): (None, None),
        ("bets", 0): ("sit out", SIT_OUT),
        ("bets", 1): ("7.5", Wager(7.5)),
    }
    folder = released_folder(tmp_path / "released")
    with closing(sqlite3.connect(folder / FILE_NAME)) as db, db:
        db.executemany(
            """UPDATE drill_replies SET reply = ?
            WHERE run IN (SELECT id FROM drill_runs WHERE kind = ?) AND number = ?""",
            [(text, *place) for place, (text, _) in typed.items()],
        )
    by_kind = {run.sheet.plan.kind.code: run for run in upgraded_runs(folder) if run.sheet.plan}
    for (kind, number), (_, reply) in typed.items():
        assert by_kind[kind].attempts[number].given == reply
