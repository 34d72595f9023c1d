"""The Lab in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.clipping import clipped_text

COMPILED_BY = 120_000  # milliseconds
OPEN_EVERY_PART = """document.querySelectorAll("details").forEach((part) => {
    part.removeAttribute("name");
    part.open = true;
})"""


@pytest.fixture(autouse=True)
def short_first_answer(monkeypatch):
    monkeypatch.setattr("upcard.app.features.lab.planning.routes.FIRST_ANSWER_ROUNDS", 4_000_000)


def run_example(page, name, rounds):
    page.goto(f"/lab/plan?example={name}")
    page.get_by_text("The run", exact=False).first.click()
    page.locator("[name=rounds]").fill(rounds)
    page.locator("[name=seed]").fill("1")
    page.get_by_role("button", name="Run this plan").click()


def test_the_lab_opens_on_the_answer_and_a_refused_form_keeps_its_text(phone, check_accessible):
    phone.goto("/lab")
    expect(phone.get_by_text("No amount will do")).to_be_visible(timeout=COMPILED_BY)
    assert not phone.evaluate("'Plotly' in window")
    phone.locator("summary", has_text="Bets").click()
    expect(phone.get_by_label("Ramp", exact=False).last).to_be_hidden()
    phone.get_by_label("How you bet").select_option("ramp")
    phone.locator("[name='bets.ramp']").fill("2-4")
    phone.get_by_role("button", name="Run this plan").click()
    expect(phone.get_by_role("alert").filter(has_text="not a step of a ramp")).to_be_visible()
    expect(phone.locator("[name='bets.ramp']")).to_have_value("2-4")
    check_accessible(phone)


def test_a_counter_runs_a_plan_fits_a_ramp_and_keeps_a_report(page, check_accessible, tmp_path):
    run_example(page, "six-deck-hi-lo", "4,000,000")
    page.wait_for_url("**/lab/simulation/1", timeout=COMPILED_BY)
    hourly = page.locator("#ramp-figures .stat-value").first
    before = page.locator(".answer").first.inner_text()
    expect(hourly).to_have_text(before)
    page.get_by_label("Bet at a count of +3").fill("200")
    expect(hourly).not_to_have_text(before)
    page.get_by_role("button", name="Find the best ramp").click()
    expect(page.get_by_text("pays most within that risk")).to_be_visible()
    page.get_by_role("button", name="Use these bets at my table").click()
    expect(page.get_by_role("row", name="Bankroll")).to_contain_text("$1,000 $20,000")
    check_accessible(page)
    page.get_by_label("Bet at a count of +3").fill("135")
    expect(page.get_by_text("Nothing is saved yet")).to_be_hidden()
    expect(page.get_by_text("pays most within that risk")).to_be_hidden()
    page.get_by_role("button", name="Make it my profile").click()
    expect(page.get_by_role("row", name="Bets")).to_contain_text("135 from +3")
    page.get_by_role("button", name="Save to my profile").click()
    page.get_by_role("link", name="Practise it at the table").click()
    page.go_back()
    expect(page.get_by_label("Bet at a count of +3")).to_have_value("135")
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("is back as it was")).to_be_visible()
    for menu in ("Run again", "Export", "Rename"):
        page.get_by_role("button", name=menu).click()
        page.locator(":popover-open").get_by_role("button", name="Close").click()
        expect(page.locator(":popover-open")).to_have_count(0)

    page.get_by_role("link", name="By count").click()
    expect(page.locator("[data-drawn]")).to_have_count(4, timeout=COMPILED_BY)
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as saving:
        page.get_by_role("link", name="A report to share").click()
    saving.value.save_as(tmp_path / "report.html")
    page.context.set_offline(True)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("[data-drawn] svg").first).to_be_visible(timeout=COMPILED_BY)


def test_the_ramp_follows_the_count_and_back_keeps_the_form(page):
    page.goto("/lab/plan?example=six-deck-hi-lo")
    count, ramp = (page.locator(f"[name='{name}']") for name in ("play.count", "bets.ramp"))
    page.locator("summary", has_text="Rules").first.click()
    page.get_by_label("Or type the rule line").fill("8D S17")
    page.locator("summary", has_text="index plays").click()
    count.select_option("ko")
    expect(ramp).to_have_value(re.compile("^-"), timeout=COMPILED_BY)
    fitted = ramp.input_value()
    page.get_by_text("The run", exact=False).first.click()
    page.locator("[name=rounds]").fill("20,000")
    page.get_by_role("button", name="Run this plan").click()
    page.wait_for_url("**/lab/simulation/1", timeout=COMPILED_BY)
    page.go_back()
    expect(page.locator("[name=rounds]")).to_have_value("20,000")
    expect(page.locator("[data-rule]").first).to_have_value("8D")
    expect(ramp).to_have_value(fitted)
    page.locator("summary", has_text="index plays").click()
    count.select_option("hi-lo")
    expect(ramp).to_have_value("1:2,2:4,3:8,4:12")
    expect(page.locator("[name='play.indices']")).to_have_value("i18")


def test_nothing_in_the_lab_is_cut_off_on_a_phone(phone):
    run_example(phone, "kelly-trips", "1,000,000")
    phone.wait_for_url("**/lab/simulation/1", timeout=COMPILED_BY)
    views = [f"simulation/1?view={view}" for view in ("trips", "ramp", "figures", "insurance")]
    for address in (*views, "runs", "plan", "study", "counts"):
        phone.goto(f"/lab/{address}", wait_until="networkidle")
        phone.evaluate(OPEN_EVERY_PART)
        assert not clipped_text(phone), address


def test_the_table_plays_on_during_a_run_and_stopping_keeps_a_partial_result(page):
    run_example(page, "martingale", "1e11")
    expect(page.get_by_text(re.compile("done, about"))).to_be_visible(timeout=COMPILED_BY)
    assert 'id="moves"' in page.request.get("/", timeout=COMPILED_BY).text()
    page.get_by_role("button", name="Stop").click()
    page.wait_for_url("**/lab/simulation/1")
    expect(page.get_by_text("Partial result")).to_be_visible()
    expect(page.get_by_text("Ruined")).to_be_visible()
