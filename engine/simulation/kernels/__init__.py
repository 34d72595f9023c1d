"""The compiled loops that deal, play, bet and tally rounds."""
