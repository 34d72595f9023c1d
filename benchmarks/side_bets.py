"""What a side bet adds to a deal at the table, and the Lab's counting beside published figures."""

import time
from statistics import median

from upcard.engine.game.rules import Rules
from upcard.engine.play.setup import Setup
from upcard.engine.side_bets.pay_tables import SIDE_BETS, PayTable
from upcard.engine.study.side_counting import ROUNDS, count_side_bet
from upcard.engine.training.table.side_bets import live_edge

# Lucky Lucky in two decks, cut at 75 cards, from discountgambling.net. Its figures fit a shoe
# whose last round may start with exactly 75 gone, which here is a cut card at 76.
CUT_AT_75 = Setup(rules=Rules.parse("2D"), penetration=73.1)
PUBLISHED = {"share": 0.2769, "edge": 0.0591}


def main() -> None:
    tables = {key: PayTable.parse(bet, "", Rules()) for key, bet in SIDE_BETS.items()}
    perfect = count_side_bet(tables["lucky-lucky"], CUT_AT_75, ROUNDS).perfect
    for name, published in PUBLISHED.items():
        found = getattr(perfect, name)
        print(f"Lucky Lucky {name}: {found.value:.2%} ± {found.margin:.2%} ({published:.2%})")
        assert abs(found.value - published) < 4 * found.error
    for key, table in tables.items():
        seconds = []
        for gone in range(1, 52):
            started = time.process_time()
            live_edge(table, Rules(), range(gone))
            seconds.append(time.process_time() - started)
        started = time.process_time()
        count_side_bet(table, Setup(), ROUNDS)
        lab = time.process_time() - started
        print(f"{key}: a live edge {1000 * median(seconds):.2f} ms, the Lab {lab:.1f} s, of CPU")


if __name__ == "__main__":
    main()
