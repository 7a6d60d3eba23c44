"""`fairrank report`, in offline headless browsers."""

import base64
import gzip
import json
import math
import re
from itertools import pairwise
from statistics import linear_regression

import browsers
import pytest
from fairrank.explain.comparison import compare_items
from fairrank.explain.marts import fetch_explanations
from fairrank.report import page as report_page
from playwright.sync_api import expect
from report_pages import (
    ATTACKED_ID,
    MARKUP,
    MARKUP_COLLECTION,
    TITLES,
    edit_database_copy,
    get_column,
    get_last_step,
    get_linked_ids,
    read_comparisons,
    run_command,
    set_view,
    write_minimal_report,
    write_report,
)

MEMBER_ID_PATTERN = re.compile(r"\bm\d{4}\b")


LEADERBOARDS = [
    ({}, "site_rank", "site_rating", "Site rating"),
    ({"collection": MARKUP_COLLECTION}, "rating_rank", "rating", "Rating"),
    ({"collection": "ceramics", "list": "fresh"}, "discounted_rank", "discounted_rating", "Fresh score"),
    ({"collection": "prints", "list": "trending"}, "trending_rank", "trending_score", "Trend"),
    ({"list": "trending"}, "site_trending_rank", "trending_score", "Trend"),
]


def fetch_leaderboard(run_query, view, rank_column, score_column):
    return run_query(
        f"""select item_id, {score_column} from fairrank__item_ranks
        where {rank_column} is not null and collection_id = coalesce(?, collection_id)
        order by {rank_column}""",
        view.get("collection"),
    )


def test_leaderboards_match_the_marts_and_steps_sum_to_the_score(open_page, report_path, run_query):
    page = open_page(report_path)
    for view, rank_column, score_column, label in LEADERBOARDS:
        set_view(page, **view)
        rows = fetch_leaderboard(run_query, view, rank_column, score_column)[:10]
        assert get_linked_ids(page) == [item_id for item_id, _ in rows]
        assert list(map(float, get_column(page, label))) == pytest.approx(
            [score for _, score in rows], abs=6e-4
        )
        page.locator("#board a").nth(6).click()
        assert get_last_step(page)[:2] == (label, get_column(page, label)[6])
        assert "Number 7 " in get_last_step(page)[2]
        numbers = [float(text or 0) for text in page.locator("#steps .number").all_text_contents()]
        assert numbers[1] + sum(numbers[::2]) == pytest.approx(numbers[-1], abs=0.003)
        page.keyboard.press("Escape")
        expect(page.locator("#board a").nth(6)).to_be_focused()


def test_page_comparisons_equal_those_of_explain(open_page, report_path, run_query, database):
    page, all_sentences = open_page(report_path), []
    ((unranked_id,),) = run_query("select min(item_id) from fairrank__item_ranks where rating_rank is null")
    for view, rank_column, score_column, _ in LEADERBOARDS:
        ranked_ids = [item_id for item_id, _ in fetch_leaderboard(run_query, view, rank_column, score_column)]
        pairs = [*pairwise(ranked_ids[:16]), (ranked_ids[-1], ranked_ids[0]), (ranked_ids[0], unranked_id)]
        rows = fetch_explanations(database, [*ranked_ids, unranked_id])
        site_rank_column = "site_trending_rank" if score_column == "trending_score" else "site_rank"
        expected = [
            compare_items(
                item,
                rival,
                rank_column if item["collection_id"] == rival["collection_id"] else site_rank_column,
            )
            for item, rival in ((rows[item_id], rows[rival_id]) for item_id, rival_id in pairs)
        ]
        views = [view | {"item": item_id, "versus": rival_id} for item_id, rival_id in pairs]
        assert read_comparisons(page, views) == expected
        all_sentences += expected
    for phrase in (
        "no place",
        "both show",
        "mainly because",
        "although",
        ": +0.",
        "which leaves",
        "lately",
    ):
        assert any(phrase in sentence for sentence in all_sentences), phrase


def test_rival_search_adds_ids_to_duplicate_titles(open_page, report_path):
    page = open_page(report_path, collection="ceramics", item="i003")
    page.fill("#rival", "twin")
    page.click("#rivals a")
    for name in ('"Twin" (item i003)', '"Twin" (item i004)'):
        expect(page.locator("#comparison")).to_contain_text(name)


