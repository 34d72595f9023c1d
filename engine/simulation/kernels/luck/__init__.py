"""Each card's luck: what it did to the round's value, less what it would do on average."""
