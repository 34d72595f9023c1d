"""A verdict in words: its question and replies, and what the table says of it."""

from typing import NamedTuple

from upcard.app.ui.bets import plan_words, wager_words
from upcard.app.ui.formats import money
from upcard.app.ui.plays import (
    chart_play_name,
    choice_name,
    position_title,
    rank_name,
    ranks_name,
    trio_start,
    upcard_name,
)
from upcard.app.ui.true_counts import working_text
from upcard.engine.common.numbers import plain, signed
from upcard.engine.counting.count import TAG_PLACES, Count
from upcard.engine.game.cards import card_text
from upcard.engine.game.hand import Hand
from upcard.engine.game.rules import Rules
from upcard.engine.game.settlement import DEALER_PUSHES_ON
from upcard.engine.game.totals import DEALER_STANDS_FROM
from upcard.engine.play.moves import Choice
from upcard.engine.play.round import Stage
from upcard.engine.play.situation import Situation
from upcard.engine.strategy.position import ChartPlay, Position
from upcard.engine.training.grading.answers import HALF_A_CENT, Answer, Skill
from upcard.engine.training.grading.items import IndexItem
from upcard.engine.training.grading.planned_bets import PlannedBet
from upcard.engine.training.grading.replies import Reply, Stated, Wager
from upcard.engine.training.grading.verdict import (
    BetFacts,
    DepthFacts,
    IndexFacts,
    PlayFacts,
    RunningFacts,
    TagFacts,
    Verdict,
)


class ChoiceWords(NamedTuple):
    does: str  # what a strategy does with a hand
    doing: str


CHOICE_WORDS = {
    Choice.STAND: ChoiceWords("stands on", "standing"),
    Choice.HIT: ChoiceWords("hits", "hitting"),
    Choice.DOUBLE: ChoiceWords("doubles", "doubling"),
    Choice.SPLIT: ChoiceWords("splits", "splitting"),
    Choice.SURRENDER: ChoiceWords("surrenders", "surrendering"),
    Choice.PLAY_ON: ChoiceWords("plays on with", "playing on"),
    Choice.INSURE: ChoiceWords("takes", "insuring"),
    Choice.DECLINE: ChoiceWords("declines", "declining"),
}
_RESCUE_WORDS = ChoiceWords("rescues", "rescuing")
_BORDERLINE = " It was close: one step in the deck estimate changes it."


def choice_words(choice: Choice, hand: Hand | None) -> ChoiceWords:
    is_rescue = hand is not None and hand.doubled and choice == Choice.SURRENDER
    return _RESCUE_WORDS if is_rescue else CHOICE_WORDS[choice]


def doing(choice: Choice, hand: Hand | None = None) -> str:
    return choice_words(choice, hand).doing


def hand_history(hand: Hand) -> str:
    """What its cards do not show, such as `after a split`."""
    if hand.doubled:
        return "after a double"
    return "on a free hand" if hand.free else "after a split" * (hand.split_hands > 1)


def reply_text(reply: Reply, places: int = 6) -> str:
    """As the export has it, with numbers that a spreadsheet reads: `hit`, `sit out`, `-2`."""
    match reply:
        case None:
            return "no answer"
        case Choice():
            return str(reply)
        case ChartPlay():
            return chart_play_name(reply)
        case Wager(amount, _, int(spots)):
            return f"{spots} x {plain(amount, 2)}"
        case Wager(amount, leaves):
            return plain(amount, 2) if amount else "leave" if leaves else "sit out"
        case Stated(number):
            return plain(number, places)


def reply_label(reply: Reply, places: int = 6) -> str:
    """As a page has it: `hit`, `1,000`, `−2`."""
    if isinstance(reply, Wager) and reply.amount:
        return wager_words(reply)
    return reply_text(reply, places).replace("-", "−")


def expected_places(answer: Answer | Verdict) -> int:
    """The decimals worth showing in the right answer."""
    return 2 if answer.skill in (Skill.DECKS, Skill.TRUE_COUNT) else 6


def expected_label(verdict: Verdict) -> str:
    return _label_in(verdict, verdict.expected, expected_places(verdict))


def given_label(verdict: Verdict) -> str:
    return _label_in(verdict, verdict.given)


def _label_in(verdict: Verdict, reply: Reply, places: int = 6) -> str:
    if verdict.situation and isinstance(reply, Choice):
        return choice_name(reply, verdict.situation.hand.doubled)
    return reply_label(reply, places)


