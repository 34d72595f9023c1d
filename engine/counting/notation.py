"""A count as a line of text: a preset's name or ten tags, then any settings as `key=value`.

hi-opt-2 ace-weight=2 rounding=truncate
-1 1 1 1 1 1 1:0 0 0 -1 start-per-deck=-2      (a tag by colour is red:black)
"""

import re
from dataclasses import fields, replace
from difflib import get_close_matches
from typing import Any

from upcard.engine.common.numbers import parse_number, plain
from upcard.engine.counting.count import Count
from upcard.engine.counting.presets import COUNTS, preset_key
from upcard.engine.errors import InputError, quoted
from upcard.engine.game.cards import MAX_TEXT_LENGTH, RANKS

OWN_NAME = "Own count"
SETTINGS = [field.name for field in fields(Count) if field.name not in ("name", "tags", "red_tags")]
_SETTING = re.compile(r"(?<![^\s,;])([a-z][a-z_-]*)=(\S*)")
_ANSWERS = {"yes": True, "no": False}


def _bare(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())


_KEYS = {
    **{_bare(name): key for key, count in COUNTS.items() for name in (key, count.name)},
    **{"highlow": "hi-lo", "knockout": "ko", "red7": "red-seven", "halves": "wong-halves"},
    **{"rpc": "revere-point-count", "acefive": "uston-ace-five", "kissiii": "kiss-3"},
}


def parse_count(text: str) -> Count:
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(f"Too much text for a count: the limit is {MAX_TEXT_LENGTH} characters.")
    settings = dict(parse_setting(*found) for found in _SETTING.findall(text.lower()))
    head = _SETTING.sub("", text.lower()).strip()
    count = _own_count(head) if re.match(r"[\[(]?[-+−–.0-9]", head) else _preset(head)
    return replace(count, **settings)


def count_text(count: Count) -> str:
    """The line that `parse_count` reads back as this count, its name aside."""
    key = preset_key(count)
    base = COUNTS[key] if key else Count()
    reds = count.red_tags or count.tags
    tags = [
        plain(black) if red == black else f"{plain(red)}:{plain(black)}"
        for red, black in zip(reds, count.tags, strict=True)
    ]
    settings = [
        f"{name.replace('_', '-')}={setting_text(count, name)}"
        for name in SETTINGS
        if getattr(count, name) != getattr(base, name)
    ]
    return " ".join(([key] if key else tags) + settings)


def setting_text(count: Count, name: str) -> str:
    value = getattr(count, name)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value) if isinstance(value, str) else plain(value)


def parse_setting(key: str, text: str) -> tuple[str, Any]:
    """The field of `Count` that a key names, and its value."""
    name = key.replace("-", "_")
    if name not in SETTINGS:
        known = ", ".join(SETTINGS).replace("_", "-")
        raise InputError(f"{quoted(key)} is not a setting of a count: use {known}.")
    default = getattr(Count, name)
    if isinstance(default, bool):
        if text not in _ANSWERS:
            raise InputError(f"{key} is yes or no, not {quoted(text)}.")
        return name, _ANSWERS[text]
    if isinstance(default, str):
        return name, text
    return name, parse_number(text, f"a value for {name.replace('_', ' ')}")


def _preset(name: str) -> Count:
    if key := _KEYS.get(_bare(name)):
        return COUNTS[key]
    hint = "".join(f" Did you mean {near}?" for near in get_close_matches(name, COUNTS, 1))
    raise InputError(
        f"{quoted(name)} is not a count.{hint} Give ten tags, or one of {', '.join(COUNTS)}."
    )


def _own_count(text: str) -> Count:
    words = [word.strip(",") for word in re.findall(r"[^\s;\[\]()]+", text)]
    if len(words) != len(RANKS):  # so the commas separate tags, and are not decimal commas
        words = re.findall(r"[^\s,;\[\]()]+", text)
    colours = [[parse_number(tag, "a tag") for tag in word.split(":", 1)] for word in words]
    reds, blacks = (tuple(tags[side] for tags in colours) for side in (0, -1))
    return Count(name=OWN_NAME, tags=blacks, red_tags=reds)
