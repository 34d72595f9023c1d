"""The log of real visits to casinos."""
