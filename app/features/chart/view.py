"""What `chart/_plays.html` needs."""

from typing import Any

from upcard.app.features.chart.words import cell_tooltip
from upcard.engine.counting.count import Count
from upcard.engine.game.rules import Rules
from upcard.engine.strategy.grid import chart_grid, unlike_blackjack
from upcard.engine.strategy.indices import Indices


def plays_view(
    rules: Rules,
    count: Count,
    indices: Indices,
    true_count: float | None = None,
    marks_differences: bool = False,
) -> dict[str, Any]:
    grid = chart_grid(rules, indices, true_count)
    return {
        "rules": rules,
        "count": count,
        "indices": indices,
        "true_count": true_count,
        "grid": grid,
        "cell_tooltip": cell_tooltip,
        "marking": {"differences": 1} if marks_differences else {},
        "unlike": unlike_blackjack(rules) if marks_differences else {},
        "deviations": sum(entry.deviates for entry in grid.values()),
    }
