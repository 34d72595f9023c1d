"""Profiles, their purses, and small preferences."""
