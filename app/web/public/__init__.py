"""What views need of a server with many players: who they are, their limits, and the lanes."""
