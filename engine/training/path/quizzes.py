"""Multiple-choice checks for the steps that no drill covers: the rules, and hand signals."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from upcard.engine.common.numbers import plain, signed
from upcard.engine.game import settlement
from upcard.engine.game.actions import Action
from upcard.engine.game.cards import parse_cards, rank_of
from upcard.engine.game.hand import Hand
from upcard.engine.game.rules import Rules
from upcard.engine.game.totals import dealer_draws
from upcard.engine.play.profile import Profile
from upcard.engine.play.seats import hard_sum_and_ace, total_of
from upcard.engine.training.path.signals import signals_for
from upcard.engine.training.path.steps import PathStep, digest

MISSES_ALLOWED = 1

# Each list is one idea, with several ways to ask it. No hand is long enough for a Charlie.
_TOTALS = (
    ("As 7d", "Ah 2c 5s", "4d As 2h", "Ac Ad 6s"),
    ("As 7d Kc", "5h Ac 9d", "Ad 4s Qh", "8c 6d Ah"),
)
_DEALER_HANDS = (("As 6d", "2c 4h Ad", "Ah 3s 3d"), ("Kd 6c", "9s 7h", "Qc 7d", "5s Ah Jd"))
_SHOWDOWNS = (
    (("As Kd", "9c Th"), ("Qh Ac", "7d Js")),
    (("Kc 8d", "9s 9h"), ("7h 5c 7s", "Td 9c"), ("Ah 9d", "Qs Kh")),
    (("Td 6s 9h", "Kc 7d"), ("9c 4d Qs", "8h Jc"), ("8s 5h", "6d Tc 9s")),
)


@dataclass(frozen=True)
class Puzzle:
    prompt: str
    options: tuple[str, ...]
    answer: str
    why: str
    cards: tuple[int, ...] = ()
    dealer: tuple[int, ...] = ()


@dataclass(frozen=True)
class Quiz:
    step: PathStep
    seed: int
    puzzles: list[Puzzle]
    misses_allowed: int

    @classmethod
    def on(cls, step: PathStep, profile: Profile, seed: int, is_placement: bool = False) -> "Quiz":
        """The seed gives the questions, so none is stored. Placement asks every other one."""
        asked = list(_QUIZZES[step.slug](profile, Random(seed)))
        if is_placement:
            return cls(step, seed, asked[::2], misses_allowed=0)
        return cls(step, seed, asked, MISSES_ALLOWED)

    @property
    def digest(self) -> str:
        """It changes if the player's settings change the questions."""
        return digest(self.puzzles)

    def right(self, replies: Sequence[str | None]) -> int:
        return sum(each.answer == reply for each, reply in zip(self.puzzles, replies, strict=True))

    def passes(self, replies: Sequence[str | None]) -> bool:
        return self.right(replies) >= len(self.puzzles) - self.misses_allowed


def _rules(profile: Profile, random: Random) -> Iterator[Puzzle]:
    rules, bet = profile.rules, profile.bets.flat_bet
    for hands in _TOTALS:
        yield _total(_cards(random.choice(hands)))
    for dealt in _DEALER_HANDS:
        yield _dealers_turn(_cards(random.choice(dealt)), rules)
    for showdowns in _SHOWDOWNS:
        mine, dealers = random.choice(showdowns)
        yield _payout(_cards(mine), _cards(dealers), rules, bet)


def _total(cards: tuple[int, ...]) -> Puzzle:
    hand, low = _hand(cards), hard_sum_and_ace(cards)[0]
    if hand.is_soft:
        options = (f"Hard {low}", f"Soft {hand.total}", f"Hard {hand.total}")
        why = f"With an ace as 11 it is {hand.total}. That ace can still drop to 1, so it is soft."
    else:
        options = (f"Hard {low}", f"Soft {low}", "Bust")
        why = "As 11 the ace would take it past 21, so the ace is 1, and the hand is hard."
    return Puzzle("What is this hand?", options, hand.label.capitalize(), why, cards)


def _dealers_turn(cards: tuple[int, ...], rules: Rules) -> Puzzle:
    draws = dealer_draws(rules.hits_soft_17, *hard_sum_and_ace(cards))
    rule = "hits soft 17" if rules.hits_soft_17 else "stands on every 17"
    why = f"That is {_hand(cards).label}. Your dealer hits 16 or less, and {rule}."
    options = ("Draws a card", "Stands")
    return Puzzle("What does the dealer do?", options, options[not draws], why, dealer=cards)


def _payout(cards: tuple[int, ...], dealer: tuple[int, ...], rules: Rules, bet: float) -> Puzzle:
    hand, total = _hand(cards), total_of(dealer)
    result = settlement.outcome(rules.flags, hand.state, False, total, False)
    won = settlement.hand_profit(rules.flags, result, False)
    why = {
        settlement.WON_NATURAL: f"It is a natural, which pays {rules.payout} at your table.",
        settlement.PUSHED: f"You both have {total}, so it is a push, and your bet comes back.",
        settlement.LOST: f"You bust with {hand.total}, which loses whatever the dealer has.",
        settlement.WON: f"The dealer busts with {total}, so any hand still standing wins.",
    }[result]
    amounts = sorted({-1.0, 0.0, 1.0, rules.flags.natural_pays})
    options = tuple(dict.fromkeys(signed(bet * amount) for amount in amounts))
    prompt = f"You bet {plain(bet, 2)}. What do you win or lose?"
    return Puzzle(prompt, options, signed(bet * won), why, cards, dealer)


def _signals(profile: Profile, random: Random) -> Iterator[Puzzle]:
    signals = signals_for(profile.rules)
    shuffled = random.sample(list(signals.values()), len(signals))
    options = tuple(signal.face_up for signal in shuffled)
    for action in random.sample(list(signals), len(signals)):
        answer = signals[action].face_up
        prompt = f"The cards are face up, and you want to {action}."
        yield Puzzle(prompt, options, answer, f"To {action}: {answer.lower()}.")
    options = tuple(signal.hand_held for signal in shuffled)
    for action in random.sample((Action.HIT, Action.STAND), 2):
        answer = signals[action].hand_held
        prompt = f"You are holding your cards, and you want to {action}."
        yield Puzzle(prompt, options, answer, f"To {action}: {answer.lower()}.")


def _cards(text: str) -> tuple[int, ...]:
    return tuple(parse_cards(text))


def _hand(cards: tuple[int, ...]) -> Hand:
    return Hand(tuple(map(rank_of, cards)))


_QUIZZES: dict[str, Callable[[Profile, Random], Iterator[Puzzle]]] = {
    "rules": _rules,
    "signals": _signals,
}
