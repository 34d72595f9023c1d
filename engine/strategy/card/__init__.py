"""A card for the pocket: a few lines that stand in for the chart."""
