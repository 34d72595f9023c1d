"""A game's edge when it is dealt to the cut card, which no fresh-shoe figure gives."""

from functools import lru_cache

from upcard.engine.common.estimates import Estimate
from upcard.engine.game.rules import Rules
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.run import simulate

ROUNDS = 60_000_000  # a standard error of about 0.015 points, in a second or so
SEED = 21


@lru_cache(maxsize=64)
def cut_card_edge(rules: Rules, penetration: float, rounds: int = ROUNDS) -> Estimate:
    """The EV of a round for one player with flat bets and the chart. `penetration` is in %."""
    game = {"rules": rules, "penetration": penetration}
    return simulate(Plan.of(rounds=rounds, seed=SEED, game=game)).earnings.ev
