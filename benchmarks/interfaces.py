"""Time each user-facing interface: python -m benchmarks.interfaces VOTES [VOTES ...]."""

import argparse
import os
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir
from dataclasses import replace
from importlib.metadata import distribution
from pathlib import Path

import duckdb

from benchmarks import postgres
from benchmarks.runners import AS_OF, REPO, SCHEMA, FairrankRunner
from benchmarks.sites import Site

Timing = tuple[str, float]

# Prints the seconds of each API call, excluding the imports.
API_SCRIPT = f"""
import sys, time, fairrank, polars

votes, members, items = map(polars.read_parquet, sys.argv[1:4])
times = [time.perf_counter()]
ranking = fairrank.rank(votes, members=members, items=items, as_of="{AS_OF}")
ranking.table("item_ranks").fetchall()
times.append(time.perf_counter())
ranking.explain("7")
times.append(time.perf_counter())
ranking.report(sys.argv[4])
times.append(time.perf_counter())
print(*(after - before for before, after in zip(times, times[1:])))
"""


def create_runner(site: Site, parent_directory: Path) -> FairrankRunner:
    work_directory = Path(tempfile.mkdtemp(dir=parent_directory))
    return FairrankRunner(work_directory, site.write_inputs(work_directory / "data"))


def time_builds(site: Site, directory: Path) -> Iterator[Timing]:
    runner = create_runner(site, directory)
    yield "`dbt build`, first", runner.run_build().seconds
    yield "`dbt build`, later", runner.run_build().seconds
    yield "re-discount", runner.run_build("--select=tag:fairrank_rediscount", as_of="2027-01-02").seconds
    measurement = runner.run_build(owner_prior_votes=5, vote_half_life_days=365)
    yield "`dbt build` with owner prior and vote ageing", measurement.seconds


def time_site_variants(site: Site, directory: Path) -> Iterator[Timing]:
    for name, variant in {
        "CSV files": replace(site, file_format="csv"),
        "UUID ids": replace(site, id_type="uuid"),
        "1% banned and deleted": replace(site, is_moderated=True),
        "one item has 30% of the votes": replace(site, hot_key="item"),
        "one member has 30% of the votes": replace(site, hot_key="member"),
    }.items():
        yield f"`dbt build`, {name}", create_runner(variant, directory).run_build().seconds


def time_audits(site: Site, directory: Path) -> Iterator[Timing]:
    runner = create_runner(site, directory)
    yield "`dbt build` with `fairrank_audit`", runner.run_build(audit=True).seconds
    yield "`dbt build` with `fairrank_similarity`", runner.run_build(similarity=True).seconds


def time_simulate(site: Site, directory: Path) -> Iterator[Timing]:
    yield "`fairrank simulate`", create_runner(site, directory).run_command("simulate").seconds


def time_commands(site: Site, directory: Path) -> Iterator[Timing]:
    runner = create_runner(site, directory)
    publication_directory = runner.work_directory / "published"
    database_path = publication_directory / "fairrank.duckdb"
    yield "`fairrank rank`, cold cache", runner.run_command("rank").seconds
    yield "`fairrank rank`", runner.run_command("rank").seconds
    for label in ("`fairrank refresh`, first", "`fairrank refresh`, later"):
        yield label, runner.run_command("refresh", "--publish", publication_directory).seconds
    yield "`fairrank tune`", runner.run_command("tune").seconds
    for command, arguments in {
        "--help": [],
        "status": [str(publication_directory), "--max-quiet-hours=1e6"],
        "report": [str(publication_directory), f"--output={directory / 'report.html'}"],
        "explain": ["7", f"--database={database_path}"],
    }.items():
        yield f"`fairrank {command}`", runner.run_program("fairrank", command, *arguments).seconds
    markdown = (REPO / "docs" / "tables.md").read_text().replace("'ceramics'", "'shelf 1'")
    queries = re.findall(r"```sql\n(.*?)```", markdown, re.DOTALL)
    yield "the slowest documented BI query", max(time_query(database_path, query) for query in queries)
    yield "all of `fairrank__live_top`", time_query(database_path, "from fairrank__live_top")


def time_query(database_path: Path, query: str) -> float:
    with duckdb.connect(database_path, read_only=True) as database:
        start_time = time.perf_counter()
        database.execute(query).fetchall()
        return time.perf_counter() - start_time


def time_python_api(site: Site, directory: Path) -> Iterator[Timing]:
    runner = create_runner(site, directory)
    arguments = "-c", API_SCRIPT, *runner.inputs.values(), str(directory / "report.html")
    cold_seconds, warm_seconds = (
        runner.run_program("python", *arguments).output.split()[-3:] for _ in range(2)
    )
    yield "`fairrank.rank()` on Polars frames, cold cache", float(cold_seconds[0])
    labels = "`fairrank.rank()` on Polars frames", "`ranking.explain()`", "`ranking.report()`"
    yield from zip(labels, map(float, warm_seconds), strict=True)


def time_postgres(site: Site, directory: Path) -> Iterator[Timing]:
    site.write_inputs(directory)
    with postgres.load_inputs(directory) as tables, postgres.create_temporary_schema(SCHEMA):
        yield (
            "`dbt build` on PostgreSQL",
            FairrankRunner(directory, tables).run_build("--target=postgres").seconds,
        )


def time_spark(site: Site, directory: Path) -> Iterator[Timing]:
    """Use the tests' local cluster, which stores its catalog in the working directory."""
    tables = {name: f"parquet.`{path}`" for name, path in site.write_inputs(directory).items()}
    os.environ["SPARK_HOME"] = str(distribution("pyspark").locate_file("pyspark"))
    os.environ["SPARK_CONF_DIR"] = str(REPO / "tests" / "spark")
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "SPARK_SCALA_VERSION": "2.13"}
    with chdir(directory):
        seconds = FairrankRunner(directory, tables).run_build("--target=spark").seconds
    yield "`dbt build` on Spark", seconds


GROUPS = {
    "builds": time_builds,
    "commands": time_commands,
    "python": time_python_api,
    "sites": time_site_variants,
    "audits": time_audits,
    "simulate": time_simulate,
    "postgres": time_postgres,
    "spark": time_spark,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("votes", type=float, nargs="+")
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=["builds", "commands", "python"])
    options = parser.parse_args()

    print("| interface |", " | ".join(f"{vote_count:,.0f} votes" for vote_count in options.votes), "|")
    print("| --- " * (len(options.votes) + 1) + "|")
    for group in options.only:
        columns = []
        for vote_count in options.votes:
            with tempfile.TemporaryDirectory() as directory:
                columns.append(dict(GROUPS[group](Site(int(vote_count), seed=2), Path(directory))))
        for label in columns[0]:
            print(f"| {label} |", " | ".join(f"{column[label]:.3g} s" for column in columns), "|", flush=True)


if __name__ == "__main__":
    main()
