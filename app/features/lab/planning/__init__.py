"""The answer for the player’s own game, and the form for a plan."""
