"""Which list the page shows, what it says about that, and which items a list holds."""

import browsers
from playwright.sync_api import expect
from report_pages import (
    UNLISTED_ID,
    edit_database_copy,
    get_column,
    get_last_step,
    get_linked_ids,
    run_command,
    set_view,
    write_report,
)

TABS = ("", "trending", "fresh")


def fetch_ids(run_query, clause, *parameters):
    return [
        key for (key,) in run_query(f"select item_id from fairrank__item_ranks where {clause}", *parameters)
    ]


def test_trending_stays_on_the_whole_site_and_omits_negative_trends(open_page, report_path, run_query):
    page = open_page(report_path)
    page.get_by_role("link", name="Trending").click()
    expect(page.locator("#collection")).to_have_value("")
    expect(page.locator("#notice")).to_be_hidden()
    expect(page.locator("#movers")).to_be_hidden()
    set_view(page, list="trending", rows=200)
    assert fetch_ids(run_query, "trending_score < 0")
    assert set(get_linked_ids(page)) == set(fetch_ids(run_query, "trending_score >= 0 and is_listed"))
    assert get_linked_ids(page)[:5] == fetch_ids(run_query, "is_listed order by trending_score desc limit 5")


def test_older_release_shows_trending_by_collection_without_negative_trends(
    open_page, publication, run_query, tmp_path
):
    with edit_database_copy(publication, tmp_path) as database:
        database.execute(
            """create or replace table fairrank__item_ranks as
            select * exclude (site_trending_rank, is_listed, trending_rank), if(
                trending_score is null,
                null,
                row_number() over (partition by collection_id order by trending_score desc)
            ) as trending_rank
            from fairrank__item_ranks"""
        )
    page = open_page(write_report(tmp_path, tmp_path / "fairrank.duckdb"), list="trending")
    expect(page.locator("#notice")).to_contain_text("Trending has no list for the whole site")
    ((collection,),) = run_query(
        "select min(collection_id) from fairrank__item_ranks where trending_score < 0"
    )
    set_view(page, list="trending", collection=collection, rows=200)
    assert min(map(float, get_column(page, "Trend"))) >= 0
    expect(page.locator("#shown")).not_to_contain_text("holds the top")


def test_every_change_of_collection_has_a_notice(open_page, report_path):
    page = open_page(report_path)
    page.get_by_role("link", name="Fresh").click()
    collection = page.input_value("#collection")
    notice = page.locator("#notice")
    expect(notice).to_have_text(
        f'Fresh has no list for the whole site, so this is the list for "{collection}".'
    )
    page.get_by_role("link", name="Best rated").click()
    expect(notice).to_have_text("This is the list for the whole site again.")
    page.select_option("#collection", "prints")
    expect(notice).to_be_hidden()
    page.get_by_role("link", name="Fresh").click()
    expect(notice).to_be_hidden()
    page.get_by_role("link", name="Sellers").click()
    expect(notice).to_have_text('Sellers has no list for "prints", so this is the list for the whole site.')


def test_link_to_something_missing_has_a_notice(open_page, report_path):
    page = open_page(report_path)
    for name in ("collection", "seller", "list", "item"):
        set_view(page, **{name: "<b>gone"})
        expect(page.locator("#notice")).to_contain_text(f'This report has no {name} "<b>gone"')
    page.get_by_role("link", name="Trending").click()
    expect(page.locator("#notice")).to_be_hidden()
    set_view(page, item="i001", versus="gone")
    expect(page.locator("#rival-notice")).to_have_text('This report has no item "gone".')


def test_fresh_marks_unvoted_items_as_unrated(open_page, report_path, run_query):
    (collection,), *_ = run_query(
        "select collection_id from fairrank__item_ranks where vote_count = 0 and discounted_rank > 0"
    )
    page = open_page(report_path, list="fresh", collection=collection, rows=200)
    is_unrated = [rating == "unrated" for rating in get_column(page, "Rating")]
    assert any(is_unrated) and is_unrated == [count == "0" for count in get_column(page, "Votes")]


