"""Explorations that are dealt a part at a time, so that a first answer comes soon and sharpens.

Each part has a fixed seed, so a game gives the same figures in any process, and at any visit.
"""

import json
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from upcard.engine.common.blocks import Runner
from upcard.engine.simulation.explore import explore
from upcard.engine.simulation.plan.pace import rounds_for_seats
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.results.exploration import Exploration

PARTS, PART_ROUNDS = 6, 4_000_000  # for one seat
DEEPEST = 90  # %, unless a plan goes deeper
GAMES_KEPT = 12  # each takes under 10 MB
_BATCHES = 16
_SEED = 3131
_TABLE = ("rules", "burn_cards", "other_players")


class DeepDeal(NamedTuple):
    exploration: Exploration
    parts: int

    @property
    def is_settled(self) -> bool:
        return self.parts >= PARTS


def deep_deal(plan: Plan, runner: Runner, sharpen: bool = False) -> DeepDeal:
    """What has been dealt of the plan's game, count and play; with `sharpen`, one part more."""
    keys = plan.to_data()
    game = {key: keys["game"][key] for key in _TABLE}
    game["penetration"] = DEEPEST if plan.penetration <= DEEPEST else 100
    dealing = {"game": game, "play": keys["play"], "rounds": rounds_for_seats(plan, PART_ROUNDS)}
    kept = _shelf(json.dumps(dealing))
    so_far = kept[0] if kept else None
    if so_far and (so_far.is_settled or not sharpen):
        return so_far
    parts = so_far.parts if so_far else 0
    part = explore(Plan.of(**dealing, seed=_SEED + parts), runner)
    if so_far:
        batches = so_far.exploration.batches + part.batches
        part = replace(
            part,
            batches=tuple(
                sum(batches[n + _BATCHES :: _BATCHES], first)
                for n, first in enumerate(batches[:_BATCHES])
            ),
            covariance=(so_far.exploration.covariance * parts + part.covariance) / (parts + 1),
        )
    deal = DeepDeal(part, parts + 1)
    if not kept or kept[0].parts < deal.parts:  # else another request was quicker
        kept[:] = [deal]
    return deal


@lru_cache(maxsize=GAMES_KEPT)
def _shelf(key: str) -> list[DeepDeal]:
    """A place for the sharpest deal of one game."""
    return []
