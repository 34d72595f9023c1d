"""Looking back over a shoe, from the cards and values that were stored as it was played."""
