"""A file cache for compiled SQL. On any read or write error, the value is recomputed."""

import gzip
import hashlib
import json
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

from fairrank.output import write_atomically

_MAX_ENTRIES = 500
_SUFFIX = ".fairrank.gz"


def get_or_compute(key: str, compute: Callable[[], Any]) -> Any:
    """Return the JSON value stored under `key`. On a miss, store and return `compute()`."""
    try:
        path = _get_cache_directory() / (hashlib.sha256(key.encode()).hexdigest() + _SUFFIX)
    except RuntimeError:
        # The user has no home directory, as in some containers.
        return compute()
    # gzip's checksum detects a corrupt entry.
    with suppress(OSError, EOFError, zlib.error, ValueError, TypeError, KeyError):
        return json.loads(gzip.decompress(path.read_bytes()))[key]
    value = compute()
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with write_atomically(path) as temporary_path:
            temporary_path.write_bytes(gzip.compress(json.dumps({key: value}).encode()))
        for expired_path in sorted(path.parent.glob(f"*{_SUFFIX}"), key=os.path.getmtime)[:-_MAX_ENTRIES]:
            expired_path.unlink()
    return value


def _get_cache_directory() -> Path:
    return Path(os.environ.get("FAIRRANK_CACHE_DIR") or platformdirs.user_cache_path("fairrank")).expanduser()
