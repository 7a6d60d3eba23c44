"""Runs the dbt project in this process, on DuckDB or PostgreSQL.

    def test_later_vote_supersedes_earlier_vote(project):
        votes = [make_vote("ann", "mug", 1, subtract_days(9)), make_vote("ann", "mug", 5, subtract_days(2))]
        build = project.build(votes=votes, as_of=AS_OF, half_life_days=7)
        assert build.items["mug"]["average_score"] == 5
        build.assert_matches_reference()

The `project` fixture runs a test on each engine; `duckdb_project` and `postgres_project` use one engine.
A build takes seconds regardless of input size, so batch many cases in one build, one collection per case.
A test of the SQL's logic uses the faster `sql_project` or `runner_project`; see runner_harness.py.
"""

import json
import os
import pickle
import subprocess
import sys
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path
from unittest import mock

import comparison
import reference
import warehouses
import yaml
from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.cli.main import dbtRunner

REPO = Path(__file__).parents[2]
DATA_DIRECTORY = Path(os.environ.get("FAIRRANK_TEST_DATA", REPO.parent / "shared" / "data"))
AS_OF = datetime(2025, 6, 1)

# Input name to its columns when it has no rows.
INPUTS = {
    "votes": ["item_id", "score"],
    "members": ["member_id"],
    "items": ["item_id"],
    "vote_exclusions": ["item_id"],
    "item_tags": ["item_id", "tag"],
    "banned_members": ["member_id"],
    "dismissed_alerts": ["item_id", "dismissed_at"],
}

PARSE_TIME_FLAGS = (
    "audit",
    "similarity",
    "hold_suspect_votes",
    "calibrate_members",
    "id_types",
    "unit_tests",
    "history_only",
)

manifest_cache = {}


def subtract_days(days):
    """Return the timestamp `days` days before `AS_OF`."""
    return AS_OF - timedelta(days=days)


def make_vote(member_id, item_id, score, voted_at=None, **extra_columns):
    return {"member_id": member_id, "item_id": item_id, "score": score, "voted_at": voted_at, **extra_columns}


def map_vote_columns(build_vars):
    """Return `build_vars` with `weight` and `segment` mapped, if the votes are rows that have those keys."""
    votes = build_vars["votes"] if isinstance(build_vars.get("votes"), list) else []
    columns = {role: role for role in ("weight", "segment") if any(role in row for row in votes)}
    return (
        build_vars | {"votes_columns": columns | (build_vars.get("votes_columns") or {})}
        if columns
        else build_vars
    )


def drop_history_marts(marts):
    """Return the marts that depend only on inputs and settings, not on earlier builds or the clock."""
    return {
        name: [row | {"recorded_at": None} for row in rows] if name == "run_summary" else rows
        for name, rows in marts.items()
        if name not in ("rank_history", "rank_changes")
    }


def make_host(directory, **config):
    """Write a dbt project with this checkout installed, and a source `raw` with one table per input.

    `config` is merged into its dbt_project.yml.
    """
    (directory / "models").mkdir(parents=True)
    (directory / "dbt_packages").mkdir()
    (directory / "dbt_packages" / "fairrank").symlink_to(REPO)
    (directory / "packages.yml").write_text(yaml.safe_dump({"packages": [{"local": str(REPO)}]}))
    (directory / "dbt_project.yml").write_text(
        yaml.safe_dump({"name": "host", "profile": "fairrank"} | config)
    )
    source = {"name": "raw", "tables": [{"name": name} for name in INPUTS]}
    source["tables"][0]["config"] = {"event_time": "voted_at"}  # For --sample.
    (directory / "models" / "sources.yml").write_text(yaml.safe_dump({"sources": [source]}))
    return directory


def get_manifest_cache_key(variables):
    """Serialize the vars that affect parsing: the type of each input, and the feature flags."""
    parse_vars = {name: variables.get(f"fairrank_{name}") or None for name in PARSE_TIME_FLAGS}
    for name in INPUTS:
        value = variables.get(f"fairrank_{name}")
        parse_vars[name] = Path(value).suffixes if Path(str(value)).is_absolute() else value
    parse_vars["saved_as"] = (variables.get("fairrank_votes_options") or {}).get("saved_as") == "text"
    return json.dumps(parse_vars, sort_keys=True)


