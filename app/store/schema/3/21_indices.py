"""Profiles get the indices that suit their game, and runs keep the ones that they were made with.

In version 2, `i18` meant the numbers for a shoe in every game, and a game with no shoe to count
had indices too. Shoes, drills and answers hold their indices in full, so they stay as they are.
"""

import json
from dataclasses import asdict
from sqlite3 import Connection
from typing import Any

from pydantic import TypeAdapter

from upcard.app.store.stored_json import edit_objects
from upcard.engine.counting.count import Count
from upcard.engine.counting.notation import parse_count
from upcard.engine.game.rules import Rules
from upcard.engine.game.shuffle import keeps_its_shoe
from upcard.engine.strategy.index_sets.generate import made_for
from upcard.engine.strategy.index_sets.published import has_published_numbers, shoe_indices
from upcard.engine.strategy.index_sets.sources import refitted
from upcard.engine.strategy.indices import Indices, Source

COUNT, INDICES = TypeAdapter(Count), TypeAdapter(Indices)


def migrate(db: Connection) -> None:
    edit_objects(db, "profiles", "profile", _refit_profile)
    for column in ("plan", "result"):
        edit_objects(db, "runs", column, _write_out_indices, '%"i18"%')


def _refit_profile(profile: dict[str, Any]) -> None:
    if not {"rules", "count", "indices"} <= profile.keys():
        return
    rules, count = Rules.parse(profile["rules"]), COUNT.validate_python(profile["count"])
    source = profile["indices"]["source"]
    if source == Source.PUBLISHED or not keeps_its_shoe(rules):
        indices = INDICES.validate_json(json.dumps(profile["indices"]))
        profile["indices"] = INDICES.dump_python(refitted(indices, rules, count), mode="json")
    if source != Source.NONE:
        profile["indices"]["made_for"] = asdict(made_for(rules, count))


def _write_out_indices(plan: dict[str, Any]) -> None:
    play = plan.get("play")
    if not isinstance(play, dict) or play.get("indices") != Source.PUBLISHED:
        return
    rules = Rules.parse(plan["game"]["rules"])
    count = parse_count(play["count"]).judged(play["deck_estimate"], play["rounding"])
    if not (keeps_its_shoe(rules) and has_published_numbers(rules, count)):
        play["indices"] = INDICES.dump_python(shoe_indices(rules, count), mode="json")
