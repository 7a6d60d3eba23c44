"""Builds the inputs and settings from Python arguments, a config file or command-line options.

The dbt project validates the settings' values.
"""

import json
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from fairrank.errors import FairrankError, UsageError
from fairrank.inputs.roles import ROLES
from fairrank.inputs.source import Input, ReadOptions

METHODS = ("unweighted", "weighted", "guarded")
_KEYWORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
# Paths, column names and ids must keep their exact text.
_TEXT_KEYS = {f"{name}{suffix}" for name in ROLES for suffix in ("", "_columns", "_options")} | {
    "anonymous_ids"
}
_DBT_ONLY_SETTINGS = {
    "disabled_groups": "here a mart is built when it is needed",
    "id_types": "here the ids of a data frame or a relation keep their type, and those of a file are text",
    "schema": "here each ranking has its own database. To publish a second one, give it its own directory",
}


@dataclass(frozen=True)
class Config:
    """The keys of `settings` are var names without the `fairrank_` prefix."""

    inputs: dict[str, Input]
    settings: dict[str, Any] = field(default_factory=dict)


def build_config(entries: Mapping[str, Any], columns: Mapping[str, Any], read: Mapping[str, Any]) -> Config:
    """`entries` has a config file's keys. A key of `columns` or `read` may name its input: `items.title`."""
    settings = {_normalize_key(name): value for name, value in entries.items()}
    sources = {name: source for name in ROLES if not _is_null(source := settings.pop(name, None))}
    if "votes" not in sources:
        raise UsageError("missing_votes", "votes is required: pass it, or set `votes:` in a config file.")
    for name in sorted(settings.keys() & _DBT_ONLY_SETTINGS.keys()):
        raise FairrankError(
            "dbt_only_setting",
            "{name} applies only to `dbt build`. Remove it: {reason}.",
            name=name,
            reason=_DBT_ONLY_SETTINGS[name],
        )

    column_names = {name: _pop_mapping(settings, f"{name}_columns") for name in ROLES}
    for key, column_name in _normalize_mapping(columns, "columns").items():
        name, _, role = key.rpartition(".")
        # An unqualified role belongs to the first input that has it.
        name = name or next((name for name in ROLES if role in ROLES[name]), "votes")
        column_names[_validate_input_name(name, sources)][role] = column_name
    options = {name: _pop_mapping(settings, f"{name}_options") for name in ROLES}
    for key, value in _normalize_mapping(read, "read").items():
        name, _, option = key.rpartition(".")
        for input_name in [_validate_input_name(name, sources)] if name else sources:
            options[input_name][option] = value

    inputs = {
        name: Input(
            name,
            Path(source).expanduser().absolute() if isinstance(source, str | os.PathLike) else source,
            {role: None if _is_null(column) else str(column) for role, column in column_names[name].items()},
            ReadOptions.parse(name, options[name]),
        )
        for name, source in sources.items()
    }
    return Config(inputs, {name: _convert_to_json(name, value) for name, value in settings.items()})


def load_config(
    paths: Mapping[str, str],
    columns: Sequence[str] = (),
    read_options: Sequence[str] = (),
    assignments: Sequence[str] = (),
    config_path: Path | None = None,
) -> Config:
    """Build a config from text: a config file, overridden by `paths` and by lists of KEY=VALUE strings."""
    entries = _read_config_file(config_path) if config_path else {}
    return build_config(
        _parse_entries({**entries, **_split_assignments(assignments), **paths}),
        dict(_split_assignment(assignment, example="score=rating") for assignment in columns),
        dict(_split_assignment(assignment, example="delimiter=;") for assignment in read_options),
    )


def override_config(config: Config, assignments: Sequence[str]) -> Config:
    """Apply KEY=VALUE strings to `config`. An input's columns and read options are merged, key by key."""
    overrides = _parse_entries(_split_assignments(assignments))
    entries = dict(config.settings)
    for name, source in config.inputs.items():
        options = {key: value for key, value in vars(source.options).items() if value is not None}
        entries[name] = source.data
        entries[f"{name}_columns"] = source.columns | _pop_mapping(overrides, f"{name}_columns")
        entries[f"{name}_options"] = options | _pop_mapping(overrides, f"{name}_options")
    return build_config(entries | overrides, {}, {})


