"""Quotes values for the positions in DuckDB's SQL that accept no parameter."""

import glob
from pathlib import Path


def quote_literal(value: object) -> str:
    return "'" + str(value).replace("'", "''") + "'"


def quote_identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def quote_input_path(path: Path) -> str:
    """DuckDB treats every path that it reads as a glob."""
    return quote_literal(glob.escape(str(path)))
