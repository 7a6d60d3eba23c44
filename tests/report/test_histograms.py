"""A histogram shows only scores that somebody gave."""

import pytest
from playwright.sync_api import expect
from report_pages import ATTACKED_ID, edit_database_copy, write_minimal_report, write_report


def read_histogram(page):
    """Return the vote counts by label, from top to bottom."""
    labels = page.locator("#histogram .number").all_text_contents()
    counts = [int(text.split()[0]) for text in page.locator("#histogram .note").all_text_contents()]
    return list(zip(labels, counts, strict=True))


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            [("mug", 87, 1), ("jug", 83, 1), ("jug", 100, 1), ("jug", 0, 1), ("jug", 2, 1), ("jug", 85, 1)],
            [("100", 0), ("83 to 87", 1), ("0 to 2", 0)],
        ),
        ([("mug", 4.5, 9), ("jug", 1, 3), ("jug", 5, 2)], [("5", 0), ("4.5", 9), ("1", 0)]),
        ([("mug", 5, 4), ("mug", 1, 2), ("jug", 4.3, 20), ("cup", 3, 9)], [("5", 4), ("1", 2)]),
        ([("mug", 4.3, 120), ("jug", 3.1, 7)], []),
        ([("mug", 4, 120), ("jug", 3.5, 7)], []),
        ([("mug", 4.3, 12), ("mug", 4, 7), ("jug", 1, 1)], []),
        ([("mug", 4, 120), ("mug", 5, 1), ("jug", 1, 1)], []),
    ],
    ids=[
        "ranges",
        "bars",
        "bars_beside_averages",
        "averages",
        "round_averages",
        "daily_averages",
        "average_and_votes",
    ],
)
def test_histogram_has_ranges_and_no_averages(open_page, tmp_path, rows, expected):
    page = open_page(write_minimal_report(tmp_path, rows), width=320, item="mug")
    assert read_histogram(page) == expected
    expect(page.get_by_text("Votes by score")).to_be_visible(visible=bool(expected))


def test_older_release_labels_its_rounded_scores_as_approximate(open_page, publication, tmp_path):
    with edit_database_copy(publication, tmp_path) as database:
        database.execute(
            """create or replace table fairrank__item_histograms as
            select item_id, score, vote_count, share from fairrank__item_histograms"""
        )
    page = open_page(write_report(tmp_path, tmp_path / "fairrank.duckdb"), item=ATTACKED_ID)
    assert read_histogram(page)[0][0] == "about 5"
