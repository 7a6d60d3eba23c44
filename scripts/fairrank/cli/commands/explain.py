"""`fairrank explain`: explains an item's rank."""

from pathlib import Path
from typing import Annotated

import typer

from fairrank.cli import terminal
from fairrank.cli.options import SchemaName, add_config_options
from fairrank.config import Config
from fairrank.errors import UsageError


@add_config_options
def run_command(
    context: typer.Context,
    item: Annotated[str, typer.Argument(metavar="ITEM", help="An item's id, or its title or a part of it.")],
    config: Config | None = None,
    versus: Annotated[
        str | None,
        typer.Option(metavar="ITEM", help="The item to compare it with; by default, a similarly ranked one."),
    ] = None,
    lists_votes: Annotated[
        bool, typer.Option("--suspect-votes", help="List the votes behind the item's alerts instead.")
    ] = False,
    database_path: Annotated[
        Path,
        typer.Option(
            "--database",
            metavar="PATH",
            envvar="FAIRRANK_DB",
            help="Without VOTES: a built database or published directory.",
        ),
    ] = Path("fairrank.duckdb"),
    schema: SchemaName = None,
) -> None:
    """Explain an item's rank step by step.

    In place of VOTES, give a directory that refresh publishes to, or a .duckdb file that dbt built.
    """
    from fairrank.cli.sources import open_marts
    from fairrank.cli.suspect_votes import print_suspect_votes, record_database_path, record_source
    from fairrank.explain.item_summary import explain_item
    from fairrank.explain.marts import EXPLAIN_MARTS
    from fairrank.publish.reader import open_published_ranking

    if not config and not database_path.exists():
        raise UsageError(
            "missing_database",
            "{path} does not exist. Give a votes file after the item, or a built ranking with --database.",
            path=database_path,
        )
    with (
        open_marts(config, EXPLAIN_MARTS, schema)
        if config
        else open_published_ranking(database_path, schema) as marts
    ):
        if lists_votes:
            print_suspect_votes(marts, item)
            return
        if config:
            record_source(marts, context, config)
        else:
            record_database_path(marts, context, database_path)
        typer.echo(explain_item(marts, item, versus, terminal.stdout.width))
