"""The compiled project: its SQL and its dependency graph."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from graphlib import TopologicalSorter
from typing import Any, Self

MART_PREFIX = "fairrank__"
VIOLATIONS_MODEL = "int_fairrank__input_violations"
# The temporary table that holds a history model's rows while its pre-hook runs.
NEW_ROWS_TABLE = "new_rows"
# Their children depend on them only to be built after the checks, and select nothing from them.
CHECK_MODELS = {VIOLATIONS_MODEL, "int_fairrank__invariant_violations"}


@dataclass(frozen=True)
class Model:
    """`materialized` is table, view or history. `input_name` is set for the staging model of an input."""

    sql: str
    parents: list[str]
    input_name: str | None
    materialized: str
    pre_hook: str
    contract: str | None
    description: str
    column_descriptions: dict[str, str]


@dataclass(frozen=True)
class DataTest:
    """Fails if `sql` returns a row."""

    sql: str
    parents: list[str]


@dataclass(frozen=True)
class Plan:
    """`formulas` are rendered macros. `settings` includes the defaults. `parameters` is a build's one row."""

    models: dict[str, Model]
    tests: dict[str, DataTest]
    message_templates: dict[str, list[str]]
    formulas: dict[str, str]
    settings: dict[str, Any]
    parameters: Mapping[str, Any]

    @property
    def marts(self) -> list[str]:
        return sorted(name for name in self.models if name.startswith(MART_PREFIX))

    def bind_as_of(self, as_of: datetime) -> Self:
        return replace(self, parameters={**self.parameters, "as_of": as_of, "is_latest": False})

    def find_scanned_inputs(self, model_name: str) -> set[str]:
        """Return the inputs that the model may read, directly or through views."""
        model = self.models[model_name]
        views = [parent for parent in model.parents if self.models[parent].materialized == "view"]
        return set(filter(None, [model.input_name])).union(*map(self.find_scanned_inputs, views))

    def sort_ancestors(self, target_models: Iterable[str], skipped_models: Collection[str] = ()) -> list[str]:
        """Return `target_models` and their ancestors in topological order. `skipped_models` end a path."""
        graph: dict[str, list[str]] = {}
        pending = list(target_models)
        while pending:
            if (name := pending.pop()) not in graph:
                parents = self.models[name].parents
                graph[name] = [parent for parent in parents if parent not in skipped_models]
                pending += graph[name]
        return list(TopologicalSorter(graph).static_order())
