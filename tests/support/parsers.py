"""Every reader of text, with its writer and some good input."""

from collections.abc import Callable
from typing import Any, NamedTuple

from upcard.engine.counting.notation import count_text, parse_count
from upcard.engine.counting.presets import HI_LO
from upcard.engine.errors import InputError
from upcard.engine.game.hand import Hand
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.play.bets import Ramp
from upcard.engine.simulation.plan.files import EXAMPLES, read_plan, write_plan
from upcard.engine.simulation.results.references import read_reference
from upcard.engine.strategy.files.reading import read_index_text
from upcard.engine.strategy.files.writing import write_index_file

RULES = Rules.parse("LS")


class Parser(NamedTuple):
    read: Callable[[str], Any]
    write: Callable[[Any], str] | None
    samples: tuple[str, ...]

    def check(self, text: str) -> bool:
        """Whether the text was read."""
        try:
            value = self.read(text)
        except InputError:
            return False
        if self.write:
            written = self.write(value)
            assert self.write(self.read(written)) == written
        return True


def _indices(*samples: str) -> Parser:
    return Parser(
        lambda text: read_index_text(text, RULES).indices(RULES, HI_LO),
        lambda indices: write_index_file(indices, RULES, HI_LO),
        samples,
    )


PARSERS = {
    "cards": Parser(Hand.parse, str, ("T 6", "10,6", "Kh 6s", "A♠ 7♦ 2", "soft 18")),
    "rules": Parser(Rules.parse, str, ("2D S17 D10 NDAS SP3 RSA ES10 6:5", "inf,obo,charlie6")),
    "shoe": Parser(Shoe.parse, str, ("24 24 24 24 24 24 24 24 24 96", "[0,1,2,3,4,5,6,7,8,9]")),
    "ramp": Parser(Ramp.parse, str, ("2:4,3:8", "-1.5 = 0.5; +2 = 10", "flat")),
    "count": Parser(
        parse_count,
        count_text,
        ("hi-opt-2", "red-7", "-1 1 1 1 1 1 0.5 0 0 -1 start=4 lowest=-9 rounding=nearest"),
    ),
    "index-file": _indices("Mine\n# insurance: +3\n16 10 0 0 0 2 0 1 1000\n-19 6 1 0 1 1 1 3 1000"),
    "grid": _indices("hand;2;T;A\n16;;R0 S4;\n12;3;H<-1\nPairs\n10;+6,5\nInsurance;3"),
    "list": _indices('Zen\nIndex,Hand,Dealer,Action\n+3,Insurance,A,\n0,16,10,Stand\n5,"T,T",5,P'),
    "reference": Parser(
        lambda text: read_reference(text.encode()),
        None,
        ("TC;EV %;SD;Rounds\n-1;(0,9);1,1;1.000\n2;6e-1;1,1;900", "count,ev,error\n0,-0.004,0.001"),
    ),
    "plan": Parser(
        lambda text: read_plan(text.encode()),
        write_plan,
        tuple(path.read_text(encoding="utf-8") for path in EXAMPLES.values()),
    ),
}
