"""Serves Crucible, a BigQuery emulator, and logs each request's SQL. Usage: PORT LOG"""

import json
import sys

import uvicorn
from crucible.dialects.bigquery import statements, types
from crucible.engine import Engine
from crucible.server.app import create_app
from crucible.server.bigquery import app

port, log_path = sys.argv[1:]
original_split = statements.split


def split_and_log(sql):
    with open(log_path, "a", encoding="utf-8") as file:
        print(json.dumps(sql), file=file)
    # The emulator lacks BigQuery's BIGNUMERIC. Fractions become floats, and the rest integers of 38 digits.
    # googlesql_replay.py replays the log, which has the unmodified SQL.
    sql = sql.replace(" as bignumeric), 10)", " as float64), 10)")
    return original_split(sql.replace(" as bignumeric)", " as numeric)"))


# The emulator also rejects the table descriptions that dbt persists, so disable those checks.
app._check_fields = lambda *arguments: None
app._same_field = lambda *arguments: True
types.NUMERIC_SCALE = 0
statements.split = split_and_log
uvicorn.run(create_app("bigquery", Engine(None)), host="127.0.0.1", port=int(port), access_log=False)
