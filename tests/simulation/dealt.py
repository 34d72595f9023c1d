"""The simulator's rounds, one by one, and rounds made up for the betting kernels."""

from dataclasses import replace

import numpy as np

from upcard.engine.simulation.block import BlockPlayer
from upcard.engine.simulation.kernel_inputs import betting_of, trip_terms
from upcard.engine.simulation.kernels.betting import TRIP, play_trips
from upcard.engine.simulation.kernels.records import OUTCOME, PLAYED, ROUND, as_record
from upcard.engine.simulation.kernels.sums import RoundSums
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.results.result import Result


def dealt_rounds(plan, rounds, seed=1):
    """The entries and results of a run's first rounds."""
    batches = BlockPlayer.of(plan, seed).batches(0, rounds, RoundSums.empty())
    copies = [(entries.copy(), results.copy()) for entries, results in batches]
    return tuple(np.concatenate(part) for part in zip(*copies, strict=True))


def over_seeds(plan, seeds):
    """A run of one block for each seed, with the plan's tables built once."""
    player, rest = BlockPlayer.of(plan, 0), {"partial": False, "seconds": 0, "fan": {}}
    for seed in range(seeds):
        sums = replace(player, seed=seed)(0).sums
        yield Result(plan=plan, sums=sums, kelly_edges={}, **rest)


def trip_through(results, counts=0, **values):
    """The bets in money, and the trip's end, when rounds of one shoe win these many bets."""
    plan = Plan.of(**{"trip": {}, "game": {"unit": 1}, **values})
    entries, outcomes = np.zeros(len(results), ROUND), np.zeros(len(results), OUTCOME)
    entries["status"], entries["spots"], entries["count"] = PLAYED, 1, counts
    terms, trips = trip_terms(plan, plan.trip, 1), np.zeros(1, TRIP)
    outcomes["ticks"], trips["last_shoe"] = np.array(results) * terms.ticks, -1
    edges = plan.kelly.edge if isinstance(plan.kelly.edge, dict) else {}
    play_trips(
        as_record(betting_of(plan, edges)), terms, trips, entries, outcomes, np.zeros((0, 2))
    )
    return (entries["bet"][entries["status"] == PLAYED] / 100).tolist(), trips[0]
