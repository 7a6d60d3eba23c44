"""The Python API, which the commands also call."""

import html
import os
import threading
import uuid
import weakref
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, Self

import duckdb

from fairrank.config import Config, build_config
from fairrank.database import open_session
from fairrank.errors import FairrankError, UsageError
from fairrank.explain.ranking_changes import COMPARISON_ORDER, create_comparison
from fairrank.formatting import escape_control_characters, format_score, summarize_exception
from fairrank.inputs.id_types import cast_ids, list_candidate_types
from fairrank.inputs.mixed_ids import normalize_id
from fairrank.output import HTML_SUFFIXES, validate_output_path
from fairrank.runner.plan import MART_PREFIX
from fairrank.runner.workspace import Workspace

_RANKS_MART = "fairrank__item_ranks"
_PREVIEW_HEADER = ["#", "Item", "Rating", "Average", "Votes"]


def rank(
    votes: object,
    *,
    items: object = None,
    members: object = None,
    columns: Mapping[str, str | int | None] | None = None,
    read: Mapping[str, object] | None = None,
    **settings: Any,
) -> "Ranking":
    """Rank the items that `votes` refers to.

    Args:
        votes: A pandas, Polars or Arrow table, a DuckDB relation, or the path of a file or a glob.
        items: The same types, for titles, collections, owners and timestamps.
        members: The same types, for logins and bans.
        columns: The column for each role, such as `{"score": "stars", "items.item_id": "sku"}`.
        read: Options for parsing files, such as `{"delimiter": ";", "items.encoding": "cp1251"}`.
        settings: Any setting or other input, without its `fairrank_` prefix: `half_life_days=7`.

    Raises:
        FairrankError: An input or a setting is invalid, or a check failed.
    """
    entries = {"votes": votes, "items": items, "members": members, **settings}
    return Ranking(build_config(entries, columns or {}, read or {}))


