"""How often each mistake is made, and what it costs an hour."""
