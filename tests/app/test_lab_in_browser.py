"""The Lab in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.clipping import clipped_text
from tests.support.short_lab import shorten_the_lab

COMPILED_BY = 120_000  # milliseconds
OPEN_EVERY_PART = """document.querySelectorAll("details").forEach((part) => {
    part.removeAttribute("name");
    part.open = true;
})"""


@pytest.fixture(autouse=True)
def short_deals(monkeypatch):
    shorten_the_lab(monkeypatch)


def run_example(page, name, rounds):
    page.goto(f"/lab/plan?example={name}")
    page.get_by_text("The run", exact=False).first.click()
    page.locator("[name=rounds]").fill(rounds)
    page.locator("[name=seed]").fill("1")
    page.get_by_role("button", name="Run this plan").click()


def test_simulate_opens_on_the_answer_and_a_refused_form_keeps_its_text(phone, check_accessible):
    phone.goto("/lab/simulate")
    expect(phone.get_by_text("No amount will do")).to_be_visible(timeout=COMPILED_BY)
    assert not phone.evaluate("'Plotly' in window")
    phone.locator("summary", has_text="Flat, a ramp").click()
    expect(phone.get_by_label("Ramp", exact=False).last).to_be_hidden()
    phone.get_by_label("How you bet").select_option("ramp")
    phone.locator("[name='bets.ramp']").fill("2-4")
    phone.get_by_role("button", name="Run this plan").click()
    expect(phone.get_by_role("alert").filter(has_text="not a step of a ramp")).to_be_visible()
    expect(phone.locator("[name='bets.ramp']")).to_have_value("2-4")
    check_accessible(phone)
    advanced = phone.locator("[data-advanced]")
    phone.get_by_label("How you bet").select_option("labouchere")
    phone.get_by_label("Line, in units").fill("x")
    advanced.locator("summary").click()
    phone.get_by_role("button", name="Run this plan").click()
    expect(phone.get_by_label("Line, in units")).to_be_visible()


def test_explores_figures_follow_a_slider_in_view_and_outlast_back(phone, check_accessible):
    phone.goto("/lab?bankroll=30000")
    hourly = phone.locator("[data-settled] .hourly .value")
    first = hourly.inner_text(timeout=COMPILED_BY)
    phone.get_by_label("Penetration", exact=True).press("End")
    phone.wait_for_url("**penetration=90*")
    deep = hourly.inner_text()
    assert float(deep.removeprefix("+\u2060$")) > float(first.removeprefix("+\u2060$"))
    phone.locator("#slide-entry").press("End")
    phone.wait_for_url(re.compile(r"entry=\d"))
    phone.mouse.wheel(0, 400)
    expect(hourly).to_be_in_viewport(ratio=1)
    check_accessible(phone)
    phone.go_back()
    expect(hourly).to_have_text(deep)
    expect(phone.locator("#slide-entry")).to_have_attribute("aria-valuetext", "Play every round")


def test_a_counter_runs_a_plan_fits_a_ramp_and_keeps_a_report(page, check_accessible, tmp_path):
    run_example(page, "six-deck-hi-lo", "1,000,000")
    page.wait_for_url("**/lab/simulation/1", timeout=COMPILED_BY)
    hourly = page.locator("#ramp-figures .stat-value").first
    before = page.locator(".answer").first.inner_text()
    expect(hourly).to_have_text(before)
    page.get_by_label("Bet at a count of +3").fill("200")
    expect(hourly).not_to_have_text(before)
    page.get_by_role("button", name="Find the best ramp").click()
    expect(page.get_by_text("pays most within that risk")).to_be_visible()
    page.locator("#ramp").get_by_role("button", name="Use in my profile").click()
    expect(page.get_by_role("row", name="Bankroll")).to_contain_text("$1,000 $20,000")
    check_accessible(page)
    page.get_by_label("Bet at a count of +3").fill("135")
    expect(page.get_by_text("Nothing is saved yet")).to_be_hidden()
    expect(page.get_by_text("pays most within that risk")).to_be_hidden()
    page.locator("#adopt").click()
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


@pytest.mark.usefixtures("blank_plots")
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
    expect(page.locator("[data-rule=Decks]")).to_have_value("8D")
    expect(ramp).to_have_value(fitted)
    page.locator("summary", has_text="index plays").click()
    count.select_option("hi-lo")
    expect(ramp).to_have_value("1:2,2:4,3:8,4:12")
    expect(page.locator("[name='play.indices']")).to_have_value("i18")


@pytest.mark.usefixtures("blank_plots")
def test_nothing_in_the_lab_is_cut_off_on_a_phone(phone):
    run_example(phone, "kelly-trips", "300,000")
    phone.wait_for_url("**/lab/simulation/1", timeout=COMPILED_BY)
    views = [f"simulation/1?view={view}" for view in ("trips", "ramp", "figures", "insurance")]
    for address in (*views, "runs", "plan", "study", "counts"):
        phone.goto(f"/lab/{address}", wait_until="networkidle")
        phone.evaluate(OPEN_EVERY_PART)
        assert not clipped_text(phone), address


@pytest.mark.usefixtures("blank_plots")
def test_the_table_plays_on_during_a_run_and_stopping_keeps_a_partial_result(page):
    run_example(page, "martingale", "1e11")
    expect(page.get_by_text(re.compile("done, about"))).to_be_visible(timeout=COMPILED_BY)
    assert 'id="moves"' in page.request.get("/", timeout=COMPILED_BY).text()
    page.get_by_role("button", name="Stop").click()
    page.wait_for_url("**/lab/simulation/1")
    expect(page.get_by_text("Partial result")).to_be_visible()
    expect(page.get_by_text("Ruined")).to_be_visible()
