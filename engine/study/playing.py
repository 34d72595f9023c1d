"""Rounds for one player who follows `Plays`, the same arrays that the pricer values."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from upcard.engine.counting.true_count import CountFlags, betting_count
from upcard.engine.game.actions import DOUBLE, HIT, SPLIT, STAND, SURRENDER
from upcard.engine.game.cards import ACE, rank_of
from upcard.engine.game.legality import hand_limit, is_finished
from upcard.engine.game.rules import MAX_HANDS, RuleFlags, Rules
from upcard.engine.game.settlement import (
    awaits_natural,
    hand_profit,
    is_live,
    outcome,
    spot_profit,
    takes_second_card,
)
from upcard.engine.game.shuffle import (
    SHOE_CAPACITY,
    endless_card,
    fresh_pack,
    random_word,
    refill,
    shuffle_card,
)
from upcard.engine.game.totals import (
    HandState,
    best_total,
    dealer_draws,
    is_natural,
    makes_natural,
    two_cards,
    with_card,
)
from upcard.engine.jit import lean_kernel, shared, subroutine
from upcard.engine.odds.graph import CHILD, TWO_CARDS
from upcard.engine.odds.solver import Plays

_DEALT, _SHUFFLED, _END, _DISCARDS = range(4)
_HARD_SUM, _HAS_ACE, _CARDS, _LAST_ACTION = range(4)


class StudyFelt(NamedTuple):
    """A shoe and the hands in front of it. The kernels change its arrays in place."""

    rules: RuleFlags
    is_infinite: bool
    pack: NDArray[np.uint8]
    cards: NDArray[np.uint8]
    marks: NDArray[np.int64]  # places in `cards`
    hands: NDArray[np.int64]  # a row for each finished hand of a split

    @classmethod
    def new(cls, rules: Rules) -> "StudyFelt":
        pack, hands = fresh_pack(rules), np.zeros((MAX_HANDS, _LAST_ACTION + 1), np.int64)
        cards, marks = np.resize(pack, SHOE_CAPACITY), np.zeros(_DISCARDS + 1, np.int64)
        return cls(rules.flags, rules.is_infinite, pack, cards, marks, hands)


@lean_kernel
def deal_shoe(
    felt: StudyFelt, plays: Plays, key: np.uint64, cut_card: int, starts: NDArray[np.int64]
) -> int:
    """Shuffle, and play to the cut card. Notes where each round starts, and returns how many."""
    for place in range(len(felt.pack)):
        felt.cards[place] = felt.pack[place]
    _rewind(felt, 0, 0)
    for _ in range(len(felt.pack)):
        _draw(felt, key)
    _rewind(felt, 0, len(felt.pack))
    rounds = 0
    while felt.marks[_DEALT] < cut_card:
        starts[rounds] = felt.marks[_DISCARDS] = felt.marks[_DEALT]
        _play_round(felt, plays, key)
        rounds += 1
    return rounds


@lean_kernel
def replay_round(
    felt: StudyFelt, plays: Plays, key: np.uint64, start: int, profits: NDArray[np.float64]
) -> None:
    """Play from `start` once as the cards lie, then over and over with the rest reshuffled."""
    for number in range(len(profits)):
        _rewind(felt, start, start if number else len(felt.pack))
        profits[number] = _play_round(felt, plays, random_word(key, number))


@lean_kernel
def count_rounds(
    felt: StudyFelt, count: CountFlags, starts: NDArray[np.int64], counts: NDArray[np.float64]
) -> None:
    """Fill in the count that each round's bet follows."""
    running, aces, seen = count.start, 0.0, 0
    for number in range(len(starts)):
        for place in range(seen, starts[number]):
            running += count.card_tags[felt.cards[place]]
            aces += rank_of(felt.cards[place]) == ACE
        seen = starts[number]
        counts[number] = betting_count(count, running, float(len(felt.pack) - seen), aces)