def copy_manifest(manifest):
    """A run mutates the nodes, so each command needs a copy."""
    return replace(manifest, nodes=pickle.loads(pickle.dumps(manifest.nodes)))


def read_marts(cursor, schema):
    """Return the sorted rows of every `fairrank__` table, keyed by name without that prefix."""
    tables_sql = "select table_name from information_schema.tables where table_type = 'BASE TABLE'"
    names = [
        row["table_name"]
        for row in warehouses.fetch_rows(cursor, f"{tables_sql} and table_schema = '{schema}'")
    ]
    return {
        name.removeprefix("fairrank__"): sorted(
            warehouses.fetch_rows(cursor, f"select * from {schema}.{name}"), key=repr
        )
        for name in names
        if name.startswith("fairrank__") and "__dbt_" not in name
    }


@dataclass
class Build:
    """The output of one dbt command and the resulting marts: `build["item_ranks"]` is a list of dicts."""

    project: "Project"
    build_vars: dict
    success: bool = False
    log: list = field(default_factory=list)
    warnings: list = field(default_factory=list)
    errors: str = ""
    statuses: dict = field(default_factory=dict)
    marts: dict = field(default_factory=dict)

    def __getitem__(self, mart):
        """Return the rows of `mart`. Views are queried lazily."""
        if mart in self.marts:
            return self.marts[mart]
        return self.project.run_query(f"select * from main.fairrank__{mart}")

    @property
    def items(self):
        """Item id to its merged columns from item_scores, item_ratings and item_ranks."""
        merged = {}
        for row in self["item_scores"] + self["item_ratings"] + self["item_ranks"]:
            merged.setdefault(row["item_id"], {}).update(row)
        return merged

    @property
    def members(self):
        return {row["member_id"]: row for row in self["member_ratios"]}

    @property
    def summary(self):
        (row,) = self["run_summary"]
        return row

    def get_ranked_ids(self, rank="rating_rank", collection_id=None):
        """Return the ids of the ranked items, sorted by the column `rank`."""
        rows = [
            row for row in self["item_ranks"] if row[rank] and collection_id in (None, row["collection_id"])
        ]
        return [row["item_id"] for row in sorted(rows, key=lambda row: row[rank])]

    def assert_matches_reference(self, site=None):
        """Compare every mart with `site`, which defaults to the reference ranking of `build_vars`."""
        comparison.assert_marts_match(self, site or reference.rank_site(**self.build_vars))

    def record_event(self, event):
        level, message = event.info.level, event.info.msg
        if level in ("info", "warn"):
            self.log.append(message)
        if level == "warn":
            self.warnings.append(message)
        if level == "error":
            self.errors += message + "\n"


