"""Runs the dashboard queries of docs/tables.md on a site with known expected results."""

import re

import pytest
from harness import AS_OF, REPO, make_vote, subtract_days

PAGE = (REPO / "docs" / "tables.md").read_text()
QUERIES = dict(re.findall(r"^\*\*(.*?)\.\*\*.*?```sql\n(.*?)```", PAGE, re.DOTALL | re.MULTILINE))
NEXT_WEEK = subtract_days(-8)

# Item id to (age in days at the first ranking, vote count by score).
EDGE_CASE_ITEMS = {
    "hit": (500, {5: 900}),
    "gem": (500, {5: 30}),
    "fluke": (500, {5: 4}),
    "love or hate": (500, {1: 40, 5: 40}),
    "two rivals": (500, {1: 1, 5: 1}),
    "debut": (20, {4: 200}),
    "flop": (20, {1: 200}),
    "unseen": (1, {}),
    "sleeper": (500, {2: 60}),
}
ITEMS = EDGE_CASE_ITEMS | {f"pot {n}": (500, {3: 100 - n, 2: n}) for n in range(20)}


@pytest.fixture(scope="module")
def result_column(project_factory, sql_engine):
    votes = [
        make_vote(None, name, score, subtract_days(15), vote_count=count)
        for name, (_, counts) in ITEMS.items()
        for score, count in counts.items()
    ]
    items = [
        {"item_id": name, "title": name, "collection_id": "ceramics", "created_at": subtract_days(age)}
        for name, (age, _) in ITEMS.items()
    ]
    project = project_factory(sql_engine)
    project.build(votes=votes, items=items, as_of=AS_OF)
    project.build(
        votes=[*votes, make_vote(None, "sleeper", 5, AS_OF, vote_count=90)], items=items, as_of=NEXT_WEEK
    )
    results = {
        name: project.run_query(sql.replace(" fairrank__", " main.fairrank__"))
        for name, sql in QUERIES.items()
    }
    assert len(results) == PAGE.count("```sql") == 7
    return lambda name, column="title": [row[column] for row in results[name]]


def test_history_pagination_is_stable_across_refreshes(result_column):
    current_page, history_page = (
        result_column("A page of a leaderboard"),
        result_column("Paging across refreshes", "item_id"),
    )
    assert len(current_page) == len(history_page) == 10
    assert current_page[1:] == history_page[:-1], (
        "expected item 'sleeper' to shift the other items down one rank"
    )


def test_hidden_gems_query_requires_high_rating_and_moderate_vote_count(result_column):
    assert result_column("Hidden gems")[0] == "gem"
    assert not {"hit", "fluke", "debut"} & set(result_column("Hidden gems"))


def test_most_divisive_query_returns_polarized_items(result_column):
    assert result_column("Most divisive")[:2] == ["love or hate", "sleeper"]


def test_best_new_query_returns_recent_items_with_votes(result_column):
    assert result_column("Best new") == ["debut", "flop"]


def test_climbers_query_returns_item_with_improved_rank(result_column):
    assert result_column("Climbers of the week") == ["sleeper"]


def test_movers_query_gives_cause_of_each_move(result_column):
    causes = result_column("Movers, and why", "site_rank_cause")
    assert result_column("Movers, and why")[0] == "sleeper"
    assert causes == ["votes", *["other_items"] * 9]
