"""What each action on one hand is worth."""

from dataclasses import dataclass, replace

import numpy as np

from upcard.engine.errors import InputError, quoted
from upcard.engine.game.actions import HIT, SPLIT, SURRENDER, Action
from upcard.engine.game.cards import ACE, RANKS, TEN, rank_plural
from upcard.engine.game.hand import Hand
from upcard.engine.game.legality import hand_limit, legal_actions, surrenders_before_peek, why_not
from upcard.engine.game.rules import Rules
from upcard.engine.game.settlement import INSURANCE_PAYS, at_risk, is_free_hand
from upcard.engine.game.shoe import Shoe
from upcard.engine.game.totals import MIXED_TRIO, TRIO_RANKS, completes_trio
from upcard.engine.odds.conditions import natural_rank
from upcard.engine.odds.graph import node_of
from upcard.engine.odds.payoffs import PUSH_SCORE, PUSHES, WINS
from upcard.engine.odds.running_out import MOST_RISK, RunOut, surely_lasts, too_short
from upcard.engine.odds.solver import TIE, Plays, action_ev, price_openings
from upcard.engine.odds.splits import EV, HANDS, HANDS_WITHOUT_NATURAL, PUSH, SCORE
from upcard.engine.odds.suits import (
    TRIO,
    Suits,
    choose_after_split,
    extra_pay,
    hit_extras,
    split_extras,
    trio_chances,
)
from upcard.engine.odds.upcard_solver import UpcardSolver, pool_of

DEALER_OUTCOMES = ("17", "18", "19", "20", "21", "bust", "blackjack")
_ROUNDING_NOISE = 1e-14


@dataclass(frozen=True, slots=True)
class ActionValue:
    """Mean profit per opening bet, and the chances of each result (per hand, for a split)."""

    ev: float
    win: float
    push: float
    lose: float
    ev_by_max_hands: dict[int, float] | None = None


@dataclass(frozen=True, slots=True)
class HandOdds:
    """Where the dealer peeks, values are given no natural, unless `before_peek` is set."""

    actions: dict[Action, ActionValue]
    dealer: dict[str, float]
    insurance_ev: float | None
    before_peek: bool

    @property
    def ranked(self) -> list[Action]:
        """Best first. Of equal actions, the plainer one comes first."""
        return sorted(self.actions, key=lambda action: -round(self.actions[action].ev / TIE / 10))

    @property
    def best(self) -> Action:
        return self.ranked[0]


@dataclass(frozen=True, slots=True)
class NextCard:
    """A card that a hit may bring, and the hand's value from there with the best play."""

    rank: int
    chance: float
    hand: Hand
    best: Action | None  # None after a bust
    ev: float


def dealer_outcomes(rules: Rules) -> tuple[str, ...]:
    """The keys of `HandOdds.dealer`. A 22 that pushes is told apart from a bust."""
    *made, bust, natural = DEALER_OUTCOMES
    return (*made, "22", bust, natural) if rules.flags.dealer_22_pushes else DEALER_OUTCOMES


def insurance_ev(unseen: Shoe) -> float:
    """Mean profit per unit of insurance."""
    if not unseen.size:
        raise too_short(0, "this hand")
    return (INSURANCE_PAYS + 1) * unseen[TEN] / unseen.size - 1


def price_hand(
    hand: Hand, upcard: int, unseen: Shoe, rules: Rules, peeked: bool = False
) -> HandOdds:
    """Every legal action's exact value. `unseen` holds the hole card, but not the hand or upcard.

    `peeked` says that the chance to surrender early has passed.
    """
    check_hand(hand, upcard, rules)
    _check_shoe(hand, upcard, unseen, rules)
    legal = legal_actions(rules.flags, hand.state, upcard, peeked)
    before_peek = (
        SURRENDER in legal and hand.split_hands == 1 and surrenders_before_peek(rules.flags, upcard)
    )
    solved = _SolvedHand(hand, upcard, unseen, rules, legal)
    if rules.peeks_under(upcard) and not before_peek:
        solved.rule_out_natural()
    solved.check_shoe_lasts()
    return HandOdds(
        actions={action: solved.value(action) for action in legal},
        dealer=solved.dealer(),
        insurance_ev=insurance_ev(unseen) if upcard == ACE else None,
        before_peek=before_peek,
    )


def next_cards(
    hand: Hand, upcard: int, unseen: Shoe, rules: Rules, peeked: bool = False
) -> list[NextCard]:
    """What each card would do to the hand; nothing if it may not hit. Given no peeked natural."""
    if Action.HIT not in price_hand(hand, upcard, unseen, rules, peeked).actions:
        return []
    threat = natural_rank(upcard) if rules.flags.peeks else 0
    found = []
    for rank in RANKS:
        if not unseen[rank]:
            continue
        left = unseen if rules.is_infinite else unseen.without([rank])
        chance = unseen[rank] / unseen.size
        if threat and left.size:
            no_natural = 1 - unseen[threat] / unseen.size
            chance *= (1 - left[threat] / left.size) / no_natural if no_natural else 0.0
        if not chance:
            continue
        longer = hand.with_card(rank)
        if longer.is_bust:
            found.append(NextCard(rank, chance, longer, None, _bust_ev(hand, upcard, left, rules)))
        else:
            odds = price_hand(longer, upcard, left, rules)
            ev = odds.actions[odds.best].ev
            ev += _suit_extra(hand, unseen, rules) if longer.state.trio else 0.0
            found.append(NextCard(rank, chance, longer, odds.best, ev))
    return found


