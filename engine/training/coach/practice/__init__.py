"""What to practise today, and its questions."""
