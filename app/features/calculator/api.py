"""The JSON twins of `upcard hand`, `edge`, `chart` and `indices`."""

from dataclasses import fields
from difflib import get_close_matches

from flask import Blueprint, request

from upcard.app.features.calculator.json_objects import (
    JsonObject,
    chart_answer,
    edge_answer,
    hand_answer,
    indices_answer,
)
from upcard.app.features.calculator.query import CalculatorQuery, TypedOptions
from upcard.engine.errors import InputError, quoted

bp = Blueprint("api", __name__, url_prefix="/api")


@bp.get("/hand")
def hand() -> JsonObject:
    return hand_answer(_query())


@bp.get("/edge")
def edge() -> JsonObject:
    return edge_answer(_query())


@bp.get("/chart")
def chart() -> JsonObject:
    return chart_answer(_query())


@bp.get("/indices")
def indices() -> JsonObject:
    query = _query(indices="generated")
    return indices_answer(query, query.indices)


def _query(**defaults: str) -> CalculatorQuery:
    """A misspelt parameter is refused: left out, it would give the answer to another question."""
    names = [field.name for field in fields(TypedOptions)]
    given = {name.replace("-", "_"): text for name, text in request.args.items()}
    for name in given:
        near = get_close_matches(name.lower(), names, 1)
        if near and name not in names:
            raise InputError(f"{quoted(name)} is not a parameter. Did you mean {near[0]}?")
    return CalculatorQuery(TypedOptions.of(defaults | given))
