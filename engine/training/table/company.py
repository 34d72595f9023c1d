"""Who else is at the table in the next round, and where the player sits among them."""

from random import Random

from upcard.engine.play.moves import Deal
from upcard.engine.play.setup import MAX_OTHER_PLAYERS
from upcard.engine.training.table.state import Company
from upcard.engine.training.table.status import GameStatus

SPARE_CHAIRS = 2  # beyond the usual players', for those who come
MOVE_CHANCE = 1 / 3  # that somebody comes or goes before a round


def next_company(game: GameStatus) -> Company:
    """The usual players, or with a crowd, those of the last round, give or take one."""
    usual, options, table = game.profile.other_players, game.options, game.table
    if change := game.due_change:  # a replay, which seats them as they were
        return change.company or Company(usual)
    if not options.conditions.crowd:
        return Company(usual, options.chairs_after)
    random = Random(f"crowd {table.seed} {table.number} {len(table.rounds)}")
    chairs = range(min(usual + SPARE_CHAIRS, MAX_OTHER_PLAYERS))
    last = game.state.company
    fewest = usual - SPARE_CHAIRS
    if last and last.errs and last.chairs == len(chairs) and last.others >= fewest:
        empty = set(last.empty)
    else:
        empty = set(random.sample(chairs, len(chairs) - max(usual, 1)))
    if random.random() < MOVE_CHANCE:
        moved = empty ^ {random.choice(chairs)}
        if len(chairs) - len(moved) >= fewest:
            empty = moved
    return Company(len(chairs) - len(empty), options.chairs_after, tuple(sorted(empty)), errs=True)


def next_deal(game: GameStatus, bets: tuple[float, ...] | None = None) -> Deal:
    """With these bets, or the last again. With none at an empty table, another player sits in."""
    bets = (game.usual_bet,) * game.usual_spots if bets is None else bets
    company, options, own_chairs = next_company(game), game.options, max(game.profile.spot_choices)
    others, empty = company.others, company.empty
    if not bets and not others:
        others, empty = 1, empty[1:]
    after, spare = min(company.after, others + len(empty)), max(own_chairs - len(bets), 0)
    return Deal(
        bets,
        others,
        options.face_down,
        options.hides_hole_card,
        after=after,
        empty=empty,
        spare=spare,
        errs=company.errs,
    )
