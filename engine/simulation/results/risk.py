"""SCORE, N0 and risk of ruin, from a round's mean and variance. Amounts are in any one unit."""

import math
from dataclasses import dataclass

from upcard.engine.common.estimates import Z95, Z99


@dataclass(frozen=True)
class RiskFigures:
    """A game that does not win has no SCORE, N0 or sufficient bankroll, and its ruin is certain."""

    ev: float
    variance: float
    bankroll: float
    target_risk: float

    @property
    def wins(self) -> bool:
        return self.ev > 0 and self.variance > 0

    @property
    def di(self) -> float | None:
        return 1000 * self.ev / math.sqrt(self.variance) if self.variance else None

    @property
    def score(self) -> float | None:
        return 1e6 * self.ev**2 / self.variance if self.wins else None

    @property
    def n0(self) -> float | None:
        return self.variance / self.ev**2 if self.wins else None

    @property
    def rounds_to_clear_95(self) -> float | None:
        return self.n0 and Z95**2 * self.n0

    @property
    def rounds_to_clear_99(self) -> float | None:
        return self.n0 and Z99**2 * self.n0

    @property
    def risk_of_ruin(self) -> float:
        """An approximation for unlimited play, which is weak for small bankrolls."""
        return math.exp(-2 * self.bankroll * self.ev / self.variance) if self.wins else 1.0

    @property
    def bankroll_for_risk(self) -> float | None:
        return -math.log(self.target_risk) * self.variance / (2 * self.ev) if self.wins else None


FIGURES = (
    "di",
    "score",
    "n0",
    "rounds_to_clear_95",
    "rounds_to_clear_99",
    "risk_of_ruin",
    "bankroll_for_risk",
)
