"""Each profile's play money. One purse is on the table, and the others are put aside."""

from dataclasses import dataclass, field

from upcard.engine.play.profile import Profile

_NOBODY = ""  # no profile can have this name


@dataclass(frozen=True)
class Purse:
    money: float
    filled_to: float  # the profile's bankroll then: saving another one refills the purse


@dataclass
class Purses:
    """Profiles go by name. The money that is on the table is the game's `bankroll`."""

    owner: str | None = None  # of the purse on the table, once it is claimed
    filled_to: float = 0.0
    aside: dict[str, Purse] = field(default_factory=dict)

    def claim(self, profile: Profile) -> None:
        """Money that has no owner yet becomes this profile's, as it stands."""
        if self.owner is None:
            self.owner, self.filled_to = profile.name, profile.bankroll

    def swap(self, money: float, profile: Profile) -> float:
        """Put the table's `money` aside for its owner, and return this profile's."""
        if self.owner:
            self.aside[self.owner] = Purse(money, self.filled_to)
        taken = self.aside.pop(profile.name, Purse(profile.bankroll, profile.bankroll))
        self.owner, self.filled_to = profile.name, taken.filled_to
        return taken.money

    def rename(self, old: str, new: str) -> None:
        if self.owner == old:
            self.owner = new
        elif old in self.aside:
            self.aside[new] = self.aside.pop(old)

    def drop(self, name: str) -> None:
        """A hand that it has bet on is still played out."""
        self.aside.pop(name, None)
        if self.owner == name:
            self.owner = _NOBODY
