"""The count and the game that a text says its indices are for."""

import re
from contextlib import suppress
from dataclasses import dataclass, fields, replace

from upcard.engine.counting.count import Count
from upcard.engine.counting.notation import parse_count
from upcard.engine.counting.presets import COUNTS
from upcard.engine.errors import InputError
from upcard.engine.game.rules import Rules

_OWN_TITLE = re.compile(r"(?:(.{1,60}) )?indices for (\S.{0,200})", re.IGNORECASE)
_OWN_COLUMNS = "can_surrender play [bound play]"
_COUNT_LINE = re.compile(r"count\s*:\s*(.+)", re.IGNORECASE)
_NAMES = {
    "hi-lo": r"hi ?lo|high ?low",
    "ko": r"ko|knock ?out",
    "red-seven": r"red ?(?:7|seven)",
    "hi-opt-1": r"hi ?opt ?(?:1|i)",
    "hi-opt-2": r"hi ?opt ?(?:2|ii)",
    "zen": r"(?<!unbalanced )zen",
    "omega-2": r"omega ?(?:2|ii)",
    "wong-halves": r"halves",
    "mentor": r"mentor",
    "uston-apc": r"uston apc",
    "revere-point-count": r"revere point count|rpc",
    "uston-ace-five": r"ace ?(?:5|five)",
    "ubz-2": r"ubz ?(?:2|ii)|unbalanced zen",
    "kiss-3": r"kiss ?(?:3|iii)",
}
_TAGS = ("tags", "red_tags")
_WHOLE = tuple(field.name for field in fields(Count))


@dataclass(frozen=True)
class NamedCount:
    """The count that a text names. `known` lists the fields of it that the text settles."""

    count: Count
    known: tuple[str, ...] = _TAGS

    def suits(self, count: Count) -> bool:
        """Whether its indices serve this count, which may judge decks or round in another way."""
        theirs, mine = self.count.scale, count.scale
        return all(getattr(theirs, name) == getattr(mine, name) for name in self.known)

    def judged_like(self, player: Count) -> Count:
        """With a player's own deck estimate and rounding, unless the text gives others."""
        if self.known == _WHOLE:
            return self.count
        return self.count.judged(player.deck_estimate, player.rounding)


def named_count(titles: list[str], file_name: str = "") -> NamedCount | None:
    """From a `count:` line, or else a title or the file's name, if that names just one count."""
    for title in titles:
        if stated := _COUNT_LINE.fullmatch(title):
            with suppress(InputError):  # any comment may begin with that word
                return NamedCount(parse_count(stated[1]), _WHOLE)
    if own := _own_title(titles):
        presets = [count for count in COUNTS.values() if count.name.lower() == own[0].lower()]
    else:
        keys = _presets_in(" ; ".join(titles)) or _presets_in(file_name)
        presets = [COUNTS[key] for key in keys]
    if len(presets) != 1:
        return None
    # Upcard's first release wrote no `count:` line, and all its presets divided by whole decks.
    if presets[0].per_decks != 1 and (own or any(_OWN_COLUMNS in title for title in titles)):
        return NamedCount(replace(presets[0], per_decks=1), (*_TAGS, "per_decks"))
    return NamedCount(presets[0])


def named_rules(titles: list[str]) -> Rules | None:
    own = _own_title(titles)
    return own[1] if own else None


def _own_title(titles: list[str]) -> tuple[str, Rules] | None:
    """Upcard's title is a count's name, and then the rules with every token written out."""
    for found in filter(None, map(_OWN_TITLE.fullmatch, titles)):
        with suppress(InputError):
            rules = Rules.parse(found[2])
            if len(found[2].split()) >= len(str(rules).split()):
                return found[1] or "", rules
    return None


def _presets_in(text: str) -> list[str]:
    words = re.sub(r"[-_/\s]+", " ", text.lower())
    return [key for key, name in _NAMES.items() if re.search(rf"\b(?:{name})\b", words)]
