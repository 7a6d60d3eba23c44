"""Compresses the page's data. data.js decodes it."""

import base64
import gzip
import json
from collections.abc import Sequence
from itertools import chain
from typing import Any


def transpose_records(values: Sequence[Any]) -> Any:
    """Convert nested records to nested columns, which compress better. Omit columns that are all null."""
    if not isinstance(next(filter(None, values), None), dict):
        return values
    records = [value or {} for value in values]
    columns = {
        name: [record.get(name) for record in records] for name in dict.fromkeys(chain.from_iterable(records))
    }
    return {
        name: transpose_records(column) for name, column in columns.items() if column != [None] * len(column)
    }


def encode_payload(value: object) -> str:
    """Return `value` as JSON, gzipped and base64-encoded."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()
