"""`fairrank rank`: prints or exports the ranking of a votes file."""

from typing import Annotated

import typer

from fairrank.cli import terminal
from fairrank.cli.options import ExportPath, add_config_options
from fairrank.config import Config


@add_config_options
def run_command(
    config: Config,
    row_count: Annotated[
        int, typer.Option("--top", metavar="N", min=1, help="Rows in each leaderboard.")
    ] = 10,
    output_path: ExportPath = None,
) -> None:
    """Print the leaderboards, or write the whole ranking to a file."""
    from fairrank.cli.export import export_table, validate_export_path
    from fairrank.cli.leaderboards import print_leaderboards, print_summary
    from fairrank.cli.sources import build_ranking

    if output_path:
        validate_export_path(output_path, config)
    with build_ranking(config) as ranking:
        database = ranking.database(["fairrank__run_summary", "fairrank__excluded_votes"])
        print_summary(database)
        if output_path:
            export_table(ranking.table("item_ranks"), output_path)
            terminal.print_info(f"Wrote {output_path}.")
        else:
            print_leaderboards(database, row_count)
