from collections import Counter
from random import Random

import pytest

from tests.support.stacked import dealt, hands_of, profile_for, written
from upcard.engine.errors import InputError
from upcard.engine.game.cards import parse_cards
from upcard.engine.play.moves import Choice, Deal
from upcard.engine.play.table import Table
from upcard.engine.strategy.indices import NO_INDICES


@pytest.mark.parametrize(
    ("rules", "hand", "dealer", "draws", "plays", "profit"),
    [
        ("", "AA", "TT", "K9", "split", 10),  # 21 is no natural, and the soft 20 pushes
        ("", "AA", "65T", "KK", "split", 0),
        ("", "97", "AK", "", "insure", 0),
        ("", "AK", "AK", "", "insure", 10),
        ("", "AK", "A5", "", "insure", 10),
        ("6:5", "AK", "AK", "", "insure", 10),
        ("6:5", "AK", "A5", "", "insure", 7),
        ("", "AK", "TA", "", "", 0),
        ("", "AK", "T9", "", "", 15),
        ("2:1", "AK", "59", "", "", 20),
        ("", "88", "T8", "6TT", "split, hit, stand", -10),
        ("", "56", "T8", "9", "double", 20),
        ("", "T8", "6A4", "", "stand", 10),
        ("H17", "T8", "6A4", "", "stand", -10),
        ("", "88", "T8", "3T2T", "split, double, double", 40),
        ("LS", "T6", "T8", "", "surrender", -5),
        ("LS", "T6", "TA", "", "", -10),
        ("ES", "T6", "AK", "", "surrender", -5),
        ("ES", "T6", "AK", "", "play on, insure", 0),
        ("ES10", "T6", "TA", "", "surrender", -5),
        ("ES10", "T6", "AK", "", "decline", -10),
        ("LS SAS", "88", "T8", "7T", "split, surrender, stand", -5),
        ("HSA", "AA", "T8", "279", "split, hit, stand, stand", 20),
        ("DSA", "AA", "T8", "279", "split, double, stand", 30),
        ("ENHC", "56", "TA", "T", "double", -20),
        ("OBO", "56", "TA", "T", "double", -10),
        ("ENHC", "88", "TA", "6T6T", "split, hit, hit", -20),
        ("OBO", "88", "TA", "6T6T", "split, hit, hit", -10),
        ("ENHC LS", "T6", "TA", "", "surrender", -10),
        ("ENHC ES", "T6", "TA", "", "surrender", -5),
        ("ENHC", "T6", "AK", "T", "insure, hit", 0),
        ("ENHC", "AK", "TA", "", "", 0),
        ("CHARLIE5", "23", "TT", "234", "hit, hit, hit", 10),
        ("CHARLIE5 ENHC", "23", "TA", "234", "hit, hit, hit", -10),
    ],
)
def test_a_round_ends_and_pays(rules, hand, dealer, draws, plays, profit):
    table = dealt(hand, dealer, draws, rules, plays)
    assert table.decision is None
    assert table.rounds[-1].profit == pytest.approx(profit)


@pytest.mark.parametrize(
    ("rules", "hand", "draws", "plays", "choices"),
    [
        ("", "KQ", "", "", "stand hit double split"),
        ("", "44", "K", "hit", "stand hit"),
        ("SP1", "88", "", "", "stand hit double"),
        ("SP2", "88", "8", "split", "stand hit double"),
        ("NDAS", "88", "3", "split", "stand hit"),
        ("D9", "A8", "", "", "stand hit"),
        ("D10", "54", "", "", "stand hit"),
        ("RSA", "AA", "A", "split", "stand split"),
        ("LS", "T6", "", "", "stand hit double surrender"),
        ("ES", "T6", "", "", "stand hit double surrender"),
    ],
)
def test_the_choices_follow_the_rules(rules, hand, draws, plays, choices):
    assert " ".join(dealt(hand, "79", draws, rules, plays).decision.choices) == choices


def test_early_surrender_is_gone_once_the_dealer_has_checked():
    table = dealt("T6", "T9", rules="ES")
    assert table.decision.choices == [Choice.SURRENDER, Choice.PLAY_ON]
    table.play(Choice.PLAY_ON)
    assert Choice.SURRENDER not in table.decision.choices


def test_a_fourth_hand_of_aces_stands_by_itself():
    table = dealt("AA", "T9", "AAA234", "RSA", "split, split, split")
    assert table.decision is None
    assert hands_of(table) == ["AA", "A2", "A3", "A4"]


