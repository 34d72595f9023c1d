"""`upcard serve`: building the app, its socket, who may reach it, and its warm-up."""
