"""A player who answers drills from the profile alone, without a look at how they are marked."""

from upcard.engine.game.actions import Action
from upcard.engine.game.cards import UPCARDS
from upcard.engine.game.legality import legal_actions
from upcard.engine.strategy.grid import chart_grid
from upcard.engine.strategy.position import Position
from upcard.engine.training.drills.stand_ins import fitted


def faultless_reply(question, profile):
    profile = fitted(profile, question.kind)
    rules, count = profile.rules, profile.count
    match question.form:
        case "play":
            return _play(question, profile)
        case "chart":
            grid = chart_grid(rules)
            codes = [
                str(grid[Position(row, upcard)].play) for row in question.rows for upcard in UPCARDS
            ]
            return ",".join(code if question.with_fallbacks else code[0] for code in codes)
        case "tag":
            return f"{count.tag(question.card):g}"
        case "count":
            return f"{question.start + sum(map(count.tag, question.cards)):g}"
        case "decks":
            return f"{count.working(rules, 0, question.depth.unseen).decks:.2f}"
        case "conversion":
            true_count = count.working(rules, question.running, question.depth.unseen).true_count
            return f"{round(true_count, 1):g}"
        case "index" if question.cell:
            plays = profile.indices.plays_for(question.cell)
            return next(f"{p.index:g}" for p in plays if p.action == Action.parse(question.play))
        case "index":
            return f"{profile.indices.insurance:g}"
    working = count.working(rules, question.running, question.depth.unseen, question.aces_seen)
    plays = profile.bets.plays(working.true_count, question.was_playing)
    return f"{profile.bets.amount(working.true_count):g}" if plays else "sit out"


def _play(question, profile):
    hand, count = question.hand, question.count
    legal = legal_actions(profile.rules.flags, hand.state, question.up)
    if question.depth:
        unseen = question.depth.unseen
        count = profile.count.working(profile.rules, question.running, unseen).true_count
    if question.insurance:
        return "insure" if count is not None and profile.indices.insures(count) else "decline"
    if count is None:
        return str(profile.system.chart.play(hand, question.up, legal))
    return str(profile.system.play(hand, question.up, legal, count))


def wrong_reply(question, profile, offered):
    """`offered` are the question's offers, if it has any."""
    right = faultless_reply(question, profile)
    if question.form == "chart":
        return ",".join("S" for _ in right.split(","))
    if not offered:
        return "-77"
    open_to_it = [offer.reply for offer in offered if not offer.why_not]
    return open_to_it[-1] if right in open_to_it[: len(open_to_it) // 2] else open_to_it[0]
