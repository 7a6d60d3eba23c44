"""The page's search, "Compare with" and `fairrank explain` find the same titles."""

import duckdb
import pytest
from fairrank.errors import FairrankError
from fairrank.explain.search import find_item_id
from playwright.sync_api import expect
from report_pages import edit_database_copy, get_column, get_linked_ids, write_report

# From the worst rank upward. All other items are titled FILLER_TITLE, which holds most search terms' letters.
TITLES = [
    "It (2017)",
    "I.T. (2016)",
    "It Follows (2014)",
    "E.T. the Extra-Terrestrial (1982)",
    "Thelma & Louise (1991)",
    "Harold and Maude",
    "Matrix, The (1999)",
    "Matrix Reloaded, The (2003)",
    "Seven (a.k.a. Se7en) (1995)",
    "Seven Samurai (1954)",
    "Amélie (2001)",
    "Łódź: Søren's Straße",
    "Alien³",
    "Spider-Man (2002)",
    "Spider-Man 2 (2004)",
    "C++",
    "C#",
    "!!!",
    "千と千尋の神隠し",
    "Tea 🍵",
]
FILLER_TITLE = "Little Jet Kitchen: a matrixed teapot"
BEST_MATCHES = {
    "It": "It (2017)",
    "i.t.": "I.T. (2016)",
    "E.T.": "E.T. the Extra-Terrestrial (1982)",
    "ET": "E.T. the Extra-Terrestrial (1982)",
    "thelma and louise": "Thelma & Louise (1991)",
    "Harold&Maude": "Harold and Maude",
    "matrix": "Matrix, The (1999)",
    " The  Matrix ": "Matrix, The (1999)",
    "Matrix, The": "Matrix, The (1999)",
    "the matrix 1999": "Matrix, The (1999)",
    "reloaded matr": "Matrix Reloaded, The (2003)",
    "seven": "Seven (a.k.a. Se7en) (1995)",
    "AMELIE": "Amélie (2001)",
    "lodz sorens strasse": "Łódź: Søren's Straße",
    "alien 3": "Alien³",
    "spiderman": "Spider-Man (2002)",
    "spider man": "Spider-Man (2002)",
    "c++": "C++",
    "c#": "C#",
    "!!!": "!!!",
    "神隠し": "千と千尋の神隠し",
    "🍵": "Tea 🍵",
}


@pytest.fixture(scope="module")
def site(publication, tmp_path_factory):
    """Yield the report's path, the database, and the item ids by title."""
    directory = tmp_path_factory.mktemp("titles")
    with edit_database_copy(publication, directory) as database:
        rows = database.execute("select item_id from fairrank__item_ranks order by site_rank desc").fetchall()
        ids = {title: item_id for title, (item_id,) in zip(TITLES, rows, strict=False)}
        database.execute("update fairrank__item_ranks set title = ?", [FILLER_TITLE])
        database.executemany("update fairrank__item_ranks set title = ? where item_id = ?", ids.items())
    report_path = write_report(directory, directory / "fairrank.duckdb")
    with duckdb.connect(directory / "fairrank.duckdb", read_only=True) as database:
        yield report_path, database, ids


def test_page_rival_search_and_explain_agree_on_the_best_match(open_page, site):
    report_path, database, ids = site
    page, dialog_page = open_page(report_path), open_page(report_path, item="i001")
    for search_term, title in BEST_MATCHES.items():
        page.fill("#search", search_term)
        dialog_page.fill("#rival", search_term)
        assert get_linked_ids(page)[0] == find_item_id(database, search_term) == ids[title], search_term
        assert dialog_page.locator("#rivals a").first.text_content() == title


def test_explain_rejects_a_term_that_the_page_does_not_find(open_page, site):
    report_path, database, _ = site
    for search_term in ("???", "thelma or louise", "matrix 1998"):
        assert get_linked_ids(open_page(report_path, search=search_term)) == []
        with pytest.raises(FairrankError) as caught:
            find_item_id(database, search_term)
        assert caught.value.code == "item_not_found"


def test_exact_titles_precede_whole_words_and_the_rest_by_rank(open_page, site):
    report_path, _, ids = site
    page = open_page(report_path, sort="-vote_count")
    page.fill("#search", "it")
    assert get_linked_ids(page)[:3] == [ids[title] for title in TITLES[:3]]
    assert get_column(page, "#")[3:] == list("1234567")
    page.get_by_role("button", name="#").click()
    assert get_column(page, "#")[:3] == list("123")


def test_exact_title_in_another_collection_precedes_partial_matches(open_page, site):
    report_path, database, ids = site
    query = "select collection_id from fairrank__item_ranks group by 1 having not bool_or(item_id = ?)"
    (collection,) = database.execute(query, [ids["It (2017)"]]).fetchone()
    page = open_page(report_path, collection=collection, search="it")
    assert get_linked_ids(page)[0] == ids["It (2017)"]
    dividers = page.locator("#board .divider").all_text_contents()
    assert dividers[:2] == ["In other collections, each with its own ranks", f"In {collection}"]


def test_rival_suggestions_stay_on_a_phone_screen_and_enter_selects_the_first(open_page, site):
    page = open_page(site[0], width=320, item="i001")
    # About what a keyboard leaves.
    page.set_viewport_size({"width": 320, "height": 340})
    page.locator("#rival").evaluate("input => input.scrollIntoView(false)")
    page.locator("#rival").press_sequentially("it")
    expect(page.locator("#rivals li")).to_have_count(5)
    for selector in ("#rival", "#rivals"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
    page.keyboard.press("Enter")
    assert f"versus={site[2]['It (2017)']}" in page.url
    expect(page.locator("#comparison")).to_be_in_viewport()
    expect(page.locator("#rivals li")).to_have_count(0)
