"""What the shared forms in `templates/forms.html` need from the server."""

from types import SimpleNamespace
from typing import Any

from flask import Blueprint, render_template, request
from flask.blueprints import BlueprintSetupState

from upcard.app.ui.rule_names import (
    CHOICES,
    chosen_token,
    menu_choices,
    rule_key,
    rule_name,
    rule_names,
)
from upcard.app.web.count_form import count_fields, count_from_form, preset_fields
from upcard.engine.common.numbers import amount_text, plain
from upcard.engine.counting.notation import count_text
from upcard.engine.counting.presets import COUNTS, preset_key
from upcard.engine.errors import InputError
from upcard.engine.game.cards import RANKS, UPCARDS, rank_plural, rank_text
from upcard.engine.game.games import COMMON_GAMES
from upcard.engine.game.names import rank_name, ranks_name
from upcard.engine.game.rules import Rules
from upcard.engine.game.shuffle import keeps_its_shoe
from upcard.engine.strategy.count_edges import first_count_with_edge, key_count
from upcard.engine.strategy.grid import CODES, TABLES, row_label
from upcard.engine.strategy.presets import has_published_numbers

bp = Blueprint("forms", __name__)

PUBLISHED_SOURCE = (
    "The Illustrious 18 are Don Schlesinger's: for shoes as Wizard of Odds lists them, and with "
    "generated numbers for one or two decks."
)
VOCABULARY: dict[str, Any] = {
    "choices": CHOICES,
    "chosen_token": chosen_token,
    "rule_name": rule_name,
    "rule_names": rule_names,
    "rule_key": rule_key,
    "published_source": PUBLISHED_SOURCE,
    "menu_choices": menu_choices,
    "keeps_its_shoe": keeps_its_shoe,
    "key_count": key_count,
    "first_count_with_edge": first_count_with_edge,
    "has_published_numbers": has_published_numbers,
    "games": COMMON_GAMES,
    "counts": COUNTS,
    "preset_key": preset_key,
    "plain": plain,
    "amount_text": amount_text,
    "count_text": count_text,
    "count_fields": count_fields,
    "preset_fields": preset_fields,
    "ranks": RANKS,
    "upcards": UPCARDS,
    "rank_text": rank_text,
    "rank_name": rank_name,
    "ranks_name": ranks_name,
    "rank_plural": rank_plural,
    "tables": TABLES,
    "codes": CODES,
    "row_label": row_label,
}


@bp.record_once
def _share_with_templates(state: BlueprintSetupState) -> None:
    state.app.jinja_env.globals["game"] = SimpleNamespace(**VOCABULARY)


@bp.get("/forms/count")
def count_summary() -> str:
    """What the tags in a count form add up to, while they are being typed."""
    try:
        count, rules = count_from_form(request.args), Rules.parse(request.args.get("rules", ""))
    except InputError as error:
        return render_template("forms/_count_summary.html", error=error)
    return render_template("forms/_count_summary.html", error=None, count=count, rules=rules)


@bp.get("/forms/rules")
def rule_menus() -> dict[str, tuple[str, str]]:
    """What a rules form's menus show for a typed line. Nothing, while it cannot be read."""
    try:
        return menu_choices(Rules.parse(request.args.get("rules", "")))
    except InputError:
        return {}
