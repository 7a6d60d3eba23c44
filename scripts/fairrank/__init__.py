"""Ranks user-rated items. `rank` accepts tables or files of votes, and returns a `Ranking`."""

from typing import TYPE_CHECKING

from fairrank.errors import FairrankError, FairrankWarning

if TYPE_CHECKING:
    from fairrank.api import Ranking, rank

__all__ = ["FairrankError", "FairrankWarning", "Ranking", "rank"]


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import DuckDB on first use, so that `fairrank --help` is fast."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from fairrank import api

        return getattr(api, name)
