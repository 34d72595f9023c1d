"""What is not about blackjack: numbers, validation, estimates and blocks of work."""
