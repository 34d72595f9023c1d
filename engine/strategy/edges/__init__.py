"""What a round is worth: by the chart, by a system, at each count, and with a card gone."""
