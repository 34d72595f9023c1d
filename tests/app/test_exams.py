import re

import pytest

from tests.support.htmx import HTMX
from tests.support.stacked import dealt, profile_for, stored
from tests.support.table_player import (
    always_stands,
    counter,
    drops_a_card,
    faultless_move,
    make_move,
    play_shoe,
    start_exam,
)
from upcard.app.store.history import exams
from upcard.engine.play.profile import Profile
from upcard.engine.training.grading.answers import Origin
from upcard.engine.training.path.exam import ExamOptions
from upcard.engine.training.table import mispays
from upcard.engine.training.table.state import Terms

AIDS = re.compile(
    r"(Hard|Soft|Bust) \d|Blackjack<|\d unseen|EV|badge|That cost|Right\.|Mistake|ramp</|"
    r"/calculator|Running<|True count|Decks left|Win|Lose|Push"
)


def first_review(database, name):
    with database.read() as db:
        first = db.execute("SELECT id FROM shoes WHERE game = ? AND number = 0", [name]).fetchone()
    return f"/progress/shoes/{first['id']}"


def post_move(client, name, game, move, **fields):
    data = {"turn": game.state.turn, "move": move, **fields}
    return client.post(f"/table/{name}/move", data=data, headers=HTMX)


def report_of(database, name):
    with database.read() as db:
        exam = exams.find(db, name)
        report = exams.report(exam, exams.reviews(db, name))
    return exam.outcome, report, {result.skill: result for result in report.skills}


@pytest.mark.slow
@pytest.mark.parametrize("profile", [Profile(rules="2D"), counter("2D")], ids=["basic", "counting"])
def test_no_aid_is_sent_until_the_test_is_over(client, database, profile):
    name, game = start_exam(database, ExamOptions(length="rehearsal", mispays=True), profile)
    first_shoe = first_review(database, name)
    while not game.is_over:
        if game.shoe_is_over:
            assert "still in play" in client.get(first_shoe).text
            assert name not in client.get("/progress/shoes").text
            assert "By skill" not in client.get(f"/drills/test-out/{name}").text
            assert not client.get(f"/table/{name}/edge").text.strip()
        move, fields = always_stands(game)
        page = post_move(client, name, game, move, **fields).text
        assert 'id="table"' in page
        assert not AIDS.findall(page)
        game = stored(database, name)
    assert game.table.number >= 1
    assert report_of(database, name)[0] == "failed"
    assert "Timeline" in client.get(first_shoe).text


@pytest.mark.slow
def test_a_test_out_is_several_shoes_at_casino_pace_with_other_players(client, database):
    response = client.post("/drills/test-out", data={"other_players": "2"})
    game = stored(database, response.location.split("/")[-1])
    assert (game.options.speed, game.profile.other_players) == ("casino", 2)
    assert game.state.terms.last_shoe == 2
    assert ExamOptions().shoes(Profile(rules="1D")) > 10
    assert ExamOptions().shoes(counter(bets={"enter_at": 1})) == 6
    assert ExamOptions().shoes(Profile(rules="CSM")) == 50
    assert client.post("/drills/test-out", data={"other_players": "0"}).status_code == 400


def test_a_shoe_of_a_test_cannot_be_skipped(client, database):
    name, game = start_exam(database, ExamOptions(), counter())
    post_move(client, name, game, "sit out")
    game = stored(database, name)
    for move in ("leave", "start again"):
        assert post_move(client, name, game, move).status_code == 400
    assert client.post(f"{first_review(database, name)}/end").status_code == 400
    name, game = start_exam(database, ExamOptions(), Profile())
    assert post_move(client, name, game, "sit out").status_code == 400


