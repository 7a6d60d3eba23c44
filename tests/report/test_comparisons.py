"""The dialog's comparison: its default rival, ties, and collections on different scales."""

import fairrank
import pytest
from fairrank.explain.comparison import compare_items
from fairrank.explain.marts import fetch_explanations
from fairrank.explain.rivals import fetch_rival_ids
from report_pages import get_column, get_linked_ids, read_comparisons, run_command

# With 8 prior votes of 3, "lucky" and "proven" are both rated 3.400.
TOTALS = [
    ("lucky", "mugs", 5, 2),
    ("proven", "mugs", 3.5, 32),
    ("twin", "mugs", 2, 8),
    ("clone", "mugs", 2, 8),
    ("film", "films", 9.126, 1),
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    directory = tmp_path_factory.mktemp("comparisons")
    votes = ["item_id,score,vote_count", *(f"{key},{score},{count}" for key, _, score, count in TOTALS)]
    items = ["item_id,collection_id", *(f"{key},{collection}" for key, collection, *_ in TOTALS)]
    for name, lines in {"votes": votes, "items": items}.items():
        (directory / f"{name}.csv").write_text("\n".join(lines) + "\n")
    with fairrank.rank(
        directory / "votes.csv",
        items=directory / "items.csv",
        method="unweighted",
        prior_votes=8,
        prior_mean=3,
        min_score=1,
        max_score=5,
        collection_settings={"films": {"min_score": 0, "max_score": 10}},
    ) as ranking:
        ranking.report(directory / "report.html")
        yield directory / "report.html", ranking


def test_tie_names_both_items_their_averages_and_the_step_that_used_up_the_lead(open_page, site):
    report_path, ranking = site
    sentence = open_page(report_path, collection="mugs", item="lucky").text_content("#comparison")
    assert sentence.startswith(
        "By rating, item proven stands above item lucky, although both show 3.400. item lucky averages 5.00 "
        "and item proven 3.50. What uses up that lead is the prior: -0.100 for item proven, "
        "and -1.600 for item lucky."
    )
    assert sentence in " ".join(ranking.explain("lucky").split())


def test_tie_with_equal_averages_names_no_step(open_page, site):
    sentence = open_page(site[0], collection="mugs", item="twin").text_content("#comparison")
    assert sentence == (
        "By rating, item clone stands above item twin, although both show 2.500. item twin averages 2.000 "
        "and item clone 2.000. Further decimals decide, and then the number of votes."
    )


def test_comparison_across_scales_quotes_the_averages_of_the_table(open_page, site):
    report_path, ranking = site
    page = open_page(report_path, item="film", versus="proven")
    averages = dict(zip(get_linked_ids(page), get_column(page, "Average"), strict=True))
    assert (averages["film"], averages["proven"]) == ("9.13", "3.50")
    sentence = page.text_content("#comparison")
    assert "item film averages 9.13 (4.650 on the site's scale) and item proven 3.50." in sentence
    assert sentence in " ".join(ranking.explain("film", "proven").split())


def test_default_rival_is_the_best_item_above_with_a_lower_average(
    open_page, report_path, run_query, database
):
    rows = run_query(
        """select item_id, collection_id, rating_rank, average_score from fairrank__item_ranks
        where rating_rank is not null order by rating_rank"""
    )
    expected = {}
    for item_id, collection, rank, average in rows:
        peers = [row for row in rows if row[1] == collection]
        reversals = [row for row in peers[: rank - 1] if row[3] < average]
        expected[item_id] = (reversals or [peers[abs(rank - 2)]])[0][0]
    assert fetch_rival_ids(database, list(expected)) == expected

    items, page = fetch_explanations(database, list(expected)), open_page(report_path)
    assert read_comparisons(page, [{"item": item_id} for item_id in expected]) == [
        compare_items(items[item_id], items[rival_id], "site_rank") for item_id, rival_id in expected.items()
    ]


def test_default_rival_off_the_selected_list_is_compared_by_rating(
    open_page, publication, report_path, run_query, database
):
    trending_ids = [
        key for (key,) in run_query("select item_id from fairrank__item_ranks where trending_rank > 0")
    ]
    rival_ids = fetch_rival_ids(database, trending_ids)
    item_id = min(key for key, rival_id in rival_ids.items() if rival_id not in trending_ids)
    sentence = open_page(report_path, list="trending", item=item_id).text_content("#comparison")
    assert sentence.startswith("By rating, ")
    assert sentence in " ".join(run_command("explain", item_id, publication).stdout.split())
