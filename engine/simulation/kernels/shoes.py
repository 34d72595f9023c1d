"""The simulator's shoe: shuffled just ahead of the deal, and counted in the same pass."""

import numpy as np

from upcard.engine.game.cards import ACE, TEN, rank_of
from upcard.engine.game.shuffle import (
    endless_card,
    random_below,
    random_fraction,
    random_word,
    refill,
    shuffle_card,
)
from upcard.engine.jit import shared, subroutine
from upcard.engine.simulation.kernels.game import KernelGame
from upcard.engine.simulation.kernels.records import Record
from upcard.engine.simulation.kernels.unseen import PLACE, WHOLE, unseen_of

PLACES = 2048  # a shoe, two refills, and room to spare; few enough to be addressed cheaply
LOOK_AHEAD = 8  # cards shuffled beyond those that are sure to be dealt
CARDS_PER_SEAT = 3  # a little more than a hand takes on average

# Each card's position has one random word for each kind of error.
ERROR_KINDS = 16
MISSED, MISTAGGED, OTHER_CARD, *OTHER_ERRORS = range(ERROR_KINDS)

SHOE = np.dtype(
    [
        ("card_stream", "u8"),
        ("error_stream", "u8"),
        ("number", "i8"),
        ("key", "u8"),
        ("error_key", "u8"),
        ("dealt", "i8"),
        ("discards", "i8"),
        ("ready", "i8"),  # the cards before this position are in their final order
        ("end", "i8"),
        ("shuffles_as_dealt", "?"),  # with no look-ahead, so that undealt cards keep their places
        ("cards", "u1", PLACES),
        ("places", PLACE, PLACES + 1),
        ("tags", "f8", PLACES + 1),  # the player's sum over the cards before each position
        ("aces", "f8", PLACES + 1),  # likewise, if there is a side count
    ],
    align=True,
)
COUPLES = TEN * TEN


@shared
def chance(shoe: Record, position: int, kind: int) -> float:
    """A draw from the stream of errors, which leaves the cards alone."""
    return random_fraction(shoe.error_key, position * ERROR_KINDS + kind)


@shared
def cards_to_shuffle(game: KernelGame) -> int:
    """About the least that a shoe deals."""
    return game.cut_card + CARDS_PER_SEAT * game.seating.other_players


@shared
def shuffle_next(game: KernelGame, shoe: Record, cards_wanted: int) -> None:
    shoe.number += 1
    shoe.key = random_word(shoe.card_stream, shoe.number)
    shoe.error_key = random_word(shoe.error_stream, shoe.number)
    shoe.dealt, shoe.ready, shoe.end = game.burn_cards, 0, game.pack_size
    cards, pack = shoe.cards, game.pack
    for position in range(len(pack)):
        cards[position] = pack[position]
    if game.removes_luck and not shoe.places[0].cards:
        _take_stock(game, shoe, 0)
    _shuffle_up_to(game, shoe, min(cards_wanted + LOOK_AHEAD, shoe.end))


@shared
def start_round(game: KernelGame, shoe: Record) -> None:
    """Mark the dealt cards as discards, and drop any that an earlier round's refill added."""
    shoe.discards, shoe.end = shoe.dealt, game.pack_size
    shoe.ready = min(shoe.ready, shoe.end)


@shared
def rank_at(game: KernelGame, shoe: Record, position: int) -> int:
    if position >= shoe.ready:
        _shuffle_past(game, shoe, position)
    return rank_in(shoe, position)


@shared
def place_at(shoe: Record, position: int) -> Record:
    return shoe.places[np.uint64(position)]


@shared
def rank_in(shoe: Record, position: int) -> int:
    """Of a card that is already shuffled into place."""
    rank: int = place_at(shoe, position).rank + 1
    return rank


@shared
def chance_of_ten(shoe: Record, position: int) -> float:
    place = place_at(shoe, position)
    chance: float = unseen_of(place, TEN) * place.share / WHOLE
    return chance


@shared
def draw(game: KernelGame, shoe: Record) -> int:
    shoe.dealt += 1
    return rank_at(game, shoe, shoe.dealt - 1)


