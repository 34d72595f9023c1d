"""Twenty tabs at once during a simulation: half share the table, and half each have a drill.

python -m benchmarks.tabs [--tabs N] [--clicks N]
"""

import argparse
import re
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import BrowserContext, Page

from benchmarks.launching import chromium, serving
from upcard.app.store.database import Database
from upcard.app.store.history.games import MAIN_GAME, load_game

PATIENCE_MS = 120_000
# It returns at once, so that every tab clicks at the same time. It keeps each drill question's id.
KEEP_CLICKING = """(clicks) => { window.clicked = (async () => {
  const questions = [];
  for (let n = 0; n < clicks; n++) {
    const next = "#play-decline, #play-stand, #deal, button[name=reply], a.onward";
    questions.push(document.querySelector("#stage [data-question]")?.dataset.question);
    await new Promise((resolve) => {
      document.addEventListener("htmx:afterSettle", function settled({ target }) {
        if (!["table", "stage"].includes(target.id)) return;
        document.removeEventListener("htmx:afterSettle", settled);
        setTimeout(resolve, 50 * Math.random());
      });
      document.querySelector(next).click();
    });
  }
  window.questions = questions.filter(Boolean);
})() }"""


def open_tab(context: BrowserContext, is_drill: bool) -> Page:
    page = context.new_page()
    drill = {"kind": "tags", "length": 200}
    page.goto(context.request.post("drills/runs", form=drill).url if is_drill else "")
    return page


def check(folder: Path, pages: list[Page]) -> str:
    with closing(Database(folder)) as database, database.read() as db:
        replies = {f"{run}/{n}" for run, n in db.execute("SELECT run, number FROM drill_replies")}
        asked = [page.evaluate("questions") for page in pages]
        assert replies == {question for questions in asked for question in questions}
        for page, questions in zip(pages, asked, strict=True):
            assert all(question.partition("/")[0] in page.url for question in questions)
        game = load_game(db, MAIN_GAME)
        rounds, won = db.execute("SELECT count(*), total(won) FROM rounds").fetchone()
        plays = db.execute("SELECT count(*) FROM answers WHERE origin = 'table'").fetchone()[0]
        assert game.state.turn == rounds + plays
        assert game.state.bankroll == game.profile.bankroll + won
    return f"{len(replies)} drill answers and {game.state.turn} turns at the table"


def play(context: BrowserContext, folder: Path, tabs: int, clicks: int) -> None:
    errors: list[str] = []
    context.set_default_timeout(PATIENCE_MS)
    context.on("console", lambda note: note.type == "error" and errors.append(note.text))
    context.on("weberror", lambda failure: errors.append(str(failure.error)))
    context.request.get("api/chart")  # which waits for the engine
    pages = [open_tab(context, is_drill=bool(number % 2)) for number in range(tabs)]
    panel = context.request.post("lab/runs", form={"rounds": 10**11}).text()
    job = re.search(r"jobs/\w+", panel)[0]
    while "% done" not in context.request.get(job).text():
        pages[0].wait_for_timeout(200)
    for page in pages:
        page.evaluate(KEEP_CLICKING, clicks)
    for page in pages:
        page.wait_for_function("() => window.questions", polling=200)
    assert "% done" in context.request.get(job).text()
    assert not errors, errors
    print(f"No error and no crossed state: {check(folder, pages)}, from {tabs} tabs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tabs", type=int, default=20)
    parser.add_argument("--clicks", type=int, default=20)
    arguments = parser.parse_args()
    with (
        TemporaryDirectory() as folder,
        serving(Path(folder)) as (address, _),
        chromium() as browser,
    ):
        context = browser.new_context(base_url=address, reduced_motion="reduce")
        play(context, Path(folder), arguments.tabs, arguments.clicks)


if __name__ == "__main__":
    main()
