"""The input and setting options that the commands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from fairrank.config import Config, load_config

ExportPath = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Write every item to .csv, .parquet or .json."),
]
SchemaName = Annotated[
    str | None,
    typer.Option(
        "--schema", metavar="NAME", help="The schema to read, in a .duckdb file with several rankings."
    ),
]


def _parse_config_options(
    votes: Annotated[
        str | None,
        typer.Argument(metavar="VOTES", help="Votes: CSV, TSV, Parquet, JSON or .xlsx, or a quoted glob."),
    ] = None,
    items: Annotated[
        str | None, typer.Option(metavar="FILE", help="Items: titles, collections, owners, times.")
    ] = None,
    members: Annotated[str | None, typer.Option(metavar="FILE", help="Members: logins, bans.")] = None,
    columns: Annotated[
        list[str] | None,
        typer.Option("--column", metavar="ROLE=NAME", help="Map a column: score=rating, items.item_id=sku."),
    ] = None,
    read_options: Annotated[
        list[str] | None,
        typer.Option(
            "--read",
            metavar="OPTION=VALUE",
            help="How to read all files, or one (items.encoding=cp1251): delimiter, encoding, header, "
            "names, decimal_mark, date_order, date_format, quote, short_rows, sheet.",
        ),
    ] = None,
    assignments: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A setting: half_life_days=7.")
    ] = None,
    config_path: Annotated[
        Path | None,
        typer.Option("--config", metavar="FILE", help="Inputs and settings as YAML. Options override it."),
    ] = None,
) -> Config:
    paths = {"votes": votes, "items": items, "members": members}
    return load_config(
        {name: path for name, path in paths.items() if path is not None},
        columns or [],
        read_options or [],
        assignments or [],
        config_path,
    )


def add_config_options(command: Callable[..., None]) -> Callable[..., None]:
    """Replace the `config` parameter of `command` by the shared options, and pass it their parsed value.

    If `config` has a default, it applies when none of the options is given.
    """
    command_parameters = inspect.signature(command).parameters
    is_config_required = command_parameters["config"].default is inspect.Parameter.empty
    config_parameters = inspect.signature(_parse_config_options).parameters
    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, command_parameter in command_parameters.items()
        for parameter in (config_parameters.values() if name == "config" else [command_parameter])
    ]

    @functools.wraps(command)
    def run_with_config(**arguments: Any) -> None:
        config_arguments = {name: arguments.pop(name) for name in config_parameters}
        if is_config_required or any(config_arguments.values()):
            arguments["config"] = _parse_config_options(**config_arguments)
        command(**arguments)

    # Typer reads the options from the signature and the annotations.
    vars(run_with_config)["__signature__"] = inspect.Signature(parameters)
    run_with_config.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run_with_config
