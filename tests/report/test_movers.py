"""The cause that the report gives for each mover of the demo."""

import re

import pytest
from playwright.sync_api import expect
from report_pages import MARKUP_COLLECTION, get_linked_ids, set_view

CAUSE_PATTERNS = {
    "votes": r"It (gained|lost) \d+ ",
    "weights": r"The weights of its voters changed",
    "prior": r"The prior that",
    "age": r"lost (more|less) to age",
    "edit": r"An edit cut its age",
    "other_items": r"(passed it|dropped behind it or left the list), while",
}


@pytest.mark.parametrize(
    ("rank_column", "tab"), [("rating_rank", ""), ("discounted_rank", "fresh"), ("site_rank", "")]
)
def test_each_mover_shows_stored_cause_that_agrees_with_its_direction(
    open_page, report_path, run_query, rank_column, tab
):
    page = open_page(report_path)
    causes = dict(run_query(f"select item_id, {rank_column}_cause from fairrank__rank_changes"))
    collections = run_query("select collection_id from fairrank__collection_averages")
    shown_causes = set()
    for (collection,) in [("",)] if rank_column == "site_rank" else collections:
        set_view(page, list=tab, collection=collection)
        for selector, verb in ("#climbs", "rose"), ("#falls", "fell"):
            notes = page.locator(f"{selector} p.note").all_text_contents()
            for item_id, note in zip(get_linked_ids(page, selector), notes, strict=True):
                shown_causes.add(cause := causes[item_id])
                assert re.search(CAUSE_PATTERNS[cause], note)
                if cause in ("votes", "weights", "prior"):
                    assert f"rating {verb} from" in note
    assert ("edit" if tab else "votes") in shown_causes


def test_whole_site_mover_quotes_site_rating_in_list_and_dialog(open_page, report_path, run_query):
    page = open_page(report_path)
    item_id = get_linked_ids(page, "#climbs")[0]
    (previous,), (current,) = run_query(
        "select site_rating from fairrank__rank_history where item_id = ? order by as_of", item_id
    )
    expected_text = f"its site rating rose from {previous:.3f} to {current:.3f}."
    expect(page.locator("#climbs li").first).to_contain_text(expected_text)
    page.locator("#climbs a").first.click()
    expect(page.locator("#move")).to_contain_text(expected_text)


def test_title_of_passing_item_stays_text(open_page, report_path):
    page = open_page(report_path, list="fresh", collection=MARKUP_COLLECTION)
    expect(page.locator("#falls p.note", has_text="<img src=x").first).to_contain_text("passed it")
    expect(page.locator("#movers img")).to_have_count(0)
