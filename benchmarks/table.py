"""The table as a player meets it: start-up, click to updated page in Chromium, and memory.

python -m benchmarks.table [--clicks N] [--answers N]
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

import psutil
from playwright.sync_api import Browser

from benchmarks.launching import chromium, serving
from upcard.app.store.database import Database

# Standing on A,8 against a ten, 6D S17, by possibly-wrong/blackjack.
KNOWN_HAND, KNOWN_EV = "api/hand?cards=A,8&up=T&rules=S17", 0.063321
SETTINGS = {
    "alone, by the chart": {"goal": "basic", "other_players": 0, "spots": 1},
    "counting, full table": {"goal": "counting", "other_players": 6, "spots": 3, "checks": "never"},
}
THINKING_MS = 250  # long enough for the next round's edge to load between clicks

# Follows the marked play. Gives the times until the new table is laid out, and until it is painted.
TIMED_CLICK = """() => new Promise((resolve) => {
  const badges = [...document.querySelectorAll("#moves .badge")];
  const marked = badges.find((badge) => /chart|system/.test(badge.textContent))?.closest("button");
  const button = document.querySelector("#top-up") ?? marked ?? document.querySelector("#deal");
  const start = performance.now();
  const elapsed = () => performance.now() - start;
  document.addEventListener("htmx:afterSettle", function settled({ target }) {
    if (target.id !== "table") return;
    document.removeEventListener("htmx:afterSettle", settled);
    const updated = elapsed();
    requestAnimationFrame(() => setTimeout(() => resolve([updated, elapsed()])));
  });
  button.click();
})"""


class Server(NamedTuple):
    address: str
    process: psutil.Process
    first_page: float  # seconds from the start of the process
    priced_hand: float


@contextmanager
def started(folder: Path) -> Iterator[Server]:
    """The first start in a folder compiles the kernels, and later ones find them there."""
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(folder / "kernels")}
    start = time.perf_counter()
    with serving(folder / "data", environment) as (address, pid):
        page, first_page = urlopen(address).read(), time.perf_counter() - start
        if b'id="moves"' not in page:
            while urlopen(f"{address}ready").read():
                time.sleep(0.1)
            page = urlopen(address).read()
        priced_hand = time.perf_counter() - start
        ev = json.load(urlopen(address + KNOWN_HAND))["actions"]["stand"]["ev"]
        if abs(ev - KNOWN_EV) > 1e-6 or b'id="odds"' not in page:
            sys.exit(f"Wrong answer: the known hand is worth {KNOWN_EV}, not {ev}.")
        yield Server(address, psutil.Process(pid), first_page, priced_hand)


def time_clicks(browser: Browser, server: Server, database: Database, clicks: int) -> None:
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    for name, settings in SETTINGS.items():
        page.request.post(f"{server.address}table/main/options", form=settings)
        page.goto(server.address)
        first_turn, times = stored_turn(database), []
        for _ in range(clicks):
            page.wait_for_timeout(THINKING_MS)
            times.append(page.evaluate(TIMED_CLICK))
        if stored_turn(database) != first_turn + clicks:
            sys.exit("Wrong answer: some click was lost, or played twice.")
        for stage, column in zip(("updated", "painted"), zip(*times, strict=True), strict=True):
            cuts = statistics.quantiles(column, n=20)
            print(f"  {name}, {stage}: median {cuts[9]:.0f} ms, 95% under {cuts[18]:.0f} ms")
    page.close()


def stored_turn(database: Database) -> int:
    with database.read() as db:
        return json.loads(db.execute("SELECT state FROM games").fetchone()[0])["turn"]


def multiply_history(database: Database, answers: int) -> None:
    """Copy the shoes, rounds and answers played so far until there are this many answers."""
    with database.write() as db:
        copies = answers // db.execute("SELECT count(*) FROM answers").fetchone()[0]
        for table, key in (("shoes", "id"), ("rounds", "shoe"), ("answers", "uid")):
            columns = [row["name"] for row in db.execute(f"PRAGMA table_info({table})")]
            columns = [name for name in columns if (table, name) != ("answers", "id")]
            values = [f"n || '-' || {name}" if name in (key, "ref") else name for name in columns]
            db.execute(
                f"""WITH RECURSIVE copy (n) AS (SELECT 1 UNION SELECT n + 1 FROM copy WHERE n < ?)
                INSERT INTO {table} ({", ".join(columns)})
                SELECT {", ".join(values)} FROM copy, {table}""",
                [copies],
            )


def report(title: str, server: Server) -> None:
    print(f"{title}: a page in {server.first_page:.1f} s, a hand in {server.priced_hand:.1f} s")


def report_memory(server: Server) -> None:
    print(f"  memory: {server.process.memory_info().rss >> 20} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clicks", type=int, default=150)
    parser.add_argument("--answers", type=int, default=500_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with started(folder) as server:
            report("First start", server)
            report_memory(server)
        database = Database(folder / "data")
        with chromium() as browser:
            for title in ("Later start", f"With {arguments.answers:,} answers"):
                if title != "Later start":
                    multiply_history(database, arguments.answers)
                    database.close()
                with started(folder) as server:
                    report(title, server)
                    time_clicks(browser, server, database, arguments.clicks)
                    report_memory(server)


if __name__ == "__main__":
    main()
