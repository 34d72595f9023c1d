"""How a plan's keys and values are read, whether from a file or from a form."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from decimal import Decimal
from difflib import get_close_matches
from typing import Annotated, Any, get_args

from pydantic import BeforeValidator, Field, ValidationInfo, model_validator

from upcard.engine.common.numbers import is_number, parse_amount, parse_number, ungrouped
from upcard.engine.common.validation import Frozen, RequirementError
from upcard.engine.counting.count import MAX_COUNT
from upcard.engine.errors import InputError, quoted
from upcard.engine.play.profile import MAX_MONEY

_POWER = re.compile(r"[0-9]{1,9}(\.[0-9]{1,9})?e[+-]?[0-9]{1,2}", re.IGNORECASE)
_DIGITS = re.compile(r"[+-]?[0-9]{1,40}")


def _number(value: object, *, kind: str = "a number") -> float:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    text = value.strip() if isinstance(value, str) else ""
    if _POWER.fullmatch(text):
        return float(text)
    if _DIGITS.fullmatch(text):
        return int(text)
    if not is_number(text):
        raise RequirementError(kind)
    return parse_number(text)


def _whole(value: object) -> float:
    """It has no decimals, so `10.000` and `12.125` can only be thousands."""
    typed = ungrouped(value.strip()) if isinstance(value, str) else value
    number = _number(typed, kind="a whole number")
    return int(number) if number % 1 == 0 else number


def _amount(value: object, info: ValidationInfo) -> float:
    if not isinstance(value, str):
        return _number(value)
    text = value.strip().strip("$€£").strip()
    if is_number(ungrouped(text)):
        return parse_amount(text, f"the {(info.field_name or 'amount').replace('_', ' ')}")
    return _number(ungrouped(text))


def _percent(value: object) -> float:
    return _number(value.strip().removesuffix("%") if isinstance(value, str) else value)


def _share(value: object, *, ends: bool = True) -> float:
    """Without `ends`, it can be neither nothing nor everything."""
    in_percent = isinstance(value, str) and value.strip().endswith("%")
    share = float(Decimal(str(_percent(value))) / (100 if in_percent else 1))
    if 0 < share < 1 or (ends and share in (0, 1)):
        return share
    span = "from 0{} to {}" if ends else "above 0{} and below {}"
    if in_percent:
        raise RequirementError(span.format("%", "100%"))
    raise RequirementError(f"a share {span.format('', 1)}, or a percentage such as 5%")


def _risk(value: object) -> float:
    return _share(value, ends=False)


def _word(value: object) -> object:
    return plain_key(value).replace("_", "-") if isinstance(value, str) else value


def _listed(value: object) -> object:
    return re.findall(r"[^\s,;–-]+", value) if isinstance(value, str) else value


Number = Annotated[float, BeforeValidator(_number)]
Whole = Annotated[int, BeforeValidator(_whole)]
Large = Annotated[float, BeforeValidator(_amount)]  # 1,000 is a thousand
Amount = Annotated[float, Field(ge=0.01, le=MAX_MONEY), BeforeValidator(_amount)]
Level = Annotated[float, Field(ge=-MAX_COUNT, le=MAX_COUNT), BeforeValidator(_number)]
Percent = Annotated[float, BeforeValidator(_percent)]
Share = Annotated[float, BeforeValidator(_share)]  # 0.02, or "2%"
Risk = Annotated[float, BeforeValidator(_risk)]
WORD = BeforeValidator(_word)
LISTED = BeforeValidator(_listed)


def plain_key(key: object) -> str:
    text = unicodedata.normalize("NFKC", str(key)).strip().lower()
    return re.sub(r"[\s-]+", "_", text).replace("è", "e")


class PlanSection(Frozen):
    """Keys may be in any letter case, with hyphens, spaces or underscores."""

    @model_validator(mode="before")
    @classmethod
    def _knows_every_key(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        values = {plain_key(key): value for key, value in data.items()}
        if len(values) < len(data):
            raise InputError(f"A key is given twice among {quoted(', '.join(data), 200)}.")
        for key in values:
            if key not in cls.model_fields:
                raise InputError(f"{quoted(key)} is not a key of a plan here.{cls._hint(key)}")
        return values

    @classmethod
    def _hint(cls, key: str) -> str:
        own = dict.fromkeys(cls.model_fields, "")
        elsewhere = {name: place for name, place in _places() if name not in own}
        for near in get_close_matches(key, own | elsewhere, 1):
            return f" Did you mean {near}{(own | elsewhere)[near]}?"
        return f" Use {', '.join(own)}."


def _places() -> Iterator[tuple[str, str]]:
    """Every key of a plan, and where it goes."""
    from upcard.engine.simulation.plan.plan import Plan

    for name, field in Plan.model_fields.items():
        yield name, ", above the first [section]"
        for kind in (field.annotation, *get_args(field.annotation)):
            if isinstance(kind, type) and issubclass(kind, PlanSection):
                yield from ((key, f", under [{name}]") for key in kind.model_fields)
