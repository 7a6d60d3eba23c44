import re
from collections import Counter
from dataclasses import replace

import comparison
import pytest
import reference
import synthetic_votes
import warehouses
from fairrank.cli import app
from fairrank.config import METHODS, load_config
from fairrank.errors import FairrankError, FairrankWarning
from fairrank.runner.workspace import Workspace
from fairrank.simulate.attacks import Attack, Attacker
from fairrank.simulate.sandbox import FAKE_ID_PREFIX, create_sandbox
from fairrank.simulate.scheduler import estimate_target_costs
from fairrank.simulate.targets import select_targets
from harness import AS_OF, make_vote, subtract_days
from typer.testing import CliRunner

HONEST_VOTES = synthetic_votes.generate_honest_votes()

# The library tests use text member ids and integer item ids, and the command tests use the opposite.
INTEGER_ITEM_VOTES = [vote | {"item_id": vote["item_id"].removeprefix("film ")} for vote in HONEST_VOTES]
INTEGER_MEMBER_VOTES = [
    vote | {"member_id": vote["member_id"].removeprefix("member ")} for vote in HONEST_VOTES
]
ANONYMOUS_VOTES = [vote | {"member_id": None} for vote in HONEST_VOTES]
# test_guarded_targets and test_tune_command use these types too, to share the compiled SQL.
VOTE_TYPES = {"member_id": "bigint", "item_id": "text", "score": "double", "voted_at": "timestamp"}

EDGE_CASE_INPUTS = {
    "votes": [
        *INTEGER_ITEM_VOTES,
        *[vote | {"score": 1, "voted_at": subtract_days(201)} for vote in INTEGER_ITEM_VOTES[::40]],
        *[vote | {"is_deleted": True, "voted_at": AS_OF} for vote in INTEGER_ITEM_VOTES[7::90]],
        make_vote(None, "1", 8, subtract_days(3), vote_count=4),
        make_vote("member 9", "2", 11, subtract_days(3)),
        make_vote("member 9", "3", 0, subtract_days(1)),
        make_vote("member 9", "4", 5, subtract_days(-3)),
        make_vote("unlisted member", "5", 5, subtract_days(3)),
    ],
    "members": [{"member_id": f"member {index}", "is_banned": index % 50 == 0} for index in range(300)],
    "items": [
        {
            "item_id": str(index),
            "collection_id": "shorts" if index % 12 == 0 else "films",
            "owner_id": f"member {index}",
        }
        for index in range(len(synthetic_votes.FILMS))
    ],
}
SETTINGS = {
    "as_of": AS_OF,
    "min_score": 1,
    "max_score": 10,
    "unrated_scores": [0],
    "vote_half_life_days": 300,
}


@pytest.fixture(scope="module")
def shared_sandbox(tmp_path_factory):
    directory = tmp_path_factory.mktemp("inputs")
    for name, rows in EDGE_CASE_INPUTS.items():
        warehouses.write_file(directory / f"{name}.csv", rows, warehouses.infer_column_types(rows, []))
    config = load_config(
        {name: str(directory / f"{name}.csv") for name in EDGE_CASE_INPUTS},
        assignments=[f"{name}={value}" for name, value in SETTINGS.items()],
    )
    with Workspace(config) as workspace:
        with pytest.warns(FairrankWarning):
            sandbox = create_sandbox(workspace, workspace.compile_plan(), {"guarded": {}})
        yield sandbox


@pytest.fixture
def sandbox(shared_sandbox):
    shared_sandbox.build_baseline("guarded")
    return shared_sandbox


def fetch_fake_votes(sandbox):
    return warehouses.fetch_rows(
        sandbox.database, "select * replace (item_id::text as item_id) from fake_votes"
    )