def question(verdict: Verdict) -> str:
    """What was asked, such as `10,6 against 10 at a count of +2`."""
    at = "" if verdict.count is None else f" at a count of {signed(verdict.count)}"
    match verdict.facts, verdict.item:
        case PlayFacts(_, asked), _:
            stage = "" if asked.stage == Stage.PLAY else f"{asked.stage.capitalize()}: "
            hand = f"{_stake(asked.hand).capitalize()}{ranks_name(asked.hand.ranks)}"
            return f"{stage}{hand} against {rank_name(asked.upcard)}{at}"
        case BetFacts(), _:
            return f"The bet{at}"
        case RunningFacts(start, cards), _:
            since = f", from {signed(start, TAG_PLACES)}" if start and not verdict.seen else ""
            return f"The running count after {verdict.seen or len(cards)} cards{since}"
        case DepthFacts(_, tray), _ if verdict.skill == Skill.DECKS:
            return f"Decks left with {tray} cards in the tray"
        case DepthFacts(working), _:
            decks = f"{working.decks:.3g} {'deck' if working.decks == 1 else 'decks'}"
            return f"The true count of {signed(working.running)} with {decks} left"
        case TagFacts(card, count), _:
            return f"The {count} tag of {card_text(card)}"
        case IndexFacts(_, play), IndexItem(position):
            title = position_title(position) if position else "Insurance"
            return f"{title}: from what count do you {play}?"
    assert isinstance(verdict.item, Position)
    return f"Blank chart: {position_title(verdict.item)}"


def rule(verdict: Verdict, count: Count) -> str:
    """What was right, of an answer at the table. Of a play or a bet, it keeps the count hidden."""
    close = _BORDERLINE * verdict.is_borderline
    match verdict.facts, verdict.given, verdict.expected:
        case PlayFacts(_, situation), _, _:
            return declared_rule(situation) + close
        case BetFacts(cover=cover), Wager() as bet, Wager() as planned:
            return _bet_rule(bet, PlannedBet(planned, cover)) + close
        case RunningFacts(), Stated(said), Stated(running):
            off_by = f"{plain(abs(said - running))} too {'high' if said > running else 'low'}"
            slip = f" You said {signed(said, TAG_PLACES)}, which is {off_by}." * verdict.is_wrong
            return f"The running count is {signed(running, TAG_PLACES)}.{slip}"
        case DepthFacts(working), Stated(said), _:
            slip = f" You said {signed(said)}." * verdict.is_wrong
            return working_text(count, working) + close + slip
    return ""


def reason(verdict: Verdict, count: Count) -> str:
    """The numbers behind a play or a bet at the table."""
    match verdict.facts, verdict.given:
        case PlayFacts(_, situation), Choice() as given:
            at = "" if situation.count is None else f"The count was {signed(situation.count)}. "
            return at + _play_reason(situation, given)
        case BetFacts(working, None), _:
            return working_text(count, working)
        case BetFacts(working, float(edge)), _:
            risk = ", but it added risk" if (verdict.error or 0) > 0 else ""
            free = "" if verdict.cost else f" That gave up no EV{risk}."
            return f"{working_text(count, working)} The edge was {signed(100 * edge)}%.{free}"
    return ""


def situation_name(situation: Situation) -> str:
    """Such as `hard 16 against 10`, `8,8 against an ace` or `insurance`."""
    if situation.stage == Stage.INSURANCE:
        return "insurance"
    hand = ranks_name(situation.hand.ranks) if situation.position.row.pair else situation.hand.label
    return f"{_stake(situation.hand)}{hand} against {upcard_name(situation.upcard)}"


def _stake(hand: Hand) -> str:
    return "doubled " if hand.doubled else "free " * hand.free


def cards_that_matter(situation: Situation) -> str:
    """Such as `with 5 cards`, where the chart looks past this hand's total; else empty."""
    if situation.hits_for_trio:
        return f"with {trio_start(situation.hand)}"
    return f"with {len(situation.hand.ranks)} cards" if situation.hits_from else ""