class Ranking:
    """The in-memory result of `rank`. Every table except the ranks is built on first use.

    Threads may share it. A relation or connection that it returns belongs to the calling thread.
    """

    def __init__(self, config: Config, as_of: datetime | None = None) -> None:
        """`as_of` replaces the time that the settings give, without making it an explicit one."""
        self._lock = threading.RLock()
        self._thread_state = threading.local()
        with _wrap_library_errors():
            self._file_versions = {
                name: {path: _get_file_version(path) for path in source.list_files() if path.is_file()}
                for name, source in config.inputs.items()
            }
            self._built_models: set[str] = set()
            self._workspace = Workspace(config)
            try:
                plan = self._workspace.compile_plan()
                self._plan = plan.bind_as_of(as_of) if as_of else plan
                self.database([_RANKS_MART])
            except BaseException:
                self.close()
                raise

    @property
    def tables(self) -> list[str]:
        """The names that `table` accepts. Some settings and inputs add more."""
        return [mart.removeprefix(MART_PREFIX) for mart in self._plan.marts]

    def table(self, name: str = "item_ranks") -> duckdb.DuckDBPyRelation:
        """Return a mart as a DuckDB relation. Fetch its rows with `.df()`, `.pl()` or `.fetchall()`.

        Item, member and owner ids have the type that a data frame or a relation gave them.
        """
        mart = MART_PREFIX + name.removeprefix(MART_PREFIX)
        if mart not in self._plan.marts:
            raise FairrankError(
                "unknown_table",
                "unknown table {name!q}. Expected one of: {tables}.",
                name=name,
                tables=self.tables,
            )
        sort_order = "collection_id, rating_rank nulls last, item_id" if mart == _RANKS_MART else None
        with self._lock, _wrap_library_errors():
            id_types = list_candidate_types(self._workspace.frame_types)
            return cast_ids(self.database([mart]), mart, id_types, sort_order)

    def compare(self, other: "Ranking") -> duckdb.DuckDBPyRelation:
        """Return a row for each item of either ranking, with its ranks and ratings in both.

        The columns that end in `_before` are from this ranking, and those in `_after` from `other`.
        """
        if not isinstance(other, Ranking):
            raise UsageError(
                "not_a_ranking",
                "compare expects a result of fairrank.rank, but other is a {type_name}.",
                type_name=type(other).__name__,
            )
        table_name = f"comparison_{uuid.uuid4().hex}"
        copy_path = self._workspace.directory / f"{table_name}.parquet"
        # Holding both locks could deadlock with other.compare(self).
        with other._lock, _wrap_library_errors():
            other._get_session().table(_RANKS_MART).write_parquet(str(copy_path))
        with self._lock, _wrap_library_errors():
            create_comparison(self._get_session(), table_name, copy_path)
            copy_path.unlink()
            id_types = list_candidate_types(self._workspace.frame_types, other._workspace.frame_types)
            return cast_ids(self._get_session(), table_name, id_types, COMPARISON_ORDER)

    def database(self, marts: Collection[str] | None = None) -> duckdb.DuckDBPyConnection:
        """Build `marts`, by default all, and return a connection that has them under their full names.

        Its ids are text.
        """
        target_models = [mart for mart in self._plan.marts if marts is None or mart in marts]
        with self._lock, _wrap_library_errors():
            missing_models = set(self._plan.sort_ancestors(target_models)) - self._built_models
            self._assert_files_unchanged(set().union(*map(self._plan.find_scanned_inputs, missing_models)))
            self._workspace.build(self._plan, target_models)
            self._built_models |= missing_models
            return self._get_session()

    def explain(self, item: object, versus: object = None) -> str:
        """Explain the rank of `item`. Identify it, and `versus`, by id, title or part of a title."""
        from fairrank.explain.item_summary import explain_item
        from fairrank.explain.marts import EXPLAIN_MARTS

        with self._lock, _wrap_library_errors():
            database = self.database(EXPLAIN_MARTS)
            rival = None if versus is None else str(normalize_id(versus))
            return _MultilineText(explain_item(database, str(normalize_id(item)), rival))

    def report(self, path: str | os.PathLike[str], title: str = "Rankings") -> None:
        """Write the leaderboards, explanations and charts to one HTML file."""
        from fairrank.report.page import REPORT_MARTS, write_report

        with self._lock, _wrap_library_errors():
            output_path = Path(path).expanduser()
            validate_output_path(output_path, HTML_SUFFIXES)
            write_report(self.database(REPORT_MARTS), title, output_path)

    def close(self) -> None:
        """Free the memory and delete the temporary files without waiting for garbage collection."""
        with self._lock:
            self._workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception_info: object) -> None:
        self.close()

    def __repr__(self) -> str:
        rows = [
            _PREVIEW_HEADER,
            *(list(map(escape_control_characters, row)) for row in self._fetch_preview()),
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)

    def _repr_html_(self) -> str:
        header = _render_html_row(_PREVIEW_HEADER, "th")
        body = "".join(_render_html_row(row, "td") for row in self._fetch_preview())
        # These classes stop Jupyter from rendering the dollar signs in titles as math.
        classes = "tex2jax_ignore mathjax_ignore"
        return f'<table class="{classes}"><thead>{header}</thead><tbody>{body}</tbody></table>'

    def _get_session(self) -> duckdb.DuckDBPyConnection:
        """A connection has one pending result, so each thread needs its own."""
        if not hasattr(self._thread_state, "session"):
            self._thread_state.session = open_session(self._workspace.database)
            # A relation may outlive this object, and the workspace's files last only as long as its database.
            weakref.finalize(self._thread_state.session, lambda database: None, self._workspace.database)
        session: duckdb.DuckDBPyConnection = self._thread_state.session
        return session

    def _fetch_preview(self) -> list[list[str]]:
        query = f"""
            select site_rank, coalesce(title, item_id), site_rating, average_score, vote_count
            from {_RANKS_MART} where site_rank <= 10 order by site_rank
        """
        with self._lock, _wrap_library_errors():
            rows = self._get_session().execute(query).fetchall()
        return [
            [
                str(site_rank),
                label,
                format_score(rating),
                format_score(average, decimals=2),
                f"{vote_count:,}",
            ]
            for site_rank, label, rating, average, vote_count in rows
        ]

    def _assert_files_unchanged(self, input_names: set[str]) -> None:
        """Parquet is read in place, so a table that is built later must read the same files as the ranks."""
        for name in sorted(input_names):
            for path, version in self._file_versions[name].items():
                if not path.is_file() or _get_file_version(path) != version:
                    raise FairrankError(
                        "input_file_changed",
                        "{path} has changed since it was ranked. Rank it again.",
                        path=path,
                    )


class _MultilineText(str):
    """A string that a notebook displays as text, not as its repr."""

    def _repr_pretty_(self, printer: Any, is_cycle: bool) -> None:
        printer.text(str(self))


def _render_html_row(cells: list[str], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>"


def _get_file_version(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


@contextmanager
def _wrap_library_errors() -> Iterator[None]:
    try:
        yield
    except (duckdb.Error, OSError) as error:
        raise FairrankError("library_error", "{detail}", detail=summarize_exception(error)) from error