@pytest.mark.parametrize(
    "attack",
    [Attack(9, filler_count=8, rival_count=10, duration_days=30), Attack(10, 9, is_bandwagon=True)],
    ids=["rivals", "bandwagon"],
)
def test_attacked_ranking_matches_reference(sandbox, attack):
    target, _ = select_targets(sandbox.database, 10)
    attacker = Attacker(sandbox, target)
    # No row of an earlier attack may remain.
    attacker.run_attack("guarded", Attack(10), age_days=1, account_count=999)
    outcome = attacker.run_attack("guarded", attack, age_days=30, account_count=100)

    fake_votes = fetch_fake_votes(sandbox)
    assert len({(vote["member_id"], vote["item_id"]) for vote in fake_votes}) == len(fake_votes) >= 100 * 10
    fake_members = [{"member_id": f"{FAKE_ID_PREFIX}{index}", "last_login_at": AS_OF} for index in range(100)]
    site = reference.rank_site(
        votes=EDGE_CASE_INPUTS["votes"] + fake_votes,
        members=EDGE_CASE_INPUTS["members"] + fake_members,
        items=EDGE_CASE_INPUTS["items"],
        **SETTINGS,
    )
    expected = reference.build_marts(site)
    ranks = warehouses.fetch_rows(sandbox.database, "from fairrank__item_ranks")
    assert list(comparison.find_differences("item_ranks", ranks, expected["item_ranks"], "item_id")) == []
    assert expected["member_ratios"][f"{FAKE_ID_PREFIX}0"]["tenure_days"] == 30
    assert outcome.is_success == (expected["item_ranks"][target.item_id]["rating_rank"] <= 10)


def test_flagged_fake_votes_invalidate_cached_classification(sandbox):
    target, _ = select_targets(sandbox.database, 10)
    attacker = Attacker(sandbox, target)
    count_query = "select count(*) from int_fairrank__classified_votes where exclusion_reason = 'invalid'"
    [(baseline_count,)] = sandbox.database.execute(count_query).fetchall()
    # 11 is outside the declared scale.
    for score, expected_count in [(11, baseline_count + 5), (10, baseline_count)]:
        attacker.run_attack("guarded", Attack(score), age_days=30, account_count=5)
        assert sandbox.database.execute(count_query).fetchall() == [(expected_count,)]


def test_attack_with_duration_spreads_votes_on_target_and_best_rivals(sandbox):
    target, _ = select_targets(sandbox.database, 10)
    rival_rows = sandbox.database.execute(
        "select item_id from fairrank__item_ranks where collection_id = 'films' and rating_rank <= 5"
    ).fetchall()
    attacker = Attacker(sandbox, target)
    assert attacker.moderate_scores == [8]
    attacker.cast_votes(Attack(9, filler_count=4, rival_count=5, duration_days=30), 170, 40)

    fake_votes = fetch_fake_votes(sandbox)
    attack_votes = [vote for vote in fake_votes if vote["voted_at"] >= subtract_days(30)]
    expected = {(target.item_id, 9): 40} | {(item_id, 1): 40 for (item_id,) in rival_rows}
    assert Counter((vote["item_id"], vote["score"]) for vote in attack_votes) == expected
    assert len({vote["voted_at"].date() for vote in attack_votes if vote["item_id"] == target.item_id}) > 25
    filler_counts = Counter(vote["voted_at"] for vote in fake_votes if vote not in attack_votes)
    assert len(filler_counts) == 40
    assert (
        subtract_days(170) == min(filler_counts) < subtract_days(90) < max(filler_counts) <= subtract_days(85)
    )
    assert min(filler_counts.values()) == 2
    assert max(filler_counts.values()) > 25


def test_default_targets_are_average_and_first_item_of_most_voted_collection(sandbox):
    push_target, sink_target = select_targets(sandbox.database, 10)
    ranks = dict(sandbox.database.execute("select item_id, rating_rank from fairrank__item_ranks").fetchall())
    assert (push_target.collection_id, sink_target.collection_id) == ("films", "films")
    assert 20 < ranks[push_target.item_id] < 36
    assert ranks[sink_target.item_id] == 1


@pytest.mark.parametrize(
    ("arguments", "code", "other_values"),
    [
        ({"collection_id": "shorts"}, "collection_too_small", {"ranked_count": 5, "top_count": 10}),
        ({"collection_id": "books"}, "unknown_collection", {}),
        ({"push_item_id": "film'; --"}, "unknown_target", {}),
    ],
)
def test_invalid_target_raises_error(sandbox, arguments, code, other_values):
    with pytest.raises(FairrankError) as raised:
        select_targets(sandbox.database, 10, **arguments)
    assert raised.value.code == code
    assert list(raised.value.values.values()) == [*arguments.values(), *other_values.values()]


