"""What is worked out from the history, and kept so that no page reads it all."""
