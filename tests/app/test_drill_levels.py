"""What passes a drill's level, and what the list of drills remembers."""

import html
import re

import pytest

from tests.support.drill_player import faultless_reply
from upcard.app.store.history.drills import find_run, levels_passed


def finish(client, database, address, seconds=0.5):
    """Answers a run without a fault. Returns its first page and its summary."""
    with database.read() as db:
        sheet = find_run(db, address.rpartition("/")[2]).sheet
    first = client.get(address).text
    for number, question in enumerate(sheet.questions):
        reply = {"reply": faultless_reply(question, sheet.profile), "seconds": seconds}
        assert client.post(f"{address}/{number}", data=reply).status_code == 303
    return first, client.get(address).text


def passed(database):
    with database.read() as db:
        return {kind.code: level for kind, level in levels_passed(db).items() if level}


def press(client, page, label):
    """Sends the form of the button with this label, and returns the run's address."""
    form = next(each for each in re.findall(r"<form.*?</form>", page, re.S) if label in each)
    fields = {k: html.unescape(v) for k, v in re.findall(r'name="(\w+)"\s+value="([^"]*)"', form)}
    return client.post("/drills/runs", data=fields).location


def plan_of(database, address):
    with database.read() as db:
        return find_run(db, address.rpartition("/")[2]).sheet.plan


@pytest.mark.slow
@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ({"kind": "decks", "length": 1}, "fewer than 15 questions"),
        ({"kind": "singles", "pace": 0.34}, "slower than 0.33 s a card"),
        ({"kind": "hands", "item": "pairs"}, "keeps to pairs"),
        ({"kind": "chart", "item": "soft"}, "keeps to soft totals"),
        ({"kind": "tags", "item": "7", "length": 30}, "keeps to one item"),
    ],
)
def test_an_eased_run_passes_no_level_and_says_so(client, database, plan, cause):
    address = client.post("/drills/runs", data={"level": 4, **plan}).location
    first, summary = finish(client, database, address)
    assert (cause in first, cause in summary, "✓ Passed" in summary) == (True, True, False)
    assert passed(database) == {}
    with database.write() as db:
        db.execute("UPDATE drill_runs SET is_passed = 1")  # as the first release marked it
    assert passed(database) == {}
    _, summary = finish(client, database, press(client, summary, "Try for level 4"))
    assert ("✓ Passed" in summary, passed(database)) == (True, {plan["kind"]: 4})


def test_a_harder_run_counts_and_its_pace_does_not_ease_the_next_level(client, database):
    address = client.post("/drills/runs", data={"kind": "pairs", "pace": 1, "length": 9}).location
    _, summary = finish(client, database, address)
    assert passed(database) == {"pairs": 1}
    following = plan_of(database, press(client, summary, "Go on to level 2"))
    assert (following.level, following.pace, following.length) == (2, None, 9)


def test_answers_with_no_time_are_not_within_par(client, database):
    address = client.post("/drills/runs", data={"kind": "singles"}).location
    _, summary = finish(client, database, address, seconds="")
    assert ("without pausing or seeing the cards twice" in summary, passed(database)) == (True, {})


def test_practice_for_a_lesson_leaves_the_main_drill_as_it_was(client, database):
    client.post("/drills/runs", data={"kind": "hands", "level": 3})
    address = client.post("/drills/path/soft/practice").location
    with database.read() as db:
        questions = find_run(db, address.rpartition("/")[2]).sheet.questions
    assert all(question.hand.is_soft for question in questions)
    finish(client, database, address)
    summary = client.get(address, follow_redirects=True).text
    assert 'action="/drills/path/soft/practice"' in summary
    main = plan_of(database, press(client, client.get("/drills").text, "Start: Strategy"))
    assert (main.item, main.level) == (None, 3)


def test_the_list_shows_a_set_up_that_cannot_pass(client):
    client.post("/drills/runs", data={"kind": "hands", "item": "soft"})
    assert "keeps to soft totals" in client.get("/drills").text