def _suit_extra(hand: Hand, unseen: Shoe, rules: Rules) -> float:
    """What the suits of these two cards add, on average, to the trio that a hit may make."""
    suit = hand.suit(0)
    if suit is None or hand.state.trio <= MIXED_TRIO:
        return 0.0
    return Suits.of(rules, unseen).extra(completes_trio(*hand.ranks), suit)


def _bust_ev(hand: Hand, upcard: int, unseen: Shoe, rules: Rules) -> float:
    lost = 0.0 - at_risk(rules.flags, hand.state)
    if not natural_rank(upcard) or not unseen.size:
        return lost
    return lost + _refund(hand, rules) * unseen[natural_rank(upcard)] / unseen.size


def _refund(hand: Hand, rules: Rules) -> float:
    """Under OBO a natural takes one bet from a whole spot: a split hand pays only its share."""
    flags = rules.flags
    return 0.0 if flags.peeks or flags.natural_takes_all else 1 - 1 / hand.split_hands


def check_hand(hand: Hand, upcard: int, rules: Rules) -> None:
    """Refuse a hand that has no decision to make under these rules."""
    if upcard not in RANKS:
        raise InputError(f"An upcard's rank is 1 (the ace) to 10, not {quoted(upcard)}.")
    if hand.is_bust:
        raise InputError(f"{quoted(hand)} is bust at {hand.total}: there is nothing left to play.")
    if rules.charlie and len(hand.ranks) > rules.charlie:
        raise InputError(f"With CHARLIE{rules.charlie}, a hand ends at {rules.charlie} cards.")
    pair = hand.ranks[0]
    if hand.split_hands > hand_limit(rules.flags, pair):
        raise InputError(
            f"These rules do not split {rank_plural(pair)} into {hand.split_hands} hands."
        )
    if hand.split_hands > 1 and pair == ACE:
        most_cards = 3 if rules.double_split_aces else 2
        if len(hand.ranks) > most_cards and not rules.hit_split_aces:
            raise InputError("Without HSA, a split ace takes no hit.")
    if hand.free and not (hand.split_hands > 1 and is_free_hand(rules.flags, pair, 1)):
        raise InputError(
            "A free hand comes of a free split: it needs FREEBET, and its first card is the one "
            "that was split, which is never a ten-value."
        )
    if hand.doubled:
        before = replace(hand, ranks=hand.ranks[:-1], suits=(), doubled=False)
        if reason := why_not(rules.flags, Action.DOUBLE, before.state, upcard):
            raise InputError(f"{quoted(before)} cannot have been doubled. {reason}")


def _check_shoe(hand: Hand, upcard: int, unseen: Shoe, rules: Rules) -> None:
    if not unseen.size:
        raise too_short(0, "this hand")
    if rules.is_infinite:
        for rank in (*hand.ranks, upcard):
            if not unseen[rank]:
                raise InputError(f"This infinite shoe has no {rank_plural(rank)} to deal.")


