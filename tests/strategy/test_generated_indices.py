import pytest

from upcard.engine.counting.presets import COUNTS, HI_LO
from upcard.engine.game.actions import Action
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.odds.round import perfect_edge
from upcard.engine.strategy.by_count import values_by_count
from upcard.engine.strategy.chart import basic_edge
from upcard.engine.strategy.edges.system_edge import system_edge
from upcard.engine.strategy.index_sets.generate import generate_indices
from upcard.engine.strategy.index_sets.published import published_indices
from upcard.engine.strategy.indices import NO_INDICES
from upcard.engine.strategy.position import Position, Row
from upcard.engine.strategy.system import system_for

RULES = Rules.parse("6D S17 LS")


def by_play(indices):
    return {(play.row, play.upcard, play.action): play.index for play in indices.plays}


@pytest.mark.slow
def test_hi_lo_matches_the_published_indices_within_one():
    generated, published = generate_indices(RULES, HI_LO), published_indices(RULES, HI_LO)
    ours, theirs = by_play(generated), by_play(published)
    assert len(theirs) == 21
    assert generated.insurance == published.insurance
    assert {play: ours[play] for play in theirs} == pytest.approx(theirs, abs=1)


@pytest.mark.slow
def test_plays_are_ranked_by_gain():
    gains = [play.gain for play in generate_indices(RULES, HI_LO).plays]
    assert gains == sorted(gains, reverse=True)
    assert gains[-1] > 0


@pytest.mark.slow
def test_an_index_fits_the_rounding():
    # Standing on 13 against 2 turns right near -0.8, which truncation shows as 0 and floor as -1.
    play = (Row(13), 2, Action.STAND)
    assert by_play(generate_indices(RULES, HI_LO))[play] == -1
    assert by_play(generate_indices(RULES, HI_LO.judged(rounding="truncate")))[play] == 0


@pytest.mark.slow
def test_an_unbalanced_count_gets_running_count_indices():
    assert generate_indices(RULES, COUNTS["ko"]).insurance == pytest.approx(3, abs=1)


def test_the_plotted_values_cross_at_the_index():
    plot = values_by_count(RULES, HI_LO).plot(Position(Row(12), 3))
    stands = [s > h for s, h in zip(plot.evs[Action.STAND], plot.evs[Action.HIT], strict=True)]
    index = by_play(generate_indices(RULES, HI_LO))[Row(12), 3, Action.STAND]
    assert stands == [count >= index for count in plot.counts]


@pytest.mark.parametrize("shoe", ["9 4 5 4 5 4 7 6 7 37", "4 10 9 10 9 10 7 6 7 19"])
def test_a_count_earns_part_of_what_perfect_play_does(shoe):
    shoe = Shoe.parse(shoe)
    chart, counted = (
        system_edge(shoe, RULES, HI_LO, system_for(RULES, indices).playbook)
        for indices in (NO_INDICES, generate_indices(RULES, HI_LO))
    )
    assert chart == pytest.approx(basic_edge(shoe, RULES))
    assert chart + 0.002 < counted < perfect_edge(shoe, RULES)


def test_an_infinite_shoe_has_no_indices():
    assert generate_indices(Rules.parse("INF"), HI_LO).is_empty
