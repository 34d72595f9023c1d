import csv
import io
import json

import pytest
from click.testing import CliRunner

from upcard.app.cli import main
from upcard.engine.study.open_data import DATA_SETS


def data(*arguments):
    result = CliRunner().invoke(main, ["data", *arguments])
    assert result.exit_code == 0, result.output
    return result.stdout


def row_of(name, rules, **key):
    rows = json.loads(data(name, "--rules", rules, "--json"))["rows"]
    [row] = [row for row in rows if key.items() <= row.items()]
    return row


@pytest.mark.slow
@pytest.mark.parametrize("name", DATA_SETS)
def test_the_page_and_the_command_give_the_same_csv_and_json(client, name):
    as_json = json.loads(data(name, "--json"))
    assert client.get(f"/method/data/{name}.json").json == as_json
    download = client.get(f"/method/data/{name}.csv")
    assert "attachment" in download.headers["Content-Disposition"]
    assert download.text.splitlines() == data(name).splitlines()
    for line, row in zip(csv.DictReader(io.StringIO(download.text)), as_json["rows"], strict=True):
        assert line["rules"] == as_json["rules"]
        assert all(line[key] == ("" if value is None else str(value)) for key, value in row.items())


@pytest.mark.slow
def test_the_tables_hold_known_values():
    assert row_of("chart", "6D S17 LS", hand="hard 16", up="T")["play"] == "surrender"
    assert row_of("chart", "6D S17 LS", hand="soft 19", up="5")["hits_from_cards"] is None
    assert row_of("chart", "CHARLIE6", hand="soft 19", up="5")["hits_from_cards"] == 5
    hit = row_of("actions", "6D S17", first="A", second="8", up="T", action="hit")
    assert (hit["ev"], hit["best"]) == (pytest.approx(-0.087616, abs=5.1e-7), False)
    assert row_of("dealer", "INF ENHC", up="A")["blackjack"] == pytest.approx(4 / 13)
    s17 = row_of("house-edges", "6D H17", change="S17")
    assert s17["house_edge_perfect"] == pytest.approx(0.004028702361)
    assert row_of("removal", "6D S17 SP2", rank="5")["edge"] == pytest.approx(0.001246, abs=5.1e-7)
    assert row_of("indices", "6D H17", hand="insurance")["index"] == 3


def test_a_file_is_json_if_its_name_says_so(tmp_path):
    data("dealer", "--output", str(tmp_path / "dealer.json"))
    assert len(json.loads((tmp_path / "dealer.json").read_text())["rows"]) == 10


@pytest.mark.slow
def test_own_tags_do_not_run_as_a_formula():
    rows = csv.DictReader(io.StringIO(data("indices", "--count", "-1 1 1 1 1 1 0.5 0 -0.5 -1")))
    assert next(rows)["count"].startswith("'-1")


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("nothing.csv", "not a data set"),
        ("chart.csv?rules=9D", "not a rule"),
        ("indices.json?rules=INF", "no count"),
    ],
)
def test_bad_requests_name_their_cause(client, path, cause):
    response = client.get(f"/method/data/{path}")
    assert response.status_code == 400
    assert cause in response.text
