"""A run that can be read at any shallower penetration, and with any bets."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from upcard.engine.common.blocks import Merged, Runner, run_blocks
from upcard.engine.common.estimates import Values
from upcard.engine.game.shuffle import new_seed
from upcard.engine.simulation.block import BlockPlayer
from upcard.engine.simulation.kernel_inputs import scales_of
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.results.exploration import Exploration
from upcard.engine.simulation.run import simulate

BATCHES = 32
BLOCK_ROUNDS = 500_000
_PAIRED_ROUNDS = 200_000  # these give the covariance of two spots to about 0.01

Batches = tuple[Values, ...]


@dataclass(frozen=True)
class _BatchPlayer:
    player: BlockPlayer

    def __call__(self, block: int) -> Batches:
        return (self.player(block).sums.by_start,)


def explore(
    plan: Plan,
    runner: Runner | None = None,
    on_partial: Callable[[Exploration], None] = lambda so_far: None,
) -> Exploration:
    """Deal `plan.rounds` of its game and play to its penetration. Its bets are set aside."""
    runner = runner or Runner()
    plan = plan.changed(
        seed=new_seed() if plan.seed is None else plan.seed,
        game={"spots": 1, "spots_by_count": "flat", "table_minimum": None, "table_maximum": None},
        **dict.fromkeys(("bets", "kelly", "back_counting", "cover", "trip")),
        **dict.fromkeys(("precision", "relative_precision")),
        try_every_action=False,
    )
    covariance = _covariance(plan, replace(runner, on_progress=lambda progress: None))
    bands = -(-plan.cut_card // scales_of(plan).start_band)
    player = replace(BlockPlayer.of(plan, plan.seed or 0), block_rounds=BLOCK_ROUNDS, starts=bands)

    def found(merged: Merged[Batches]) -> Exploration:
        kept = {"partial": merged.partial, "seconds": merged.seconds, "covariance": covariance}
        return Exploration(plan=plan, batches=merged.value, **kept)  # type: ignore[arg-type]

    work, blocks = _BatchPlayer(player), player.blocks
    return found(run_blocks(work, blocks, _merged, runner, lambda now: on_partial(found(now))))


def _merged(batches: Batches, block: Batches) -> Batches:
    """Once there are enough batches, each block joins the one that has waited longest."""
    if len(batches) < BATCHES:
        return batches + block
    return (*batches[1:], batches[0] + block[0])


def _covariance(plan: Plan, runner: Runner) -> float:
    plan = plan.changed(rounds=min(plan.rounds, _PAIRED_ROUNDS), remove_luck=False)
    runs = (simulate(plan.changed(game={"spots": spots}), runner) for spots in (1, 2))
    one, two = ((run.earnings.sd.value or 0) ** 2 for run in runs)
    return two / 2 - one
