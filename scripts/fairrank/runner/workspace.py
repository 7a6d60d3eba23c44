"""An in-memory database in which the compiled SQL runs on the prepared inputs."""

import shutil
import tempfile
import uuid
import weakref
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import duckdb

from fairrank.config import Config
from fairrank.database import fetch_rows, open_database, open_session
from fairrank.errors import FairrankError
from fairrank.formatting import summarize_exception
from fairrank.inputs.prepare import PreparedInput, prepare_input
from fairrank.log import emit_warning, log_info
from fairrank.runner.loader import load_plan
from fairrank.runner.parameters import PARAMETERS_MODEL
from fairrank.runner.plan import CHECK_MODELS, NEW_ROWS_TABLE, VIOLATIONS_MODEL, Model, Plan
from fairrank.runner.violations import create_violation_error


class Workspace:
    """Each input is the view `inputs.<name>`.

    Copies of inputs and DuckDB's spill files go to `directory`, which is created in `parent_directory`.
    It is removed by `close`, or when `database` is garbage collected.
    """

    def __init__(self, config: Config, parent_directory: Path | None = None) -> None:
        self.config = config
        self._inputs: dict[str, PreparedInput] = {}
        self._built_models: dict[str, Model] = {}
        self._bound_parameters: Mapping[str, Any] = {}
        self._stale_models: set[str] = set()
        self._passed_tests: set[str] = set()
        self._emitted_warnings: set[str] = set()
        directory = Path(parent_directory or tempfile.gettempdir(), f"fairrank-{uuid.uuid4()}").absolute()
        self.directory = directory
        self.database = open_database(None, directory / "spill")
        directory.mkdir(mode=0o700)
        self._remove_directory = weakref.finalize(self.database, shutil.rmtree, directory, ignore_errors=True)
        try:
            self.database.execute("create schema inputs")
            for name, source in config.inputs.items():
                self.set_input(name, prepare_input(self.database, source, directory / "inputs"))
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.database.close()
        self._remove_directory()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception_info: object) -> None:
        self.close()

    @property
    def frame_types(self) -> dict[str, dict[str, str]]:
        """{input: {role: type}}, as in-memory tables gave them."""
        return {name: prepared.frame_types for name, prepared in self._inputs.items()}

    def set_input(self, name: str, prepared: PreparedInput) -> None:
        """Replace an input. Its columns may change any model's types, so every model is dropped."""
        while self._built_models:
            model_name, model = self._built_models.popitem()
            self.database.execute(f"drop {'view' if model.materialized == 'view' else 'table'} {model_name}")
        self.database.execute(f"create or replace view inputs.{name} as {prepared.query}")
        self._inputs[name] = prepared
        for message in prepared.info_messages:
            log_info(message)
        for message in prepared.warnings:
            self._warn_once(message)

    def invalidate_input(self, name: str) -> None:
        """Record that the rows of an input changed, so that `build` rebuilds its descendants."""
        self._stale_models |= {key for key, model in self._built_models.items() if model.input_name == name}

    def compile_plan(self, overrides: Mapping[str, Any] | None = None) -> Plan:
        """Return the plan for a build that starts now. An override of None resets a setting."""
        settings = {**self.config.settings, **(overrides or {})}
        for name, prepared in self._inputs.items():
            settings[name] = f"inputs.{name}"
            settings |= {f"{name}_columns": prepared.columns, f"{name}_options": prepared.options}
        return load_plan(
            {name: value for name, value in settings.items() if value is not None},
            {name: prepared.types for name, prepared in self._inputs.items()},
        )

    def build(
        self,
        plan: Plan,
        target_models: Iterable[str],
        *,
        validate: bool = True,
        reused_models: Collection[str] = (),
        stored_rows: Mapping[str, str] | None = None,
    ) -> None:
        """Build the targets and their ancestors that are missing or stale. If `validate`, run the checks.

        The existing tables of `reused_models` are read even if they are stale.
        `stored_rows` maps each history model to a query for the rows of earlier builds.
        """
        if plan.parameters != self._bound_parameters:
            self._stale_models.add(PARAMETERS_MODEL)
        skipped_models = {*reused_models, *(() if validate else CHECK_MODELS)}
        for name in plan.sort_ancestors(target_models, skipped_models):
            model = plan.models[name]
            is_unchanged = model == self._built_models.get(name)
            if is_unchanged and name not in self._stale_models:
                continue
            if name == PARAMETERS_MODEL:
                self._bind_parameters(plan.parameters)
            elif not is_unchanged or model.materialized != "view":
                # As under dbt, each model has its own session, so the settings of its pre-hook end with it.
                with _translate_errors(name), open_session(self.database) as session:
                    _materialize_model(session, name, model, (stored_rows or {}).get(name))
            if name == VIOLATIONS_MODEL:
                self._report_violations(plan)
            self._built_models[name] = model
            self._stale_models.discard(name)
            self._stale_models |= {key for key, child in self._built_models.items() if name in child.parents}
            self._passed_tests -= {key for key, test in plan.tests.items() if name in test.parents}
        if validate:
            self._run_tests(plan)

    def _bind_parameters(self, parameters: Mapping[str, Any]) -> None:
        columns = ", ".join(f"${name} as {name}" for name in parameters)
        self.database.execute(f"create or replace table {PARAMETERS_MODEL} as select {columns}", parameters)
        self._bound_parameters = parameters

    def _report_violations(self, plan: Plan) -> None:
        for row in fetch_rows(self.database, f"from {VIOLATIONS_MODEL} order by message_order"):
            # The column is searched for only now, so that other builds scan nothing more.
            if row["column_role"] == "unused":
                row["column_name"] = self._find_separating_column(plan)
            if row["code"] == "superseded_votes" and row["column_name"] is None and row["example"] is None:
                continue
            error = create_violation_error(row, plan.message_templates)
            if row["severity"] == "error":
                raise error
            self._warn_once(str(error))

    def _find_separating_column(self, plan: Plan) -> str | None:
        if not (values_query := self._inputs["votes"].unused_values_query):
            return None
        query = f"with input_values as ({values_query}) from ({plan.formulas['separating_column']})"
        with _translate_errors(VIOLATIONS_MODEL):
            return next((row[0] for row in self.database.execute(query).fetchall()), None)

    def _run_tests(self, plan: Plan) -> None:
        """Run each test whose parents are all up to date, unless it has passed on them."""
        current_models = self._built_models.keys() - self._stale_models
        failed_checks = []
        for name, test in plan.tests.items():
            if name not in self._passed_tests and current_models.issuperset(test.parents):
                with _translate_errors(name):
                    if rows := fetch_rows(self.database, f"from ({test.sql}\n) limit 1"):
                        failed_checks.append(rows[0].get("invariant", name))
                    else:
                        self._passed_tests.add(name)
        if failed_checks:
            raise _create_check_error(failed_checks)

    def _warn_once(self, message: str) -> None:
        if message not in self._emitted_warnings:
            self._emitted_warnings.add(message)
            emit_warning(message)


