"""What the dealer and the neighbours say, and what the player can say back."""

from upcard.app.ui.formats import money, short
from upcard.engine.training.table.interruptions import Interruption, Sum, Talk

# In a sum, {0} is its first number, and {money[0]} is that number as money.
_SUMS = {
    Sum.NATURAL: (
        "Quick, what does a {money[0]} blackjack pay at 3 to 2?",
        "At 3 to 2, how much does a blackjack win on a bet of {money[0]}?",
    ),
    Sum.CHIPS: (
        "{0} chips of 25 and {1} of 5. What does that come to?",
        "Check me, would you? {0} twenty-fives and {1} fives make how much?",
    ),
    Sum.CHANGE: (
        "I paid {money[0]} for a {money[1]} lunch. What change was I due?",
        "The taxi was {money[1]}, and I handed over {money[0]}. What should I have got back?",
    ),
    Sum.BEHIND: (
        "My brother sat down with {money[0]} and has {money[1]} left. How much is he down?",
        "Someone bought in here for {money[0]} and left with {money[1]}. What did that cost him?",
    ),
    Sum.SHARE: (
        "Dinner came to {money[0]} between {1} of us. What is that each?",
        "{1} of us are splitting a {money[0]} present. What is my share?",
    ),
    Sum.TIP: (
        "What is a {0}% tip on {money[1]}?",
        "The bill was {money[1]}, and I tip {0}%. How much is the tip?",
    ),
    Sum.MINUTES: (
        "It is {0}:{1} and the band starts at {2}:{3}. How many minutes is that?",
        "I make it {0}:{1}, and I am off at {2}:{3}. How many minutes have I got?",
    ),
    Sum.YEARS: (
        "I lived by the sea from {0} to {1}. How many years was that?",
        "The old casino opened in {0} and shut in {1}. How many years did it last?",
    ),
    Sum.NIGHTS: (
        "Rooms here are {money[1]} a night. What would {0} nights be?",
        "My sister is staying {0} nights at {money[1]}. What is her bill?",
    ),
}
# Two ways to ask, and then two replies that suit either.
_TALK = {
    Talk.HOME: (
        ("So where do you call home?", "I can’t place your accent. Where are you from?"),
        ("A small town up north.", "I grew up on the coast."),
    ),
    Talk.DRINK: (
        ("The bar is taking orders. What will you have?", "What are you drinking tonight?"),
        ("Just a coffee, thanks.", "Soda water, with lime."),
    ),
    Talk.STAY: (
        ("How long are you in town for?", "When do you head back?"),
        ("I leave on Sunday.", "Two more nights, then I go."),
    ),
    Talk.WORK: (
        ("What do you do for a living?", "What line of work are you in?"),
        ("I sell insurance.", "I fix lifts."),
    ),
    Talk.DINNER: (
        ("Found anywhere good to eat yet?", "Where would you go for dinner here?"),
        ("The noodle bar is great.", "Try the steakhouse."),
    ),
    Talk.WEATHER: (
        ("I’ve been indoors all day. What’s it like out?", "Is it still raining outside?"),
        ("It has cleared right up.", "Pouring, I’m afraid."),
    ),
    Talk.TRAVEL: (
        ("Did you fly in, or drive?", "How did you get here today?"),
        ("I took the train.", "I drove. Four hours!"),
    ),
    Talk.COMPANY: (
        ("Are you here on your own?", "Who did you come with?"),
        ("I’m with two old friends.", "It’s only me this trip."),
    ),
    Talk.SHOW: (
        ("Have you seen the magic show?", "Is that magician any good, do you know?"),
        ("He made a horse vanish!", "I couldn’t get a ticket."),
    ),
    Talk.CASHIER: (
        ("Someone was after the cashier. Did you pass it?", "Did you see where the cashier moved?"),
        ("It’s left of the slots.", "It’s behind the roulette."),
    ),
    Talk.TEACHER: (
        ("You play well. Who taught you?", "How did you learn this game?"),
        ("My grandmother showed me.", "From a card in the gift shop."),
    ),
    Talk.PET: (
        ("My dog hates it when I’m out late. Any pets?", "Are you a cat person or a dog person?"),
        ("I have one lazy cat.", "I have two spaniels."),
    ),
}


def speaker(said: Interruption) -> str:
    return "The dealer" if said.by_dealer else "Your neighbour"


def remark(said: Interruption) -> str:
    if isinstance(said.topic, Talk):
        return _TALK[said.topic][0][said.wording]
    amounts = [money(number) for number in said.numbers]
    return _SUMS[said.topic][said.wording].format(*said.numbers, money=amounts)


def replies(said: Interruption) -> list[str]:
    """Those on offer for small talk, in order."""
    return [_TALK[topic][1][(said.wording + at) % 2] for at, topic in enumerate(said.replies)]


def reply_words(said: Interruption, reply: float) -> str:
    return f"“{replies(said)[int(reply) - 1]}”" if said.replies else short(reply)


def reaction(said: Interruption) -> str:
    """To the player's reply."""
    who = speaker(said)
    if said.is_right:
        return f"{who} {'smiles' if said.replies else 'thanks you'}."
    if said.replies:
        return f"{who} looks puzzled."
    return f"{who} makes it {short(said.expected)}."
