"""Estimates the cost of manipulating a ranking, by adding fake accounts to a copy of the votes."""
