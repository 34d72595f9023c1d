"""Counts, tags, indices and amounts as people type them and read them."""

import re
from decimal import Decimal

from upcard.engine.common.currency import with_currency, without_currency
from upcard.engine.errors import InputError, quoted

_MINUS_SIGNS = str.maketrans("−–—", "---")
_NUMBER = re.compile(r"[+-]?([0-9]{1,12}(\.[0-9]{0,20})?|\.[0-9]{1,20})([eE][+-]?[0-9]{1,2})?")
_GROUPED = re.compile(
    r"[1-9][0-9]{0,2}([,. _'’\u00a0\u202f])[0-9]{3}(?:\1[0-9]{3})*((?!\1)[.,][0-9]+)?"
)
_POINT_OR_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.(?!000)[0-9]{3}")
_TOO_LARGE, _MOST_PLACES = 1e12, 20


def parse_number(text: str, what: str = "a number") -> float:
    """Reads `+3`, `3`, `-2`, `−2`, `2.5`, `2,5` and a spreadsheet's `2.5E+00`."""
    plain = text.translate(_MINUS_SIGNS).replace(",", ".").strip()
    plain = re.sub(r"^([+-])\s+", r"\1", plain)
    if not _NUMBER.fullmatch(plain) or abs(float(plain)) >= _TOO_LARGE:
        given = f"{quoted(text.strip())} is not" if plain else "An empty field is not"
        raise InputError(f"{given} {what}. Write a number such as 3, -2 or 1.5.")
    return round(float(plain), _MOST_PLACES) + 0.0


def ungrouped(text: str) -> str:
    """`10,000` and `1.234,50` without their separators of thousands."""
    if not (groups := _GROUPED.fullmatch(text)):
        return text
    decimals = groups[2] or ""
    return text.removesuffix(decimals).replace(groups[1], "") + decimals


def parse_amount(text: str, what: str) -> float:
    """Money. `10,000` and `10.000` are ten thousand; `12.125` could be either, and is refused."""
    bare = without_currency(text)
    if _POINT_OR_THOUSANDS.fullmatch(bare):
        raise InputError(
            f"As {what}, {quoted(bare)} can be read in two ways. Write {ungrouped(bare)} if the "
            f"point marks thousands, or {amount_text(float(bare))} if it is a decimal point."
        )
    return parse_number(ungrouped(bare), what)


def amount_text(amount: float, grouped: bool = False) -> str:
    """For a field: `parse_amount` reads it back as the same number. 12.125 is `12.1250`."""
    text = format(Decimal(str(amount)).normalize(), ",f" if grouped else "f")
    return f"{text}0" if _POINT_OR_THOUSANDS.fullmatch(text) else text


def grouped_text(value: float, places: int = 0, signed: bool = False) -> str:
    """Such as `−12,345.6`. With `signed`, a value that does not round to zero shows its sign."""
    digits = f"{abs(value):,.{places}f}"
    if not digits.strip("0.,"):
        return digits
    return ("−" if value < 0 else "+" if signed else "") + digits


def money_text(amount: float, signed: bool = False, cents: bool = False) -> str:
    """`$1,000` or `−$7.50`. With `cents`, a whole amount shows them too."""
    text = with_currency(grouped_text(amount, 2, signed))
    return text if cents else text.removesuffix(".00")


def is_number(text: str) -> bool:
    try:
        parse_number(text)
    except InputError:
        return False
    return True


def plain(value: float, places: int = 6) -> str:
    """Such as `3`, `-2` or `1.5`: no trailing zeros, and never `-0`."""
    return f"{value:z.{places}f}".rstrip("0").rstrip(".") if places else f"{value:z.0f}"


def signed(value: float, places: int = 2) -> str:
    """A count for reading: `+3`, `0`, `−1.5`."""
    text = plain(value, places)
    return text if text == "0" else text.replace("-", "−") if value < 0 else f"+{text}"
