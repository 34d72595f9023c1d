"""Rounds keep values where version 2 kept sentences, and set games lose their title and link.

A count's arithmetic was kept only as a sentence, so it is worked out again from the round's cards
and the profile that graded it. A wrong bet's edge is kept as its sentence had it, to 0.01%.
"""

import json
import re
from contextlib import suppress
from functools import cache
from sqlite3 import Connection
from typing import Any

from pydantic import TypeAdapter

from upcard.engine.counting.count import Count, Working
from upcard.engine.game.cards import ACE, rank_of
from upcard.engine.game.hand import Hand
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.strategy.position import Position

Json = dict[str, Any]

# A record that version 2 could not read either is kept as it is.
UNREADABLE = (LookupError, TypeError, ValueError, AttributeError)
EDGE = re.compile(r"The edge was ([+−]?[0-9.]+)%")
KEPT = ("skill", "cost", "stake", "error", "aided", "seconds", "move", "seen")
KEPT_OF_ADVICE = ("upcard", "stage", "peeked", "bet", "chart", "dealer", "system", "index", "near")
SLIPS = {
    "paid your natural as an ordinary win": "natural-as-win",
    "paid your double as a single bet": "double-as-single",
    "took a win as a push": "win-as-push",
    "took a push as a loss": "push-as-loss",
    "took the whole of a surrendered bet": "surrender-as-loss",
}
COUNT = TypeAdapter(Count)
rules_of = cache(Rules.parse)
dumped = json.JSONEncoder(separators=(",", ":")).encode


def migrate(db: Connection) -> None:
    db.execute("UPDATE games SET state = json_remove(state, '$.terms.title', '$.terms.exit_link')")
    for shoe, first in db.execute("SELECT id, profile FROM shoes").fetchall():
        convert_shoe(db, shoe, json.loads(first))


def convert_shoe(db: Connection, shoe: str, first: Json) -> None:
    shown: list[int] = []
    rows = db.execute("SELECT number, record FROM rounds WHERE shoe = ? ORDER BY number", [shoe])
    for number, text in rows.fetchall():
        with suppress(*UNREADABLE):
            record = json.loads(text)
            shown += record["shown"]
            convert_round(record, first, shown)
            query = "UPDATE rounds SET record = ? WHERE (shoe, number) = (?, ?)"
            db.execute(query, [dumped(record), shoe, number])
            mend_errors(db, f"{shoe}/{number}", record["verdicts"])
    for name, text in db.execute("SELECT name, state FROM games WHERE shoe = ?", [shoe]).fetchall():
        with suppress(*UNREADABLE):
            state = json.loads(text)
            convert_round(state["record"], first, shown)
            db.execute("UPDATE games SET state = ? WHERE name = ?", [dumped(state), name])


def convert_round(record: Json, first: Json, shown: list[int]) -> None:
    profile = record.get("profile") or first
    for position, old in enumerate(record["verdicts"]):
        profile = record.get("changes", {}).get(str(position), profile)
        record["verdicts"][position] = converted(old, profile, shown[: old["seen"]])
    if record["mispay"]:
        record["mispay"]["slip"] = SLIPS[record["mispay"]["slip"]]


def converted(old: Json, profile: Json, shown: list[int]) -> Json:
    is_borderline = old["mark"] == "close"
    new = {name: old[name] for name in (*KEPT, "given", "expected")} | {
        "mark": "right" if is_borderline and old["given"] == old["expected"] else old["mark"],
        "is_borderline": is_borderline,
        "is_priced": old["stake"] is not None,
        "count": old["true_count"],
    }
    if old["advice"]:
        return new | play(old["advice"], profile["rules"], old["true_count"])
    rules, count = rules_of(profile["rules"]), count_of(dumped(profile["count"]))
    if old["skill"] == "running count":
        cards = shown[max(len(shown) - old["cards"], 0) :]
        start = round(old["running_count"] - sum(map(count.tag, cards)), 3)
        return new | {"facts": {"start": start, "cards": cards}}
    working = working_of(old, rules, count, shown)
    if old["skill"] == "true count":
        given = float(old["given"])
        error = round(given - (working.quotient if given % 1 else working.true_count), 6)
        return new | {"error": error, "facts": {"working": working, "tray": None}}
    stated = EDGE.search(old["reason"])
    edge = float(stated[1].replace("−", "-")) / 100 if stated else None
    replies = {name: "bet:" + old[name].replace("sit out", "0") for name in ("given", "expected")}
    return new | replies | {"facts": {"working": working, "edge": edge}}


def play(advice: Json, rules: str, count: float | None) -> Json:
    hand = Hand(tuple(map(rank_of, advice["cards"])), advice["split_hands"])
    situation = {name: advice[name] for name in KEPT_OF_ADVICE} | {
        "hand": {"ranks": hand.ranks, "split_hands": hand.split_hands},
        "unseen": {"counts": advice["unseen"]},
        "rules": rules,
        "hits_from": None,
        "values": {
            choice: dict(zip(("ev", "win", "push", "lose"), value, strict=True))
            for choice, value in advice["values"].items()
        },
        "priced_on": "unseen" if advice["is_exact"] else "full shoe",
        "count": count,
        "working": advice["working"],
    }
    position = Position.of(hand, advice["upcard"], advice["can_split"])
    item = "" if advice["stage"] == "insurance" else str(position)
    return {"item": item, "facts": {"cards": advice["cards"], "situation": situation}}


@cache
def count_of(text: str) -> Count:
    return COUNT.validate_json(text)


def working_of(old: Json, rules: Rules, count: Count, shown: list[int]) -> Working:
    unseen = max(Shoe.full(rules).size - (0 if rules.is_infinite else len(shown)), 0)
    aces = sum(rank_of(card) == ACE for card in shown) if old["skill"] == "bet" else None
    working = count.working(rules, old["running_count"], unseen, aces)
    if working.true_count == old["true_count"]:
        return working
    # The profile that graded it was not kept, so no division can be shown.
    return Working(working.running, 0, working.decks, None, old["true_count"], old["true_count"])


def mend_errors(db: Connection, place: str, verdicts: list[Json]) -> None:
    """The table gave a true count no error unless it was wrong, and never used the quotient."""
    for position, verdict in enumerate(verdicts):
        if verdict["skill"] == "true count":
            db.execute(
                """UPDATE answers SET error = :error
                WHERE (ref, given, count) = (:ref, :given, :count)""",
                {**verdict, "ref": f"{place}/{position}"},
            )
