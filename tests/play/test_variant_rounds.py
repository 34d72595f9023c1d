"""Free Bet and Spanish 21, dealt from stacked shoes with a bet of 10."""

import pytest

from tests.support.stacked import stack, written
from upcard.engine.game.rules import Rules
from upcard.engine.game.shuffle import DealingShoe
from upcard.engine.play.moves import Choice, Deal
from upcard.engine.play.round import Round


def round_of(rules, hand, dealer, draws="", plays=""):
    rules = Rules.parse(f"6D H17 {rules}")
    played = Round(rules, DealingShoe(rules, 1), Deal((10,), stacked=stack(hand, dealer, draws)))
    for play in filter(None, plays.split(",")):
        played.choose(Choice.parse(play))
    return played


@pytest.mark.parametrize(
    ("hand", "dealer", "draws", "plays", "staked", "profit"),
    [
        ("KK", "K66", "", "stand", 10, 0),  # a dealer's 22 pushes
        ("KK", "K67", "", "stand", 10, 10),
        ("K6", "K66", "5", "hit", 10, 0),  # even against 21
        ("AK", "K66", "", "", 10, 15),  # but not a natural
        ("K6", "K66", "K", "hit", 10, -10),  # and a bust has lost already
        ("65", "K8", "9", "double", 10, 20),  # a free double
        ("54", "K8", "2", "double", 10, -10),
        ("64", "K66", "K", "double", 10, 0),
        ("A7", "K8", "3", "double", 20, 20),  # a paid one
        ("53", "K8", "2", "double", 20, -20),
        ("88", "K7", "KK", "split, stand, stand", 10, 20),  # a free split
        ("88", "K9", "KK", "split, stand, stand", 10, -10),
        ("88", "K7", "K6K", "split, stand, hit", 10, 10),  # the free hand busts, for nothing
        ("88", "K7", "6KK", "split, hit, stand", 10, 0),  # the real one busts
        ("88", "K9", "K3K", "split, stand, double", 10, 10),  # a free double on a free hand
        ("77", "K9", "KA5", "split, stand, double", 20, -20),  # a paid double on one
        ("88", "K7", "8KKK", "split, split, stand, stand, stand", 10, 30),
        ("AA", "K9", "A999", "split, split", 10, 30),
        ("KQ", "K9", "88", "split, stand, stand", 20, -20),  # tens split at the player's cost
    ],
)
def test_free_bet_pays(hand, dealer, draws, plays, staked, profit):
    played = round_of("FREEBET", hand, dealer, draws, plays)
    assert (played.decision, played.spots[0].staked, played.profit) == (None, staked, profit)


@pytest.mark.parametrize(
    ("rules", "hand", "dealer", "draws", "plays", "profit"),
    [
        ("", "AK", "KA", "", "", 15),  # a natural always wins
        ("", "AK", "AK", "", "insure", 25),
        ("", "K5", "KA", "", "", -10),  # the peek comes first
        ("", "K5", "K65", "6", "hit", 10),  # any 21 wins
        ("", "23", "KK", "457", "hit, hit, hit", 15),
        ("", "23", "KK", "2347", "hit, hit, hit, hit", 20),
        ("", "23", "KK", "22237", "hit, hit, hit, hit, hit", 30),
        ("", "6h7c", "KK", "8h", "hit", 15),
        ("", "8h6h", "KK", "7h", "hit", 20),
        ("", "7s7s", "KK", "7s", "hit", 30),
        ("NSB", "7s7s", "KK", "7s", "hit", 15),
        ("", "7s7h", "K9", "6s8sK", "split, hit, stand", 20),  # a bonus after a split
        ("", "6s7s", "KK", "8s", "double", 20),  # but never after a double
        ("", "23", "KK", "24K", "hit, hit, double", 20),  # a double on four cards
        ("", "AA", "KK", "KK", "split", 20),  # a split ace with a ten pays 1:1
        ("", "65", "K9", "2", "double, surrender", -10),  # the rescue
        ("", "65", "K9", "2", "double, stand", -20),
        ("", "K2", "K9", "K", "double", -20),  # a bust cannot be rescued
        ("", "88", "K7", "32K", "split, double, surrender, stand", 0),
        ("NS", "65", "K9", "2", "double, surrender", -10),
        ("", "K6", "K9", "", "surrender", -5),
    ],
)
def test_spanish_21_pays(rules, hand, dealer, draws, plays, profit):
    played = round_of(f"SPANISH {rules}", hand, dealer, draws, plays)
    assert (played.decision, played.profit) == (None, profit)


def test_a_doubled_hand_may_only_stand_or_be_rescued():
    played = round_of("SPANISH", "65", "K9", "2", "double")
    assert played.decision.choices == [Choice.STAND, Choice.SURRENDER]


@pytest.mark.parametrize("plays", ["hit", "double", "hit, double, surrender"])
def test_the_dealer_draws_for_no_21_and_no_rescued_hand(plays):
    draws = "22" if "," in plays else "K"
    assert written(round_of("SPANISH", "65", "K4", draws, plays).dealer) == "T4"


@pytest.mark.parametrize(
    ("hand", "choice", "stake"),
    [("65", "double", 0), ("A8", "double", 10), ("88", "split", 0), ("KK", "split", 10)],
)
def test_a_free_play_needs_no_money(hand, choice, stake):
    assert round_of("FREEBET", hand, "69").decision.stake_for(Choice(choice)) == stake
