"""Writes reports, and reads their pages."""

import shutil
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import duckdb
from fairrank.cli import app
from typer.testing import CliRunner

SEED_DIRECTORY = Path(__file__).parents[2] / "seeds"
MARKUP = "</script><img src=x onerror=\"document.title='run'\"><!-- {{ 7 * 7 }} {above} Café &amp;"
MARKUP_COLLECTION = '<b>wood</b> & "work" #1'
TITLES = {"i001": "Matrix, The (1999)", "i002": "Søren's Straße", "i003": "Twin", "i004": "Twin"}
ATTACKED_ID = "i019"
UNLISTED_ID = "i005"


def run_command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def write_report(directory, *source):
    output_path = directory / "report.html"
    result = run_command("report", *source, "--output", output_path, "--title", MARKUP)
    assert result.exit_code == 0, result.output
    return output_path


def write_minimal_report(directory, rows):
    """Rank (item_id, score, vote_count) rows by the lower bound. All callers share one compile."""
    lines = ["item_id,score,vote_count", *(",".join(map(str, row)) for row in rows)]
    (votes_path := directory / "votes.csv").write_text("\n".join(lines) + "\n")
    return write_report(directory, votes_path, "--set", "prior_votes=0", "--set", "rank_by=rating_low")


@contextmanager
def edit_database_copy(publication, directory):
    """Yield a connection to `directory`/fairrank.duckdb, a copy of the published database."""
    with duckdb.connect(shutil.copy(publication / "fairrank.duckdb", directory)) as database:
        yield database


def set_view(page, **view):
    page.evaluate(
        "hash => (history.pushState(null, '', hash), dispatchEvent(new Event('hashchange')))",
        f"#{urlencode(view)}",
    )


def get_column(page, label):
    labels = page.locator("#board thead th").all_text_contents()
    return page.locator(f"#board tbody td:nth-child({labels.index(label) + 1})").all_text_contents()


def get_linked_ids(page, selector="#board"):
    script = "links => links.map(link => new URLSearchParams(link.hash.slice(1)).get('item'))"
    return page.locator(f"{selector} a").evaluate_all(script)


def get_last_step(page):
    """Return the label, value and sentence of the dialog's last step."""
    label, _, value, sentence = page.locator("#steps li").last.locator("span").all_text_contents()
    return label, value, sentence


def read_comparisons(page, views):
    """Return the comparison of each view, in one round trip."""
    return page.evaluate(
        """hashes => hashes.map(hash => {
            history.replaceState(null, '', `#${hash}`);
            dispatchEvent(new Event('hashchange'));
            return document.getElementById('comparison').textContent;
        })""",
        list(map(urlencode, views)),
    )
