"""The published and generated sets suit their game, and never lose to the chart."""

from dataclasses import replace

import numpy as np
import pytest

from upcard.engine.counting.notation import parse_count
from upcard.engine.counting.presets import COUNTS, HI_LO
from upcard.engine.game.hand import Hand
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.play.situation import Situation
from upcard.engine.strategy.chart import basic_edge
from upcard.engine.strategy.edges.system_edge import system_edge
from upcard.engine.strategy.index_sets.generate import generate_indices
from upcard.engine.strategy.index_sets.sources import named_indices, top_indices
from upcard.engine.strategy.indices import Indices, MadeFor
from upcard.engine.strategy.system import system_for

SHOES = 60


def numbers(indices):
    return {(play.row, play.upcard, play.action): play.index for play in indices.plays}


def gains(shoes, rules, count, name):
    playbook = system_for(rules, named_indices(name, rules, count)).playbook
    return np.array([system_edge(s, rules, count, playbook) - basic_edge(s, rules) for s in shoes])


@pytest.mark.slow
def test_one_deck_doubles_11_against_an_ace_at_0_and_insures_at_2():
    rules, hand = Rules.parse("1D S17"), Hand.parse("9 2")
    indices = named_indices("i18", rules, HI_LO)
    situation = Situation.of(hand, 1, Shoe.after(rules, (9, 2, 1)), rules)
    assert situation.counted(system_for(rules, indices), 0).system == "double"
    assert (indices.insurance, indices.source) == (2, "i18")
    assert indices.made_for == MadeFor("hi-lo", str(rules))


@pytest.mark.slow
@pytest.mark.parametrize("line", ["1D S17", "2D H17 LS", "2D D10 ENHC ES10"])
def test_one_or_two_decks_have_a_shoes_plays_with_their_own_numbers(line):
    rules = Rules.parse(line)
    ours = numbers(named_indices("i18", rules, HI_LO))
    in_a_shoe = numbers(named_indices("i18", rules.changed("6D"), HI_LO))
    assert ours.keys() == in_a_shoe.keys()
    assert ours != in_a_shoe
    assert ours.items() <= numbers(generate_indices(rules, HI_LO)).items()


@pytest.mark.parametrize("line", ["6D CSM", "1D S17 CSM", "INF"])
@pytest.mark.parametrize(("key", "name"), [("ko", "generated"), ("hi-lo", "i18")])
def test_nothing_is_lost_where_every_round_has_a_full_shoe(line, key, name):
    rules = Rules.parse(line)
    assert gains([Shoe.full(rules)], rules, COUNTS[key], name)[0] > -1e-12
    assert named_indices(name, rules, COUNTS[key]).insurance is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "count", "name"),
    [
        ("1D S17", "hi-lo", "i18"),
        ("3D ES ENHC", "hi-lo rounding=nearest", "i18"),
        ("3D D10 OBO LS", "hi-lo rounding=truncate", "i18"),
        ("2D ES", "red-seven", "generated"),
        ("2D ENHC", "ko depth-base=-4 depth-multiplier=4 rounding=away", "generated"),
    ],
)
def test_a_set_beats_the_chart_through_a_shoe(line, count, name):
    """Each shoe's gain is exact, so only the choice of shoes is random."""
    rules, random = Rules.parse(line), np.random.default_rng(1)
    full = Shoe.full(rules)
    sizes = np.linspace(full.size, max(full.size // 4, 26), SHOES).astype(int)
    drawn = (random.multivariate_hypergeometric(full.counts, size) for size in sizes)
    gained = gains(
        [Shoe(tuple(cards.tolist())) for cards in drawn], rules, parse_count(count), name
    )
    assert gained.mean() > 2 * gained.std() / SHOES**0.5


@pytest.mark.slow
def test_the_top_of_a_players_own_set_is_ranked_by_gain():
    rules = Rules.parse("6D S17 LS")
    generated = generate_indices(rules, HI_LO)
    plays = sorted((replace(play, gain=None) for play in generated.plays), key=lambda p: p.row)
    top = top_indices(Indices(plays=tuple(plays), insurance=3), 10, rules, HI_LO)
    assert list(numbers(top).items()) == list(numbers(generated.top(10)).items())
    assert [p.gain for p in top.plays] == pytest.approx([p.gain for p in generated.plays[:10]])
    assert (top.source, top.insurance_gain) == ("own", pytest.approx(generated.insurance_gain))


def test_a_play_is_ranked_at_the_players_own_index():
    rules = Rules.parse("6D S17 LS")
    best, *others = generate_indices(rules, HI_LO).plays[:3]
    own = Indices(plays=(replace(best, index=best.index + 15), *others))
    *_, last = top_indices(own, 3, rules, HI_LO).plays
    assert (last.position, last.gain < 0) == (best.position, True)
