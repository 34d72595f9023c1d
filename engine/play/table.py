"""One shoe at the table: a seed and a list of moves, from which everything else follows."""

from collections import Counter
from collections.abc import Iterable
from copy import copy, deepcopy

from upcard.engine.counting.count import Working
from upcard.engine.errors import InputError
from upcard.engine.game.cards import ACE, RANKS, WrittenCard, rank_of
from upcard.engine.game.shoe import Shoe
from upcard.engine.game.shuffle import DealingShoe, keeps_its_shoe
from upcard.engine.play.moves import Deal, Move
from upcard.engine.play.profile import Profile
from upcard.engine.play.round import Decision, Round


class Table:
    """The same profile, seed, shoe `number` and moves always give the same cards and money."""

    def __init__(
        self, profile: Profile, seed: int, number: int = 0, moves: Iterable[Move] = ()
    ) -> None:
        self.profile, self.rules, self.seed, self.number = profile, profile.rules, seed, number
        self.shoe = DealingShoe(self.rules, seed, number)
        self.rounds: list[Round] = []
        self.moves: list[Move] = []
        self._cut_card, self._first_profile = profile.cut_card, profile
        for _ in range(profile.burn_cards if keeps_its_shoe(self.rules) else 0):
            self.shoe.draw()
        for move in moves:
            self.play(move)

    def play(self, move: Move) -> None:
        """Deal a round, or answer `decision`. A move that is not legal changes nothing."""
        if not isinstance(move, Deal):
            if not self.decision:
                raise InputError("No hand is in play. Deal first.")
            self.rounds[-1].choose(move)
        elif self.decision:
            raise InputError("Finish this hand first.")
        elif self.needs_shuffle:
            raise InputError("The cut card is out, so this shoe is over.")
        else:
            self._first_profile = self.first_profile
            self.rounds.append(Round(self.rules, self.shoe, move))
        self.moves.append(move)

    def continued(self, profile: Profile, moves: Iterable[Move]) -> "Table":
        """A copy that plays on from between rounds, for a profile with the same kind of shoe."""
        if self.decision:
            raise InputError("Finish this hand first.")
        table = copy(self)
        table.profile = table._first_profile = profile
        table.rounds, table.moves = [*self.rounds], [*self.moves]
        table.shoe = deepcopy(self.shoe, {id(self.rules): self.rules})
        for move in moves:
            table.play(move)
        return table

    def next_shoe(self) -> "Table":
        return Table(self.profile, self.seed, self.number + 1)

    @property
    def first_profile(self) -> Profile:
        """As it was at the first deal. `profile` may since have changed, but not its rules."""
        return self._first_profile if self.rounds else self.profile

    @property
    def decision(self) -> Decision | None:
        return self.rounds[-1].decision if self.rounds else None

    @property
    def cut_card_is_out(self) -> bool:
        return self.shoe.dealt >= self._cut_card

    @property
    def needs_shuffle(self) -> bool:
        return self.cut_card_is_out and not self.decision

    @property
    def discards(self) -> int:
        """The cards in the tray. The latest round's are still on the felt."""
        if not self.rounds:
            return self.shoe.dealt
        latest = self.rounds[-1]
        in_hands = sum(len(hand.cards) for seat in latest.seats for hand in seat.hands)
        return self.shoe.dealt - in_hands - len(latest.dealer)

    @property
    def shown(self) -> list[int]:
        """Every card that the player has seen since the shuffle, in order."""
        return [card for played in self.rounds for card in played.shown]

    @property
    def unseen(self) -> Shoe:
        """With the hole card, burn cards and face-down cards. It is empty if the shoe ran out."""
        full = Shoe.full(self.rules)
        if self.rules.is_infinite:
            return full
        if self.rules.flags.suit_bonuses and not self.shoe.ran_out:
            return Shoe.after_cards(self.rules, map(WrittenCard.of, self.shown))
        seen = Counter(map(rank_of, self.shown))
        return Shoe(tuple(0 if self.shoe.ran_out else full[rank] - seen[rank] for rank in RANKS))

    @property
    def cards_unseen(self) -> int:
        gone = 0 if self.rules.is_infinite else sum(len(played.shown) for played in self.rounds)
        return max(Shoe.full(self.rules).size - gone, 0)

    def working(self, steps_off: int = 0, for_bet: bool = False) -> Working:
        """The count now, by the profile's system, with the decks misjudged by `steps_off`."""
        shown, count = self.shown, self.profile.count
        aces = sum(rank_of(card) == ACE for card in shown) if for_bet else None
        running = count.running_count(self.rules, shown)
        return count.working(self.rules, running, self.cards_unseen, aces, steps_off)
