"""A server for many: who the players are, where their records lie, and what they have used."""