def never_challenges(game):
    move, fields = faultless_move(game)
    return ("deal", {"bet": 10}) if move == "challenge" else (move, fields)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("profile", "player", "skill", "lesson"),
    [
        (Profile(), always_stands, "chart", "hard"),
        (counter(), drops_a_card(20), "running count", "running-count"),
        (Profile(), never_challenges, "payouts", "rules"),
    ],
)
def test_the_report_names_the_skill_that_fell_short(
    client, database, profile, player, skill, lesson
):
    name, game = start_exam(database, ExamOptions(mispays=True), profile)
    play_shoe(database, name, game, player)
    outcome, report, results = report_of(database, name)
    assert (outcome, [each for each in results if not results[each].passed]) == ("failed", [skill])
    assert report.won == pytest.approx(game.state.bankroll - profile.bankroll)
    assert f'/drills/path/{lesson}">Go over it' in client.get(f"/drills/test-out/{name}").text
    assert stored(database) is None  # the main game, and its bankroll, had no part in it


def test_right_but_slow_is_not_a_pass(database):
    name, game = start_exam(database, ExamOptions(length="rehearsal"), Profile())
    play_shoe(database, name, game, seconds=9)
    outcome, report, results = report_of(database, name)
    assert (outcome, report.is_quick, results["chart"].accuracy) == ("failed", False, 1)


def test_a_test_ended_early_has_a_report_but_no_pass(client, database):
    name, game = start_exam(database, ExamOptions(), Profile())
    post_move(client, name, game, "deal", bet=10)
    page = client.post(f"/drills/test-out/{name}/end", follow_redirects=True).text
    assert "ended early" in page
    assert "face-down card" in client.get(first_review(database, name)).text
    with database.read() as db:
        assert not exams.has_passed_test_out(db, Profile())


@pytest.mark.parametrize(
    ("hand", "dealer", "draws", "plays", "shorts"),
    [
        ("AT", "97", "", "", {5}),
        ("TT", "T9", "", "stand", {10}),
        ("T9", "T9", "", "stand", {10}),
        ("65", "T9", "T", "double", {10, 20}),
        ("T6", "T9", "", "surrender", {5}),
        ("T7", "T9", "", "stand", set()),
    ],
)
def test_a_mispay_is_a_slip_that_a_dealer_could_make(hand, dealer, draws, plays, shorts):
    table, found = dealt(hand, dealer, draws, "LS", plays), []
    terms = Terms(last_shoe=0, origin=Origin.TEST_OUT, mispays=True)
    for table.seed in range(200):
        found.append(mispays.mispay(table, terms))
    assert {each.short for each in found if each} == shorts
    assert found.count(None) > 125
    assert mispays.mispay(table, None) is None


@pytest.mark.slow
def test_a_challenge_returns_what_was_short_once_and_a_false_one_is_a_miss(client, database):
    name, game = start_exam(database, ExamOptions(mispays=True), profile_for(), seed=2)
    assert post_move(client, name, game, "challenge").status_code == 400

    def until_a_mispay(game):
        if game.state.tally.rounds == 1 and not game.table.decision:
            assert not game.state.record.mispay
            return ("deal", {"bet": 10}) if game.state.record.challenged else ("challenge", {})
        return faultless_move(game)

    while not (game.state.record and game.state.record.mispay):
        move, fields = until_a_mispay(game)
        page = post_move(client, name, game, move, **fields).text
        make_move(game, move, fields)
    record, due = game.state.record, 1000 + game.state.tally.won
    assert game.available == due - record.mispay.short
    assert not re.search("The dealer (took|paid)", page)
    paid = re.search(r"data-paid>([^<]+)", page)[1]
    assert float(paid.replace("−", "-").replace("$", "")) == record.won - record.mispay.short
    ruling = post_move(client, name, game, "challenge").text
    assert re.search("Well caught. The dealer (took|paid)", ruling)
    game = stored(database, name)
    assert post_move(client, name, game, "challenge").status_code == 400
    assert stored(database, name).available == due
    assert report_of(database, name)[2]["payouts"][1:3] == (2, 1)
