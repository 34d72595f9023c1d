"""What is known of a player: their topics, and the evidence on each."""