def test_search_ignores_order_punctuation_case_accents_and_collections(open_page, report_path, run_query):
    page = open_page(report_path, collection=MARKUP_COLLECTION)
    teapots = run_query("select item_id from fairrank__item_ranks where title like 'Salt-glazed teapot%'")
    for search_term, expected_ids in {
        "The Matrix": ["i001"],
        "TEAPOT salt glazed cafe": [item_id for (item_id,) in teapots],
        "sorens strasse": ["i002"],
        "i004": ["i004"],
        "no such thing": [],
    }.items():
        page.fill("#search", search_term)
        assert get_linked_ids(page) == expected_ids
    expect(page.locator("#shown")).to_have_text("Nothing found.")
    page.fill("#search", "twin")
    assert sorted(page.locator("#board a").all_text_contents()) == ["Twin (i003)", "Twin (i004)"]
    expect(page.locator("#board tbody th")).to_contain_text("In other collections")


def test_sorting_and_pagination_cover_all_rows_and_preserve_focus(open_page, report_path, run_query):
    page = open_page(report_path)
    for order in ("desc", "asc"):
        page.get_by_role("button", name="Votes").press("Enter")
        votes = run_query(
            f"select vote_count from fairrank__item_ranks where is_listed order by 1 {order} limit 10"
        )
        assert get_column(page, "Votes") == [str(count) for (count,) in votes]
        expect(page.get_by_role("button", name="Votes")).to_be_focused()
    while page.is_visible("#more"):
        visible_count = len(get_linked_ids(page))
        page.press("#more", "Enter")
        expect(page.locator("#board a").nth(visible_count)).to_be_focused()
    assert [(len(get_linked_ids(page)),)] == run_query("select count_if(is_listed) from fairrank__item_ranks")


@pytest.fixture(params=["chromium", "firefox"])
def tab(request, report_path, tmp_path):
    if request.param == "chromium":
        yield browsers.ChromiumTab(request.getfixturevalue("open_page")(report_path))
    else:
        with browsers.launch_firefox(tmp_path) as tab:
            yield tab


def test_view_state_survives_reload_back_and_forward(tab, report_path, run_query, tmp_path):
    def assert_state(*expected):
        script = """document.querySelector('body:not(.loading) #board a') && [
            document.querySelector('[aria-current]').textContent,
            ...['#collection', '#search'].map((control) => document.querySelector(control).value),
            document.querySelector('#board a').textContent,
            document.querySelector('#item[open] #item-name')?.textContent ?? '']"""
        browsers.wait_until_equal(lambda: tab.evaluate(script), list(expected))

    def fetch_title(predicate):
        return run_query(f"select title from fairrank__item_ranks where {predicate}")[0][0]

    (other_path := tmp_path / "other.html").write_text("<p>Another page")
    tab.goto(other_path.as_uri())
    tab.goto(report_path.as_uri())
    states = [("Best rated", "", "", fetch_title("site_rank = 1"), "")]
    assert_state(*states[-1])
    for action, arguments, (tab_name, search_term, first_row_predicate, dialog_title) in [
        (tab.select_option, ["#collection", "ceramics"], ("Best rated", "", "rating_rank = 1", "")),
        (tab.click, ["#lists [href*=fresh]"], ("Fresh", "", "discounted_rank = 1", "")),
        (tab.type_text, ["#search", "the matrix"], ("Fresh", "the matrix", "item_id = 'i001'", "")),
        (tab.click, ["#board a"], ("Fresh", "the matrix", "item_id = 'i001'", TITLES["i001"])),
    ]:
        action(*arguments)
        first_title = fetch_title(f"collection_id = 'ceramics' and {first_row_predicate}")
        states.append((tab_name, "ceramics", search_term, first_title, dialog_title))
        assert_state(*states[-1])
    assert tab.evaluate("document.querySelectorAll('#discount-chart circle').length") > 0

    tab.reload()
    assert_state(*states[-1])
    tab.goto(other_path.as_uri())
    tab.go_back()
    assert_state(*states[-1])
    for navigate, expected_states in ((tab.go_back, states[-2::-1]), (tab.go_forward, states[1:])):
        for state in expected_states:
            navigate()
            assert_state(*state)


