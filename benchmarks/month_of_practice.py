"""A SIMULATED learner, not a person: a month of Today's practice against as many other questions.

Run: python -m benchmarks.month_of_practice [--learners 10] [--days 30]
"""

import argparse
from math import sqrt
from statistics import fmean, stdev

from scipy.stats import t

from tests.support.forgetful_learner import PROFILE, hourly_losses


def with_margin(values: list[float]) -> str:
    margin = t.ppf(0.975, len(values) - 1) * stdev(values) / sqrt(len(values))
    return f"{fmean(values):6.2f} ± {margin:.2f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=10)
    parser.add_argument("--days", type=int, default=30)
    options = parser.parse_args()
    losses = [hourly_losses(seed, options.days) for seed in range(options.learners)]
    print(f"{options.learners} simulated learners, after {options.days} days. {PROFILE.rules}.")
    print("Money an hour lost to mistakes, at 100 bets of 10, with 95% margins over the learners:")
    for way in losses[0]:
        more = with_margin([each[way] - each["Today's practice"] for each in losses])
        beside = "" if way == "Today's practice" else f"   more than Today's practice by {more}"
        print(f"  {way:22}{with_margin([each[way] for each in losses])}{beside}")
