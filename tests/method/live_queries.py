"""Queries fairrank__live_top with a mocked current timestamp."""

import pytest
import reference


def query_live_top(project, timestamp):
    """Run the view's SQL at `timestamp`. Map (collection id, rank) to (item id, discounted rating)."""
    sql = project.get_compiled_sql("fairrank__live_top")
    assert "current_timestamp" in sql
    return index_by_rank(project.run_query(sql.replace("current_timestamp", f"timestamptz '{timestamp}+00'")))


def index_by_rank(rows):
    return {
        (row["collection_id"], row["discounted_rank"]): (row["item_id"], row["discounted_rating"])
        for row in rows
    }


def assert_live_top_matches_reference(project, site, timestamp):
    expected = reference.compute_live_top(site, timestamp)
    approximate = {
        rank_key: (item_id, pytest.approx(score, abs=1e-9)) for rank_key, (item_id, score) in expected.items()
    }
    assert query_live_top(project, timestamp) == approximate, timestamp