def test_invalid_url_parameters_fall_back_to_the_default_view(open_page, report_path):
    page = open_page(report_path, list="x", collection="x", sort="-x", rows="x", item="x", versus="x")
    assert get_column(page, "#") == [str(rank) for rank in range(1, 11)]
    expect(page.locator("#item")).to_be_hidden()


def fetch_largest_moves(run_query, collection, sign):
    return run_query(
        """select item_id from fairrank__rank_changes where collection_id = ? and ? * rating_rank_change > 0
        order by abs(rating_rank_change) desc, rating_rank limit 5""",
        collection,
        sign,
    )


def test_entrants_are_items_without_previous_rank(open_page, report_path, run_query):
    page = open_page(report_path)
    entrants = run_query(
        """select item_id from fairrank__rank_changes where previous_site_rank is null and site_rank <= 100
        order by site_rank limit 5"""
    )
    assert entrants and get_linked_ids(page, "#entrants") == [item_id for (item_id,) in entrants]


def test_item_limit_keeps_top_ranks_and_largest_moves_per_collection(
    open_page, publication, run_query, tmp_path, monkeypatch
):
    monkeypatch.setattr(report_page, "_MAX_ITEMS", 70)
    page = open_page(write_report(tmp_path, publication))
    expect(page.locator("#shown")).to_contain_text(re.compile(r"holds the top \d+ of 116\."))
    for (collection,) in run_query("select collection_id from fairrank__collection_averages"):
        set_view(page, collection=collection, rows=100)
        ranks = get_column(page, "#")
        assert len(ranks) > 1 and ranks == [str(rank + 1) for rank in range(len(ranks))]
        for selector, sign in (("#climbs", 1), ("#falls", -1)):
            assert get_linked_ids(page, selector)[0] == fetch_largest_moves(run_query, collection, sign)[0][0]


def test_alert_merges_findings_with_date_range_and_strength(open_page, report_path, run_query):
    page = open_page(report_path, search=ATTACKED_ID)
    alerted_rows = run_query("select item_id from fairrank__alerts group by 1 order by max(strength) desc")
    assert get_linked_ids(page, "#alerts") == [item_id for (item_id,) in alerted_rows]
    expect(page.locator("#board .tag")).to_have_text("alert")
    expect(page.locator("#checks")).not_to_contain_text("Not checked")

    page.locator(f"#alerts [href$='item={ATTACKED_ID}']").click()
    ((messages, strength, start_date),) = run_query(
        """select list(message order by strength desc, kind), max(strength), min(starts_at)::date
        from fairrank__alerts where item_id = ?""",
        ATTACKED_ID,
    )
    assert page.locator("#alert li").all_text_contents() == messages
    expect(page.locator("#alert")).to_contain_text(
        re.compile(f"from {start_date} to .* {strength:.1f} times")
    )


def test_page_names_members_only_as_owners(open_page, report_path):
    page = open_page(report_path, item=ATTACKED_ID)
    payloads = [page.text_content("#lists-data"), *page.text_content("#details-data").split()]
    lists, *details = (json.loads(gzip.decompress(base64.b64decode(payload))) for payload in payloads)
    assert MEMBER_ID_PATTERN.search(str(lists.pop("owners")))
    assert not MEMBER_ID_PATTERN.search(
        f"{lists} {details} {page.locator('main, dialog').all_text_contents()}"
    )


def test_owners_and_histogram_match_the_marts(open_page, report_path, run_query):
    page = open_page(report_path, list="sellers")
    sellers = run_query(
        "select owner_id from fairrank__owner_ranks where owner_rank <= 10 order by owner_rank"
    )
    assert get_column(page, "Seller") == [owner_id for (owner_id,) in sellers]
    histograms = run_query(
        "select item_id, map(list(score), list(vote_count)) from fairrank__item_histograms group by item_id"
    )
    item_id, votes = min((item_id, votes) for item_id, votes in histograms if set(votes) == {3, 4, 5})
    set_view(page, item=item_id)
    assert page.locator("#histogram .number").all_text_contents()[:4] == ["5", "4", "3", "2"]
    counts = [int(text.split()[0]) for text in page.locator("#histogram .note").all_text_contents()]
    assert counts[:4] == [votes[5], votes[4], votes[3], 0]


