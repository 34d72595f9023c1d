"""The player's record: its page, its coach, and moving it between computers."""
