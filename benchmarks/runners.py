"""Runs fairrank and its baselines in subprocesses, so that each measurement includes startup."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import duckdb
from fairrank.sql import quote_literal

REPO = Path(__file__).parents[1]
AS_OF = "2027-01-01"  # Hard-coded in the baselines.
SCHEMA = "fairrank_benchmark"


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_gigabytes: float
    output: str


def measure_command(*command: str | Path, **environment: str | Path) -> Measurement:
    start_time = time.perf_counter()
    process = subprocess.Popen(
        command,
        env={**os.environ, **environment},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert process.stdout
    output = process.stdout.read()
    _, exit_status, usage = os.wait4(process.pid, 0)
    if exit_status:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{output[-3000:]}")
    return Measurement(time.perf_counter() - start_time, usage.ru_maxrss / 1e6, output)


def run_dbt_build(
    checkout: Path, project_directory: Path, work_directory: Path, *arguments: str, **environment: str | Path
) -> Measurement:
    options = [f"--project-dir={project_directory}", f"--profiles-dir={project_directory}"]
    options += [f"--target-path={work_directory / 'target'}", f"--log-path={work_directory / 'logs'}"]
    return measure_command(checkout / ".venv" / "bin" / "dbt", "build", *options, *arguments, **environment)


@dataclass(frozen=True)
class FairrankRunner:
    """Runs `checkout` from its .venv. All state between runs is in `work_directory`."""

    work_directory: Path
    inputs: Mapping[str, str]
    checkout: Path = REPO

    @property
    def database_path(self) -> Path:
        return self.work_directory / "fairrank.duckdb"

    def run_build(
        self, *arguments: str, as_of: str = AS_OF, memory_limit: str = "80%", **settings: object
    ) -> Measurement:
        """Run `dbt build`. `as_of` is an environment variable, so changing it needs no full parse."""
        settings = {**self.inputs, "as_of": "{{ env_var('AS_OF') }}", **settings}
        variables = json.dumps({f"fairrank_{name}": value for name, value in settings.items()})
        environment = {"FAIRRANK_DB": str(self.database_path), "FAIRRANK_MEMORY_LIMIT": memory_limit}
        environment |= {"FAIRRANK_SCHEMA": SCHEMA, "AS_OF": as_of}
        return run_dbt_build(
            self.checkout,
            self.checkout,
            self.work_directory,
            f"--vars={variables}",
            *arguments,
            **environment,
        )

    def run_program(self, program: str, *arguments: str | Path) -> Measurement:
        executable = self.checkout / ".venv" / "bin" / program
        return measure_command(executable, *arguments, FAIRRANK_CACHE_DIR=self.work_directory / "cache")

    def run_command(self, command: str, *arguments: str | Path, as_of: str = AS_OF) -> Measurement:
        """Run `fairrank COMMAND` on `inputs`."""
        inputs = [path if name == "votes" else f"--{name}={path}" for name, path in self.inputs.items()]
        return self.run_program("fairrank", command, *inputs, f"--set=as_of={as_of}", *arguments)

    def format_slowest_nodes(self) -> str:
        results = json.loads((self.work_directory / "target" / "run_results.json").read_text())["results"]
        timings = [(result["execution_time"], result["unique_id"].split(".")[2]) for result in results]
        return ", ".join(f"{name} {seconds:.1f} s" for seconds, name in sorted(timings, reverse=True)[:10])

    def assert_ratings_match(self, baseline_path: Path) -> None:
        """Exit unless the Parquet file `baseline_path` has the weighted ratings of the last build."""
        with duckdb.connect(self.database_path, read_only=True) as database:
            [(mismatch_count,)] = database.sql(f"""
                select count(*)
                from fairrank__item_ratings as ratings
                full join {quote_literal(baseline_path)} as baseline
                    on ratings.item_id = baseline.item_id::text
                where not coalesce(abs(weighted_rating - bayesian_rating) < 1e-9, false)
            """).fetchall()
        if mismatch_count:
            raise SystemExit(f"{mismatch_count} ratings differ from those in {baseline_path}.")


def run_plain_dbt(baselines_directory: Path, data_directory: Path, work_directory: Path) -> Measurement:
    """Write ratings.parquet to `work_directory`. dbt writes into a project, so it runs on a copy."""
    shutil.copytree(
        baselines_directory / "plain_dbt", work_directory, dirs_exist_ok=True, copy_function=shutil.copyfile
    )
    for directory in (work_directory, work_directory / "models"):
        directory.chmod(0o755)
    database_path = work_directory / "plain.duckdb"
    measurement = run_dbt_build(
        REPO, work_directory, work_directory, PLAIN_DB=database_path, PLAIN_DATA=data_directory
    )
    with duckdb.connect(database_path) as database:
        database.table("ratings").write_parquet(str(work_directory / "ratings.parquet"))
    return measurement


def run_polars(baselines_directory: Path, data_directory: Path, work_directory: Path) -> Measurement:
    script_path = baselines_directory / "polars_peer.py"
    return measure_command(sys.executable, script_path, data_directory, work_directory / "ratings.parquet")
