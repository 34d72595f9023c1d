import re
from pathlib import Path

import pytest

from upcard import engine

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_library_example_prints_what_it_says(capsys):
    example = re.search(r"```python\n(.*?)```", PAGES[0].read_text("utf-8"), re.DOTALL)[1]
    exec(example, {})
    assert capsys.readouterr().out == example.rpartition("# ")[2] == "stand 0.063321\n"


def test_the_librarys_names_are_all_there():
    """Programs written for the first release import these."""
    released = {"Action", "Hand", "InputError", "Rules", "Shoe", "ShoeTooShortError"}
    released |= {"basic_chart", "basic_edge", "perfect_edge", "price_hand"}
    assert released <= {getattr(engine, name).__name__ for name in engine.__all__}


def test_the_librarys_chart_and_edges_are_used_as_in_the_first_release():
    rules = engine.Rules.parse("6D S17")
    chart, full = engine.basic_chart(rules), engine.Shoe.full(rules)
    assert chart.hard[11][6].actions[0] == chart.soft[18][6].actions[0] == engine.Action.DOUBLE
    assert chart.play(engine.Hand.parse("8,8"), 6, list(engine.Action)) == engine.Action.SPLIT
    assert engine.perfect_edge(full, rules) == pytest.approx(-0.004029, abs=1e-6)
    assert engine.basic_edge(full, rules) == pytest.approx(-0.00406, abs=1e-5)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
