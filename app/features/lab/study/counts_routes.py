"""/lab/counts: effects of removal, and the presets ranked by how well their tags follow them."""

from flask import Blueprint, render_template
from htmx_flask import request

from upcard.app.ui.figures import GREEN, RED, Figure, axis, bars, figure
from upcard.app.ui.plays import rank_name
from upcard.app.web.context import current_profile
from upcard.engine.counting.count import Count
from upcard.engine.counting.presets import preset_key, presets_for
from upcard.engine.game.cards import RANKS
from upcard.engine.game.rules import Rules
from upcard.engine.strategy.edges.effects import Effects, effects_of_removal
from upcard.engine.study.removal import ranked_counts

bp = Blueprint("counts", __name__, url_prefix="/lab/counts")


@bp.get("")
def page() -> str:
    profile = current_profile()
    rules = Rules.parse(request.args["rules"]) if "rules" in request.args else profile.rules
    effects, own = effects_of_removal(rules), profile.count
    return render_template(
        "study/_counts.html" if request.htmx else "study/counts.html",
        rules=rules,
        effects=effects,
        figure=_figure(effects),
        ranking=ranked_counts(rules, [] if _is_listed(own, rules) else [own]),
        own=own,
    )


def _is_listed(count: Count, rules: Rules) -> bool:
    return preset_key(count) in map(preset_key, presets_for(rules.deck))


def _figure(effects: Effects) -> Figure:
    colours = [GREEN if effect > 0 else RED for effect in effects.edge]
    return figure(
        "The change in the player’s edge when one card of each rank leaves a full shoe",
        [bars(list(map(rank_name, RANKS)), effects.edge, marker={"color": colours})],
        xaxis=axis("Card removed", type="category"),
        yaxis=axis("Change in your edge", ".3~%"),
    )
