"""A small site with a growing votes file and a publication directory."""

import random
import subprocess
import sys
from datetime import datetime, timedelta

import duckdb
from fairrank.cli import app
from typer.testing import CliRunner

ITEM_COUNT = 30


def invoke_cli(*arguments):
    """Run the command in this process."""
    return CliRunner().invoke(app, list(map(str, arguments)))


class ScheduledSite:
    """Its columns and settings equal those of the release archives, so all share one compile."""

    def __init__(self, input_directory, publication_directory):
        self.publication_directory = publication_directory
        self.database_path = publication_directory / "fairrank.duckdb"
        self.votes_path, self.config_path = input_directory / "votes.csv", input_directory / "fairrank.yml"
        self.config_path.write_text("votes: votes.csv\nitems: items.csv\nas_of: latest\n")
        item_rows = "".join(f"i{number},a,Item {number}\n" for number in range(1, ITEM_COUNT + 1))
        (input_directory / "items.csv").write_text(f"item_id,collection_id,title\n{item_rows}")
        self.votes_path.write_text("member_id,item_id,score,voted_at\n")
        self.as_of, self.rng = datetime(2025, 6, 1), random.Random(6)
        self.published_as_ofs = []
        self.append_votes(300)

    def append_votes(self, vote_count=5):
        """Also advance `as_of`, which then identifies the next ranking."""
        self.as_of += timedelta(hours=1)
        randint = self.rng.randint
        with self.votes_path.open("a") as file:
            for _ in range(vote_count):
                file.write(f"m{randint(1, 90)},i{randint(1, ITEM_COUNT)},{randint(1, 5)},{self.as_of}\n")

    def build_refresh_arguments(self, *extra_arguments):
        return [
            "refresh",
            "--config",
            self.config_path,
            "--publish",
            self.publication_directory,
            *extra_arguments,
        ]

    def run_refresh(self, *extra_arguments):
        return invoke_cli(*self.build_refresh_arguments(*extra_arguments))

    def start_refresh(self, *extra_arguments, **popen_options):
        command = [sys.executable, "-m", "fairrank", *self.build_refresh_arguments(*extra_arguments)]
        return subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **popen_options
        )

    def publish_new_votes(self, *extra_arguments):
        self.append_votes()
        result = self.run_refresh(*extra_arguments)
        assert result.exit_code == 0, result.output
        self.published_as_ofs.append(self.as_of)
        self.assert_publication_intact()
        return result

    def assert_publication_intact(self):
        """Both formats have the last published ranking, and a history of exactly the published ones."""
        for table, expected_as_ofs in [
            ("fairrank__item_ranks", self.published_as_ofs[-1:]),
            ("fairrank__rank_history", self.published_as_ofs),
        ]:
            query = f"select list(distinct as_of order by as_of) from {table}"
            assert self.query_database(query) == self.query_parquet(table, query) == [(expected_as_ofs,)]

    def query_database(self, query):
        with duckdb.connect(self.database_path, read_only=True) as database:
            return database.sql(query).fetchall()

    def query_parquet(self, table, query):
        with duckdb.connect() as database:
            path = self.publication_directory / "parquet" / f"{table}.parquet"
            return database.read_parquet(str(path)).query(table, query).fetchall()
