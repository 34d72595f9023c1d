"""Plays a pocket card from its sentences alone, sharing no code with the search or its arrays."""

import re
from functools import cache

from upcard.engine.game.actions import Action
from upcard.engine.game.cards import RANKS
from upcard.engine.game.hand import Hand
from upcard.engine.game.legality import legal_actions
from upcard.engine.game.shoe import Shoe
from upcard.engine.odds.graph import COUNTS
from upcard.engine.odds.round import strategy_edge
from upcard.engine.odds.solver import Plays

SENTENCE = re.compile(
    r"(Stand on|Hit|Double|Split|Surrender) (?:(hard|soft) (\d+)(?: to (\d+))?|pairs of (.+)) "
    r"against (?:an )?(\d+|ace)(?: to (\d+|ace))?\."
)


def _number(word, ace):
    return ace if word == "ace" else int(word)


@cache
def _read(sentence):
    play, kind, low, high, pairs, first, last = SENTENCE.fullmatch(sentence).groups()
    if kind:
        hands = {f"{kind} {total}" for total in range(int(low), int(high or low) + 1)}
    else:
        hands = {_number(word, 1) for word in re.findall(r"(\d+|ace)s", pairs)}
    upcards = range(_number(first, 11), _number(last or first, 11) + 1)
    return Action.parse(play.split()[0]), hands, upcards


def stated_play(sentences, hand, upcard, legal):
    """None if no line decides."""
    names = {hand.label, hand.pair}
    for action, hands, upcards in map(_read, sentences):
        if action in legal and (11 if upcard == 1 else upcard) in upcards and names & hands:
            return action
    return None


@cache
def longer_hands():
    """Each node of three cards or more, with one hand for all of the same total and length."""
    nodes = {}
    for node, counts in enumerate(COUNTS.tolist()):
        if counts[0] > 2:
            hand = Hand(tuple(rank for rank in RANKS for _ in range(counts[rank])))
            nodes.setdefault(hand.state, (hand, []))[1].append(node)
    return list(nodes.values())


def literal_ev(sentences, rules):
    def play(hand, upcard):
        legal = legal_actions(rules.flags, hand.state, upcard)
        stated = stated_play(sentences, hand, upcard, legal)
        return stated if stated is not None else Action.HIT if Action.HIT in legal else Action.STAND

    plays = Plays.new(11)
    for upcard in RANKS:
        for hand, nodes in longer_hands():
            plays.hits[upcard, nodes] = play(hand, upcard) == Action.HIT
        for cards in ((first, second) for first in RANKS for second in RANKS):
            plays.opening[upcard][cards] = play(Hand(cards), upcard)
            plays.after_split[upcard][cards] = play(Hand(cards, max(rules.max_hands, 2)), upcard)
    return strategy_edge(Shoe.full(rules), rules, plays)
