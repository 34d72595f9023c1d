"""Under a Charlie rule the chart goes by the number of cards too."""

import numpy as np
import pytest

from upcard.engine.counting.notation import parse_count
from upcard.engine.game.actions import Action
from upcard.engine.game.cards import UPCARDS, parse_upcard
from upcard.engine.game.hand import Hand, make_ups
from upcard.engine.game.legality import legal_actions, legal_mask
from upcard.engine.game.rules import NO_CHARLIE, Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.odds.round import perfect_edge
from upcard.engine.strategy.chart import basic_chart, basic_edge
from upcard.engine.strategy.edges.system_edge import system_edge
from upcard.engine.strategy.index_sets.generate import generate_indices
from upcard.engine.strategy.indices import IndexPlay, Indices
from upcard.engine.strategy.playbook import choose
from upcard.engine.strategy.position import Row
from upcard.engine.strategy.system import system_for

STIFFS = Indices(
    plays=(
        IndexPlay(Row(16), 10, Action.STAND, Action.HIT, 0),
        IndexPlay(Row(13), 3, Action.STAND, Action.HIT, -2),
    )
)


def decision(rules, cards, up):
    hand, upcard = Hand.parse(cards), parse_upcard(up)
    return hand, upcard, legal_actions(rules.flags, hand.state, upcard)


@pytest.mark.parametrize(
    ("line", "cards", "up", "play"),
    [
        ("CHARLIE5", "T6", "T", "hit"),
        ("CHARLIE5", "T4", "4", "stand"),
        ("CHARLIE5", "653", "4", "stand"),
        ("CHARLIE5", "6332", "4", "hit"),
        ("CHARLIE5", "A7", "4", "double"),
        ("CHARLIE5", "A25", "4", "hit"),
        ("CHARLIE5", "T322", "T", "hit"),
        ("CHARLIE5", "T322", "7", "stand"),
        ("CHARLIE6", "A2A23", "6", "hit"),
        ("CHARLIE6", "A224", "6", "stand"),
        ("CHARLIE7", "A2A23", "6", "stand"),
        ("", "A2A23", "6", "stand"),
    ],
)
def test_the_play_depends_on_the_number_of_cards(line, cards, up, play):
    rules = Rules.parse(line)
    assert str(basic_chart(rules).play(*decision(rules, cards, up))) == play


@pytest.mark.parametrize("charlie", [5, 6, 7])
def test_a_hand_whose_next_card_cannot_lose_takes_it(charlie):
    rules = Rules(charlie=charlie)
    for total in range(10 + charlie, 22):
        hand = next(h for h in make_ups(total, True, charlie - 1) if len(h.ranks) == charlie - 1)
        for upcard in UPCARDS:
            legal = legal_actions(rules.flags, hand.state, upcard)
            assert basic_chart(rules).play(hand, upcard, legal) == Action.HIT


@pytest.mark.slow
@pytest.mark.parametrize("charlie", [5, 6, 7])
@pytest.mark.parametrize("game", ["4D S17", "4D ENHC NDAS D10", "6D LS RSA HSA", "INF OBO ES10"])
def test_with_four_decks_or_more_it_is_within_a_fiftieth_of_a_point_of_perfect(game, charlie):
    rules = Rules.parse(f"{game} CHARLIE{charlie}")
    shoe = Shoe.full(rules)
    assert -1e-9 < perfect_edge(shoe, rules) - basic_edge(shoe, rules) < 0.0002


def test_without_a_charlie_no_play_depends_on_the_number_of_cards():
    assert (basic_chart(Rules.parse("1D")).playbook.hits_from == NO_CHARLIE).all()


@pytest.mark.parametrize(
    ("cards", "up", "count", "play", "has_index"),
    [
        ("T6", "T", 5, "stand", True),
        ("T42", "T", 5, "stand", True),
        ("8422", "T", 5, "hit", False),
        ("T3", "3", 0, "stand", True),
        ("643", "3", -3, "hit", True),
        ("6322", "3", 5, "hit", False),
    ],
)
def test_an_index_gives_way_to_a_hit_for_a_charlie(cards, up, count, play, has_index):
    rules = Rules.parse("CHARLIE5")
    system, (hand, upcard, legal) = system_for(rules, STIFFS), decision(rules, cards, up)
    assert str(system.play(hand, upcard, legal, count)) == play
    assert bool(system.nearest_index(hand, upcard, legal, count)) == has_index
    mask = legal_mask(rules.flags, hand.state, upcard, False)
    assert str(Action(choose(system.playbook, hand.state, upcard, mask, count))) == play


@pytest.mark.slow
def test_generated_indices_beat_the_chart_over_dealt_shoes():
    rules, count = Rules.parse("4D CHARLIE5"), parse_count("hi-lo")
    playbook = system_for(rules, generate_indices(rules, count)).playbook
    random, full, gains = np.random.default_rng(21), Shoe.full(rules), []
    for left in np.linspace(60, 200, 60).astype(int):
        shoe = Shoe(tuple(random.multivariate_hypergeometric(full.counts, left).tolist()))
        gains.append(system_edge(shoe, rules, count, playbook) - basic_edge(shoe, rules))
    assert np.mean(gains) > 2 * np.std(gains) / np.sqrt(len(gains))