def _materialize_model(
    session: duckdb.DuckDBPyConnection, name: str, model: Model, stored_query: str | None
) -> None:
    if model.materialized == "view":
        session.execute(f"create or replace view {name} as {model.sql}")
        return
    query = model.sql
    if model.materialized == "history":
        session.execute(f"create temp table {NEW_ROWS_TABLE} as {query}")
        query = f"from {NEW_ROWS_TABLE}"
    elif not model.contract:
        session.execute(f"{model.pre_hook}\n; create or replace table {name} as {query}")
        return
    definition = f"({model.contract})" if model.contract else f"as {query} limit 0"
    session.execute(f"create or replace table {name} {definition}")
    if stored_query:
        session.execute(f"insert into {name} by name {stored_query}")
    session.execute(f"{model.pre_hook}\n; insert into {name} by name ({query}\n)")


def _create_check_error(checks: list[str]) -> FairrankError:
    return FairrankError("failed_check", "the ranking failed its own checks: {checks}.", checks=checks)


@contextmanager
def _translate_errors(node_name: str) -> Iterator[None]:
    try:
        yield
    except duckdb.ConstraintException as error:
        raise _create_check_error([f"{node_name} ({summarize_exception(error)})"]) from error
    except duckdb.Error as error:
        raise FairrankError(
            "query_failed",
            "cannot build {node_name}: {detail}",
            node_name=node_name,
            detail=summarize_exception(error),
        ) from error
