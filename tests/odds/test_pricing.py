import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from upcard.engine.errors import InputError, ShoeTooShortError
from upcard.engine.game.actions import Action
from upcard.engine.game.cards import RANKS, parse_upcard
from upcard.engine.game.hand import Hand
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.odds.pricing import next_cards, price_hand
from upcard.engine.odds.round import perfect_edge, price_round, strategy_edge
from upcard.engine.strategy.chart import basic_chart
from upcard.engine.strategy.pricer_plays import fixed_plays


def spot(cards, up, line="6D S17", shoe=None, split_hands=1):
    rules, hand, upcard = Rules.parse(line), Hand.parse(cards, split_hands), parse_upcard(up)
    unseen = Shoe.parse(shoe) if shoe else Shoe.after(rules, [*hand.ranks, upcard])
    return hand, upcard, unseen, rules


def evs(*args, peeked=False, **options):
    odds = price_hand(*spot(*args, **options), peeked)
    return {str(action): value.ev for action, value in odds.actions.items()}


def test_the_peek_changes_the_players_draws_too():
    expected = {"stand": 0.063321, "hit": -0.087616, "double": -0.233592}
    assert evs("A8", "T") == pytest.approx(expected, abs=5e-7)


def test_the_dealers_outcomes_against_a_six_in_an_infinite_shoe():
    # Michael Shackleford, Wizard of Odds: standing on 16 wins only when the dealer busts.
    dealer = price_hand(*spot("T6", "6", "INF S17")).dealer
    assert dealer["bust"] == pytest.approx((1 - 0.153699) / 2, abs=5e-7)
    assert sum(dealer.values()) == pytest.approx(1)


@pytest.mark.parametrize(("line", "natural"), [("PEEK", 0), ("ENHC", 95 / 309), ("ES", 95 / 309)])
def test_a_natural_is_ruled_out_only_by_a_peek(line, natural):
    odds = price_hand(*spot("T6", "A", line))
    assert odds.dealer["blackjack"] == pytest.approx(natural)
    assert sum(odds.dealer.values()) == pytest.approx(1)
    assert odds.insurance_ev == pytest.approx(3 * 95 / 309 - 1)


def test_early_surrender_is_weighed_against_playing_on_into_a_natural():
    before, after = evs("T3", "A", "ES"), evs("T3", "A", "ES", peeked=True)
    natural = 95 / 309
    assert before["surrender"] == -0.5 > before["hit"]
    assert before["hit"] == pytest.approx(after["hit"] * (1 - natural) - natural)
    assert after == evs("T3", "A", "NS")


def test_a_natural_is_worth_its_payout():
    assert evs("AT", "T", "6:5") == {"stand": 1.2}
    assert evs("AT", "T", "ENHC") == {"stand": pytest.approx(1.5 * (1 - 23 / 309))}


def test_a_split_hand_has_its_own_actions_and_no_natural():
    assert list(evs("8,3", "6", "NDAS LS", split_hands=2)) == ["stand", "hit"]
    assert list(evs("AA", "6", "RSA", split_hands=3)) == ["stand", "split"]
    assert list(evs("AA", "6", "RSA", split_hands=4)) == ["stand"]
    assert 0.8 < evs("AT", "6", split_hands=2)["stand"] < 1


def test_a_resplit_has_only_the_hands_that_are_left():
    whole = price_hand(*spot("88", "6")).actions[Action.SPLIT].ev_by_max_hands
    third = price_hand(*spot("88", "6", split_hands=3)).actions[Action.SPLIT].ev_by_max_hands
    assert third == {2: pytest.approx(whole[2])}


def test_a_soft_21_takes_the_card_that_makes_a_charlie():
    assert evs("A235", "6", "CHARLIE5")["hit"] == pytest.approx(1)
    assert list(evs("A235", "6", "CHARLIE6")) == ["stand"]


@pytest.mark.parametrize(
    ("cards", "up", "line", "hands"),
    [
        ("T2", "T", "PEEK", 1),
        ("A6", "A", "ENHC", 1),
        ("86", "T", "OBO", 2),
        ("2345", "6", "CHARLIE5", 1),
    ],
)
def test_the_next_cards_add_up_to_the_value_of_a_hit(cards, up, line, hands):
    found = next_cards(*spot(cards, up, line, split_hands=hands))
    assert sum(card.chance for card in found) == pytest.approx(1)
    hit = evs(cards, up, line, split_hands=hands)["hit"]
    assert sum(card.chance * card.ev for card in found) == pytest.approx(hit)


def test_a_shoe_with_just_enough_cards_is_priced():
    assert evs("T6", "6", shoe="0 0 0 0 0 0 0 0 0 2") == {"stand": 1, "hit": -1, "double": -2}
    assert perfect_edge(Shoe.parse("0 0 0 0 0 0 0 0 0 10"), Rules()) == pytest.approx(0)


@pytest.mark.parametrize(
    "shoe", ["0 0 0 0 0 0 0 0 0 0", "0 0 0 0 0 0 0 0 0 1", "1 3 1 0 0 0 0 0 0 0"]
)
def test_a_shoe_that_can_run_out_says_so(shoe):
    with pytest.raises(ShoeTooShortError, match="run out"):
        evs("T6", "6", shoe=shoe)
    with pytest.raises(ShoeTooShortError, match="run out"):
        perfect_edge(Shoe.parse(shoe), Rules())


@pytest.mark.parametrize(
    ("args", "options", "message"),
    [
        (("TT5", "6"), {}, "bust at 25"),
        (("T6", "A"), {"shoe": "0 0 0 0 0 0 0 0 0 9"}, "gives the dealer a natural"),
        (("A5", "6"), {"split_hands": 3}, "do not split aces into 3"),
        (("A52", "6"), {"split_hands": 2}, "takes no hit"),
        (("222222", "6", "CHARLIE5"), {}, "ends at 5 cards"),
        (("T6", "6", "INF"), {"shoe": "1 1 1 1 1 0 1 1 1 4"}, "no 6s"),
    ],
)
def test_an_impossible_hand_is_refused_with_its_cause(args, options, message):
    with pytest.raises(InputError, match=message):
        evs(*args, **options)


def random_shoes(number, cards):
    rng = random.Random(cards)
    pack = [rank for rank in RANKS for _ in range(Shoe.full(Rules())[rank])]
    return [Shoe(tuple(map(rng.sample(pack, cards).count, RANKS))) for _ in range(number)]


def test_strategies_priced_together_are_priced_as_they_are_alone():
    rules, [shoe] = Rules.parse("LS RSA"), random_shoes(1, 90)
    chart = basic_chart(rules).plays
    best = price_round(shoe, rules).best
    together = price_round(shoe, rules, [chart, best])
    assert together.strategies == pytest.approx(
        [strategy_edge(shoe, rules, chart), together.perfect]
    )
    assert together.perfect > together.strategies[0]


def test_a_strategy_of_the_wrong_shape_never_reaches_a_kernel():
    rules, chart = Rules(), basic_chart(Rules())
    with pytest.raises(InputError, match="for every upcard"):
        strategy_edge(Shoe.full(rules), rules, chart.plays._replace(hits=chart.plays.hits[:, :9]))
    with pytest.raises(InputError, match="not laid out"):
        fixed_plays(chart.playbook._replace(bounds=-chart.playbook.bounds), rules)


def test_threads_do_not_share_working_space():
    shoes = random_shoes(12, 120)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(perfect_edge, shoes, [Rules()] * len(shoes)))
    assert together == [perfect_edge(shoe, Rules()) for shoe in shoes]
