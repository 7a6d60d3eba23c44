"""`fairrank tune` on synthetic votes whose optimal prior_votes and half-life are known."""

import math
import random
import re
from datetime import timedelta

import pytest
import reference
import warehouses
import yaml
from fairrank.cli import app
from harness import AS_OF, make_vote, subtract_days
from typer.testing import CliRunner

HALF_LIFE_DAYS = 6
VOTE_STDDEV, ITEM_STDDEV = 1.0, 0.7
# Each samples an item's age at a vote, in days, from a vote rate that decays in that shape.
AGE_SAMPLERS = {
    "hyperbolic": lambda rng: HALF_LIFE_DAYS * ((1 + 200 / HALF_LIFE_DAYS) ** rng.random() - 1),
    "exponential": lambda rng: rng.expovariate(math.log(2) / HALF_LIFE_DAYS),
}
# The types of test_simulate, to share the compiled SQL.
VOTE_TYPES = {"member_id": "bigint", "item_id": "text", "score": "double", "voted_at": "timestamp"}


def generate_inputs(shape, has_only_dates):
    rng = random.Random(shape)
    items, votes = [], []
    for item_id in range(2500):
        created_at, true_mean = subtract_days(rng.uniform(0, 200)), rng.gauss(5, ITEM_STDDEV)
        items.append({"item_id": item_id, "created_at": created_at.replace(microsecond=0)})
        for _ in range(rng.choice([4, 8, 24])):
            voted_at = (created_at + timedelta(days=AGE_SAMPLERS[shape](rng))).replace(microsecond=0)
            score = round(rng.gauss(true_mean, VOTE_STDDEV), 1)
            if voted_at < AS_OF:
                votes.append(
                    make_vote(len(votes), item_id, score, voted_at.date() if has_only_dates else voted_at)
                )
    return votes, items


def run_tune(directory, votes, *options, exit_code=0):
    warehouses.write_file(path := directory / "votes.parquet", votes, VOTE_TYPES)
    result = CliRunner().invoke(app, ["tune", str(path), *options])
    assert result.exit_code == exit_code, result.output
    return result.output


@pytest.mark.parametrize(("shape", "has_only_dates"), [("hyperbolic", False), ("exponential", True)])
def test_recommended_settings_recover_generating_parameters(tmp_path, shape, has_only_dates):
    votes, items = generate_inputs(shape, has_only_dates)
    warehouses.write_csv(items_path := tmp_path / "items.csv", items, list(items[0]))
    options = ["--items", str(items_path), "--set", "method=unweighted", "--set", "prior_votes=50"]
    output = run_tune(tmp_path, votes, *options)
    assert yaml.safe_load(output[output.index("fairrank_") :]) == {
        "fairrank_method": "unweighted",
        "fairrank_prior_votes": pytest.approx((VOTE_STDDEV / ITEM_STDDEV) ** 2, abs=1.1),
        "fairrank_discount": shape,
        "fairrank_half_life_days": pytest.approx(HALF_LIFE_DAYS, rel=0.2),
    }


def test_printed_errors_match_reference_on_counted_votes(tmp_path):
    rng = random.Random(3)
    # Some items first appear in the holdout, and some votes are superseded.
    votes = []
    for hour in range(1500):
        member_id, item_id = rng.randrange(300), rng.randrange(20 + hour // 20)
        voted_at = subtract_days(70) + timedelta(hours=hour)
        votes.append(make_vote(member_id, item_id, item_id % 3 + rng.randint(1, 3), voted_at))
    output = run_tune(tmp_path, votes)

    counted_votes = sorted(reference.rank_site(votes).counted_votes, key=lambda vote: vote.voted_at)
    training_count = math.ceil(0.8 * len(counted_votes))
    test_votes = counted_votes[training_count + math.ceil((len(counted_votes) - training_count) / 2) :]
    site = reference.rank_site(votes, as_of=counted_votes[training_count - 1].voted_at)
    assert len(counted_votes) < len(votes)
    assert any(vote.item_id not in site.items for vote in test_votes)
    for method in reference.METHODS:
        ratings = {item_id: item.ratings[method] for item_id, item in site.items.items()}
        _, prior_mean = site.priors["default"][method]
        squared_errors = [(vote.score - ratings.get(vote.item_id, prior_mean)) ** 2 for vote in test_votes]
        expected = math.sqrt(sum(squared_errors) / len(squared_errors))
        assert re.search(rf" {method} +{expected:.4f} ", output), output
    assert "half-life wasn't fitted" in output


@pytest.mark.parametrize(
    ("voted_at", "expected"), [(None, "--column voted_at=NAME"), (AS_OF, "sets have 20, 0, 0 votes")]
)
def test_too_few_timestamped_votes_raise_error(tmp_path, voted_at, expected):
    votes = [make_vote(index, index % 5, 3, voted_at) for index in range(20)]
    assert expected in run_tune(tmp_path, votes, exit_code=1)
