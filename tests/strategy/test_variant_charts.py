"""The charts of Free Bet and Spanish 21, against published ones."""

import re
from dataclasses import replace
from itertools import product

import pytest

from tests.support.expected import rows
from upcard.engine.game.actions import Action
from upcard.engine.game.cards import UPCARDS, parse_written_cards
from upcard.engine.game.hand import Hand, make_ups
from upcard.engine.game.legality import legal_actions, legal_mask
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.odds.pricing import price_hand
from upcard.engine.odds.round import strategy_edge
from upcard.engine.strategy.chart import Chart, basic_chart, basic_edge
from upcard.engine.strategy.edges.house_edge import house_edge
from upcard.engine.strategy.grid import chart_grid, shown_cells, unlike_blackjack
from upcard.engine.strategy.indices import IndexPlay, Indices
from upcard.engine.strategy.playbook import choose
from upcard.engine.strategy.position import Position, Row
from upcard.engine.strategy.system import system_for

pytestmark = pytest.mark.slow
FREE_BET, SPANISH = Rules.parse("FREEBET"), Rules.parse("SPANISH")


def published_cells(rules_line):
    """Each cell's position, play, number of cards that hits and kind of trio that hits."""
    for line in rows("published_variant_charts.csv"):
        for up in "23456789TA" if line["rules"] == rules_line else ():
            stake = "" if line["stake"] == "real" else line["stake"] + " "
            play, cards, trio = re.fullmatch(
                r"F?([A-Z])(?:[hs7]|([3-6])([msp])?)?", line[up]
            ).groups()
            position = Position.parse(f"{stake}{line['kind']} {line['hand']} v {up}")
            yield position, Action.parse(play), cards and int(cards), trio and " msp".index(trio)


@pytest.mark.parametrize("line", ["H17 FREEBET", "H17 SPANISH", "S17 SPANISH"])
def test_the_published_chart_differs_only_in_near_ties_and_is_no_better(line):
    rules = Rules.parse(f"{line} LS")
    ours = basic_chart(rules)

    def copied(chart):
        tables = (
            {key: dict(row) for key, row in t.items()}
            for t in (chart.hard, chart.soft, chart.pairs, chart.doubled)
        )
        hard, soft, pairs, doubled = tables
        return Chart(rules, hard, soft, pairs, chart.free and copied(chart.free), doubled)

    theirs, cells = copied(ours), list(published_cells(line))
    assert len(cells) > 400
    for position, play, cards, trio in cells:
        cell, row = ours.cell(position), position.row
        if row.total == 21 or (position.free and row.pair == 10):
            continue
        assert cell.values[cell.actions[0]] - cell.values[play] <= 0.005, position
        chart = theirs.free if position.free else theirs
        table = chart.pairs if row.pair else chart.soft if row.soft else chart.hard
        actions = (play, *(action for action in cell.actions if action != play))
        (chart.doubled if position.doubled else table)[row.pair or row.total][position.upcard] = (
            replace(cell, actions=actions, hits_from=cards, hits_for=trio)
        )
    shoe = Shoe.full(rules)
    assert -1e-7 < basic_edge(shoe, rules) - strategy_edge(shoe, rules, theirs.plays) < 1e-5


@pytest.mark.parametrize("row", rows("published_variant_edges.csv"), ids=lambda row: row["rules"])
def test_house_edges(row):
    rules = Rules.parse(row["rules"])
    found = house_edge(rules)
    if change := row["change"].replace("one card to split aces", "NHSA NDSA"):
        found = house_edge(rules.changed(change)) - found
    assert 100 * found == pytest.approx(float(row["computed_percent"]), abs=0.003)


@pytest.mark.parametrize(
    ("rules", "cards", "marks", "up", "play"),
    [
        (FREE_BET, "9 8", {}, 8, "stand"),
        (FREE_BET, "9 8", {"split_hands": 2, "free": True}, 8, "hit"),
        (FREE_BET, "5 6 2", {"doubled": True}, 10, "stand"),
        (SPANISH, "2 3 6", {}, 2, "double"),
        (SPANISH, "2 2 3 4", {}, 2, "hit"),
        (SPANISH, "T 4", {}, 4, "stand"),
        (SPANISH, "6h 8s", {}, 4, "hit"),
        (SPANISH, "6h 8s", {}, 5, "stand"),
        (SPANISH, "6h 8h", {}, 5, "hit"),
        (SPANISH, "6h 8h", {}, 6, "stand"),
        (SPANISH, "6s 8s", {}, 6, "hit"),
        (SPANISH, "7s 7s", {}, 6, "split"),
        (SPANISH.changed("NSB"), "6s 8s", {}, 6, "stand"),
        (SPANISH, "4 5 2", {"doubled": True}, 8, "surrender"),
        (SPANISH, "A 2 3", {"doubled": True}, 8, "surrender"),
        (SPANISH, "5 6 5", {"doubled": True}, 7, "stand"),
    ],
)
def test_the_chart_its_playbook_and_the_pricer_agree_on_a_hand(rules, cards, marks, up, play):
    written = parse_written_cards(cards)
    hand, chart = replace(Hand.of(written, rules), **marks), basic_chart(rules)
    unseen = Shoe.after_cards(rules, written).without([up])
    found = {
        chart.play(hand, up, legal_actions(rules.flags, hand.state, up)),
        choose(chart.playbook, hand.state, up, legal_mask(rules.flags, hand.state, up, False), 0),
        price_hand(hand, up, unseen, rules).best,
    }
    assert found == {Action.parse(play)}


@pytest.mark.parametrize("rules", [FREE_BET, SPANISH], ids=str)
def test_a_system_and_its_playbook_agree_and_indices_leave_other_stakes_alone(rules):
    stand = [IndexPlay(Row(total), 8, Action.STAND, Action.HIT, 1) for total in (14, 16)]
    system = system_for(rules, Indices(plays=tuple(stand)))
    hands = [cell.example for cell in shown_cells(rules) if cell.upcard == 2]
    hands += make_ups(14, False, 5) + make_ups(11, False, 4)
    for hand, up in product(hands, UPCARDS):
        legal = legal_actions(rules.flags, hand.state, up)
        mask, play = sum(1 << action for action in legal), system.play(hand, up, legal, 2)
        assert choose(system.playbook, hand.state, up, mask, 2) == play
        if hand.free or hand.doubled:
            assert play == system.chart.play(hand, up, legal)
    assert system.play(Hand((10, 6)), 8, list(Action)[:2], 2) == Action.STAND


def test_a_free_cell_is_worth_what_its_only_hand_is():
    hand, position = Hand((8, 8), 2, free=True), Position.parse("free pair 8 v T")
    odds = price_hand(hand, 10, Shoe.after(FREE_BET, (8, 8, 10)), FREE_BET)
    values = basic_chart(FREE_BET).cell(position).values
    assert values == pytest.approx({a: value.ev for a, value in odds.actions.items()}, abs=1e-3)
    assert chart_grid(FREE_BET)[position].is_free


def test_only_cells_that_leave_ordinary_blackjack_are_marked():
    marked = {str(cell): str(play) for cell, play in unlike_blackjack(SPANISH).items()}
    assert (marked["hard 12 v 4"], marked["hard 11 v 6"]) == ("S", "Dh")
    assert "doubled hard 16 v T" in marked
    assert not {"hard 16 v 7", "doubled hard 16 v 7", "pair 8 v 6"} & marked.keys()
    assert not unlike_blackjack(Rules())
