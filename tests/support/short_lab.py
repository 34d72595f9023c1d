"""The Lab with short deals, for tests of its pages rather than of its figures."""

from upcard.engine.simulation import explore
from upcard.engine.simulation.advice import best_ramp, cover_prices, deep_deals
from upcard.engine.simulation.plan import pace
from upcard.engine.study import side_counting


def shorten_the_lab(patch):
    patch.setattr(best_ramp, "FITTING_ROUNDS", 300_000)
    patch.setattr(cover_prices, "ROUNDS", 50_000)
    patch.setattr(deep_deals, "PARTS", 2)
    patch.setattr(deep_deals, "PART_ROUNDS", 400_000)
    patch.setattr(explore, "BLOCK_ROUNDS", 50_000)
    patch.setattr(pace, "MOST_ROUNDS", 500_000)
    patch.setattr(side_counting, "ROUNDS", 4_000)
