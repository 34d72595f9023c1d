"""A round's value from its first card."""

import pytest

from upcard.engine.game.cards import RANKS
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.odds.first_card import price_first_card
from upcard.engine.odds.round import perfect_edge


@pytest.mark.slow
def test_the_first_cards_average_to_the_round():
    rules = Rules.parse("2D ES10")
    shoe = Shoe.after(rules, [5, 5, 1])
    evs = [shoe[r] * price_first_card(r, None, shoe.without([r]), rules).ev for r in RANKS]
    assert sum(evs) / shoe.size == pytest.approx(perfect_edge(shoe, rules), abs=1e-12)


def test_against_an_upcard_it_is_the_mean_of_the_hands_that_it_can_become(client):
    asked = {"rules": "1D", "up": "6", "seen": "T 9"}
    answer = client.get("/api/edge", query_string=asked | {"first": "A"}).json
    mean = 0
    for left, second in zip(answer["shoe"], "A23456789T", strict=True):
        hand = client.get("/api/hand", query_string=asked | {"cards": f"A{second}"}).json
        mean += left / 48 * hand["actions"][hand["best"]]["ev"]
    assert answer["ev"] == pytest.approx(mean, abs=1e-12)
    by_chart = client.get("/api/edge", query_string=asked | {"first": "A", "strategy": "basic"})
    assert mean - 0.01 < by_chart.json["ev"] <= mean + 1e-12
