"""Past shoes, and the review of one."""
