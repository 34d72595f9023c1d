"""/calculator: any hand, priced as it is typed. It never changes the player's settings."""

from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus
from typing import Any

from flask import Blueprint, Response, make_response, render_template, url_for
from htmx_flask import request

from upcard.app.features.calculator import words
from upcard.app.features.calculator.laid_out import LaidOut, drawn_cards, suit_choices
from upcard.app.features.calculator.query import (
    CalculatorQuery,
    TypedOptions,
    link_options,
    naming_own_set,
)
from upcard.app.ui.formats import typed
from upcard.app.web.context import current_profile
from upcard.engine.common.numbers import money_text, parse_amount
from upcard.engine.counting.notation import count_text
from upcard.engine.errors import InputError
from upcard.engine.game.cards import RANKS, parse_ranks
from upcard.engine.game.rules import Rules
from upcard.engine.odds.first_card import price_first_card
from upcard.engine.play.profile import Profile
from upcard.engine.play.setup import MAX_MONEY
from upcard.engine.strategy.edges.house_edge import payout_cost

bp = Blueprint("calculator", __name__)

FIRST_HAND = {"cards": "10,6", "up": "10"}
_TICKS = ("peeked", "free", "doubled")
_COUNTING = ("indices", "true_count", "deck_estimate", "rounding")


@bp.get("/calculator")
def page() -> Response:
    profile = current_profile()
    options = _options(profile)
    bet = request.args.get("bet", "").strip() or typed(profile.bets.unit)
    query = CalculatorQuery(options, profile=profile)
    link = url_for(".page", **link_options(query), bet=bet)
    view: dict[str, Any] = dict.fromkeys(("unseen", "error", "prompt", "first_card", *_TICKS))
    view |= {"rules": Rules(), "is_example": _is_bare()}
    try:
        view["rules"] = query.rules
        view |= {name: getattr(query, name) for name in _TICKS}
        view |= {"unseen": query.unseen_so_far}
        view |= _answer(query, bet)
    except InputError as error:
        view["error"] = error
    view["laid"] = LaidOut.of(options, view["rules"])
    template = "calculator/_update.html" if request.htmx else "calculator/page.html"
    shown = {"options": options, "typed_bet": bet, "left": _left(options, view), "profile": profile}
    response = make_response(render_template(template, **view, **shown, link=link))
    response.headers["HX-Replace-Url"] = link
    if view["error"]:
        refused = HTTPStatus.UNPROCESSABLE_ENTITY if request.htmx else HTTPStatus.BAD_REQUEST
        response.status_code = refused
    return response


def _is_bare() -> bool:
    """Whether the address names no hand, so that the page opens on an example."""
    return not request.args.keys() & FIRST_HAND.keys()


def _options(profile: Profile) -> TypedOptions:
    """A link has the options of /api/hand. The form also says which of its fields are in use."""
    given = request.args.to_dict()
    if _is_bare():
        usual = {"count": count_text(profile.count), "indices": "profile"}
        usual = usual if profile.is_counting and "count" not in given else {}
        given = {**FIRST_HAND, "rules": str(profile.rules), **usual, **given}
    if given.get("gone") == "shoe":
        counts = (given.get(f"left_{rank}", "").strip() or "0" for rank in RANKS)
        given |= {"shoe": " ".join(counts), "seen": ""}
    elif "gone" in given:
        given["suits"] = ""
    if "gone" in given:
        with suppress(InputError):  # a box that another game hides is not ticked
            flags = Rules.parse(given.get("rules", "")).flags
            hidden = {"free": not flags.free_bets, "doubled": not flags.rescue}
            given = {name: text for name, text in given.items() if not hidden.get(name)}
    if "gone" in given and not given.get("count"):
        given |= dict.fromkeys(_COUNTING, "")
    options = TypedOptions.of(given)
    options = replace(options, count=options.count or "hi-lo") if options.is_counting else options
    return naming_own_set(options, profile)


def _answer(query: CalculatorQuery, bet: str) -> dict[str, Any]:
    """A hand that is half entered, or already over, is not a mistake."""
    ranks = () if query.total else parse_ranks(query.options.cards or "")
    dealer = parse_ranks(query.options.up or "")
    if over := words.about_a_finished_hand(ranks, dealer, query.rules):
        return {"prompt": over}
    if query.doubled and len(ranks) == 2:
        return {"prompt": "Now the card that the double drew."}
    if len(ranks) == 1 and query.split_hands == 1 and not (query.free or query.doubled):
        return _first_card(query, ranks[0], dealer, _parse_bet(bet))
    if len(ranks) < 2 and not query.total:
        return {"prompt": "Tap your cards, or type them, or a total such as hard 9."}
    return _result(query, _parse_bet(bet)) if dealer else {"prompt": "Now the dealer's card."}


def _first_card(
    query: CalculatorQuery, first: int, dealer: tuple[int, ...], bet: float
) -> dict[str, Any]:
    upcard = dealer[0] if dealer else None
    odds = price_first_card(first, upcard, query.unseen_beside(first, *dealer), query.rules)
    headline = words.about_a_first_card(first, upcard, odds.ev, bet)
    return {"first_card": odds, "headline": headline, "bet": bet, "amount": words.amount}


def _parse_bet(text: str) -> float:
    bet = parse_amount(text, "a bet")
    if not 0.01 <= bet <= MAX_MONEY:
        raise InputError(f"A bet is between {money_text(0.01)} and {money_text(MAX_MONEY)}.")
    return bet


def _left(options: TypedOptions, view: dict[str, Any]) -> list[str]:
    """The ten counts to show: as priced, or else as they were typed."""
    if view["unseen"]:
        return list(map(str, view["unseen"].counts))
    return [*(options.shoe or "").replace(",", " ").split(), *[""] * len(RANKS)][: len(RANKS)]


def _result(query: CalculatorQuery, bet: float) -> dict[str, Any]:
    situation, rules = query.situation, query.rules
    result: dict[str, Any] = {
        "situation": situation,
        "unseen": situation.unseen,
        "bet": bet,
        "drawn": drawn_cards(situation.hand.ranks, situation.hand.suits, rules),
        "suit_choices": suit_choices(situation.hand, rules),
        "title": words.title(situation),
        "headline": words.headline(situation, bet),
        "amount": words.amount,
        "counted": None,
        "count_error": None,
        "next_cards": [],
        "make_ups": query.best_by_make_up,
        "payout": payout_cost(rules) if rules.natural_pays < Rules.natural_pays else None,
    }
    with suppress(InputError):  # the shoe may last for this decision, but not for every later one
        result["next_cards"] = situation.next_cards()
    try:
        result["counted"] = query.counted
    except InputError as error:  # the odds do not depend on the count, so they are still shown
        result["count_error"] = error
    result["notes"] = words.notes(query, bet, result["counted"])
    result["as_text"] = words.as_text(situation, bet, result["notes"])
    return result
