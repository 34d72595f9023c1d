"""A released run that tried every action keeps each sum with its hand."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np

from upcard.app.store.database import FILE_NAME, Database
from upcard.engine.game.actions import Action
from upcard.engine.simulation.results.decisions import tried_cells
from upcard.engine.simulation.results.result import Result

SAVED = Path(__file__).parents[1] / "data/schema_2/upcard.sqlite3.gz"
# By two cards or more, kind of hand, total or rank, upcard, count, action, and kind of sum.
RELEASED_SHAPE = (2, 3, 22, 11, 33, 5, 3)
HANDS = {
    ("hard 4", True): (0, 0, 4),
    ("hard 16", False): (1, 0, 16),
    ("soft 12", True): (0, 1, 12),
    ("soft 21", False): (1, 1, 21),
    ("pair A", True): (0, 2, 1),
    ("pair T", True): (0, 2, 10),
}


def test_each_hand_keeps_its_trials(tmp_path):
    path = tmp_path / FILE_NAME
    path.write_bytes(gzip.decompress(SAVED.read_bytes()))
    query, trials = "SELECT result FROM runs WHERE id = 1", range(1, len(HANDS) + 1)
    with closing(sqlite3.connect(path)) as old, old:
        data = json.loads(old.execute(query).fetchone()[0])
        cells = [(*hand, 9, 18, Action.STAND, 0) for hand in HANDS.values()]
        places = [int(np.ravel_multi_index(cell, RELEASED_SHAPE)) for cell in cells]
        data["plan"]["try_every_action"], data["tally"]["trials"] = True, [places, list(trials)]
        old.execute("UPDATE runs SET result = ? WHERE id = 1", [json.dumps(data)])
    with closing(Database(tmp_path)) as database, database.read() as db:
        found = tried_cells(Result.from_data(json.loads(db.execute(query).fetchone()[0])))
    assert {(cell.upcard, cell.counts[0].at_count) for cell in found} == {(9, 2)}
    by_hand = {(str(cell.row), cell.two_cards): cell.counts[0].trials for cell in found}
    assert by_hand == dict(zip(HANDS, trials, strict=True))
