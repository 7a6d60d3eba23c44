"""Reads a publication while it changes, until stdin closes: `python looping_reader.py DIRECTORY`.

Fails on the first error or inconsistency. Otherwise prints each as-of that it read.
"""

import select
import sys
from pathlib import Path

import duckdb

CONSISTENCY_QUERY = """
    select summary.as_of, summary.votes_counted = ranks.votes and summary.as_of = ranks.as_of
    from {summary} as summary, (select sum(vote_count) as votes, max(as_of) as as_of from {ranks}) as ranks
"""
CONTIGUOUS_RANKS_QUERY = "select max(as_of), count(site_rank) = max(site_rank) from {ranks}"
POLL_SECONDS = 0.02


def read_all_formats(directory, connection):
    """Yield (as_of, is_consistent) for the database, the Parquet symlink and the symlink's target."""
    with duckdb.connect(directory / "fairrank.duckdb", read_only=True) as database:
        query = CONSISTENCY_QUERY.format(summary="fairrank__run_summary", ranks="fairrank__item_ranks")
        yield database.sql(query).fetchall()[0]
    query = CONTIGUOUS_RANKS_QUERY.format(ranks=f"'{directory}/parquet/fairrank__item_ranks.parquet'")
    yield connection.sql(query).fetchall()[0]
    version = (directory / "parquet").resolve()
    summary, ranks = (f"'{version}/fairrank__{name}.parquet'" for name in ("run_summary", "item_ranks"))
    yield connection.sql(CONSISTENCY_QUERY.format(summary=summary, ranks=ranks)).fetchall()[0]


def main(directory):
    connection, read_as_ofs, previous_entries = duckdb.connect(), set(), None
    is_stdin_closed = False
    while not is_stdin_closed:
        is_stdin_closed = bool(select.select([sys.stdin], [], [], POLL_SECONDS)[0])
        # To save CPU time, read only while a refresh writes the publication, and once afterwards.
        entries = {path.name for path in (directory / ".versions").iterdir()}
        if entries != previous_entries or not all(name[0].isdigit() for name in entries):
            for as_of, is_consistent in read_all_formats(directory, connection):
                assert is_consistent, as_of
                read_as_ofs.add(as_of)
        previous_entries = entries
    print(*read_as_ofs, sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
