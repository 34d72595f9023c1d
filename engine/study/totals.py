"""Weighted means over rounds, with errors from whole shoes, in memory that does not grow."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import isfinite, sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from upcard.engine.common.estimates import UNDEFINED, Estimate

Means = Mapping[str, Any]
Formula = Callable[[Means], Any]

_TINY_STEP = 1e-30
_ROUNDING_NOISE = 1e-13


@dataclass(frozen=True)
class ShoeTotals:
    """Each shoe has a weighted total of every named column. Kept are the sums of those totals
    over shoes, and the sums of their products. The weights themselves come first."""

    names: tuple[str, ...]
    rounds: int
    shoes: int
    sums: NDArray[np.float64]
    products: NDArray[np.float64]

    @classmethod
    def of(
        cls, shoe: ArrayLike, weight: ArrayLike, columns: Mapping[str, ArrayLike]
    ) -> "ShoeTotals":
        """From arrays with one entry for each round. A shoe's rounds must all come in one call."""
        weights = np.asarray(weight, np.float64)
        weighted = weights[:, None] * np.column_stack([np.ones(len(weights)), *columns.values()])
        numbers, place = np.unique(shoe, return_inverse=True)
        by_shoe = np.zeros((len(numbers), weighted.shape[1]))
        np.add.at(by_shoe, place, weighted)
        return cls(tuple(columns), len(weights), len(numbers), by_shoe.sum(0), by_shoe.T @ by_shoe)

    def __add__(self, other: "ShoeTotals") -> "ShoeTotals":
        counts = self.rounds + other.rounds, self.shoes + other.shoes
        return ShoeTotals(
            self.names, *counts, self.sums + other.sums, self.products + other.products
        )

    @property
    def weight(self) -> float:
        """The number of dealt rounds that these stand for."""
        return float(self.sums[0])

    def mean(self, name: str) -> Estimate:
        return self.estimate(lambda means: means[name])

    def estimate(self, formula: Formula) -> Estimate:
        """Any arithmetic on the means, with the error of its linear part over whole shoes.

        The slopes come from a tiny imaginary step in each total, which has no rounding error.
        """
        with np.errstate(all="ignore"):
            value = float(formula(self._means(self.sums)))
            stepped = self.sums[:, None] + 1j * _TINY_STEP * np.eye(len(self.sums))
            slopes = formula(self._means(stepped)).imag / _TINY_STEP
        if not isfinite(value):
            return UNDEFINED
        if self.shoes < 2 or not np.isfinite(slopes).all():
            return Estimate(value, None)
        # Scaling every total changes no mean, so the shoes' linear parts already sum to zero.
        variance = slopes @ self.products @ slopes
        if variance < _ROUNDING_NOISE * (abs(slopes) @ abs(self.products) @ abs(slopes)):
            return Estimate(value, 0.0)
        return Estimate(value, sqrt(variance * self.shoes / (self.shoes - 1)))

    def _means(self, sums: NDArray[Any]) -> Means:
        return dict(zip(self.names, sums[1:] / sums[0], strict=True))