@subroutine
def _shuffle_past(game: KernelGame, shoe: Record, position: int) -> None:
    stop = position + (1 if shoe.shuffles_as_dealt else LOOK_AHEAD)
    while shoe.ready <= position:
        if shoe.ready == shoe.end:
            shoe.end = refill(shoe.cards, game.pack[: game.pack_size], shoe.end, shoe.discards)
            if game.removes_luck and not game.endless:
                _take_stock(game, shoe, shoe.ready)
        _shuffle_up_to(game, shoe, min(stop, shoe.end))


@subroutine
def _take_stock(game: KernelGame, shoe: Record, start: int) -> None:
    """Count the cards of a new shoe, or of a refill. An endless shoe never changes."""
    low = high = np.uint64(0)
    for position in range(start, shoe.end):
        card = game.card_words[rank_of(shoe.cards[position]) - 1]
        low, high = low + card[0], high + card[1]
    for position in range(start, PLACES if game.endless else shoe.end):
        unseen, cards = shoe.places[position], shoe.end - (0 if game.endless else position)
        unseen.cards, unseen.share = cards, WHOLE // cards
        if game.endless or position == start:
            unseen.low, unseen.high = low, high


@subroutine
def _shuffle_up_to(game: KernelGame, shoe: Record, stop: int) -> None:
    start = shoe.ready
    shuffle_more(game, shoe, stop - start, game.endless, game.removes_luck)
    if game.slips.in_tags or game.counting.ace_weight:
        _recount(game, shoe, start, stop)


@shared
def shuffle_more(game: KernelGame, shoe: Record, more: int, endless: bool, has_luck: bool) -> None:
    """Shuffle this many more cards into place, and add up their tags. The shoe must have them."""
    cards, places, tags, card_tags = shoe.cards, shoe.places, shoe.tags, game.counting.card_tags
    key, start, end = shoe.key, within_shoe(shoe.ready), shoe.end
    running, last = tags[start], places[within_shoe(start - 1)].rank + 0
    low, high = places[start].low, places[start].high
    for step in range(more):
        position = start + step
        if endless:
            card = cards[position] = endless_card(game.pack, key, position, game.pack_size)
        else:
            card = shuffle_card(cards, key, position, end)
        running += card_tags[card]
        rank, after = rank_of(card) - 1, places[position + 1]
        places[position].rank, after.couple = rank, last * TEN + rank
        tags[position + 1], last = running, rank
        if has_luck and not endless:
            low, high = low - game.card_words[rank, 0], high - game.card_words[rank, 1]
            after.low, after.high = low, high
    shoe.ready = start + more


@shared
def within_shoe(position: int) -> int:
    """The same position, which the compiler now knows is not negative."""
    return position & (PLACES - 1)


@subroutine
def _recount(game: KernelGame, shoe: Record, start: int, stop: int) -> None:
    """Count as a player who keeps a side count, misses cards or takes one card for another."""
    slips, card_tags = game.slips, game.counting.card_tags
    for position in range(start, stop):
        card = shoe.cards[position]
        tag, ace = card_tags[card], rank_of(card) == ACE
        if slips.missed_card and chance(shoe, position, MISSED) < slips.missed_card:
            tag, ace = 0.0, False
        elif slips.wrong_tag and chance(shoe, position, MISTAGGED) < slips.wrong_tag:
            tag = _another_tag(game, shoe, position, tag)
        shoe.tags[position + 1] = shoe.tags[position] + tag
        shoe.aces[position + 1] = shoe.aces[position] + ace


@shared
def _another_tag(game: KernelGame, shoe: Record, position: int, tag: float) -> float:
    """The tag of a random card whose tag differs."""
    key = random_word(shoe.error_key, position * ERROR_KINDS + OTHER_CARD)
    for attempt in range(PLACES):
        card = game.pack[random_below(key, attempt, int(game.counting.deck_cards))]
        other: float = game.counting.card_tags[card]
        if other != tag:
            return other
    return tag
