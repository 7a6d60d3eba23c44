"""Publishes the marts atomically, so that readers and refreshes never block each other."""
