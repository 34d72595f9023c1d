"""The Lab as a counter meets it in Chromium: a slider, a change of game, and a run to ±2%.

python -m benchmarks.lab [--public]
"""

import argparse
import re
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, expect

from benchmarks.launching import chromium, serving

COMPILED_BY = 600_000  # milliseconds
SLIDERS = ("penetration", "spread", "bankroll", "risk", "entry")
CHANGES = {"rules": "2D S17", "count": "zen", "others": "4"}
# The time from a slider's move until its figures are painted.
TIMED_MOVE = """([name, step]) => new Promise((resolve) => {
  const slider = document.getElementById(`slide-${name}`);
  const start = performance.now();
  document.getElementById("figures").addEventListener("htmx:afterSettle", () => {
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
  }, { once: true });
  slider.stepUp(step);
  slider.dispatchEvent(new Event("input", { bubbles: true }));
})"""


def hourly(text: str) -> tuple[float, float]:
    """The win and its margin, from a page's words."""
    value, margin = re.findall(r"[\d,]+\.\d\d", text)[:2]
    return float(value.replace(",", "")), float(margin.replace(",", ""))


def time_sliders(page: Page) -> None:
    steps = (1, 1, 1, 1, -1, -1, -1, -1)
    times = [page.evaluate(TIMED_MOVE, [name, step]) for name in SLIDERS for step in steps]
    slow = statistics.quantiles(times, n=20)[-1]
    print(f"A slider: {statistics.median(times):.0f} ms, and {slow:.0f} at the 95th percentile")


def time_changes(page: Page) -> None:
    page.locator("summary", has_text="Rules").first.click()
    for name, value in CHANGES.items():
        field, started = page.locator(f"[name={name}]"), time.perf_counter()
        if name == "rules":
            field.fill(value)
            field.blur()
        else:
            field.select_option(value)
        page.wait_for_selector(".takings:not([data-settled])")
        first = time.perf_counter() - started
        page.wait_for_selector("[data-settled]")
        settled = time.perf_counter() - started
        print(f"A change of {name}: figures in {first:.1f} s, settled in {settled:.1f} s")


def time_run(page: Page, address: str) -> None:
    page.goto(f"{address}lab/plan?example=six-deck-hi-lo")
    started = time.perf_counter()
    page.get_by_role("button", name="Run this plan").click()
    answer = page.locator(".key-answers p").first.inner_text()
    seconds, (value, margin) = time.perf_counter() - started, hourly(answer)
    assert margin <= 0.02 * value + 0.005, answer
    print(f"A six-deck counter's hour, {value:.2f} ± {margin:.2f}, from the click: {seconds:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--public", action="store_true", help="on a server of several processes")
    options = ["--public"] * parser.parse_args().public
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder), options=options) as (address, _),
        chromium() as browser,
    ):
        page = browser.new_page()
        page.set_default_timeout(COMPILED_BY)
        page.goto(f"{address}lab?bankroll=30000&spread=12")
        quick = hourly(page.locator("[data-settled] .hourly").inner_text())
        page.get_by_role("button", name="Run it in full").click()
        full = hourly(page.locator(".key-answers p").first.inner_text())
        assert abs(quick[0] - full[0]) < 2 * (quick[1] + full[1]), (quick, full)
        page.go_back()
        expect(page.locator("[data-settled]")).to_be_visible(timeout=COMPILED_BY)
        time_sliders(page)
        time_changes(page)
        time_run(page, address)


if __name__ == "__main__":
    main()