def test_a_split_hand_is_finished_before_the_next_gets_a_card():
    table = dealt("44", "T9", "7654", plays="split")
    assert hands_of(table) == ["47", "4"]
    for choice in (Choice.HIT, Choice.STAND, Choice.HIT):
        table.play(choice)
    assert hands_of(table) == ["476", "454"]


def test_21_on_the_first_split_hand_does_not_cost_the_second_its_card():
    assert hands_of(dealt("TT", "69", "A5", plays="split")) == ["TA", "T5"]


def test_the_dealer_draws_only_against_a_live_hand():
    assert written(dealt("T6", "75", "T", plays="hit").rounds[-1].dealer) == "75"
    assert written(dealt("T6", "75", "T", "ENHC", "hit").rounds[-1].dealer) == "7"


@pytest.mark.parametrize("move", [Choice.SPLIT, Choice.INSURE, Choice.SURRENDER, Deal()])
def test_an_illegal_move_changes_nothing(move):
    table = dealt("T6", "T9")
    with pytest.raises(InputError):
        table.play(move)
    assert (len(table.moves), hands_of(table), table.shoe.dealt) == (1, ["T6"], 4)


@pytest.mark.slow
def test_a_round_that_empties_the_shoe_is_finished_from_the_discards():
    ran_out = 0
    for seed in range(10):
        table = Table(profile_for("1D", penetration=100, indices=NO_INDICES), seed)
        play_at_random(table, Random(seed), Deal((10, 10), others=4))
        assert all(played.decision is None for played in table.rounds)
        assert set(table.shown) == set(range(52))
        felt = [p.card for s in table.rounds[-1].seats for hand in s.hands for p in hand.cards]
        assert len(felt) == len(set(felt))
        ran_out += table.shoe.ran_out
    assert ran_out


def test_a_hole_card_that_stays_hidden_is_not_counted():
    table = dealt("97", "T6", rules="LS", plays="surrender", hides_hole_card=True)
    assert table.working().running == -1
    assert (table.unseen[6], table.unseen.size) == (24, 309)


def test_a_shown_hole_card_is_counted_before_the_next_bet():
    table = dealt("97", "AK")
    assert table.working().running == -1
    table.play(Choice.DECLINE)
    assert table.working(for_bet=True).running == -2


@pytest.mark.slow
def test_the_hole_card_and_burn_cards_are_unseen():
    profile = profile_for("2D", burn_cards=48, indices=NO_INDICES)
    table = Table(profile.changed(count=profile.count.judged("exact", "none")), seed=1)
    dealt("23", "8T", table=table)
    assert table.working().true_count == pytest.approx(2 * 52 / 101)
    assert table.unseen.size == 101


def test_face_down_cards_count_only_when_they_are_turned_over():
    table = Table(profile_for(), seed=1)
    cards = parse_cards("5 9 T 6 9 8 2")  # the other player doubles 11 and gets the 2
    table.play(Deal((10,), others=1, face_down=True, stacked=tuple(cards)))
    assert [placed.face for placed in table.rounds[0].seats[0].hands[0].cards][2] is None
    assert table.working().running == 1
    table.play(Choice.STAND)
    assert table.working().running == 2


@pytest.mark.parametrize("rules", ["CSM", "INF"])
def test_with_nothing_to_count_each_round_has_a_fresh_shoe(rules):
    table = dealt("TT", "T9", rules=rules, plays="stand")
    assert table.needs_shuffle
    assert (table.unseen.size == 52) == (rules == "INF")


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["2D", "1D ENHC ES RSA HSA", "2D OBO LS SAS CHARLIE5"])
def test_a_seed_and_its_moves_deal_the_same_shoe_again(rules):
    table = Table(profile_for(rules, burn_cards=1, indices=NO_INDICES), seed=5, number=3)
    play_at_random(table, Random(1), Deal((10, 25), others=2, face_down=True))
    again = Table(table.profile, 5, 3, table.moves)
    assert again.shown == table.shown != table.next_shoe().shown
    assert [r.profit for r in again.rounds] == [r.profit for r in table.rounds]
    assert len(table.shown) == table.shoe.dealt - 1
    assert max(Counter(table.shown).values()) <= table.rules.decks


def play_at_random(table, random, deal):
    while not table.needs_shuffle:
        table.play(random.choice(table.decision.choices) if table.decision else deal)