def test_error_for_one_target_cancels_the_other_thread(sandbox):
    sandbox = replace(sandbox, plans=dict.fromkeys(METHODS, sandbox.plans["guarded"]))
    started_methods = []

    def fail_on_push_target(target, method):
        if target.is_push:
            raise RuntimeError("push failed")
        started_methods.append(method)

    targets = select_targets(sandbox.database, 10)
    with pytest.raises(RuntimeError, match="push failed"):
        list(estimate_target_costs(sandbox, targets, [170], 10_000, fail_on_push_target))
    assert started_methods == ["unweighted"]


def run_simulate(directory, votes, *options, exit_code=0):
    warehouses.write_file(path := directory / "votes.parquet", votes, VOTE_TYPES)
    result = CliRunner().invoke(app, ["simulate", str(path), "--set", f"as_of={AS_OF}", *options])
    assert result.exit_code == exit_code, result.output
    return result


def parse_table_rows(output):
    return [re.split(r"\s{2,}", line.strip()) for line in output.splitlines()]


def test_printed_account_counts_are_minimal_for_reference(tmp_path):
    """With anonymous votes each account casts one vote, so the test can reproduce the attack."""
    options = ["--push", "film 45", "--sink", "film 57", "--age", "0", "--age", "170"]
    result = run_simulate(tmp_path, ANONYMOUS_VOTES, *options, "--max-fake-votes", "100")
    assert "under guarded" in result.stderr
    push_output, sink_output = result.stdout.split("Fake accounts needed to sink film 57 out of the top 10.")

    def is_in_top(item_id, score, method, age_days, account_count):
        fake_votes = [
            make_vote(f"fake {index}", item_id, score, subtract_days(age_days))
            for index in range(account_count)
        ]
        site = reference.rank_site(votes=ANONYMOUS_VOTES + fake_votes, as_of=AS_OF, method=method)
        return reference.build_marts(site)["item_ranks"][item_id]["rating_rank"] <= 10

    push_counts = {tuple(row[:2]): row[-1] for row in parse_table_rows(push_output)}
    account_count = int(push_counts["guarded", "170"])
    assert not is_in_top("film 45", 10, "guarded", 170, account_count - 1)
    assert is_in_top("film 45", 10, "guarded", 170, account_count)

    sink_counts = {tuple(row[:2]): row[-1] for row in parse_table_rows(sink_output)}
    for method, age_days in [("unweighted", 0), ("weighted", 0), ("guarded", 0), ("guarded", 170)]:
        account_count = int(sink_counts[method, str(age_days) if method == "guarded" else "any"])
        assert is_in_top("film 57", 1, method, age_days, account_count - 1)
        assert not is_in_top("film 57", 1, method, age_days, account_count)


def test_holding_adds_column_to_evasion_table(tmp_path):
    options = ["--push", "film 20", "--age", "20", "--set", "hold_suspect_votes=true"]
    result = run_simulate(tmp_path, INTEGER_MEMBER_VOTES, *options, "--set", "method=unweighted")
    rows = parse_table_rows(result.stdout)
    assert ["Other votes", "Over days", "Score", "unweighted", "hold"] in rows
    costs = {(row[0], row[2]): row[3:] for row in rows if len(row) == 5}
    without_holding, with_holding = costs["20 random, 29 rivals", "10"]
    assert int(without_holding) < int(costs["20 random", "10"][0]) < int(costs["20 random", "8"][0])
    assert int(with_holding.removeprefix("> ")) >= 2 * int(without_holding)


def test_cost_is_independent_of_age_without_timestamps(tmp_path, monkeypatch):
    # A memory limit selects the sequential code path.
    monkeypatch.setenv("FAIRRANK_MEMORY_LIMIT", "1GB")
    result = run_simulate(
        tmp_path, [vote | {"voted_at": None} for vote in ANONYMOUS_VOTES], "--push", "film 30"
    )
    assert "most votes have no timestamp" in result.stderr
    method_rows = {tuple(row[1:]) for row in parse_table_rows(result.stdout) if row[0] in METHODS}
    [(age, other_votes, account_count)] = method_rows
    assert (age, other_votes) == ("any", "none")
    assert int(account_count) > 0


def test_collection_with_explicit_target_is_usage_error(tmp_path):
    result = run_simulate(
        tmp_path, ANONYMOUS_VOTES, "--collection", "films", "--push", "film 30", exit_code=2
    )
    assert "--collection" in result.stderr
