"""What each column of a log holds, guessed from its heading and its cells."""

import re
import unicodedata
from collections.abc import Sequence
from enum import StrEnum

from upcard.engine.common.numbers import is_number, parse_number
from upcard.engine.training.visits.sheets.cells import is_time, outcome_of
from upcard.engine.training.visits.sheets.dates import readings


class Role(StrEnum):
    UNUSED = "unused"
    DATE = "date"
    PLACE = "place"
    GAME = "game"
    HOURS = "hours"
    MINUTES = "minutes"
    START = "start"
    END = "end"
    RESULT = "result"
    OUTCOME = "outcome"  # a word that gives the result its sign
    WON = "won"
    LOST = "lost"
    BUY_IN = "buy_in"
    CASH_OUT = "cash_out"
    NOTE = "note"
    MEAN = "mean"
    ERROR = "error"
    SD = "sd"
    UID = "uid"


MONEY_ROLES = (Role.RESULT, Role.WON, Role.LOST, Role.BUY_IN, Role.CASH_OUT)
REPEATABLE = (Role.UNUSED, Role.BUY_IN, Role.NOTE)
# The headings of Upcard's own files.
HEADINGS = {
    Role.DATE: "Date",
    Role.PLACE: "Place",
    Role.GAME: "Game",
    Role.HOURS: "Hours",
    Role.RESULT: "Result",
    Role.NOTE: "Notes",
    Role.MEAN: "Expected an hour",
    Role.ERROR: "Its standard error",
    Role.SD: "SD an hour",
    Role.UID: "Upcard id",
}
# Without spaces or accents. Where two columns have one role, the earlier name here wins.
_NAMES = {
    Role.DATE: "date datum fecha data when day tag jour dia",
    Role.PLACE: "place casino venue location where property club store ort spielbank lieu lugar",
    Role.GAME: "game plan profile rules table spiel jeu juego",
    Role.HOURS: "hours hrs hr h hour duration length time stunden dauer heures duree horas",
    Role.MINUTES: "minutes mins min minuten",
    Role.START: "start starttime timein started from begin arrived arrival checkin beginn von",
    Role.END: "end endtime timeout ended to until finish stop left departure checkout ende bis",
    Role.RESULT: "result net netresult netwin netprofit netwinloss profit profitloss pl pnl "
    "winloss wonlost winlose gainloss wl winnings actual av outcome ergebnis gewinnverlust "
    "resultat resultado amount",
    Role.WON: "won win wins gain gewinn",
    Role.LOST: "lost loss losses verlust perte",
    Role.BUY_IN: "buyin buyins boughtin cashin moneyin in rebuy rebuys addon startingbankroll "
    "startbankroll startingcash startcash einsatz einkauf",
    Role.CASH_OUT: "cashout cashouts cashedout moneyout out colorup colourup endingbankroll "
    "endbankroll endingcash endcash auszahlung",
    Role.NOTE: "notes note comments comment remarks memo notiz notizen bemerkung notas",
    Role.MEAN: "expectedanhour",
    Role.ERROR: "itsstandarderror",
    Role.SD: "sdanhour",
    Role.UID: "upcardid",
}
_ROLES = {
    name: (role, rank) for role, names in _NAMES.items() for rank, name in enumerate(names.split())
}
_PADDING = {"session", "visit", "trip", "played", "play", "of", "name", "total", "my", "spent"}
_PADDING |= {"amount", "type", "usd", "eur", "gbp", "cad", "aud"}
_AS_TIMES = {Role.BUY_IN: Role.START, Role.CASH_OUT: Role.END}
_AS_MONEY = {time: money for money, time in _AS_TIMES.items()}
_MOST_HOURS_A_DAY = 24


def role_named(heading: str) -> tuple[Role, int]:
    """And its rank among the names of that role."""
    letters = unicodedata.normalize("NFKD", heading.lower())
    text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    if re.fullmatch(r"\W*\+/?[-−]\W*|±", text):
        return Role.RESULT, len(_ROLES)
    if re.search(r"(/ ?|per )(h|hr|hour)\b", text):
        return Role.UNUSED, 0
    words = re.findall(r"[^\W_]+", re.sub(r"[(\[].*", "", text))
    for name in ("".join(words), "".join(word for word in words if word not in _PADDING)):
        if name in _ROLES:
            role, rank = _ROLES[name]
            in_minutes = role == Role.HOURS and re.search(r"\bmin", text)
            return Role.MINUTES if in_minutes else role, rank
    return Role.UNUSED, 0


def guessed_roles(headings: Sequence[str], columns: Sequence[Sequence[str]]) -> list[Role]:
    """`columns` are the filled cells under each heading."""
    named = [role_named(heading) for heading in headings]
    roles = [
        _by_cells(role, heading.lower(), cells)
        for (role, _), heading, cells in zip(named, headings, columns, strict=True)
    ]
    taken = set()
    for place in sorted(range(len(roles)), key=lambda at: (not columns[at], named[at][1])):
        if roles[place] in taken and roles[place] not in REPEATABLE:
            roles[place] = Role.UNUSED
        taken.add(roles[place])
    if Role.DATE not in roles:
        for place, cells in enumerate(columns):
            if _mostly([bool(readings(cell)) and not is_number(cell) for cell in cells]):
                if roles[place] == Role.UNUSED:
                    roles[place] = Role.DATE
                break
    return roles


def _by_cells(role: Role, heading: str, cells: Sequence[str]) -> Role:
    """Such headings as In, Start, Time and Result are used for more than one thing."""
    are_times = _mostly([is_time(cell) for cell in cells])
    numbers = [parse_number(cell) for cell in cells if is_number(cell)]
    if role == Role.DATE and not any(map(readings, cells)) and "date" not in heading:
        return Role.UNUSED
    if role in _AS_TIMES and are_times:
        return _AS_TIMES[role]
    if role in _AS_MONEY and not are_times and any(map(_is_only_money, cells)):
        return _AS_MONEY[role]
    are_outcomes = _mostly([outcome_of(cell) is not None for cell in cells])
    if role in (Role.RESULT, Role.WON, Role.UNUSED) and are_outcomes:
        return Role.OUTCOME
    if role == Role.HOURS and not re.search(r"\b(h|stunden)", heading):
        if heading.strip() == "time" and any(re.search(r"(?i)[ap]m|^(1\d|2\d):", c) for c in cells):
            return Role.START
        if _mostly([number > _MOST_HOURS_A_DAY for number in numbers]):
            return Role.MINUTES
    return role


def _is_only_money(cell: str) -> bool:
    """1930 and 19.30 may be times of day."""
    is_figure = re.fullmatch(r"[\W\d]*\d[\W\d]*", cell) and not readings(cell)
    return bool(is_figure) and not re.fullmatch(r"([01]?\d|2[0-4])([.:]?[0-5]\d)?", cell)


def _mostly(tests: Sequence[bool]) -> bool:
    return 2 * sum(tests) > len(tests)
