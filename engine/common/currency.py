"""The sign that money is written with. A page sets it; anywhere else, money is bare."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

currency_sign = ContextVar("currency_sign", default="")

_SYMBOL = "(?:[A-Z]{0,2}[$]|[£¥฿\u20a0-\u20c0￡￥])"  # the range is Unicode's currency block
_JOINER = "\u2060"  # unseen. A line may otherwise end on the − of −$5, and a loss read as a win


@contextmanager
def bare_money() -> Iterator[None]:
    """For text that is stored, and so must not depend on who asked for it."""
    token = currency_sign.set("")
    try:
        yield
    finally:
        currency_sign.reset(token)


def currency_prefix() -> str:
    """A sign that ends in a letter is kept apart from the digits."""
    sign = currency_sign.get()
    return sign + "\u00a0" * sign[-1:].isalpha()


def with_currency(figure: str) -> str:
    """`−12.50` as `−$12.50`. Text that is no figure stays as it is."""
    prefix = currency_prefix()
    joined = prefix and _JOINER + prefix
    return re.sub(r"^[+−]?(?=[0-9])", lambda sign: sign[0] + joined if sign[0] else prefix, figure)


def without_currency(typed: str) -> str:
    """`$10`, `10 €` and `kr 10` as `10`. Letters count as a sign only if they are the player's."""
    own = re.escape(currency_sign.get())
    sign = f"(?i:{_SYMBOL}|{own})" if own else _SYMBOL
    text = typed.replace(_JOINER, "").strip()  # it may have been copied from a page
    return re.sub(rf"^([+−-]?){sign}|{sign}$", r"\1", text).strip()
