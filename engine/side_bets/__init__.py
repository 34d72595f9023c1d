"""Side bets, priced apart from the solver, from a shoe of 52 counts. Each is one module."""
