"""Compiles the dbt project once for each configuration, caches the SQL, and runs it on DuckDB."""
