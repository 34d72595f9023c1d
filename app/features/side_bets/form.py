"""The bet, its payouts and the rules, as both pages take them from a link or from their form."""

from dataclasses import dataclass

from werkzeug.datastructures import MultiDict

from upcard.app.ui.formats import typed
from upcard.engine.errors import InputError
from upcard.engine.game.rules import Rules
from upcard.engine.side_bets.bet import SideBet
from upcard.engine.side_bets.pay_tables import SIDE_BETS, PayTable, parse_side_bet

FIRST_BET = next(iter(SIDE_BETS.values()))


@dataclass
class SideForm:
    """As much as could be read, so that the page can still be drawn around an `error`."""

    rules: Rules
    bet: SideBet = FIRST_BET
    pays: tuple[str, ...] = ()  # for the fields
    is_retyped: bool = False  # the fields on the page are out of date
    table: PayTable | None = None
    error: InputError | None = None

    @classmethod
    def read(cls, args: MultiDict[str, str], usual_rules: Rules) -> "SideForm":
        form = cls(usual_rules)
        try:
            form.bet = parse_side_bet(args.get("name") or FIRST_BET.key)
            form.rules = Rules.parse(args["rules"]) if "rules" in args else usual_rules
            form._read_pays(args)
        except InputError as error:
            form.error = error
        if len(form.pays) != len(form.bet.lines):
            form.pays = tuple(map(typed, form.bet.usual_pays(form.rules)))
            form.is_retyped = args.get("pays_of") != form.bet.key
        return form

    @property
    def usual(self) -> str:
        return str(PayTable.parse(self.bet, "", self.rules))

    def link(self, args: MultiDict[str, str], *others: str) -> dict[str, str]:
        """The options of an address that asks the same, with those `others` that were given."""
        given = {name: args[name] for name in others if args.get(name)}
        return {"name": self.bet.key, "rules": str(self.rules), "pays": str(self.table), **given}

    def _read_pays(self, args: MultiDict[str, str]) -> None:
        """`pays` is a link's or a preset's. Fields that were left alone follow the rules."""
        fields = tuple(args.getlist("pay"))
        are_edited = args.get("pays_of") == self.bet.key and " ".join(fields) != args.get("usual")
        if are_edited and "pays" not in args:
            self.pays = fields
            self.table = PayTable.of(self.bet, fields)
        else:
            self.table = PayTable.parse(self.bet, args.get("pays", ""), self.rules)
            self.pays = tuple(map(typed, self.table.pays))
            is_same = (self.pays, self.bet.key) == (fields, args.get("pays_of"))
            self.is_retyped = "pays" in args or not is_same
