"""Converts files and in-memory tables to inputs of the dbt project. The entry point is `prepare`."""
