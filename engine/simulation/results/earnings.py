"""What a plan wins, per round and per hour, and the risk that goes with it."""

from dataclasses import dataclass
from math import exp, log, sqrt

from upcard.engine.common.estimates import Z95, Z99, Estimate, rounds_for_precision
from upcard.engine.common.validation import Frozen
from upcard.engine.play.setup import Money
from upcard.engine.simulation.plan.plan import StoredPlan

FIGURES = (
    "di",
    "score",
    "n0",
    "rounds_to_clear_95",
    "rounds_to_clear_99",
    "risk_of_ruin",
    "bankroll_for_risk",
)

LOOSEST_MARGIN = 0.25  # as a share of a winning EV; any looser, and a bankroll could be a third out

Range = tuple[float | None, float | None]


class Precision(Frozen):
    precision: Money  # in money an hour


@dataclass(frozen=True)
class RiskFigures:
    """SCORE, N0 and risk of ruin, from a round's mean and variance. Amounts are in any one unit.

    A game that does not win has no SCORE, N0 or sufficient bankroll, and its ruin is certain.
    """

    ev: float
    variance: float
    bankroll: float
    target_risk: float

    @property
    def wins(self) -> bool:
        return self.ev > 0 and self.variance > 0

    @property
    def di(self) -> float | None:
        return 1000 * self.ev / sqrt(self.variance) if self.variance else None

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
        return exp(-2 * self.bankroll * self.ev / self.variance) if self.wins else 1.0

    @property
    def bankroll_for_risk(self) -> float | None:
        return -log(self.target_risk) * self.variance / (2 * self.ev) if self.wins else None


@dataclass(frozen=True)
class Earnings:
    """`ev` and `sd` are in units per round, watched rounds included."""

    ev: Estimate
    sd: Estimate
    plan: StoredPlan
    noise: float | None = None  # the EV's error times the root of the rounds; if None, the SD

    @property
    def ev_per_hour(self) -> Estimate:
        return self.ev.times(self.plan.rounds_per_hour)

    @property
    def sd_per_hour(self) -> Estimate:
        return self.sd.times(sqrt(self.plan.rounds_per_hour))

    @property
    def money_per_hour(self) -> Estimate:
        return self.ev_per_hour.times(self.plan.bets.unit)

    @property
    def money_sd_per_hour(self) -> Estimate:
        return self.sd_per_hour.times(self.plan.bets.unit)

    @property
    def wins(self) -> bool:
        return (self.ev.value or 0) > 0

    @property
    def is_too_short(self) -> bool:
        """Whether the EV is too loose for a verdict, a bankroll or a risk."""
        is_loose = self.wins and (self.ev.margin or 0) > LOOSEST_MARGIN * (self.ev.value or 0)
        return self.ev.may_be_zero or is_loose

    def figure(self, name: str) -> float | None:
        """One of `FIGURES`. The bankroll is in money."""
        return self._figure(name, self.ev.value)

    def range_of(self, name: str) -> Range | None:
        """The figure at the low end of the EV's 95% interval, and at the high end."""
        if (ends := self.ev.interval) is None:
            return None
        return self._figure(name, ends[0]), self._figure(name, ends[1])

    def rounds_for(self, precision: float) -> float | None:
        """The rounds that would give the money an hour to within `precision`, 95 times in 100."""
        per_round = precision / (self.plan.bets.unit * self.plan.rounds_per_hour)
        noise = self.noise or self.sd.value
        return noise and rounds_for_precision(noise, per_round)

    def _figure(self, name: str, ev: float | None) -> float | None:
        if ev is None or self.sd.value is None:
            return None
        unit, plan = self.plan.bets.unit, self.plan
        outlook = RiskFigures(ev * unit, (self.sd.value * unit) ** 2, plan.bankroll, plan.risk)
        figure: float | None = getattr(outlook, name)
        return figure
