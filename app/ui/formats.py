"""How numbers are written on pages: a real minus sign, never "−0", and a dash for no value."""

from collections.abc import Iterable

from upcard.engine.common.numbers import amount_text, grouped_text, money_text

NO_VALUE = "–"


def number(value: float | None, places: int = 0, signed: bool = False) -> str:
    """Such as `12,345.6`. With `signed`, a value that does not round to zero shows its sign."""
    return NO_VALUE if value is None else grouped_text(value, places, signed)


def signed(value: float | None, places: int = 0) -> str:
    return number(value, places, signed=True)


def short(value: float | None, places: int = 2, signed: bool = False) -> str:
    """With no trailing zeros, for counts and decks: `2`, `2.5`, `1.96`."""
    text = number(value, places, signed)
    return text.rstrip("0").removesuffix(".") if "." in text else text


def percent(share: float | None, places: int = 1, signed: bool = False) -> str:
    """A fraction as a percentage: 0.234 is `23.4%`."""
    return NO_VALUE if share is None else number(100 * share, places, signed) + "%"


def money(
    amount: float | None, signed: bool = False, cents: bool = False, whole: bool = False
) -> str:
    """A stake or a balance: `$1,000`, `−$7.50`. Away from a page it has no currency sign.

    An EV, a cost or a rate asks for `cents`, as in `$5.00`, and a rough estimate to be `whole`.
    """
    return (
        NO_VALUE
        if amount is None
        else money_text(round(amount, 0) if whole else amount, signed, cents)
    )


def typed(amount: float | None, grouped: bool = False) -> str:
    """For a field, from which it is read back as the same number. Blank for no value."""
    return "" if amount is None else amount_text(amount, grouped)


def plural(count: float, noun: str, several: str | None = None) -> str:
    """Such as `1 hand` and `2,000 hands`."""
    return f"{short(count)} {noun if count == 1 else several or noun + 's'}"


def listed(words: Iterable[object]) -> str:
    """Such as `2, 3 and 4`."""
    *others, last = [*map(str, words)] or [""]
    return f"{', '.join(others)} and {last}" if others else last


_TIME_UNITS = {"day": 86_400, "hour": 3600, "minute": 60}


def duration(seconds: float) -> str:
    """In the largest unit of which there are at least two."""
    for unit, length in _TIME_UNITS.items():
        if seconds >= 2 * length:
            return plural(round(seconds / length), unit)
    return plural(max(1, round(seconds)), "second")
