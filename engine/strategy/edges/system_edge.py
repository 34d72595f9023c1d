"""The exact value of a round when plays follow a count."""

from upcard.engine.counting.count import Count
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.odds.round import strategy_edge
from upcard.engine.strategy.playbook import Playbook
from upcard.engine.strategy.pricer_plays import counted_plays


def system_edge(shoe: Shoe, rules: Rules, count: Count, playbook: Playbook) -> float:
    """Mean profit per opening bet of the next round, insurance left out.

    The count at a decision covers the cards missing from a full shoe, the upcard and that
    hand's own cards. A pair that is split is resplit whenever possible.
    """
    running = count.running_count_of(rules, shoe)
    plays = counted_plays(playbook, rules, count.flags(rules), running, shoe.size)
    return strategy_edge(shoe, rules, plays)
