"""`upcard serve --public`: who is asking, whether they may, and which process answers."""
