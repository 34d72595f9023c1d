"""The jargon that pages explain where it appears, through the `term` macro."""

GLOSSARY = {
    "basic strategy": "The best play for each total against each upcard, from a fresh shoe. "
    "It is what the chart shows.",
    "betting count": "The true count, adjusted by your side count of aces. Bets follow it.",
    "betting correlation": "How closely a count's tags follow each card's effect on your edge. It "
    "says how well the count tells you when to bet more.",
    "chart": "Basic strategy: the best play for each total against each upcard, worked out for "
    "your rules from a fresh shoe.",
    "cut card": "A plastic card placed in the shoe. When it comes out, the dealer finishes the "
    "round and shuffles.",
    "decks left": "The unseen cards, in decks, judged as finely as your profile says.",
    "deviation": "A play that differs from the chart because the count has passed its index.",
    "edge": "What a round wins on average, as a share of the bet. Below zero, the house is ahead.",
    "effect of removal": "The change in your edge when one card of a rank leaves a full shoe.",
    "ev": "Expected value: what a play wins or loses on average, if you could make it over and "
    "over with these same cards.",
    "even money": "Insuring your own natural. At 3:2 it wins exactly one bet, whatever the dealer "
    "holds.",
    "hard": "A hand with no ace taken as 11.",
    "hole card": "The dealer's face-down card.",
    "house edge": "What the casino wins on average, as a share of your opening bet.",
    "index": "The count at which a play changes. Make the play at or above its index.",
    "insurance": "A side bet of half your stake that the dealer's ace hides a ten-value. It pays "
    "2 to 1, so it gains only when over a third of the unseen cards are ten-values.",
    "insurance correlation": "How closely a count's tags tell ten-values from other cards. It says "
    "how well the count tells you when to insure.",
    "key count": "In an unbalanced count, the lowest count at which you have the edge, on average "
    "over the shoe, where the dealer stands on soft 17 and the other rules are usual.",
    "leak": "A mistake that keeps costing you money. Its price is how often you make it, times "
    "how often real play meets it, times what it gives up.",
    "natural": "An ace and a ten-value as the first two cards: a blackjack.",
    "penetration": "The share of the shoe that is dealt before the shuffle.",
    "perfect play": "The best play for the exact cards left in the shoe, as a computer would find "
    "it.",
    "pivot": "The running count at which an unbalanced count ends a shoe. There it tells the same "
    "edge however many decks are left, so it is at its most exact.",
    "playing efficiency": "Of all that perfect play adds to the chart, the share that a count and "
    "its indices win. 0 is the chart, and 1 is perfect.",
    "push": "A tie. Your bet comes back.",
    "ramp": "How many units you bet at each count.",
    "running count": "The sum of the tags of every card shown since the shuffle.",
    "shoe": "The shuffled decks that the cards are dealt from.",
    "score": "What 100 rounds would win with a bankroll of 10,000 and Kelly-sized bets. It ranks "
    "games and systems fairly, whatever the stakes. Counters look for 50.",
    "di": "Desirability index: a thousand times the EV over the standard deviation. SCORE is its "
    "square.",
    "n0": "The rounds after which your expected win equals one standard deviation. By then you "
    "are ahead about five times in six.",
    "risk of ruin": "The chance of losing the whole bankroll if you play on for ever at these "
    "stakes. It is an approximation, and a weak one for small bankrolls.",
    "standard deviation": "The size of the usual swing. About two results in three fall within "
    "one of these of the average.",
    "spread": "Your largest bet divided by your smallest.",
    "kelly": "Betting a share of your bankroll equal to your edge over the variance. It grows a "
    "bankroll fastest; half of it is far steadier.",
    "back-counting": "Counting while you watch, and playing only when the shoe is good.",
    "seed": "The number that fixes the shuffles. One seed always gives one result.",
    "z": "A difference divided by its standard error. Beyond 2 either way, luck is an unlikely "
    "cause.",
    "soft": "A hand with an ace taken as 11. One more card cannot bust it.",
    "tag": "What a count adds for a card. Hi-Lo adds 1 for 2 to 6, and takes 1 off for a "
    "ten-value or an ace.",
    "true count": "The running count divided by the decks left (in some counts, the half decks or "
    "double decks): how rich the rest of the shoe is.",
    "unbalanced count": "A count whose tags do not sum to zero. You act on the running count, "
    "with no division.",
    "unit": "Your smallest bet. Larger bets are multiples of it.",
    "upcard": "The dealer's face-up card.",
}
