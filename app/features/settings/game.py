"""The goal, the rules and how the shoe is dealt."""

from flask import Blueprint, render_template, request
from werkzeug.wrappers import Response

from upcard.app.features.settings.saving import edited_fields, save, show, typed_numbers
from upcard.app.web.context import current_profile
from upcard.engine.errors import InputError
from upcard.engine.game.rules import Rules
from upcard.engine.strategy.edges.house_edge import house_edge, payout_cost

bp = Blueprint("game", __name__)


@bp.get("")
def page() -> str:
    profile = current_profile()
    rules = profile.rules
    return show(
        "game.html", profile, rules=rules, edge=house_edge(rules), payout=payout_cost(rules)
    )


@bp.post("")
def change() -> Response:
    texts = {name: text for name, text in edited_fields().items() if name in ("goal", "rules")}
    numbers = typed_numbers(
        penetration="a percentage of the shoe",
        burn_cards="a number of burn cards",
        other_players="a number of players",
    )
    return save(lambda profile: profile.changed(**texts, **numbers))


@bp.get("/edge")
def edge() -> str:
    try:
        rules = Rules.parse(request.args.get("rules", ""))
    except InputError as error:
        return render_template("settings/_edge.html", error=error)
    figures = {"edge": house_edge(rules), "payout": payout_cost(rules)}
    return render_template("settings/_edge.html", rules=rules, **figures)
