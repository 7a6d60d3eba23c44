"""The exit codes of the commands."""

from enum import IntEnum


class ExitCode(IntEnum):
    ERROR = 1
    USAGE = 2
    TRUNCATED_INPUT = 3
    FAILED_CHECK = 4
    LOCKED = 5
    STALE = 6
    QUIET = 7