class _SolvedHand:
    """Solved for each action's EV, and then by the same plays for its wins and its pushes."""

    def __init__(
        self, hand: Hand, upcard: int, unseen: Shoe, rules: Rules, legal: list[Action]
    ) -> None:
        self.hand, self.unseen, self.rules, self.legal = hand, unseen, rules, legal
        self.node = node = node_of(hand.ranks)
        counts = list(unseen.counts)
        for rank in () if rules.is_infinite else hand.ranks:
            counts[rank - 1] += 1
        self.limit = (
            hand_limit(rules.flags, hand.pair) - hand.split_hands + 1 if SPLIT in legal else 1
        )
        root = node_of([hand.pair]) if SPLIT in legal else node
        self.solver = solver = UpcardSolver(rules, upcard, pool_of(counts), root, for_chances=True)
        self.natural: float = solver.solution.natural.item(node)
        self.ruled_out = 0.0  # the chance of a natural, once the peek has shown that there is none
        self.strategies = Plays.new(1)
        self.plays = self.strategies.at(0)
        if SPLIT in legal:
            self.split = self._split_means()
        own, split_rank = self.plays.of_stake(hand.free), hand.state.split_rank
        if SPLIT not in legal:
            solver.draw_best(own, hand.free, split_rank)
        self.evs = self._unsplit_evs()
        solver.mean_of(WINS, own, split_rank)
        self.wins = solver.solution.ev[:, node].tolist()
        solver.mean_of(PUSHES, own, split_rank)
        self.pushes = solver.solution.ev[:, node].tolist()

    def _unsplit_evs(self) -> dict[Action, float]:
        solver, hand, node, flags = self.solver, self.hand, self.node, self.rules.flags
        if hand.doubled:
            stand, rescue = solver.doubled_evs(hand.state)[:, node].tolist()
            return {Action.STAND: stand, Action.SURRENDER: rescue}
        evs = {
            action: action_ev(
                solver.conditions, solver.solution, node, action, hand.split_hands > 1
            )
            for action in self.legal
            if action != SPLIT
        }
        if hand.state.trio > MIXED_TRIO and HIT in evs:
            first, second = (rank - TRIO.start for rank in hand.ranks)
            chance = trio_chances(solver).item(first, second)
            evs[Action.HIT] += chance * _suit_extra(hand, self.unseen, self.rules)
        elif hand.state.trio > MIXED_TRIO:
            evs[Action.STAND] += extra_pay(flags, hand.state.trio) * (1 - self.natural)
        return evs

    def _split_means(self) -> list[list[float]]:
        """By measure and hand limit. The solver is left with this hand's own stake."""
        solver, hand, flags = self.solver, self.hand, self.rules.flags
        evs = np.full((TEN + 1, TEN + 1, len(Action)), -np.inf)
        for free in (True, False) if flags.free_bets and not hand.free else (hand.free,):
            own = self.plays.of_stake(free)
            solver.draw_best(own, free, hand.state.split_rank)
            price_openings(solver.conditions, solver.solution, evs, own.after_split, True)
        limits = self.limit * (np.arange(TEN + 1) == hand.pair)
        means = solver.splits(limits, self.strategies)[hand.free][0, hand.pair]
        if flags.suit_bonuses and hand.pair in TRIO_RANKS:
            suits = Suits.of(self.rules, self.unseen)
            choose_after_split(self.plays, evs, hit_extras(solver, suits.plus(hand)))
            hands = suits.splitting(hand.pair, hand.suit(0), hand.suit(1))
            extras = split_extras(solver, limits, self.plays, np.array([hands] * len(TRIO_RANKS)))
            means += extras[hand.pair - TRIO.start]
        return means.tolist()  # type: ignore[no-any-return]

    def rule_out_natural(self) -> None:
        if self.natural == 1:
            raise InputError(
                "Every unseen card gives the dealer a natural, so this hand is never played."
            )
        self.ruled_out = self.natural

    def check_shoe_lasts(self) -> None:
        if self.rules.is_infinite or surely_lasts(self.unseen.counts, self.limit):
            return
        run_out = RunOut(self.solver.conditions, self.node, self.plays, self.hand.free)
        for action in self.legal:
            if run_out.chance(action, self.limit) > MOST_RISK * (1 - self.ruled_out):
                raise too_short(self.unseen.size, "this hand")

    def dealer(self) -> dict[str, float]:
        made, pushing_22, bust = self.solver.dealer_chances(self.node)
        chances = (*made, *[pushing_22] * self.rules.flags.dealer_22_pushes, bust)
        named = zip(
            dealer_outcomes(self.rules), (*chances, self.natural - self.ruled_out), strict=True
        )
        return {name: _tidy(chance / (1 - self.ruled_out)) for name, chance in named}

    def value(self, action: Action) -> ActionValue:
        if action == SPLIT:
            return self._split_value()
        clear = 1 - self.ruled_out
        if self.hand.is_natural:
            profits, matched = self.solver.profits, (self.natural - self.ruled_out) / clear
            push = 0.0 if profits.matched_natural else matched
            return ActionValue(profits.natural * (1 - push), 1 - push, push, 0.0)
        ev = self._given_peek(self.evs[action])
        if action == SURRENDER:
            return ActionValue(round(ev, 14), 0.0, 0.0, 1.0)
        return _with_chances(ev, self.wins[action] / clear, self.pushes[action] / clear)

    def _split_value(self) -> ActionValue:
        evs = {most: self._given_peek(self.split[EV][most]) for most in range(2, self.limit + 1)}
        best = max(evs, key=evs.__getitem__)
        hands = self.split[HANDS][best]
        if self.rules.flags.peeks:  # a natural, if it is still possible, beats the one unsplit hand
            hands = self.split[HANDS_WITHOUT_NATURAL][best] + self.natural - self.ruled_out
        score, push = self.split[SCORE][best] / hands, self.split[PUSH][best] / hands
        return _with_chances(evs[best], score - PUSH_SCORE * push, push, evs)

    def _given_peek(self, ev: float) -> float:
        ev += _refund(self.hand, self.rules) * self.natural
        return float((ev + self.ruled_out) / (1 - self.ruled_out))


def _with_chances(
    ev: float, win: float, push: float, ev_by_max_hands: dict[int, float] | None = None
) -> ActionValue:
    return ActionValue(ev, _tidy(win), _tidy(push), _tidy(1 - win - push), ev_by_max_hands)


def _tidy(chance: float) -> float:
    """A chance found by subtraction, without the rounding that would put it outside 0 to 1."""
    return 0.0 if chance < _ROUNDING_NOISE else min(chance, 1.0)
