from random import Random

import pytest
from playwright.sync_api import expect

from tests.conftest import PHONE
from tests.support.drill_player import faultless_reply, wrong_reply
from upcard.app.store.history.drills import start_run
from upcard.engine.play.profile import Profile
from upcard.engine.training.drills.betting import BETS
from upcard.engine.training.drills.registry import KINDS
from upcard.engine.training.drills.running_count import (
    COUNTDOWN,
    PAIRS,
    SINGLES,
    TAGS,
    CountQuestion,
)
from upcard.engine.training.drills.sheets import DrillPlan, planned_sheet
from upcard.engine.training.drills.strategy import CHART, HANDS, BlankChart
from upcard.engine.training.drills.true_count import TRAY_CONVERSION

PROFILE = Profile()
KEYS_BY_REPLY = """buttons => Object.fromEntries(buttons.map(
    button => [button.dataset.code ?? button.value, button.ariaKeyShortcuts[0]]
))"""
SET_HIDDEN = """hidden => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture
def start(page, database):
    """Opens a run, on a clock that the test can wind on, and returns its questions."""
    page.clock.install()

    def start(kind, **plan):
        sheet = planned_sheet(DrillPlan(kind=kind, **{"length": 2, **plan}), PROFILE, Random(3))
        with database.write() as db:
            run = start_run(db, sheet, "A drill")
        page.goto(f"/drills/runs/{run.id}")
        return sheet.questions

    return start


def marks(database):
    with database.read() as db:
        return [row[0] for row in db.execute("SELECT is_right FROM drill_replies ORDER BY number")]


def wait_for(page, selector):
    page.locator(f"#stage:not(.htmx-added) {selector}").first.wait_for()


def watch_the_cards(page, question):
    page.keyboard.press("Space")
    if question.pace:
        beats = sum(frame.length for frame in question.frames)
        page.clock.run_for(round(1000 * question.pace * (beats + 1)))
    for _ in () if question.pace else question.frames:
        page.keyboard.press("Space")


def answer_by_keys(page, question, reply):
    keys = page.locator("#stage button:is([name=reply], [data-code])").evaluate_all(KEYS_BY_REPLY)
    if isinstance(question, CountQuestion):
        watch_the_cards(page, question)
    page.keyboard.type("".join(keys[part] for part in reply.split(",")) if keys else reply)
    if not keys or isinstance(question, BlankChart):
        page.keyboard.press("Enter")


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_a_right_and_a_wrong_answer_by_keyboard_alone(
    page, start, database, check_accessible, kind
):
    if is_audited := kind in (HANDS, TRAY_CONVERSION, BETS, CHART):  # one of each layout
        page.set_viewport_size(PHONE)
    first, second, *_ = start(kind, pace=0.1, level=3 if kind == COUNTDOWN else 1)
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    if is_audited:
        check_accessible(page)
    answer_by_keys(page, first, faultless_reply(first, PROFILE))
    wait_for(page, "[data-announce] .good")
    if kind in (CHART, COUNTDOWN):
        page.keyboard.press("Enter")
        wait_for(page, "[data-question]")
    answer_by_keys(page, second, wrong_reply(second, PROFILE))
    wait_for(page, ".working.wrong")
    assert marks(database) == [1, 0]
    if is_audited:
        check_accessible(page)
    page.keyboard.press("Enter")
    expect(page.locator("[data-question]" if kind == CHART else ".stats")).to_be_visible()


def test_a_drill_by_thumb_from_the_list_to_the_summary(phone, check_accessible):
    phone.goto("/drills")
    check_accessible(phone)
    phone.get_by_role("link", name="True-count conversion").click()
    phone.get_by_text("More options").click()
    phone.get_by_label("Questions").fill("1")
    check_accessible(phone)
    phone.get_by_role("button", name="Start").click()
    phone.wait_for_load_state()
    for key in ("7", "7", "Decimal point", "9", "Delete", "5", "Minus"):
        phone.get_by_role("button", name=key, exact=True).click()
    expect(phone.get_by_label("True count")).to_have_value("−77.5")
    phone.get_by_role("button", name="Answer").click()
    expect(phone.locator(".working")).to_contain_text("You said −77.5")
    phone.get_by_role("link", name="See the summary").click()
    expect(phone.locator(".score-ring")).to_contain_text("0 of 1")
    check_accessible(phone)


def test_a_double_click_answers_one_question(page, start, database):
    first, _ = start(TAGS)
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 5"))
    page.locator(f'[value="{faultless_reply(first, PROFILE)}"]').click()
    wait_for(page, "[data-announce]")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.reload()
    expect(page.locator("[data-position]")).to_have_text("2 of 2")
    assert marks(database) == [1]


def test_the_key_of_a_play_that_is_not_legal_says_why(page, start, database):
    start(HANDS, item="hard 16 v T")
    page.keyboard.press("p")
    expect(page.locator("[data-errors]")).to_contain_text("same value")
    assert marks(database) == []


def test_cards_need_no_round_trip_and_pause_while_the_tab_is_hidden(page, start):
    question, _ = start(SINGLES, pace=1)
    page.wait_for_load_state("networkidle")
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 5"))
    requests = []
    page.on("request", requests.append)
    page.keyboard.press("Space")
    page.clock.run_for(2500)
    page.evaluate(SET_HIDDEN, True)
    page.clock.run_for(20_000)
    page.evaluate(SET_HIDDEN, False)
    expect(page.locator(".card:visible")).to_have_count(0)
    page.keyboard.press("Space")
    expect(page.locator(".frame").nth(2)).to_be_visible()
    page.clock.run_for(1000 * (len(question.frames) - 2))
    expect(page.get_by_label("Running count")).to_be_focused()
    assert requests == []


def test_time_runs_out_but_not_while_the_tab_is_hidden(page, start, database):
    question, _ = start(HANDS, timed=True)
    page.evaluate(SET_HIDDEN, True)
    page.clock.run_for(round(2000 * question.par))
    page.evaluate(SET_HIDDEN, False)
    expect(page.locator("[name=expired]")).to_have_value("")
    page.clock.run_for(round(1000 * question.par) + 200)
    expect(page.locator(".working")).to_contain_text("Time ran out")
    assert marks(database) == [0]


def test_a_missed_count_is_replayed_card_by_card(page, start, check_accessible):
    question, _ = start(PAIRS, pace=0.1)
    answer_by_keys(page, question, "77")
    wait_for(page, ".working.wrong")
    page.reload()
    check_accessible(page)
    running = question.start
    for card in question.cards:
        page.keyboard.press("ArrowRight")
        running += PROFILE.count.tag(card)
        shown = page.locator(".replayed [data-count]").inner_text()
        assert float(shown.replace("−", "-")) == running


def test_a_half_filled_chart_outlives_a_reload(page, start):
    start(CHART)
    page.keyboard.type("hfhdds")
    page.keyboard.press("Backspace")
    page.reload()
    expect(page.locator("[name=reply]")).to_have_value("H," * 11 + "D,D" + "," * 87)


def times(database):
    with database.read() as db:
        return [row[0] for row in db.execute("SELECT seconds FROM drill_replies ORDER BY number")]


def test_a_reload_does_not_restart_the_clock(page, start, database):
    first, _ = start(TAGS)
    page.clock.run_for(20_000)
    page.reload()
    answer_by_keys(page, first, faultless_reply(first, PROFILE))
    wait_for(page, "[data-announce]")
    assert times(database)[0] >= 20


@pytest.mark.parametrize("help", ["pause", "reload"])
def test_cards_that_were_paused_or_seen_twice_give_no_time(page, start, database, help):
    first, second = start(SINGLES)
    page.keyboard.press("Space")
    page.keyboard.press("Space") if help == "pause" else page.reload()
    for question, following in ((first, "[data-announce]"), (second, None)):
        answer_by_keys(page, question, faultless_reply(question, PROFILE))
        wait_for(page, following) if following else page.locator(".stats").wait_for()
    assert [seconds is None for seconds in times(database)] == [True, False]
