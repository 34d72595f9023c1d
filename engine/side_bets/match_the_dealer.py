"""Match the Dealer: each of the player's two cards is paid if it has the upcard's face."""

from upcard.engine.game.deck import SPANISH_DECK
from upcard.engine.game.rules import Rules
from upcard.engine.side_bets.bet import FACE, Holds, Pays, SideBet, alike
from upcard.engine.side_bets.draws import Codes

_SPANISH_PAYS = (9, 4)
# How many suited and unsuited matches each outcome has.
_MATCHES = {
    "two suited": (2, 0),
    "suited and unsuited": (1, 1),
    "suited": (1, 0),
    "two unsuited": (0, 2),
    "unsuited": (0, 1),
}


class MatchTheDealer(SideBet):
    key, name = "match-the-dealer", "Match the Dealer"
    outcomes = tuple(_MATCHES)
    presets = ((11, 4), (12, 4), (19, 4), (14, 3), _SPANISH_PAYS, (12, 3))

    @property
    def lines(self) -> tuple[str, ...]:
        return ("suited", "unsuited")

    def usual_pays(self, rules: Rules) -> Pays:
        return _SPANISH_PAYS if rules.deck == SPANISH_DECK else self.presets[0]

    def outcome_pays(self, pays: Pays) -> Pays:
        """A match that pays −1 is as no match: it takes nothing from the other card's."""
        matched = ([pays[0]] * same + [pays[1]] * other for same, other in _MATCHES.values())
        return tuple(sum(max(pay, 0) for pay in each) or max(each) for each in matched)

    def wins(self, *cards: Codes) -> list[Holds]:
        *own, upcard = cards
        suited = sum(card == upcard for card in own)
        unsuited = sum(alike(FACE, card, upcard) for card in own) - suited
        return [(suited == same) & (unsuited == other) for same, other in _MATCHES.values()]
