"""The coach's sentences, built from the numbers."""

from upcard.engine.common.numbers import signed
from upcard.engine.game.names import rank_name, ranks_name, upcard_name
from upcard.engine.game.totals import DEALER_STANDS_FROM
from upcard.engine.play.moves import Choice
from upcard.engine.play.round import Stage
from upcard.engine.training.grading.advice import Advice
from upcard.engine.training.grading.answers import HALF_A_CENT

# What a strategy does with a hand, and the play as a noun.
_WORDS = {
    Choice.STAND: ("stands on", "standing"),
    Choice.HIT: ("hits", "hitting"),
    Choice.DOUBLE: ("doubles", "doubling"),
    Choice.SPLIT: ("splits", "splitting"),
    Choice.SURRENDER: ("surrenders", "surrendering"),
    Choice.PLAY_ON: ("plays on with", "playing on"),
    Choice.INSURE: ("takes", "insuring"),
    Choice.DECLINE: ("declines", "declining"),
}


def situation(advice: Advice) -> str:
    """Such as `hard 16 against 10`, `8,8 against an ace` or `insurance`."""
    if advice.stage == Stage.INSURANCE:
        return "insurance"
    hand, upcard = advice.hand, upcard_name(advice.upcard)
    return f"{ranks_name(hand.ranks) if advice.can_split else hand.label} against {upcard}"


def question_of(advice: Advice) -> str:
    """Such as `10,6 against 10 at a count of +2`."""
    stage = "" if advice.stage == Stage.PLAY else f"{advice.stage.capitalize()}: "
    count = f" at a count of {signed(advice.working.true_count)}" if advice.working else ""
    return f"{stage}{ranks_name(advice.hand.ranks)} against {rank_name(advice.upcard)}{count}"


def rule_for(advice: Advice) -> str:
    """What the chart or the system does here. It names an index, but never the count."""
    who = "Your system" if advice.system else "The chart"
    index, when = advice.index, ""
    if index and advice.declared in (index.play, index.below):
        when = f" {'from' if advice.declared == index.play else 'below'} {signed(index.start)}"
    elif advice.hits_from and len(advice.cards) >= advice.hits_from:
        when = f" with {advice.hits_from} or more cards, for the Charlie"
    elif advice.hits_from and advice.declared == Choice.STAND:
        when = f" with fewer than {advice.hits_from} cards"
    return f"{who} {_WORDS[advice.declared][0]} {situation(advice)}{when}."


def preference(advice: Advice) -> str:
    """Such as `This shoe prefers standing, by 0.11`; empty if the declared play is the best."""
    best = advice.best
    if not best or advice.gap(best, advice.declared) <= 0:
        return ""
    return f"This shoe prefers {_WORDS[best][1]}, by {_amount(advice, best, advice.declared)}"


def reason_for(advice: Advice, given: Choice) -> str:
    count = f"The count was {signed(advice.working.true_count)}. " if advice.working else ""
    if not advice.best:
        costed = "" if given == advice.declared else " Any cost is for a fresh shoe."
        return f"{count}The shoe may run out, so this hand has no exact value.{costed}"
    declared = advice.declared
    if preferred := preference(advice):
        is_either = given in (advice.best, declared)
        return (
            count + preferred + ("." if is_either else f"; {_comparison(advice, declared, given)}.")
        )
    rival = given if given != declared else next(c for c in advice.values if c != declared)
    fact = "" if advice.index else f"{_fact(advice, rival)}: "
    sentence = fact + _comparison(advice, declared, rival)
    return f"{count}{sentence[0].upper()}{sentence[1:]}."


def _amount(advice: Advice, choice: Choice, other: Choice) -> str:
    gap = abs(advice.gap(choice, other))
    return f"{gap:,.2f}" if gap >= HALF_A_CENT else "under 0.01"


def _comparison(advice: Advice, choice: Choice, other: Choice) -> str:
    better, worse = (choice, other) if advice.gap(choice, other) >= 0 else (other, choice)
    gap = _amount(advice, better, worse)
    return f"{_WORDS[better][1]} is worth {gap} more than {_WORDS[worse][1]}"


def _fact(advice: Advice, rival: Choice) -> str:
    """The chance that best explains the declared play."""
    play, values = advice.declared, advice.values
    if advice.stage == Stage.INSURANCE:
        return f"{advice.ten_share:.1%} of the unseen cards are tens, and it needs a third"
    if play == Choice.STAND and advice.hand.total < DEALER_STANDS_FROM:
        return f"the dealer busts {advice.dealer['bust']:.0%} of the time"
    if play == Choice.HIT and rival == Choice.STAND:
        return f"standing loses {values[rival].lose:.0%}, a hit {values[play].lose:.0%}"
    if play == Choice.SURRENDER:
        return f"{_WORDS[rival][1]} loses {values[rival].lose:.0%} of the time"
    subject = {Choice.DOUBLE: "one more card", Choice.SPLIT: "each hand"}.get(play, "it")
    return f"{subject} wins {values[play].win:.0%} and loses {values[play].lose:.0%}"
