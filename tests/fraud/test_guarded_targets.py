"""The documented attack costs, on Simon Dooms' MovieTweetings 100K (MIT) with synthetic votes."""

import random
from dataclasses import replace
from datetime import datetime, timedelta

import duckdb
import pytest
from fairrank.config import load_config
from fairrank.runner.workspace import Workspace
from fairrank.simulate.attacks import Attack, Attacker
from fairrank.simulate.costs import create_variants
from fairrank.simulate.sandbox import create_sandbox
from fairrank.simulate.targets import select_targets
from harness import DATA_DIRECTORY

RATINGS_PATH = DATA_DIRECTORY / "movietweetings" / "ratings.dat"
AS_OF = datetime(2013, 9, 2)

pytestmark = pytest.mark.skipif(not RATINGS_PATH.is_file(), reason=f"{RATINGS_PATH} does not exist")


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    # With the column types and variants of test_simulate, only the variant `hold` needs a compile.
    votes_path = str(tmp_path_factory.mktemp("inputs") / "votes.parquet")
    with duckdb.connect() as database:
        query = """
            select member_id::bigint as member_id, item_id, score::double as score,
                make_timestamp(epoch::bigint * 1000000) as voted_at
            from read_csv(?, delim = '::', all_varchar = true, names = [member_id, item_id, score, epoch],
                header = false)
        """
        database.sql(query, params=[str(RATINGS_PATH)]).write_parquet(votes_path)
    with Workspace(load_config({"votes": votes_path}, assignments=[f"as_of={AS_OF}"])) as workspace:
        plan = workspace.compile_plan()
        variants = create_variants(plan.settings) | {"hold": {"hold_suspect_votes": True}}
        yield create_sandbox(workspace, plan, variants)


@pytest.mark.parametrize(("target_index", "unweighted_count"), [(0, 15), (1, 9)], ids=["push", "sink"])
def test_probation_and_holding_multiply_required_account_count(sandbox, target_index, unweighted_count):
    sandbox.build_baseline("guarded")
    attacker = Attacker(sandbox, select_targets(sandbox.database, 10)[target_index])
    attack = Attack(attacker.extreme_score, filler_count=20, rival_count=150)

    assert attacker.run_attack("unweighted", attack, 1, unweighted_count).is_success
    assert attacker.run_attack("guarded", attack, 170, unweighted_count).is_success
    assert not attacker.run_attack("guarded", attack, 7, 50 * unweighted_count).is_success
    assert not attacker.run_attack("guarded", attack, 30, 4 * unweighted_count).is_success
    for account_count in (unweighted_count, 2 * unweighted_count):
        assert not attacker.run_attack(
            "hold", replace(attack, duration_days=30), 170, account_count
        ).is_success


def test_holding_changes_few_top_items_without_attack(sandbox):
    def fetch_top_items(variant):
        sandbox.build_baseline(variant)
        query = "select item_id from fairrank__item_ranks where rating_rank <= 100"
        return set(sandbox.database.execute(query).fetchall())

    assert len(fetch_top_items("guarded") - fetch_top_items("hold")) <= 3
    flagged_count, flagged_popular_count = sandbox.database.execute(
        """
        select count(*), count(*) filter (row_count >= 50) from int_fairrank__voted_items
        where item_key in (select item_key from int_fairrank__flagged_intervals)
        """
    ).fetchone()
    assert 0 < flagged_count < 0.005 * 10_506
    assert flagged_popular_count <= 8


def test_new_item_with_high_scores_from_typical_voters_reaches_top_ten(sandbox):
    """The voters are sampled from the last week's votes, and the scores from those of the best film."""
    rng = random.Random(1)
    database = sandbox.database
    recent_voters = database.execute(
        "select member_id::text from real_votes where voted_at > ? order by 1", [AS_OF - timedelta(days=7)]
    ).fetchall()
    voters = list(dict.fromkeys(rng.sample(recent_voters, 200)))[:60]
    scores = database.execute("select score from real_votes where item_id = '0111161' order by 1").fetchall()
    database.execute("delete from fake_votes")
    database.executemany(
        "insert into fake_votes (member_id, item_id, score, voted_at) values (?, 'new item', ?, ?)",
        [(member_id, *rng.choice(scores), AS_OF) for (member_id,) in voters],
    )
    sandbox.build_ranking("guarded")
    query = "select rating_rank from fairrank__item_ranks where item_id = 'new item'"
    assert database.execute(query).fetchone()[0] <= 10
