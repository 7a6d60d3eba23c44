"""Check fairrank on your own warehouse.

Ranks a small synthetic site on two days in a temporary schema, compares every mart with known results, and
drops the schema. It needs `dbt` on the PATH. Other options, such as --target, are passed to dbt.
"""

import argparse
import json
import math
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

PROJECT_DIRECTORY = Path(__file__).resolve().parent
KNOWN_RESULTS_PATH = PROJECT_DIRECTORY / "known_results.json"
PACKAGE_DIRECTORIES = ["macros", "macros_dbt1", "models", "seeds", "tests/invariants"]
FIRST_AS_OF, SECOND_AS_OF = "2025-04-01", "2025-06-01"
ROW_PREFIX = "fairrank row: "

# These columns depend on the wall clock, or only repeat the settings.
IGNORED_COLUMNS = {
    "fairrank__run_summary": {"settings", "recorded_at", "discounted_at"},
    "fairrank__rank_history": {"recorded_at"},
    "fairrank__live_top": {"discount_factor", "discounted_rating", "discounted_rank", "ranked_at"},
}

Value = str | int | float | bool | None
Row = dict[str, Value]
Marts = dict[str, list[Row]]


class HostProject:
    """A copy of this dbt project in `directory`, with fairrank as a local package and a random schema."""

    def __init__(self, directory: Path, dbt_options: Sequence[str]) -> None:
        self.directory, self.dbt_options = directory, dbt_options
        self.schema = f"fairrank_check_{secrets.token_hex(4)}"
        package_directory = directory / "fairrank"
        shutil.copytree(PROJECT_DIRECTORY, directory, dirs_exist_ok=True)
        for name in PACKAGE_DIRECTORIES:
            shutil.copytree(PROJECT_DIRECTORY.parent / name, package_directory / name)
        shutil.copy(PROJECT_DIRECTORY.parent / "dbt_project.yml", package_directory)

    def run_dbt(self, *arguments: str, as_of: str = SECOND_AS_OF) -> str:
        """Return dbt's output. Raise DbtError if it fails."""
        # `dbt deps` needs no profile, and rejects options such as --threads.
        options = [] if arguments == ("deps",) else self.dbt_options
        process = subprocess.run(
            ["dbt", *arguments, "--project-dir", str(self.directory), *options],
            env=os.environ | {"FAIRRANK_CHECK_SCHEMA": self.schema, "FAIRRANK_CHECK_AS_OF": as_of},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        if process.returncode:
            raise DbtError(process.stdout)
        return process.stdout

    def build_marts(self) -> Marts:
        """Build for both dates. Rerunning the history model checks that it is idempotent."""
        self.run_dbt("deps")
        self.run_dbt("build", as_of=FIRST_AS_OF)
        self.run_dbt("build", "--full-refresh")
        self.run_dbt("build", "--select", "fairrank__rank_history")
        marts: Marts = {}
        for line in self.run_dbt("run-operation", "print_marts").split("\n"):
            if ROW_PREFIX in line:
                mart, fields = json.loads(line.partition(ROW_PREFIX)[2])
                marts.setdefault(mart, []).append(parse_row(mart, fields))
        return marts


class DbtError(Exception):
    """A dbt command failed. The message is its output."""


def parse_row(mart: str, fields: dict[str, tuple[str, str | None]]) -> Row:
    """`fields` maps each column to its contract type and its value as text."""
    ignored_columns = IGNORED_COLUMNS.get(mart, set())
    return {
        name: parse_value(*field) for name, field in sorted(fields.items()) if name not in ignored_columns
    }


def parse_value(data_type: str, text: str | None) -> Value:
    if text is None or data_type == "text":
        return text
    if data_type == "boolean":
        return text.lower() in ("true", "1")
    if data_type == "timestamp":
        return str(datetime.fromisoformat(text.removesuffix("Z")).replace(tzinfo=None))
    number = float(text)
    return int(number) if data_type == "bigint" and number.is_integer() else number


def get_sort_key(row: Row) -> tuple[list[str], list[str], list[float]]:
    """Floats come last, because their rounding differs between engines."""
    return (
        [str(value) for name, value in row.items() if name.endswith("_id")],
        [str(value) for value in row.values() if not isinstance(value, float)],
        [value for value in row.values() if isinstance(value, float)],
    )


def is_close(actual: Value, expected: Value) -> bool:
    if isinstance(actual, float) and isinstance(expected, float):
        return math.isclose(actual, expected, rel_tol=1e-9, abs_tol=1e-9)
    return actual == expected


def find_differences(actual_marts: Marts, expected_marts: Marts) -> Iterator[str]:
    """Yield a message for the first mismatching row of each mart."""
    for mart in sorted(actual_marts.keys() | expected_marts.keys()):
        rows = sorted(actual_marts.get(mart, []), key=get_sort_key)
        expected_rows = sorted(expected_marts.get(mart, []), key=get_sort_key)
        if len(rows) != len(expected_rows):
            yield f"{mart} has {len(rows)} rows, expected {len(expected_rows)}."
            continue
        for row, expected_row in zip(rows, expected_rows, strict=True):
            mismatches = [
                f"{name} is {row.get(name)!r}, expected {expected_row.get(name)!r}"
                for name in sorted(row.keys() | expected_row.keys())
                if not is_close(row.get(name, ""), expected_row.get(name, ""))
            ]
            if mismatches:
                ids = {name: value for name, value in expected_row.items() if name.endswith("_id")}
                yield f"{mart} {ids}: {'; '.join(mismatches)}."
                break


def load_known_results() -> Marts:
    tables = json.loads(KNOWN_RESULTS_PATH.read_text(encoding="utf-8"))
    return {
        mart: [dict(zip(names, row, strict=True)) for row in rows] for mart, (names, *rows) in tables.items()
    }


def write_known_results(marts: Marts) -> None:
    """Write each mart's column names and then its rows, one per line for readable diffs."""
    tables = []
    for mart, rows in sorted(marts.items()):
        lines = [json.dumps(list(rows[0]))]
        for row in sorted(rows, key=get_sort_key):
            values = [round(value, 11) if isinstance(value, float) else value for value in row.values()]
            lines.append(json.dumps(values))
        tables.append(f'"{mart}": [\n' + ",\n".join(lines) + "\n]")
    KNOWN_RESULTS_PATH.write_text("{\n" + ",\n".join(tables) + "\n}\n", encoding="utf-8")


def build_in_temporary_schema(dbt_options: Sequence[str]) -> Marts:
    with tempfile.TemporaryDirectory(prefix="fairrank-check-") as directory:
        host = HostProject(Path(directory), dbt_options)
        print(f"Ranking a synthetic site twice in the schema {host.schema}.", flush=True)
        try:
            return host.build_marts()
        finally:
            try:
                host.run_dbt("run-operation", "drop_temporary_schema")
            except DbtError:
                print(f"Could not drop the schema {host.schema}. If it exists, drop it manually.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--profile", required=True, help="the profile that your dbt_project.yml names")
    parser.add_argument("--record", action="store_true", help="for maintainers: overwrite the known results")
    arguments, dbt_options = parser.parse_known_args()
    if not shutil.which("dbt"):
        parser.error("dbt is not on the PATH")
    try:
        marts = build_in_temporary_schema(["--profile", arguments.profile, *dbt_options])
    except DbtError as error:
        print(f"{error}\nThe check failed: dbt exited with an error.")
        return 1
    if arguments.record:
        write_known_results(marts)
    if differences := list(find_differences(marts, load_known_results())):
        print(*differences, "The check failed: these marts differ from the known results.", sep="\n")
        return 1
    print(f"All {sum(map(len, marts.values()))} rows of {len(marts)} marts equal the known results.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
