"""A hand, an edge, a chart or indices, as the commands, /api and /calculator ask for them."""