@pytest.mark.parametrize("is_outdated", [False, True], ids=["empty", "outdated"])
def test_report_omits_sections_whose_marts_lack_data(open_page, publication, tmp_path, is_outdated):
    """An outdated database lacks the marts and columns that are empty and null in the other case."""
    with edit_database_copy(publication, tmp_path) as database:
        for name in ("item_histograms", "owner_ranks", "segment_ranks", "alert_votes"):
            database.execute(f"{'drop table' if is_outdated else 'delete from'} fairrank__{name}")
        if not is_outdated:
            database.execute("delete from fairrank__rank_changes; delete from fairrank__rank_history")
        for name, pattern in {
            "item_ranks": "trending_|is_listed",
            "item_explanations": "^site_|^vote_weight",
        }.items():
            columns = f"columns(lambda name: not regexp_matches(name, '{pattern}'))"
            if not is_outdated:
                columns += f", if(false, columns('{pattern}'), null)"
            database.execute(
                f"create or replace table fairrank__{name} as select {columns} from fairrank__{name}"
            )
        database.execute(
            "update fairrank__run_summary set settings = json_merge_patch(settings, ?)", ['{"audit": false}']
        )
    page = open_page(
        write_report(tmp_path, tmp_path / "fairrank.duckdb"), search=ATTACKED_ID, item=ATTACKED_ID
    )
    assert ("no earlier ranking" in page.text_content("#movers")) != is_outdated
    assert page.locator("#lists a").all_text_contents() == ["Best rated", "Fresh"]
    assert get_last_step(page)[:2] == ("Site rating", get_column(page, "Site rating")[0])
    expect(page.locator("#alert")).to_contain_text("Rank again")
    expect(page.locator("#histogram")).to_be_hidden()
    expect(page.locator("#checks")).to_contain_text(
        re.compile(r"Checked: new accounts.*Not checked: older accounts .*audit is off", re.DOTALL)
    )


def test_unranked_item_with_an_alert_is_shown(open_page, publication, tmp_path):
    """Without an items input, an item whose votes are all held has an alert but no rank."""
    with edit_database_copy(publication, tmp_path) as database:
        for name in ("item_ranks", "item_explanations"):
            database.execute(f"delete from fairrank__{name} where item_id = ?", [ATTACKED_ID])
    database_path = tmp_path / "fairrank.duckdb"
    page = open_page(write_report(tmp_path, database_path))
    page.get_by_role("link", name=ATTACKED_ID).click()
    expect(page.locator("#alert")).to_contain_text("Suspect votes pull it up")
    assert run_command("explain", ATTACKED_ID, database_path).output.startswith(
        "Alert: Suspect votes pull it up"
    )


def test_data_quality_shows_exclusion_labels_and_total(open_page, report_path, run_query):
    page = open_page(report_path)
    ((superseded_count, excluded_count),) = run_query(
        "select count(*) filter (reason = 'superseded'), count(*) from fairrank__excluded_votes"
    )
    for label, votes in {
        "Replaced by the member's later vote": superseded_count,
        "Left out in all": excluded_count,
    }.items():
        expect(page.locator("#quality tr", has_text=label).locator("td").nth(1)).to_have_text(str(votes))
    assert not any("_" in reason for reason in page.locator("#quality td").all_text_contents())


def read_axis(page, chart_selector, axis):
    """Return the tick values, and their pixel coordinates."""
    ticks = page.locator(f"{chart_selector} .{axis}-tick")
    values = [float(text.rstrip("%").replace(",", "")) for text in ticks.all_text_contents()]
    script = f"ticks => ticks.map(tick => tick.previousSibling.{axis}1.baseVal.value)"
    return values, ticks.evaluate_all(script)


def read_coordinates(circles, axis):
    return circles.evaluate_all(f"circles => circles.map(circle => circle.c{axis}.baseVal.value)")


