"""Small talk and sums that the player must answer while holding the count. The app words them."""

from dataclasses import dataclass
from enum import StrEnum
from random import Random

from upcard.engine.errors import InputError
from upcard.engine.play.table import Table

CHANCE = 1 / 7  # after any one move
QUIET_MOVES = 4  # after one, before there can be another
TALK_SHARE = 0.45
REPLIES_OFFERED = 3
WORDINGS = 2  # of each question
_NOT_AGAIN_FOR = 8  # interruptions


class Sum(StrEnum):
    NATURAL = "natural"  # what a bet wins at 3 to 2
    CHIPS = "chips"  # so many of 25, and so many of 5
    CHANGE = "change"  # a note, less a bill
    BEHIND = "behind"  # a buy-in, less what is left
    SHARE = "share"  # a bill, among so many
    TIP = "tip"  # a percentage of a bill
    MINUTES = "minutes"  # an hour, the minutes past it now, and those past the next at the start
    YEARS = "years"  # from one year to another
    NIGHTS = "nights"  # so many, at a price


class Talk(StrEnum):
    """No reply to one of these answers another."""

    HOME = "home"
    DRINK = "drink"
    STAY = "stay"
    WORK = "work"
    DINNER = "dinner"
    WEATHER = "weather"
    TRAVEL = "travel"
    COMPANY = "company"
    SHOW = "show"
    CASHIER = "cashier"
    TEACHER = "teacher"
    PET = "pet"


@dataclass(kw_only=True)
class Interruption:
    topic: Sum | Talk
    wording: int
    by_dealer: bool  # or else by a neighbour
    numbers: tuple[int, ...] = ()  # of a sum
    replies: tuple[Talk, ...] = ()  # on offer for small talk: the topics that they answer
    expected: float  # the sum's result, or the place of the fitting reply, from 1
    given: float | None = None
    turn: int | None = None  # the game's, once it was answered

    @property
    def is_right(self) -> bool:
        return self.given == self.expected


@dataclass(frozen=True)
class Chatter:
    """What keeps interruptions apart, and from repeating themselves."""

    quiet_for: int = 0  # moves
    topics: tuple[Sum | Talk, ...] = ()  # the latest


def interrupt(table: Table, chatter: Chatter) -> tuple[Interruption | None, Chatter]:
    """What somebody says after the latest move, if anything. The seed decides."""
    random = Random(f"interruption {table.seed} {table.number} {len(table.moves)}")
    if chatter.quiet_for or random.random() >= CHANCE:
        return None, Chatter(max(chatter.quiet_for - 1, 0), chatter.topics)
    topics: list[Sum | Talk] = [*Talk] if random.random() < TALK_SHARE else [*Sum]
    topic = random.choice([each for each in topics if each not in chatter.topics])
    by_dealer = not table.rounds[-1].deal.others or random.random() < 1 / 3
    latest = (*chatter.topics, topic)[-_NOT_AGAIN_FOR:]
    return posed(topic, by_dealer, random), Chatter(QUIET_MOVES, latest)


def answer(asked: Interruption | None, given: float, turn: int) -> None:
    if not asked:
        raise InputError("Nobody has asked you anything.")
    if asked.replies and given not in range(1, len(asked.replies) + 1):
        raise InputError(f"Choose one of the {len(asked.replies)} replies.")
    asked.given, asked.turn = given, turn


def posed(topic: Sum | Talk, by_dealer: bool, random: Random) -> Interruption:
    numbers: tuple[int, ...] = ()
    replies = []
    if isinstance(topic, Sum):
        numbers, expected = _sum(topic, random)
    else:
        replies = random.sample([each for each in Talk if each != topic], REPLIES_OFFERED - 1)
        replies.insert(random.randrange(REPLIES_OFFERED), topic)
        expected = replies.index(topic) + 1
    return Interruption(
        topic=topic,
        wording=random.randrange(WORDINGS),
        by_dealer=by_dealer,
        numbers=numbers,
        replies=tuple(replies),
        expected=expected,
    )


def _sum(topic: Sum, random: Random) -> tuple[tuple[int, ...], int]:
    """Its numbers, and its result, which is whole."""
    pick = random.randrange
    match topic:
        case Sum.NATURAL:
            bet = pick(30, 200, 20)
            return (bet,), bet * 3 // 2
        case Sum.CHIPS:
            greens, reds = pick(2, 8), pick(2, 10)
            return (greens, reds), 25 * greens + 5 * reds
        case Sum.CHANGE:
            note, bill = random.choice((50, 100)), pick(11, 40)
            return (note, bill), note - bill
        case Sum.BEHIND:
            bought, left = pick(200, 600, 100), pick(35, 200, 10)
            return (bought, left), bought - left
        case Sum.SHARE:
            people, each = pick(3, 6), pick(12, 36)
            return (people * each, people), each
        case Sum.TIP:
            percent, bill = random.choice((15, 20)), pick(40, 200, 20)
            return (percent, bill), percent * bill // 100
        case Sum.MINUTES:
            hour, now, start = pick(6, 11), pick(25, 60, 5), pick(10, 50, 5)
            return (hour, now, hour + 1, start), 60 - now + start
        case Sum.YEARS:
            first, last = pick(1981, 1999), pick(2003, 2020)
            return (first, last), last - first
        case Sum.NIGHTS:
            nights, price = pick(2, 5), pick(65, 130, 5)
            return (nights, price), nights * price
