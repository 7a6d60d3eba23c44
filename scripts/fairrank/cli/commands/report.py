"""`fairrank report`: the ranking as one HTML file."""

from pathlib import Path
from typing import Annotated

import typer

from fairrank.cli import terminal
from fairrank.cli.options import SchemaName, add_config_options
from fairrank.config import Config
from fairrank.output import HTML_SUFFIXES, validate_output_path


@add_config_options
def run_command(
    context: typer.Context,
    config: Config,
    output_path: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")
    ] = Path("fairrank-report.html"),
    title: Annotated[str, typer.Option(metavar="TEXT", help="The page's heading.")] = "Rankings",
    schema: SchemaName = None,
) -> None:
    """Write leaderboards, explanations and charts to an HTML file.

    In place of VOTES, give a directory that refresh publishes to, or a .duckdb file that dbt built. Nothing
    is ranked again then, and the report shows the movers.
    """
    from fairrank.cli.sources import open_marts
    from fairrank.cli.suspect_votes import record_source
    from fairrank.report.page import REPORT_MARTS, write_report

    validate_output_path(output_path, HTML_SUFFIXES)
    with open_marts(config, REPORT_MARTS, schema) as database:
        record_source(database, context, config)
        write_report(database, title, output_path)
    terminal.print_info(f"Wrote {output_path}.")
