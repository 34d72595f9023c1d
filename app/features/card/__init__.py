"""The pocket card: its page, its drill and `upcard card`."""
