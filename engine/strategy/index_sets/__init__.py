"""Where a set of indices comes from: generated for a game and a count, or published."""
