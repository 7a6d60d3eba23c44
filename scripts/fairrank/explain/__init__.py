"""Explains an item's ranks in plain language."""
