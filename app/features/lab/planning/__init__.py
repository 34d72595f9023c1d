"""The form for a plan, and making a plan the profile."""