@shared
def _rewind(felt: StudyFelt, start: int, shuffled: int) -> None:
    felt.marks[_DEALT] = felt.marks[_DISCARDS] = start
    felt.marks[_SHUFFLED], felt.marks[_END] = shuffled, len(felt.pack)


@subroutine
def _draw(felt: StudyFelt, key: np.uint64) -> int:
    marks, place = felt.marks, felt.marks[_DEALT]
    if place >= marks[_SHUFFLED]:
        if felt.is_infinite:
            felt.cards[place] = endless_card(felt.pack, key, place)
        else:
            if place == marks[_END]:
                marks[_END] = refill(felt.cards, felt.pack, place, marks[_DISCARDS])
            shuffle_card(felt.cards, key, place, marks[_END])
    marks[_DEALT] += 1
    return rank_of(felt.cards[place])


@subroutine
def _play_round(felt: StudyFelt, plays: Plays, key: np.uint64) -> float:
    """The profit per opening bet. The cards come in the order that the table deals them."""
    rules = felt.rules
    first, upcard, second = _draw(felt, key), _draw(felt, key), _draw(felt, key)
    hole = _draw(felt, key) if rules.peeks else 0
    action = plays.opening[upcard, first, second]
    if makes_natural(upcard, hole) and action != SURRENDER:
        action = STAND
    hands = _play_spot(felt, plays, key, upcard, two_cards(first, second, 1), first, action)

    live = awaited = False
    for number in range(hands):
        hand, surrendered = (
            _kept(felt, number, hands),
            felt.hands[number, _LAST_ACTION] == SURRENDER,
        )
        live |= is_live(rules, hand, surrendered)
        awaited |= awaits_natural(rules, hand, surrendered)
    if not rules.peeks and takes_second_card(upcard, live, awaited):
        hole = _draw(felt, key)
    dealer = two_cards(upcard, hole, 1)
    while live and dealer_draws(rules.hits_soft_17, dealer.hard_sum, dealer.has_ace):
        dealer = with_card(dealer, _draw(felt, key))

    total, natural, profit = best_total(dealer.hard_sum, dealer.has_ace), is_natural(dealer), 0.0
    for number in range(hands):
        last = felt.hands[number, _LAST_ACTION]
        result = outcome(rules, _kept(felt, number, hands), last == SURRENDER, total, natural)
        profit += hand_profit(rules, result, last == DOUBLE)
    return spot_profit(rules, profit, hands, natural)


@shared
def _play_spot(
    felt: StudyFelt,
    plays: Plays,
    key: np.uint64,
    upcard: int,
    dealt: HandState,
    first: int,
    action: int,
) -> int:
    """Play every hand of the spot into `felt.hands`, and return their number."""
    is_split, second = action == SPLIT, dealt.hard_sum - first
    limit = min(plays.max_hands[upcard, first], hand_limit(felt.rules, first))
    hands, finished = 2 if is_split else 1, 0
    while finished < hands:
        if is_split:
            second = _draw(felt, key)
            if second == first and hands < limit:
                hands += 1
                continue
            action = plays.after_split[upcard, first, second]
        hand, node = two_cards(first, second, hands), TWO_CARDS[first, second]
        if action == DOUBLE:
            hand = with_card(hand, _draw(felt, key))
        while action == HIT:
            rank = _draw(felt, key)
            hand, node = with_card(hand, rank), CHILD[node, rank]
            if is_finished(felt.rules, hand) or not plays.hits[upcard, node]:
                action = STAND
        felt.hands[finished, _HARD_SUM], felt.hands[finished, _HAS_ACE] = hand[:2]
        felt.hands[finished, _CARDS], felt.hands[finished, _LAST_ACTION] = hand.cards, action
        finished += 1
    return hands


@shared
def _kept(felt: StudyFelt, number: int, hands: int) -> HandState:
    hard_sum, cards = felt.hands[number, _HARD_SUM], felt.hands[number, _CARDS]
    return HandState(hard_sum, felt.hands[number, _HAS_ACE] != 0, cards, 0, 0, hands)
