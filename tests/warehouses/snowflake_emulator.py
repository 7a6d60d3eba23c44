"""Serves fakesnow, a Snowflake emulator. Usage: PORT"""

import re
import sys

import duckdb
import pyarrow
import uvicorn
from fakesnow import arrow
from fakesnow.cursor import FakeSnowflakeCursor
from fakesnow.server import app
from snowflake.connector.errors import ProgrammingError

original_execute, original_encode_timestamps = FakeSnowflakeCursor.execute, arrow.timestamp_to_sf_struct


def execute_patched(self, sql, *arguments, **options):
    # The emulator holds only 64 bits in a decimal(38, 0), where Snowflake holds all 38 digits.
    sql = sql.replace(" as decimal(38, 0))", " as int128)")
    # It cannot parse the table and view descriptions that dbt persists.
    if re.match(r"\s*(comment on|alter\s+(table|view) \S+ alter\s)", sql):
        sql = "select 1"
    sql = re.sub(r" COMMENT \$\$.*?\$\$", "", sql, flags=re.DOTALL)
    try:
        return original_execute(self, sql, *arguments, **options)
    except duckdb.Error as error:
        # The connector would retry a server error indefinitely.
        raise ProgrammingError(msg=str(error), errno=1, sqlstate="22000") from error


def encode_nullable_timestamps(timestamps):
    """The emulator would send a null time as 1970."""
    parts = original_encode_timestamps(timestamps)
    is_null = timestamps.is_null().combine_chunks()
    return pyarrow.StructArray.from_arrays(parts.flatten(), fields=list(parts.type), mask=is_null)


arrow.timestamp_to_sf_struct = encode_nullable_timestamps
FakeSnowflakeCursor.execute = execute_patched
uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]), log_level="error")