def test_prior_chart_plots_ratings_against_log_vote_counts(open_page, report_path, run_query):
    page = open_page(report_path, collection="ceramics")
    rows = run_query(
        """select vote_count, average_score, rating from fairrank__item_ranks
        where collection_id = 'ceramics' and vote_count > 0 and is_listed order by rating_rank"""
    )
    assert page.locator("#prior-chart .legend li").all_text_contents() == ["Plain average", "Rating"]
    assert page.locator("#prior-chart .axis-title").all_text_contents() == ["Votes", "Score"]
    for axis, series, transform, values in zip(
        "xyy",
        ("primary", "secondary", "primary"),
        (math.log, float, float),
        zip(*rows, strict=True),
        strict=True,
    ):
        ticks, tick_pixels = read_axis(page, "#prior-chart", axis)
        slope, intercept = linear_regression(list(map(transform, ticks)), tick_pixels)
        expected = [intercept + slope * transform(value) for value in values]
        circles = page.locator(f"#prior-chart circle.{series}")
        assert read_coordinates(circles, axis) == pytest.approx(expected, abs=1.5)
    expect(page.locator("#discount-chart")).to_be_hidden()


def test_user_text_is_not_parsed_as_html(open_page, report_path, run_query):
    page = open_page(report_path)
    page.select_option("#collection", MARKUP_COLLECTION)
    page.get_by_role("link", name="Fresh").click()
    circles = page.locator("#discount-chart circle")
    rows = fetch_leaderboard(run_query, {"collection": MARKUP_COLLECTION}, "discounted_rank", "title")
    expect(circles).to_have_count(len(rows))
    circles.first.hover(force=True)
    tooltip = page.locator("#discount-chart .tooltip")
    expect(tooltip).to_be_visible()
    assert MARKUP in rows[0][1] and rows[0][1] in tooltip.text_content()
    assert page.locator("img, b").count() == 0
    page.locator("#board a").first.click()
    expect(tooltip).to_be_hidden()
    expect(page.locator("#item-name")).to_contain_text(MARKUP)
    assert page.title() == page.text_content("h1") == MARKUP
    assert page.locator("img, b").count() == 0


def assert_chart_fits(page, chart_selector):
    """Wait until all labels and circles are inside the SVG, and no two x labels overlap."""
    script = """svg => {
        const outer = svg.getBoundingClientRect();
        const getBoxes = (selector) =>
            [...svg.querySelectorAll(selector)].map((node) => node.getBoundingClientRect());
        const isInside = (box) => box.left >= outer.left - 1 && box.right <= outer.right + 1;
        return getBoxes('text, circle').every(isInside)
            && getBoxes('.x-tick').every((box, index, boxes) => !index || box.left > boxes[index - 1].right);
    }"""
    browsers.wait_until_equal(lambda: page.eval_on_selector(f"{chart_selector} svg", script), True)


@pytest.mark.parametrize(("list_id", "chart_selector"), [("", "#prior-chart"), ("fresh", "#discount-chart")])
def test_chart_is_redrawn_when_the_viewport_shrinks(open_page, report_path, list_id, chart_selector):
    page = open_page(report_path, list=list_id)
    assert_chart_fits(page, chart_selector)
    page.set_viewport_size({"width": 360, "height": 800})
    assert_chart_fits(page, chart_selector)


@pytest.mark.parametrize(
    "rows", [[("mug", 5, 1)], [("mug", 0, 7), ("jug", 0, 7)]], ids=["one_point", "equal_values"]
)
def test_chart_with_a_degenerate_domain_has_ticks(open_page, tmp_path, rows):
    page = open_page(write_minimal_report(tmp_path, rows), width=360)
    expect(page.locator("#prior-chart .mark")).to_have_count(len(rows))
    _, score, vote_count = rows[0]
    for axis, value in (("x", vote_count), ("y", score)):
        ticks, _ = read_axis(page, "#prior-chart", axis)
        assert len(set(ticks)) > 1 and min(ticks) <= value <= max(ticks)
    assert_chart_fits(page, "#prior-chart")


