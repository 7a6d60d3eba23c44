"""Test databases and their row loaders."""

import csv
import json
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import closing, contextmanager
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import duckdb
import psycopg2
from dbt.adapters.duckdb.connections import DuckDBConnectionManager

SQL_TYPES = [
    ({bool}, "boolean"),
    ({int}, "bigint"),
    ({int, float}, "double precision"),
    ({int, Decimal}, "decimal(18, 6)"),
    ({datetime}, "timestamp"),
]
NULL = r"\N"


def quote_identifier(name):
    return '"' + name.replace('"', '""') + '"'


def infer_column_types(rows, default_columns):
    """Infer each column's SQL type from its Python values. Mixed types map to text."""
    types = {}
    for name in dict.fromkeys(name for row in rows for name in row) or default_columns:
        value_types = {type(row[name]) for row in rows if row.get(name) is not None}
        types[name] = next(
            (sql for python_types, sql in SQL_TYPES if value_types and value_types <= python_types), "text"
        )
    return types


def write_csv(path, rows, columns, null="", delimiter=","):
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows([null if row.get(name) is None else row[name] for name in columns] for row in rows)


def build_read_csv_query(path, types):
    """Return the query and parameters that read the output of `write_csv(null=NULL)`."""
    options = (
        "auto_detect=false, header=true, quote = '\"', escape = '\"', columns = $types, nullstr = $nulls"
    )
    return f"select * from read_csv($path, {options})", {"path": str(path), "types": types, "nulls": NULL}


def write_file(path, rows, types):
    """Write rows as CSV, TSV, JSON Lines or Parquet, by the path's extension."""
    if path.suffix == ".jsonl":
        path.write_text("".join(json.dumps(row, default=str) + "\n" for row in rows), encoding="utf-8")
    elif path.suffix == ".parquet":
        write_csv(temporary_path := path.with_suffix(".rows"), rows, types, NULL)
        with duckdb.connect() as connection:
            select, parameters = build_read_csv_query(temporary_path, types)
            connection.sql(select, params=parameters).write_parquet(str(path))
    else:
        write_csv(path, rows, types, delimiter="\t" if path.suffix == ".tsv" else ",")


def fetch_rows(cursor, sql):
    cursor.execute(sql)
    names = [column[0] for column in cursor.description or []]
    return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()] if names else []


class DuckDB:
    target = "duckdb"

    def __init__(self, directory):
        self.path = directory / "warehouse.duckdb"
        self.env = {"FAIRRANK_DB": str(self.path)}

    def connect(self):
        # While dbt holds the file lock, only its connection can access the database.
        dbt_environment = DuckDBConnectionManager._ENV
        return dbt_environment.conn.cursor() if dbt_environment else duckdb.connect(self.path)

    def load_table(self, cursor, table, path, types):
        select, parameters = build_read_csv_query(path, types)
        cursor.execute(f"create or replace table raw.{table} as {select}", parameters)


class Postgres:
    """A server's only database. Each new project resets it, so only the latest project may use it."""

    target = "postgres"

    def __init__(self, port):
        self.port = port
        self.loaded_columns = {}
        self.env = {
            "PGHOST": "127.0.0.1",
            "PGPORT": str(port),
            "PGUSER": "postgres",
            "PGPASSWORD": "unused",
            "PGDATABASE": "postgres",
            "FAIRRANK_SCHEMA": "main",
        }
        with self.connect() as cursor:
            cursor.execute("drop schema if exists main, main_dev, raw cascade")

    @contextmanager
    def connect(self):
        connection = psycopg2.connect(host="127.0.0.1", port=self.port, user="postgres", dbname="postgres")
        connection.autocommit = True
        with closing(connection), connection.cursor() as cursor:
            yield cursor

    def load_table(self, cursor, table, path, types):
        columns = ", ".join(f"{quote_identifier(name)} {sql_type}" for name, sql_type in types.items())
        if self.loaded_columns.get(table) != columns:
            cursor.execute(f"drop table if exists raw.{table} cascade; create table raw.{table} ({columns})")
        self.loaded_columns[table] = columns
        cursor.execute(f"delete from raw.{table}")
        with open(path, encoding="utf-8", newline="") as file:
            cursor.copy_expert(f"copy raw.{table} from stdin (format csv, header, null '{NULL}')", file)
        cursor.execute(f"analyze raw.{table}")


def find_postgres_binaries():
    """Return the directory of initdb and pg_ctl, or None. Debian does not put it on the PATH."""
    initdb_path = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return initdb_path and Path(initdb_path).resolve().parent


@contextmanager
def run_postgres_server(binaries, locale=("--locale=C", "--locale-provider=icu", "--icu-locale=en-US")):
    """Run a temporary server on loopback and yield its port.

    Its collation is not C and its time zone is not UTC, so SQL that depends on either fails.
    """
    user = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory(prefix="fairrank-postgres-") as directory:
        if user:
            shutil.chown(directory, user)

        def run_program(program, *arguments):
            command = [binaries / program, "-D", f"{directory}/data", *arguments]
            result = subprocess.run(command, user=user, cwd=directory, capture_output=True, text=True)
            assert result.returncode == 0, result.stdout + result.stderr

        run_program("initdb", "--username=postgres", "--auth=trust", "--no-sync", "--encoding=UTF8", *locale)
        options = f"-h 127.0.0.1 -p {port} -k {directory} -c fsync=off -c timezone=America/Los_Angeles"
        run_program("pg_ctl", "--wait", "--log", f"{directory}/log", "--options", options, "start")
        try:
            yield port
        finally:
            run_program("pg_ctl", "--wait", "--mode=immediate", "stop")