class Project:
    """A dbt project directory and a warehouse whose tables persist between commands."""

    def __init__(self, root, warehouse, directory):
        self.root, self.warehouse, self.directory = root, warehouse, directory
        self.env = warehouse.env | {"DBT_TARGET_PATH": str(directory / "target")}

    def build(self, *arguments, **build_vars):
        """Run `dbt build ARGUMENTS`. See `run_dbt` for the keyword arguments."""
        return self.run_dbt("build", *arguments, **build_vars)

    def run_dbt(
        self,
        *arguments,
        input_format="table",
        env=None,
        check=True,
        reparse=False,
        on_event=None,
        **build_vars,
    ):
        """Run a dbt command and return a `Build`.

        build_vars:   the vars, without the `fairrank_` prefix. They do not persist between commands. An input
                      that is a list of dicts is rewritten in `input_format`; a path or "source(...)" is
                      passed unchanged.
        input_format: table, or on DuckDB csv, tsv, jsonl or parquet.
        check:        fail the test if the command fails.
        reparse:      bypass the manifest cache, for a test that edits the project or sets a parse-time var.
        on_event:     callback for each dbt event while the command runs.
        """
        variables = self.prepare_vars(build_vars, input_format)
        build = Build(self, build_vars)
        callbacks = [build.record_event, *filter(None, [on_event])]
        with mock.patch.dict(os.environ, self.env | (env or {})):
            key = self.root, self.warehouse.target, get_manifest_cache_key(variables)
            manifest = None
            if not reparse and key not in manifest_cache:
                parse_result = self.invoke_runner(["parse"], variables)
                if parse_result.success:
                    manifest_cache[key] = parse_result.result
            if not reparse and key in manifest_cache:
                manifest = copy_manifest(manifest_cache[key])
            run_result = self.invoke_runner(arguments, variables, manifest, callbacks)
        build.success = run_result.success
        build.errors += str(run_result.exception or "")
        node_results = getattr(run_result.result, "results", [])
        build.statuses = {
            result.node.name: str(result.status) for result in node_results if hasattr(result, "node")
        }
        assert build.success or not check, build.errors
        build.marts = self.read_marts()
        return build

    def start_dbt(self, *arguments, input_format="table", env=None, **build_vars):
        """Start a dbt command in a subprocess, which adds seconds of startup, and return the `Popen`."""
        options = self.build_cli_options(self.prepare_vars(build_vars, input_format))
        return subprocess.Popen(
            [Path(sys.executable).with_name("dbt"), *arguments, *options],
            env=os.environ | self.env | (env or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def invoke_runner(self, arguments, variables, manifest=None, callbacks=()):
        artifacts = [] if {"docs", "--write-json"} & set(arguments) else ["--no-write-json"]
        try:
            runner = dbtRunner(manifest, list(callbacks))
            return runner.invoke(
                [*arguments, *self.build_cli_options(variables), *artifacts, "--log-level=none"]
            )
        finally:
            # dbt-duckdb would otherwise hold the file open until this process ends.
            DuckDBConnectionManager.close_all_connections()

    def build_cli_options(self, variables):
        return [
            f"--project-dir={self.root}",
            f"--profiles-dir={REPO}",
            f"--log-path={self.directory / 'logs'}",
            f"--target={self.warehouse.target}",
            f"--vars={json.dumps(variables, ensure_ascii=False)}",
            "--log-level-file=none",
            "--no-partial-parse",
            "--no-send-anonymous-usage-stats",
            "--no-use-colors",
        ]

    def prepare_vars(self, build_vars, input_format):
        rows = {name: build_vars[name] for name in INPUTS if isinstance(build_vars.get(name), list)}
        values = map_vote_columns(build_vars) | {
            name: self.write_input(name, rows[name], input_format) for name in rows
        }
        prefixed_vars = {f"fairrank_{name}": value for name, value in values.items() if value is not None}
        return json.loads(json.dumps(prefixed_vars, default=str))

    def write_input(self, name, rows, input_format="table"):
        """Write the rows of an input, and return the value of the var that points to them."""
        types = warehouses.infer_column_types(rows, INPUTS.get(name))
        if input_format != "table":
            warehouses.write_file(path := self.directory / f"{name}.{input_format}", rows, types)
            return str(path)
        warehouses.write_csv(path := self.directory / f"{name}.rows", rows, types, warehouses.NULL)
        with self.warehouse.connect() as cursor:
            cursor.execute("create schema if not exists raw")
            self.warehouse.load_table(cursor, name, path, types)
        return f"{{{{ source('raw', '{name}') }}}}"

    def run_query(self, sql):
        """Run SQL, and return its rows as dicts. Models are in the schema `main`, inputs in `raw`."""
        with self.warehouse.connect() as cursor:
            return warehouses.fetch_rows(cursor, sql)

    def get_compiled_sql(self, node_name):
        (path,) = (self.directory / "target" / "compiled").rglob(f"{node_name}.sql")
        return path.read_text()

    def read_marts(self, schema="main"):
        with self.warehouse.connect() as cursor:
            return read_marts(cursor, schema)
