"""A count as the fields of a form, both ways. The form itself is in `templates/forms.html`."""

from collections.abc import Mapping

from upcard.engine.common.numbers import parse_number, plain
from upcard.engine.counting.count import Count
from upcard.engine.counting.notation import OWN_NAME, SETTINGS, parse_setting, setting_text
from upcard.engine.counting.presets import COUNTS, preset_key
from upcard.engine.game.cards import RANKS, rank_plural

# How a player judges and rounds is their habit, and stays when they pick another preset.
HABITS = ("deck_estimate", "from_tray", "rounding")


def count_fields(count: Count) -> dict[str, str]:
    """A red tag is blank where it is the black one."""
    fields = {"count_name": count.name} | {name: setting_text(count, name) for name in SETTINGS}
    for rank, black, red in zip(RANKS, count.tags, count.red_tags or count.tags, strict=True):
        fields |= {f"tag_{rank}": plain(black), f"red_{rank}": "" if red == black else plain(red)}
    return fields


def preset_fields(count: Count) -> dict[str, str]:
    """What choosing this preset fills in."""
    return {name: text for name, text in count_fields(count).items() if name not in HABITS}


def count_from_form(form: Mapping[str, str]) -> Count:
    typed = {name: text.strip() for name, text in form.items() if text.strip()}
    tags, reds = [], []
    for rank in RANKS:
        tag, what = typed.get(f"tag_{rank}", ""), f"a tag for {rank_plural(rank)}"
        tags.append(parse_number(tag, what))
        reds.append(parse_number(typed.get(f"red_{rank}", tag), what))
    settings = dict(parse_setting(name, typed[name]) for name in SETTINGS if name in typed)
    count = Count(name=OWN_NAME, tags=tuple(tags), red_tags=tuple(reds), **settings)
    name = typed.get("count_name")
    if name is None or any(name == preset.name for preset in COUNTS.values()):
        key = preset_key(count)  # a preset's name goes only with its own tags
        name = COUNTS[key].name if key else OWN_NAME
    return Count(name=name, tags=count.tags, red_tags=count.red_tags, **settings)