def test_command_lists_the_sites_trending_and_marks_unvoted_items(input_arguments, run_query):
    output = run_command("rank", *input_arguments, "--set", "as_of=latest", "--top", 200).stdout
    rows_by_title = {
        title.strip(): [line.split() for line in lines[2:]]
        for title, *lines in (block.strip().splitlines() for block in output.split("\n\n") if block.strip())
    }
    expected_ids = fetch_ids(run_query, "site_trending_rank > 0 order by site_trending_rank")
    assert [
        row[1] for row in rows_by_title["Trending overall"] if row[0].isdigit() and row[1].startswith("i")
    ] == expected_ids
    assert output.count("unrated") == len(fetch_ids(run_query, "vote_count = 0 and discounted_rank > 0")) > 0
    assert UNLISTED_ID not in output


def test_back_undoes_each_sort_and_show_more(open_page, report_path):
    page = open_page(report_path)
    states = []
    for name in ("Votes", "Votes", "Show more"):
        states.append(get_linked_ids(page))
        page.get_by_role("button", name=name).click()
    for state in reversed(states):
        page.go_back()
        browsers.wait_until_equal(lambda: get_linked_ids(page), state)


def test_seller_row_leads_to_the_sellers_listed_items(open_page, report_path, run_query):
    ((owner_id,),) = run_query("select owner_id from fairrank__item_ranks where item_id = ?", UNLISTED_ID)
    page = open_page(report_path, list="sellers", collection="prints", search=owner_id)
    page.get_by_role("link", name=owner_id).click()
    assert get_linked_ids(page) == fetch_ids(
        run_query, "owner_id = ? and is_listed order by site_rank", owner_id
    )
    expect(page.locator("#seller")).to_contain_text(f"Items of {owner_id}.")
    expect(page.locator("#shown")).to_contain_text("other items are unlisted")
    page.get_by_role("link", name="Show all items").click()
    assert get_column(page, "#") == [str(rank) for rank in range(1, 11)]


def test_unlisted_item_is_in_no_list_but_its_link_explains_it(open_page, report_path, run_query):
    ((collection,),) = run_query(
        "select collection_id from fairrank__item_ranks where item_id = ?", UNLISTED_ID
    )
    page = open_page(report_path)
    for view in [{"list": tab, "collection": scope} for tab in TABS for scope in ("", collection)]:
        set_view(page, **view, rows=200)
        assert UNLISTED_ID not in get_linked_ids(page, "main")
        expect(page.locator("#shown")).not_to_contain_text("holds the top")
    set_view(page, search=UNLISTED_ID, item="i001")
    page.fill("#rival", UNLISTED_ID)
    assert (get_linked_ids(page), get_linked_ids(page, "#rivals")) == ([UNLISTED_ID], [])
    expect(page.locator("#board .tag")).to_have_text("unlisted")
    set_view(page, item=UNLISTED_ID)
    assert get_last_step(page)[2] == "It is unlisted, so it has no rank."
    expect(page.locator("#places")).to_be_empty()


# Returns the words of the matching elements that span several lines.
BROKEN_WORDS_SCRIPT = r"""elements => elements.flatMap(({ firstChild: node }) =>
    [...node.data.matchAll(/\p{L}+/gu)].filter(({ 0: word, index }) => {
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + word.length);
        return new Set([...range.getClientRects()].map(({ top }) => top)).size > 1;
    }).map(([word]) => word))"""


def test_names_do_not_break_inside_words_on_narrow_screens(open_page, publication, tmp_path):
    with edit_database_copy(publication, tmp_path) as database:
        database.execute("update fairrank__item_ranks set title = 'Unabhängigkeitserklärung (Extraordinary)'")
    report_path = write_report(tmp_path, tmp_path / "fairrank.duckdb")
    for width in (320, 600):
        page = open_page(report_path, width=width)
        for tab in (*TABS, "sellers"):
            set_view(page, list=tab, item="i001")
            assert page.locator("a.name bdi, #item-name").evaluate_all(BROKEN_WORDS_SCRIPT) == [], (
                width,
                tab,
            )
            for selector in ("html", ".scrollable", "#item"):
                assert page.locator(selector).evaluate("node => node.scrollWidth <= node.clientWidth")
