"""The compiled loops that deal, play, bet and add up rounds."""
