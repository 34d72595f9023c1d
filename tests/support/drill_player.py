"""A player who answers drills from the profile alone, without a look at how they are graded.

Replies are text, as a page would send them.
"""

from upcard.engine.game.legality import legal_actions
from upcard.engine.strategy.grid import chart_grid
from upcard.engine.training.drills.betting import BetQuestion
from upcard.engine.training.drills.decks import DecksQuestion
from upcard.engine.training.drills.deviations import DeviationQuestion, IndexQuestion
from upcard.engine.training.drills.hands import HandQuestion
from upcard.engine.training.drills.running_count import CountQuestion, TagQuestion
from upcard.engine.training.drills.runs import Attempt
from upcard.engine.training.drills.strategy import BlankChart, FlashHand
from upcard.engine.training.drills.true_count import ConversionQuestion


def answered(question, reply, profile, seconds=None):
    """The attempt that gives this reply; with None, time runs out."""
    if reply is None:
        return Attempt(question, profile, None, seconds)
    return Attempt.read(question, profile, reply, seconds)


def faultless_reply(question, profile):
    profile = question.kind.fitted(profile)
    rules, count = profile.rules, profile.count
    match question:
        case FlashHand(insurance=True):
            return "decline"
        case FlashHand():
            return str(
                profile.system.chart.play(question.hand, question.up, _legal(question, rules))
            )
        case DeviationQuestion():
            return _deviation(question, profile)
        case BlankChart():
            grid = chart_grid(rules)
            codes = [str(grid[cell].play) for cell in question.cells]
            return ",".join(code if question.with_fallbacks else code[0] for code in codes)
        case TagQuestion():
            return f"{count.tag(question.card):g}"
        case CountQuestion():
            return f"{question.start + sum(map(count.tag, question.cards)):g}"
        case DecksQuestion():
            return f"{count.working(rules, 0, question.depth.unseen).decks:.2f}"
        case ConversionQuestion():
            true_count = count.working(rules, question.running, question.depth.unseen).true_count
            return f"{round(true_count, 1):g}"
        case IndexQuestion(cell=None):
            return f"{profile.indices.insurance:g}"
        case IndexQuestion():
            plays = profile.indices.plays_for(question.cell)
            return next(f"{p.index:g}" for p in plays if p.action == question.play.action)
        case BetQuestion():
            unseen, aces = question.depth.unseen, question.aces_seen
            true_count = count.working(rules, question.running, unseen, aces).true_count
            plays = profile.bets.plays(true_count, question.was_playing)
            bets = profile.bets
            spots = f"x{bets.spots_at(true_count)}" if bets.spots_by_count.steps else ""
            return f"bet:{bets.amount(true_count):g}{spots}" if plays else "bet:0"
    raise TypeError(f"This player cannot answer a {type(question).__name__}.")


def open_replies(question, profile):
    """Those that its buttons offer and that may be given. None, if it takes a number."""
    profile = question.kind.fitted(profile)
    offers = question.offers(profile) if hasattr(question, "offers") else []
    if isinstance(question, HandQuestion):
        offers = [offer for offer in offers if not question.refusal(offer, profile.rules)]
    return list(map(str, offers))


def wrong_reply(question, profile):
    right, replies = faultless_reply(question, profile), open_replies(question, profile)
    if isinstance(question, BlankChart):
        return ",".join("S" for _ in question.cells)
    if not replies:
        return "-77"
    return replies[-1] if right in replies[: len(replies) // 2] else replies[0]


def _legal(question, rules):
    return legal_actions(rules.flags, question.hand.state, question.up)


def _deviation(question, profile):
    rules, count = profile.rules, question.count
    if question.depth:
        count = profile.count.working(rules, count, question.depth.unseen).true_count
    if question.insurance:
        return "insure" if profile.indices.insures(count) else "decline"
    return str(profile.system.play(question.hand, question.up, _legal(question, rules), count))
