"""The table's controls that lie outside its form of moves, pressed in a real browser."""

from functools import partial

import pytest
from playwright.sync_api import expect

from tests.app.test_table_browser import after_turn, press
from tests.support.stacked import game_with, profile_for, store, stored


@pytest.fixture
def between_rounds(page, database):
    """A counter who may peek, and is short of the ramp's top bet, after winning 10."""
    profile = profile_for(goal="counting", bankroll=60)
    store(database, game_with("TT", "T9", profile=profile, running_count="peek", checks="never"))
    page.goto("/")
    press(page, "s")
    expect(page.locator("#top-up")).to_be_visible()
    return page


def test_the_options_add_money_and_start_again(between_rounds, database):
    page = between_rounds
    add, restart = "Add play money", "New shoe and tally"
    presses = [(add, "130"), (restart, "60"), (add, "120"), (restart, "60")]
    for (name, money), by_key in zip(presses, (False, False, True, True), strict=True):
        page.get_by_role("button", name="Options").click()
        button = page.get_by_role("button", name=name)
        after_turn(page, partial(button.press, "Enter") if by_key else button.click)
        expect(page.locator("#options")).to_be_hidden()
        expect(page.locator("#bankroll")).to_have_text(f"${money}")
    assert stored(database).state.tally.rounds == 0


def test_in_mid_hand_the_options_say_why_a_new_shoe_must_wait(page, database):
    store(database, game_with("TT", "T9"))
    page.goto("/")
    page.get_by_role("button", name="Options").click()
    expect(page.get_by_role("button", name="New shoe and tally")).to_be_disabled()
    expect(page.locator("#options")).to_contain_text("Finish this hand")


def test_enter_in_the_bet_field_deals(between_rounds, database):
    between_rounds.locator("#bet").fill("15")
    press(between_rounds, "Enter")
    assert stored(database).state.record.bets == (15,)


def test_the_chosen_bet_outlasts_a_peek_more_money_and_an_option(between_rounds, database):
    page = between_rounds
    page.get_by_role("button", name="Add $25").click()
    page.get_by_role("button", name="Peek at the running").click()
    expect(page.locator(".readouts dd").nth(1)).to_have_text("−3")
    after_turn(page, page.locator("#top-up").click)
    with page.expect_response("**/options"):
        page.get_by_label("Quiz", exact=True).click()
    expect(page.locator("#game .htmx-request, .htmx-added")).to_have_count(0)
    expect(page.locator("#bet")).to_have_value("35")
    press(page, " ")
    assert stored(database).state.record.bets == (35,)


def test_a_request_without_a_move_is_refused_in_words(client):
    client.get("/")
    assert "not a move" in client.post("/table/main/move", data={"turn": 1}).text


def test_the_tray_and_the_odds_close_by_a_button(phone, database):
    store(database, game_with("TT", "T9"))
    phone.goto("/")
    for opener, popover in (("#open-tray", "#tray"), ("#open-side", "#side")):
        phone.locator(opener).click()
        phone.locator(popover).get_by_role("button", name="Close").click()
        expect(phone.locator(popover)).to_be_hidden()
