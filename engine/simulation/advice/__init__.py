"""What to bet: the best ramp, what other games would pay, and the price of cover."""
