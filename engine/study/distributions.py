"""The spread of a study's rounds, as the histograms and quantiles that its plots need."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from upcard.engine.common.estimates import Values
from upcard.engine.study.findings import BettingWay, Columns, depth_band
from upcard.engine.study.study import Study

SCATTER_ROUNDS = 1500
QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
_PLACES = 6
_OUTLYING = 0.004  # the share of rounds at each end that an axis leaves off
_DENSITY_CELLS = 40
_EDGE_STEPS = np.array([1, 2, 2.5, 5, 10, 25, 50, 100, 1000]) / 1000
_MOST_BARS = 50
_NARROWEST = 1e-3


def study_distributions(study: Study, names: Sequence[str]) -> dict[str, Any]:
    """`names` are for perfect play, then for each system that has indices.

    All but the bankrolls come from the rounds that the study kept one by one.
    """
    kept, path = study.findings.kept, study.findings.path
    return {
        "rounds": len(kept["shoe"]),
        "gains": _gains(study, names),
        "histogram": _histogram(kept),
        "by_depth": _by_depth(study),
        "bankrolls": {
            "rounds": _listed(path["rounds"]),
            **{w: _bankroll(path, w) for w in BettingWay},
        },
    }


def _listed(values: Any) -> Any:
    return np.round(values, _PLACES).tolist()


def _span(values: Values) -> tuple[float, float]:
    low, high = np.quantile(values, [_OUTLYING, 1 - _OUTLYING]).tolist()
    margin = max((high - low) / _DENSITY_CELLS, _NARROWEST / 2)
    return low - margin, high + margin


def _gains(study: Study, names: Sequence[str]) -> dict[str, Any]:
    """Each strategy's gain over the chart against the chart's EV, on one pair of axes."""
    kept, basic = study.findings.kept, study.findings.kept["basic"]
    systems = (kept["systems"][:, number] for number in study.plan.with_indices)
    gains = [ev - basic for ev in (kept["perfect"], *systems)]
    spans = np.array([_span(gain) for gain in gains])
    across = np.linspace(*_span(basic), _DENSITY_CELLS + 1)
    up = np.linspace(spans.min(), spans.max(), _DENSITY_CELLS + 1)
    shares = kept["weight"] / kept["weight"].sum()
    return {
        "basic": _listed(basic[:SCATTER_ROUNDS]),
        "basic_bounds": _listed(across),
        "gain_bounds": _listed(up),
        "strategies": [
            {
                "name": name,
                "gain": _listed(gain[:SCATTER_ROUNDS]),
                "density": _listed(np.histogram2d(gain, basic, [up, across], weights=shares)[0]),
            }
            for name, gain in zip(names, gains, strict=True)
        ],
    }


def _histogram(kept: Columns) -> dict[str, Any]:
    low, high = _span(kept["perfect"])
    step = _EDGE_STEPS[(high - low <= _MOST_BARS * _EDGE_STEPS).argmax()]
    bounds = step * np.arange(np.floor(low / step), np.ceil(high / step) + 1)
    shares, _ = np.histogram(kept["perfect"], bounds, weights=kept["weight"] / kept["weight"].sum())
    return {"edges": _listed(bounds[1:] - step / 2), "shares": _listed(shares), "step": step.item()}


def _by_depth(study: Study) -> dict[str, Any]:
    kept = study.findings.kept
    band = depth_band(study.plan, kept["dealt"])
    bands = [band == level for level in np.unique(band)]
    quantiles = [
        np.quantile(kept["perfect"][b], QUANTILES, weights=kept["weight"][b], method="inverted_cdf")
        for b in bands
    ]
    dealt = [kept["dealt"][here].mean() for here in bands]
    return {"dealt": _listed(dealt), "quantiles": _listed(np.transpose(quantiles))}


def _bankroll(path: Columns, way: BettingWay) -> dict[str, Any]:
    """With the band, two standard deviations wide, that luck should mostly stay within."""
    expected, swing = path[f"{way}_expected"], 2 * np.sqrt(path[f"{way}_square"])
    lines = {"expected": expected, "actual": path[f"{way}_actual"]}
    lines |= {"low": expected - swing, "high": expected + swing}
    return {name: np.round(money, 2).tolist() for name, money in lines.items()}
