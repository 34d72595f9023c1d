"""The Lab: what a game, a count and a way of betting are worth."""
