"""What to study: a game, the systems to price in it, and how many shoes."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from upcard.engine.common.fields import Whole
from upcard.engine.common.validation import Frozen, checked
from upcard.engine.counting.count import Count
from upcard.engine.counting.presets import HI_LO
from upcard.engine.errors import InputError
from upcard.engine.game.shuffle import new_seed
from upcard.engine.odds.splits import MAX_STRATEGIES
from upcard.engine.play.profile import Bets
from upcard.engine.play.setup import Money, Setup
from upcard.engine.simulation.plan.plan import Seed
from upcard.engine.strategy.index_sets.published import check_is_blackjack
from upcard.engine.strategy.indices import NO_INDICES, Indices, Source

DEFAULT_SHOES = 2000
DEFAULT_PER_SHOE = 2
MAX_SHOES = 100_000_000
MAX_PER_SHOE = 1000
MAX_SYSTEMS = MAX_STRATEGIES - 2  # the chart and perfect play are always priced


class CountingSystem(Frozen):
    count: Count = HI_LO
    indices: Indices = NO_INDICES
    label: str = ""  # to tell one set of own indices from another, such as a file's name
    bets: Bets | None = None  # its own best, when systems are compared like with like


class StudyPlan(Setup):
    """One player on one spot, with no burn card. The first system is the player's own."""

    bets: Bets = Bets()  # the player's own, which follow the first system's count
    systems: tuple[CountingSystem, ...] = (CountingSystem(),)
    shoes: Whole = Field(default=DEFAULT_SHOES, ge=1, le=MAX_SHOES)
    # The rounds priced in each shoe; None for all of them.
    per_shoe: Annotated[Whole, Field(ge=1, le=MAX_PER_SHOE)] | None = DEFAULT_PER_SHOE
    seed: Seed = Field(default_factory=new_seed)
    spread: float | None = None  # that the systems' own bets were fitted within
    edge_multiple: Money = 10_000  # a bet by exact edge is this times the edge
    minimum_bet: Money = 10
    burn_cards: Literal[0] = 0
    other_players: Literal[0] = 0

    @model_validator(mode="after")
    def _follows_its_first_system(self) -> Self:
        check_system_count(len(self.systems))
        if any(system.indices.source == Source.PUBLISHED for system in self.systems):
            check_is_blackjack(self.rules)
        object.__setattr__(self, "count", self.systems[0].count)
        object.__setattr__(self, "indices", self.systems[0].indices)
        return self

    @classmethod
    def of(cls, **values: Any) -> "StudyPlan":
        """A checked plan. Numbers may be text, as people type them."""
        return checked(cls, values)

    def to_data(self) -> dict[str, Any]:
        """For JSON, and back through `of`."""
        unused = Setup.model_fields.keys() - {"rules", "penetration", "bets"}
        return self.model_dump(mode="json", exclude=unused)

    @property
    def compared_bets(self) -> list[Bets]:
        """Each system's own bets, or none unless they are compared like with like."""
        found = [system.bets for system in self.systems if system.bets]
        return found if len(found) == len(self.systems) else []

    @property
    def with_indices(self) -> list[int]:
        """The numbers of the systems that were given indices. The rest only follow the chart."""
        return [n for n, system in enumerate(self.systems) if system.indices.source != Source.NONE]


def check_system_count(systems: int) -> None:
    if not 1 <= systems <= MAX_SYSTEMS:
        raise InputError(f"A study compares 1 to {MAX_SYSTEMS} systems, not {systems}.")
