"""Time fairrank against its baselines and another release, as a Markdown table: python -m benchmarks."""

import argparse
import os
import platform
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import duckdb

from benchmarks import postgres
from benchmarks.runners import (
    REPO,
    SCHEMA,
    FairrankRunner,
    Measurement,
    measure_command,
    run_plain_dbt,
    run_polars,
)
from benchmarks.sites import Site, find_input_files

# The last thousandth of the votes is at or after this date.
PREVIOUS_DAY = "2026-12-30"
RELEASE_LABEL = "the release"


class Comparison(NamedTuple):
    case: str
    measurement: Measurement
    baseline_name: str = ""
    baseline: Measurement | None = None


@dataclass(frozen=True)
class Benchmark:
    """`data_path` is a directory of inputs, or for `measure_movies` a votes file."""

    data_path: Path
    temporary_directory: Path
    baselines_directory: Path
    release_checkout: Path | None
    repeat_count: int

    def create_directory(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.temporary_directory))

    def create_runner(self, checkout: Path = REPO, inputs: Mapping[str, str] | None = None) -> FairrankRunner:
        return FairrankRunner(self.create_directory(), inputs or find_input_files(self.data_path), checkout)

    def measure_median(self, measure: Callable[[], Measurement]) -> Measurement:
        measurements = [measure() for _ in range(self.repeat_count)]
        return sorted(measurements, key=lambda measurement: measurement.seconds)[self.repeat_count // 2]

    def compare_with_release(self, case: str, measure: Callable[[Path], Measurement]) -> Comparison:
        """Call `measure` with this checkout, and with the release's if there is one."""
        measurement = measure(REPO)
        baseline = measure(self.release_checkout) if self.release_checkout else None
        return Comparison(case, measurement, RELEASE_LABEL, baseline)


def profile_build(runner: FairrankRunner, *arguments: str) -> Measurement:
    """Run `dbt build`, and print its slowest nodes to stderr."""
    measurement = runner.run_build(*arguments)
    print(f"<!-- {runner.format_slowest_nodes()} -->", file=sys.stderr)
    return measurement


def measure_build(benchmark: Benchmark) -> Iterator[Comparison]:
    """The first build parses the project. Later builds use dbt's partial parsing."""
    runner, work_directory = benchmark.create_runner(), benchmark.create_directory()
    run_baseline = partial(run_plain_dbt, benchmark.baselines_directory, benchmark.data_path, work_directory)
    first_build = profile_build(runner)
    baseline = run_baseline()
    runner.assert_ratings_match(work_directory / "ratings.parquet")
    yield Comparison("`dbt build`, first", first_build, "plain dbt", baseline)
    if benchmark.release_checkout:
        release_build = benchmark.create_runner(benchmark.release_checkout).run_build()
        yield Comparison("`dbt build`, first", first_build, RELEASE_LABEL, release_build)
    if benchmark.repeat_count > 1:
        baseline = benchmark.measure_median(run_baseline)
    yield Comparison("`dbt build`, later", benchmark.measure_median(runner.run_build), "plain dbt", baseline)


def measure_memory(benchmark: Benchmark) -> Iterator[Comparison]:
    measurement = benchmark.create_runner().run_build(memory_limit="2GB")
    yield Comparison("`dbt build` with DuckDB limited to 2 GB", measurement)


def measure_rank(benchmark: Benchmark) -> Iterator[Comparison]:
    create_runner = cache(benchmark.create_runner)

    def run_rank(checkout: Path = REPO) -> Measurement:
        return create_runner(checkout).run_command("rank")

    yield benchmark.compare_with_release("`fairrank rank`, cold cache", run_rank)
    baseline = benchmark.measure_median(
        partial(run_polars, benchmark.baselines_directory, benchmark.data_path, benchmark.create_directory())
    )
    yield Comparison("`fairrank rank`", benchmark.measure_median(run_rank), "Polars", baseline)


def measure_refresh(benchmark: Benchmark) -> Iterator[Comparison]:
    """As under a scheduler, the votes file changes and the settings do not."""
    inputs = find_input_files(benchmark.data_path)
    previous_votes_path = benchmark.create_directory() / "votes.parquet"
    previous_votes = duckdb.read_parquet(inputs["votes"]).filter(f"voted_at < '{PREVIOUS_DAY}'")
    previous_votes.write_parquet(str(previous_votes_path))

    def measure_second_refresh(checkout: Path) -> Measurement:
        export_path = benchmark.create_directory() / "votes.parquet"
        runner = benchmark.create_runner(checkout, inputs | {"votes": str(export_path)})
        for votes_path in (previous_votes_path, inputs["votes"]):
            export_path.unlink(missing_ok=True)
            export_path.hardlink_to(votes_path)
            measurement = runner.run_command(
                "refresh", "--publish", runner.work_directory / "ranks", as_of="latest"
            )
        return measurement

    yield benchmark.compare_with_release("`fairrank refresh`, a day later", measure_second_refresh)


def measure_postgres(benchmark: Benchmark) -> Iterator[Comparison]:
    def measure_first_build(checkout: Path) -> Measurement:
        with postgres.create_temporary_schema(SCHEMA):
            return profile_build(benchmark.create_runner(checkout, tables), "--target=postgres")

    with postgres.load_inputs(benchmark.data_path) as tables:
        comparison = benchmark.compare_with_release("`dbt build` on PostgreSQL", measure_first_build)
        baseline = postgres.run_plain_sql(benchmark.baselines_directory)
        yield Comparison(comparison.case, comparison.measurement, "plain SQL", baseline)
        if comparison.baseline:
            yield comparison


def measure_shapes(benchmark: Benchmark) -> Iterator[Comparison]:
    """These inputs exercise other branches of the SQL than the default site does."""

    def measure_first_build(inputs: Mapping[str, str], checkout: Path) -> Measurement:
        return profile_build(benchmark.create_runner(checkout, inputs))

    site = Site(len(duckdb.read_parquet(find_input_files(benchmark.data_path)["votes"])))
    for name, variant in {
        "text ids": replace(site, id_type="text"),
        "50% re-votes": replace(site, rows_per_pair=2),
        "90% anonymous votes": replace(site, anonymous_share=0.9),
        "four segments": replace(site, rows_per_pair=4, has_segments=True),
        "continuous scores": replace(site, has_continuous_scores=True),
    }.items():
        inputs = variant.write_inputs(benchmark.create_directory())
        yield benchmark.compare_with_release(f"`dbt build`, {name}", partial(measure_first_build, inputs))


def measure_movies(benchmark: Benchmark) -> Iterator[Comparison]:
    def measure_warm_run(command: str, checkout: Path) -> Measurement:
        runner = benchmark.create_runner(checkout, {"votes": str(benchmark.data_path)})
        arguments = command, "--read=votes.names=user,movie,rating,timestamp"
        cold_run = runner.run_command(*arguments, as_of="latest")
        print(f"<!-- {command} in {checkout}, cold cache: {cold_run.seconds:.1f} s -->", file=sys.stderr)
        return runner.run_command(*arguments, as_of="latest")

    for command in ("tune", "simulate"):
        yield benchmark.compare_with_release(f"`fairrank {command}`", partial(measure_warm_run, command))


GROUPS = {
    "build": measure_build,
    "memory": measure_memory,
    "rank": measure_rank,
    "refresh": measure_refresh,
    "postgres": measure_postgres,
    "shapes": measure_shapes,
}


def format_measurement(measurement: Measurement) -> str:
    return f"{measurement.seconds:.2f} s, {measurement.peak_gigabytes:.2f} GB"


def print_rows(input_label: str, comparisons: Iterator[Comparison]) -> None:
    for case, measurement, baseline_name, baseline in comparisons:
        baseline_cells = " | "
        if baseline:
            ratio = measurement.seconds / baseline.seconds
            baseline_cells = f"{baseline_name}: {format_measurement(baseline)} | {ratio:.2f}x"
        print(
            f"| {input_label} | {case} | {format_measurement(measurement)} | {baseline_cells} |", flush=True
        )


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--votes", type=float, nargs="*", default=[1e5, 1e7, 1e8], help="each site's vote count"
    )
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=["build", "rank"])
    parser.add_argument(
        "--yardsticks",
        dest="baselines_directory",
        type=Path,
        default=Path(__file__).with_name("baselines"),
        help="a directory with plain_dbt/, polars_peer.py, plain_postgres.sql and optionally make_votes.py",
    )
    parser.add_argument("--release", type=Path, help="another checkout, with its .venv, to compare with")
    parser.add_argument(
        "--movies", type=Path, help="MovieTweetings' ratings.dat, to time tune and simulate on"
    )
    parser.add_argument("--repeats", type=int, default=3, help="runs to take the median of, up to 1e7 votes")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    baselines_directory = options.baselines_directory.resolve()
    release_checkout = options.release and options.release.resolve()

    def run_group(
        measure: Callable[[Benchmark], Iterator[Comparison]], label: str, data_path: Path, repeat_count: int
    ) -> None:
        with tempfile.TemporaryDirectory() as directory:
            benchmark = Benchmark(
                data_path, Path(directory), baselines_directory, release_checkout, repeat_count
            )
            print_rows(label, measure(benchmark))

    print(f"{os.cpu_count()} cores, {platform.machine()}\n")
    print("| votes | case | fairrank | compared with | of its time |\n" + "| --- " * 5 + "|")
    for vote_count in map(int, options.votes):
        with tempfile.TemporaryDirectory() as data_directory:
            if (generator_path := baselines_directory / "make_votes.py").exists():
                measure_command(sys.executable, generator_path, str(vote_count), data_directory)
            else:
                Site(vote_count).write_inputs(Path(data_directory))
            repeat_count = options.repeats if vote_count <= 1e7 else 1
            for group in options.only:
                run_group(GROUPS[group], f"{vote_count:,}", Path(data_directory), repeat_count)
    if options.movies:
        run_group(measure_movies, "MovieTweetings", options.movies, 1)


if __name__ == "__main__":
    main()