def test_narrow_viewport_has_no_overflow_and_large_touch_targets(open_page, report_path):
    page = open_page(report_path, width=360)
    for view, *_ in LEADERBOARDS:
        set_view(page, **view, item=ATTACKED_ID)
        for selector in ("html", ".scrollable", "#item"):
            assert page.locator(selector).evaluate("node => node.scrollWidth <= node.clientWidth"), (
                view,
                selector,
            )
        controls = page.locator("#board th button, #lists a, #search, #close").all()
        assert min(control.bounding_box()["height"] for control in controls) >= 40


def test_minimal_input_ranked_by_lower_bound_hides_unavailable_controls(open_page, tmp_path):
    """The votes have no timestamps, members or collections."""
    rows = [("few", 5, 3), ("few", 4, 1), ("many", 5, 300), ("many", 4, 200), ("poor", 1, 9), ("poor", 5, 9)]
    page = open_page(write_minimal_report(tmp_path, rows), item="few")
    assert get_linked_ids(page) == ["many", "few", "poor"]
    lower_bounds = get_column(page, "Cautious rating")
    assert lower_bounds == sorted(lower_bounds, reverse=True)
    assert get_last_step(page) == ("Cautious rating", lower_bounds[1], "Number 2 among the best rated.")
    expect(page.locator("#comparison")).to_contain_text("By cautious rating, item many stands above item few")
    expect(page.locator("#comparison")).to_contain_text("What matters most is the uncertainty")
    assert page.locator("#lists a").all_text_contents() == ["Best rated"]
    expect(page.locator("#collection")).to_be_hidden()
    expect(page.locator("#checks")).to_contain_text(re.compile("Not checked: .*no times.*name no members"))


def test_empty_votes_file_yields_an_empty_report(open_page, tmp_path):
    page = open_page(write_minimal_report(tmp_path, []))
    expect(page.locator("#prior-chart")).to_be_hidden()
    expect(page.locator("#shown")).to_have_text("Nothing found.")


def test_fifty_thousand_items_are_searchable_in_under_five_megabytes(open_page, publication, tmp_path):
    """Replicate the demo's items into 2,135 collections, with incompressible titles and steps."""
    copy_count = 427
    expressions = {"item_id": "item_id || '-' || copy", "collection_id": "collection_id || copy"}
    expressions["title"] = f"sha256({expressions['item_id']}) || sha256(copy || item_id) || repeat('<', 500)"
    expressions |= {
        name: f"{name} + random()" for name in ("starting_score", "weight_effect", "effective_votes")
    }
    expressions["site_rank"] = f"(site_rank - 1) * {copy_count} + copy + 1"
    with edit_database_copy(publication, tmp_path) as database:
        for mart in ("item_ranks", "item_ratings", "item_explanations", "collection_averages"):
            table = f"fairrank__{mart}"
            columns = ", ".join(
                f"{expressions.get(name, name)} as {name}" for name in database.table(table).columns
            )
            query = f"select {columns} from {table}, range({copy_count}) r(copy)"
            database.execute(f"create or replace table {table} as {query}")
        last_id, title, rank, item_count = database.execute(
            """select item_id, title, site_rank, count(*) over () from fairrank__item_ranks
            where is_listed order by 3 desc"""
        ).fetchone()
    report_path = write_report(tmp_path, tmp_path / "fairrank.duckdb")
    assert report_path.stat().st_size < 5_000_000
    page = open_page(report_path)
    expect(page.locator("#shown")).to_contain_text(f"10 of {item_count:,}.")
    page.locator("#board a").first.click()
    assert get_last_step(page)[2] == "Number 1 on the whole site."
    set_view(page, search=title[:20], item=last_id)
    assert (get_linked_ids(page), get_column(page, "#")) == ([last_id], [f"{rank:,}"])
    expect(page.locator("#no-steps")).to_be_visible()


def test_invalid_arguments_exit_with_an_error_that_names_the_path(publication, tmp_path):
    for arguments, path in [
        ([tmp_path], tmp_path),
        ([publication, "--set", "half_life_days=7"], publication),
        ([publication, "--output", tmp_path / "votes.csv"], tmp_path / "votes.csv"),
        ([tmp_path / "missing.duckdb"], tmp_path / "missing.duckdb"),
    ]:
        result = run_command("report", *arguments)
        assert result.exit_code in (1, 2)
        assert result.stderr.startswith("error: ") and str(path) in result.stderr
