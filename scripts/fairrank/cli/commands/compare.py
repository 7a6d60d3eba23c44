"""`fairrank compare`: previews what other settings would change."""

from contextlib import ExitStack
from typing import Annotated

import typer

from fairrank.cli import terminal
from fairrank.cli.options import ExportPath, add_config_options
from fairrank.config import Config, override_config

_SUMMARY_MARTS = ["fairrank__run_summary", "fairrank__excluded_votes"]


@add_config_options
def run_command(
    config: Config,
    overrides: Annotated[
        list[str],
        typer.Option("--with", metavar="NAME=VALUE", help="A setting or an input to try: prior_votes=50."),
    ],
    row_count: Annotated[
        int, typer.Option("--top", metavar="N", min=1, help="Length of each top list, and moves to show.")
    ] = 10,
    output_path: ExportPath = None,
) -> None:
    """Rank without and with the --with settings, and print what changes."""
    from fairrank.api import Ranking
    from fairrank.cli.comparison_output import print_comparison
    from fairrank.cli.export import export_table, validate_export_path
    from fairrank.cli.leaderboards import print_summary
    from fairrank.cli.pipes import buffer_pipes
    from fairrank.cli.sources import build_ranking

    changed_config = override_config(config, overrides)
    if output_path:
        validate_export_path(output_path, config)
        validate_export_path(output_path, changed_config)
    with ExitStack() as stack:
        config, changed_config = stack.enter_context(buffer_pipes([config, changed_config]))
        before = stack.enter_context(build_ranking(config))
        print_summary(before.database(_SUMMARY_MARTS))

        terminal.print_info(f"With {', '.join(overrides)}:")
        [(as_of,)] = before.table("run_summary").select("as_of").fetchall()
        is_as_of_changed = changed_config.settings.get("as_of") != config.settings.get("as_of")
        with terminal.show_progress("Ranking"):
            after = stack.enter_context(Ranking(changed_config, as_of=None if is_as_of_changed else as_of))
        print_summary(after.database(_SUMMARY_MARTS))

        comparison = before.compare(after)
        if output_path:
            export_table(comparison, output_path)
            terminal.print_info(f"Wrote {output_path}.")
        print_comparison(comparison, row_count)
