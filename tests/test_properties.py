"""Properties of the ranking that hold for any votes. All examples share one compiled plan."""

import pytest
from fairrank.config import Config
from fairrank.database import fetch_rows
from fairrank.inputs.prepare import PreparedInput
from fairrank.runner.workspace import Workspace
from harness import AS_OF, subtract_days
from hypothesis import given, settings
from hypothesis import strategies as st

VOTE_TYPES = {
    "member_id": "VARCHAR",
    "item_id": "VARCHAR",
    "score": "DOUBLE",
    "voted_at": "TIMESTAMP",
    "is_deleted": "BOOLEAN",
    "vote_count": "BIGINT",
}
MARTS = ["item_ranks", "run_summary", "excluded_votes"]

# Small domains make duplicates and ties frequent.
item_ids = st.sampled_from("abcd")
scores = st.sampled_from([1, 2.1, 3.3, 4.7, 5])
timestamps = st.none() | st.sampled_from([-2, 0, 0.5, 3, 40, 400]).map(subtract_days)
member_votes = st.tuples(
    st.none() | st.sampled_from("uvwxyz"), item_ids, st.none() | scores, timestamps, st.booleans(), st.just(1)
)
totals = st.tuples(st.none(), item_ids, scores, timestamps, st.just(False), st.integers(1, 6))
vote_lists = st.lists(member_votes | totals, min_size=5, max_size=40)


@pytest.fixture(scope="module")
def rank_votes():
    """Returns a function from rows to marts. It skips the input checks, which reject many random sites."""
    with Workspace(Config({}, {"as_of": str(AS_OF)})) as workspace:
        database = workspace.database
        database.execute(f"create table raw_votes ({', '.join(map(' '.join, VOTE_TYPES.items()))})")
        workspace.set_input("votes", PreparedInput("from raw_votes", VOTE_TYPES, {}, {}, [], []))
        plan = workspace.compile_plan()

        def rank_votes(rows):
            database.execute("truncate raw_votes")
            database.execute(
                "insert into raw_votes values " + ", ".join(["(?, ?, ?, ?, ?, ?)"] * len(rows)), sum(rows, ())
            )
            workspace.invalidate_input("votes")
            workspace.build(plan, [f"fairrank__{name}" for name in MARTS], validate=False)
            return {name: fetch_rows(database, f"from fairrank__{name} order by all") for name in MARTS}

        yield rank_votes


@settings(max_examples=12)
@given(vote_lists, st.data())
def test_row_order_does_not_change_ranks(rank_votes, votes, data):
    assert rank_votes(data.draw(st.permutations(votes))) == rank_votes(votes)


@settings(max_examples=12)
@given(st.lists(member_votes, max_size=15), st.lists(totals, min_size=1, max_size=10))
def test_totals_rank_like_their_expanded_votes(rank_votes, votes, total_rows):
    expanded_votes = [(*row[:-1], 1) for row in total_rows for _ in range(row[-1])]
    expected_ranks = rank_votes(votes + expanded_votes)["item_ranks"]
    for row in expected_ranks:
        # Each row's trending weight is rounded to 12 decimals, so a total is rounded once, not once per vote.
        row["trending_score"] = pytest.approx(row["trending_score"], abs=1e-9)
    assert rank_votes(votes + total_rows)["item_ranks"] == expected_ranks


@settings(max_examples=20)
@given(vote_lists)
def test_votes_read_equal_counted_plus_excluded(rank_votes, votes):
    marts = rank_votes(votes)
    (summary,) = marts["run_summary"]
    counted_votes = sum(row["vote_count"] for row in marts["item_ranks"])
    excluded_votes = sum(row["votes"] for row in marts["excluded_votes"])
    assert summary["votes_read"] == sum(row[-1] for row in votes) == counted_votes + excluded_votes
    assert (summary["votes_counted"], summary["votes_excluded"]) == (counted_votes, excluded_votes)