def declared_rule(situation: Situation) -> str:
    """What the chart or the system does here. It names an index, but never the count."""
    who = "Your system" if situation.system else "The chart"
    declared, index, when = situation.declared, situation.index, ""
    if index and declared in (index.play, index.below):
        when = f" {'from' if declared == index.play else 'below'} {signed(index.start)}"
    elif situation.hits_for_trio:
        when = f" {cards_that_matter(situation)}, for the bonus"
    elif situation.hits_for_cards:
        when = (
            f" with {situation.hits_from} or more cards, for the {long_hand_prize(situation.rules)}"
        )
    elif situation.hits_from and declared in (Choice.STAND, Choice.DOUBLE):
        fewer = "two" if situation.hits_from == 3 else f"fewer than {situation.hits_from}"
        when = f" with {fewer} cards"
    does = choice_words(declared, situation.hand).does
    return f"{who} {does} {situation_name(situation)}{when}."


def long_hand_prize(rules: Rules) -> str:
    """What a hand of many cards is drawn for."""
    return "Charlie" if rules.charlie else "bonus"


def preference(situation: Situation) -> str:
    """Such as `This shoe prefers standing, by 0.11`; empty if the declared play is the best."""
    best, declared = situation.best, situation.declared
    if not best or situation.gap(best, declared) <= 0:
        return ""
    gap = _amount(situation.gap(best, declared))
    return f"This shoe prefers {doing(best, situation.hand)}, by {gap}"


def _bet_rule(bet: Wager, planned: PlannedBet) -> str:
    due = planned.wager
    if due.amount and not bet.amount:
        return f"Your plan plays this round, for {wager_words(due)}."
    plan = plan_words(planned) if due.amount else "Your plan is to be out here."
    return plan + f" You bet {wager_words(bet)}." * (bool(bet.amount) and bet != due)


def _play_reason(situation: Situation, given: Choice) -> str:
    declared = situation.declared
    if not situation.best:
        costed = "" if given == declared else " Any cost is for a fresh shoe."
        return f"The shoe may run out, so this hand has no exact value.{costed}"
    if preferred := preference(situation):
        is_either = given in (situation.best, declared)
        return preferred + ("." if is_either else f"; {_comparison(situation, declared, given)}.")
    rival = given if given != declared else next(c for c in situation.values if c != declared)
    fact = "" if situation.index else f"{_fact(situation, rival)}: "
    sentence = fact + _comparison(situation, declared, rival)
    return f"{sentence[0].upper()}{sentence[1:]}."


def _amount(gap: float) -> str:
    return money(gap, cents=True) if gap >= HALF_A_CENT else f"under {money(0.01)}"


def _comparison(situation: Situation, choice: Choice, other: Choice) -> str:
    better, worse = (choice, other) if situation.gap(choice, other) >= 0 else (other, choice)
    gap = _amount(situation.gap(better, worse))
    hand = situation.hand
    return f"{doing(better, hand)} is worth {gap} more than {doing(worse, hand)}"


def busts(rules: Rules) -> str:
    """What the dealer must do for any hand still standing to win."""
    return f"goes over {DEALER_PUSHES_ON}" if rules.flags.dealer_22_pushes else "busts"


def _fact(situation: Situation, rival: Choice) -> str:
    """The chance that best explains the declared play."""
    play, values = situation.declared, situation.values
    if situation.stage == Stage.INSURANCE:
        return f"{situation.ten_share:.1%} of the unseen cards are tens, and it needs a third"
    if situation.hand.free and {play, rival} == {Choice.HIT, Choice.STAND}:
        return f"only a win matters, and {doing(play)} wins {values[play].win:.0%}"
    if situation.rules.flags.pays_bonuses and (situation.hits_for_cards or situation.hits_for_trio):
        return "a bonus is within reach"
    any_bust_pays = not situation.rules.flags.dealer_22_pushes
    if play == Choice.STAND and situation.hand.total < DEALER_STANDS_FROM and any_bust_pays:
        return f"the dealer busts {situation.dealer['bust']:.0%} of the time"
    if play == Choice.HIT and rival == Choice.STAND:
        return f"standing loses {values[rival].lose:.0%}, a hit {values[play].lose:.0%}"
    if play == Choice.SURRENDER:
        return f"{doing(rival)} loses {values[rival].lose:.0%} of the time"
    subject = {Choice.DOUBLE: "one more card", Choice.SPLIT: "each hand"}.get(play, "it")
    return f"{subject} wins {values[play].win:.0%} and loses {values[play].lose:.0%}"
