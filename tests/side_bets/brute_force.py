"""A slow twin of the side bets, which deals every order of some cards and shares no code."""

from collections import Counter
from itertools import permutations

FACES = "A23456789TJQK"


def pips(card):
    return min(FACES.index(card[0]) + 1, 10)


def total(cards):
    hard = sum(map(pips, cards))
    return hard + 10 if hard <= 11 and any(card[0] == "A" for card in cards) else hard


def twenty_one_plus_three(*cards):
    faces, flush = {card[0] for card in cards}, len({card[1] for card in cards}) == 1
    if len(faces) == 1:
        return "suited trips" if flush else "trips"
    if any(faces == set((FACES + "A")[low : low + 3]) for low in range(12)):
        return "straight flush" if flush else "straight"
    return "flush" if flush else "lose"


def perfect_pairs(one, other):
    if one[0] != other[0]:
        return "lose"
    if one == other:
        return "perfect"
    return "coloured" if (one[1] in "hd") == (other[1] in "hd") else "mixed"


def lucky_ladies(one, other, *dealer):
    if total([one, other]) != 20:
        return "lose"
    if one == other == "Qh":
        return "queens and natural" if total(dealer) == 21 else "queens"
    return "matched 20" if one == other else "suited 20" if one[1] == other[1] else "any 20"


def lucky_lucky(*cards):
    faces = "-".join(sorted(card[0] for card in cards))
    suited = "suited " * (len({card[1] for card in cards}) == 1)
    if faces in ("7-7-7", "6-7-8"):
        return suited + faces
    return {21: suited + "21", 20: "20", 19: "19"}.get(total(cards), "lose")


def match_the_dealer(one, other, up):
    kinds = sorted(
        "suited" if card == up else "unsuited" for card in (one, other) if card[0] == up[0]
    )
    if len(kinds) == 2 and kinds[0] == kinds[1]:
        return f"two {kinds[0]}"
    return " and ".join(kinds) or "lose"


OUTCOMES = {
    "21+3": (twenty_one_plus_three, 3),
    "perfect-pairs": (perfect_pairs, 2),
    "lucky-ladies": (lucky_ladies, 4),
    "lucky-lucky": (lucky_lucky, 3),
    "match-the-dealer": (match_the_dealer, 3),
}


def chances(key, cards, hits_soft_17):
    if key == "buster":
        return busts(Counter(card[0] for card in cards), [], hits_soft_17)
    outcome, length = OUTCOMES[key]
    found = Counter(outcome(*deal) for deal in permutations(cards, length))
    return Counter({name: deals / found.total() for name, deals in found.items()})


def busts(left, hand, hits_soft_17):
    is_soft_17 = total(hand) == 17 != sum(map(pips, hand))
    if total(hand) >= 17 and not (is_soft_17 and hits_soft_17):
        name = "8 or more" if len(hand) >= 8 else f"{len(hand)} cards"
        return Counter({name if total(hand) > 21 else "lose": 1})
    found = Counter()
    for card, copies in left.items():
        for name, chance in busts(left - Counter([card]), [*hand, card], hits_soft_17).items():
            found[name] += chance * copies / left.total()
    return found