def _split_assignments(assignments: Sequence[str]) -> dict[str, Any]:
    """Return the entries that a config file with these KEY=VALUE strings would have."""
    entries = {}
    for assignment in assignments:
        key, text = _split_assignment(assignment, example="half_life_days=7")
        name = _normalize_key(key)
        is_collection = name not in ROLES and text.startswith(("[", "{"))
        entries[name] = _parse_yaml(text, source=f"the value of {name}") if is_collection else text
    return entries


def _parse_entries(entries: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: value if name in _TEXT_KEYS and not _is_null(value) else _parse_scalars(value)
        for name, value in entries.items()
    }


def _read_config_file(path: Path) -> dict[str, Any]:
    try:
        content = _parse_yaml(path.read_bytes(), source=str(path)) or {}
    except OSError as error:
        raise FairrankError(
            "unreadable_config", "cannot read {path}: {detail}.", path=path, detail=error.strerror
        ) from error
    entries = _normalize_mapping(content, str(path))
    for name in ROLES:
        if not _is_null(entries.get(name)):
            if not isinstance(entries[name], str):
                raise FairrankError(
                    "invalid_input_path", "{path}: {name} must be one file or glob.", path=path, name=name
                )
            entries[name] = str(path.parent / Path(entries[name]).expanduser())
    return entries


def _parse_yaml(text: str | bytes, source: str) -> Any:
    try:
        # BaseLoader keeps scalars as text. Otherwise the id `no` would become false, and `007` 7.
        return yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        detail = str(error)
        if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
            detail = f"line {error.problem_mark.line + 1}: {error.problem}"
        raise FairrankError(
            "invalid_yaml", "{source} is not valid YAML ({detail}).", source=source, detail=detail
        ) from error


def _parse_scalars(value: Any) -> Any:
    """Convert the numbers, booleans and nulls in nested text values. Mapping keys stay text."""
    if isinstance(value, dict):
        return {key: _parse_scalars(element) for key, element in value.items()}
    if isinstance(value, list):
        return [_parse_scalars(element) for element in value]
    if re.fullmatch(r"[-+]?\.?\d[\d.eE+-]*", value):
        for number_type in (int, float):
            with suppress(ValueError):
                return number_type(value)
    return _KEYWORDS.get(value.lower(), value)


def _convert_to_json(name: str, value: Any) -> Any:
    """Timestamps and other libraries' numbers become text, which the project parses as it does an env_var."""
    try:
        return json.loads(json.dumps(value, default=str))
    except TypeError as error:
        raise FairrankError(
            "invalid_setting_type", "{name}: {detail}.", name=name, detail=str(error)
        ) from error


def _is_null(value: Any) -> bool:
    return value is None or (isinstance(value, str) and value in ("", "null", "~"))


def _normalize_key(key: str) -> str:
    return re.sub(r"[-\s]+", "_", key.strip().lower()).removeprefix("fairrank_")


def _split_assignment(assignment: str, example: str) -> tuple[str, str]:
    key, separator, value = assignment.partition("=")
    if not separator or not key.strip():
        raise UsageError(
            "invalid_assignment",
            "expected KEY=VALUE, such as {example}, but found {assignment!q}.",
            example=example,
            assignment=assignment,
        )
    return key.strip(), value


def _pop_mapping(entries: dict[str, Any], name: str) -> dict[str, Any]:
    return _normalize_mapping(entries.pop(name, None) or {}, name)


def _normalize_mapping(mapping: object, name: str) -> dict[str, Any]:
    if not isinstance(mapping, Mapping):
        raise FairrankError("invalid_mapping", "{name} must be a mapping, such as {{key: value}}.", name=name)
    return {_normalize_key(str(key)): value for key, value in mapping.items()}


def _validate_input_name(name: str, sources: Mapping[str, object]) -> str:
    if name not in sources:
        raise FairrankError(
            "unknown_input",
            "{name!q} is not one of the configured inputs: {input_names}.",
            name=name,
            input_names=list(sources),
        )
    return name
