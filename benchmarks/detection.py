"""Injects synthetic attacks into a copy of the votes, and measures the alerts' detection rate.

    python -m benchmarks.detection VOTES --set as_of=latest [--seed N] [--rounds N]

It first prints the effect of the alerts and of holding without an attack.
"""

import csv
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

import typer
from fairrank.cli.options import add_config_options
from fairrank.config import Config
from fairrank.runner.workspace import Workspace
from fairrank.simulate.sandbox import FAKE_ID_PREFIX, Sandbox, create_sandbox

ATTACKS_PER_ROUND = 18
ACCOUNT_COUNTS = (3, 5, 10, 20, 40, 80)
MIN_RANK_CHANGE = 10
POPULAR_VOTE_COUNT = 50
VARIANTS: dict[str, dict[str, bool]] = {
    "default": {},
    "audit": {"audit": True},
    "hold": {"hold_suspect_votes": True},
}


class Vote(NamedTuple):
    account_index: int
    item_id: str
    score: float
    voted_at: datetime


@dataclass(frozen=True)
class Site:
    """`vote_counts` is by item, in descending order. `scores` has one element per vote, sorted."""

    as_of: datetime
    vote_counts: dict[str, int]
    push_candidates: list[str]
    sink_candidates: list[str]
    scores: list[float]


@dataclass(frozen=True)
class Attack:
    kind: str
    target_ids: list[str]
    is_push: bool
    account_count: int
    age_days: int
    signup_window_days: float  # An account is up to this much older than age_days.
    duration_days: float
    filler_count: int
    varies_filler_count: bool  # By a factor from 1/3 to 3.
    is_bandwagon: bool
    varies_score: bool  # Half of the votes use the second most extreme score.


@dataclass(frozen=True)
class TargetResult:
    attack: Attack
    alert_kinds: set[str]
    fake_vote_count: int
    fake_suspect_count: int
    real_vote_count: int
    real_suspect_count: int


def fetch_site(sandbox: Sandbox) -> Site:
    def fetch_vote_counts(condition: str) -> dict[str, int]:
        query = f"select item_id, vote_count from fairrank__item_ranks where {condition} order by 2 desc, 1"
        return dict(sandbox.database.execute(query).fetchall())

    scores = sandbox.database.execute(
        "select merged_score from int_fairrank__counted_votes where merged_vote_count > 0 order by 1"
    ).fetchall()
    is_top_decile = "rating_rank * 10 <= (select max(rating_rank) from fairrank__item_ranks)"
    return Site(
        as_of=sandbox.as_of,
        vote_counts=fetch_vote_counts("true"),
        push_candidates=list(fetch_vote_counts(f"vote_count >= 5 and not {is_top_decile}")),
        sink_candidates=list(fetch_vote_counts(f"vote_count >= 5 and {is_top_decile}")),
        scores=[score for (score,) in scores],
    )


def sample_attacks(rng: random.Random, site: Site) -> Iterator[Attack]:
    push_candidates = rng.sample(site.push_candidates, len(site.push_candidates))
    sink_candidates = rng.sample(site.sink_candidates, len(site.sink_candidates))
    for attack_index in range(ATTACKS_PER_ROUND):
        kind = ("push", "sink", "ring")[attack_index % 3]
        is_push = kind == "push" or (kind == "ring" and rng.random() < 0.5)
        candidates = push_candidates if is_push else sink_candidates
        age_days = rng.choice([1, 7, 30, 170])
        filler_count, is_bandwagon = rng.choice([(0, False), (20, False), (100, False), (20, True)])
        yield Attack(
            kind=kind,
            target_ids=[candidates.pop() for _ in range(rng.randint(2, 5) if kind == "ring" else 1)],
            is_push=is_push,
            account_count=rng.choice(ACCOUNT_COUNTS),
            age_days=age_days,
            signup_window_days=rng.choice([0, 1, 7, 30, 150]) if filler_count else 0,
            duration_days=min(age_days, rng.choice([1 / 24, 1, 7, 30, 170])),
            filler_count=filler_count,
            varies_filler_count=rng.random() < 0.5,
            is_bandwagon=is_bandwagon,
            varies_score=rng.random() < 0.3,
        )


def sample_filler_items(rng: random.Random, attack: Attack, item_ids: list[str]) -> list[str]:
    count = round(attack.filler_count * (3 ** rng.uniform(-1, 1) if attack.varies_filler_count else 1))
    return item_ids[:count] if attack.is_bandwagon else rng.sample(item_ids, min(count, len(item_ids)))


def generate_votes(rng: random.Random, site: Site, attacks: list[Attack]) -> tuple[list[Vote], list[Vote]]:
    """Return the filler votes, and the votes on the targets."""
    target_ids = {item_id for attack in attacks for item_id in attack.target_ids}
    other_ids = [item_id for item_id in site.vote_counts if item_id not in target_ids]
    scale = sorted(set(site.scores))
    filler_votes: list[Vote] = []
    target_votes: list[Vote] = []
    for attack_index, attack in enumerate(attacks):
        joined_at = site.as_of - timedelta(days=attack.age_days)
        # An account without fillers is only as old as its vote on the target.
        delay_days = rng.uniform(0, attack.age_days - attack.duration_days) if attack.filler_count else 0
        extreme_scores = (scale[::-1] if attack.is_push else scale)[: 2 if attack.varies_score else 1]
        first_index = attack_index * max(ACCOUNT_COUNTS)
        for account_index in range(first_index, first_index + attack.account_count):
            for filler_index, item_id in enumerate(sample_filler_items(rng, attack, other_ids)):
                days = rng.uniform(0, attack.age_days if filler_index else -attack.signup_window_days)
                score = scale[-1] if attack.is_bandwagon else rng.choice(site.scores)
                filler_votes.append(Vote(account_index, item_id, score, joined_at + timedelta(days=days)))
            for item_id in attack.target_ids:
                if attack.kind != "ring" or rng.random() < 0.85:
                    voted_at = joined_at + timedelta(days=delay_days + rng.uniform(0, attack.duration_days))
                    target_votes.append(Vote(account_index, item_id, rng.choice(extreme_scores), voted_at))
    return filler_votes, target_votes


def compute_ratings(sandbox: Sandbox, variant: str, fake_votes: list[Vote]) -> dict[str, float]:
    """Return each item's rating, in rank order."""
    path = sandbox.workspace.directory / "fake_votes.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(fake_votes)
    columns = "{account_index: bigint, item_id: text, score: double, voted_at: timestamp}"
    sandbox.set_fake_votes(
        f"from read_csv($path, auto_detect = false, columns = {columns})", {"path": str(path)}
    )
    sandbox.build_ranking(variant)
    query = "select item_id, rating from fairrank__item_ranks order by site_rank"
    return dict(sandbox.database.execute(query).fetchall())


def fetch_alert_kinds(sandbox: Sandbox) -> dict[str, set[str]]:
    rows = sandbox.database.execute("select item_id, list(kind) from fairrank__alerts group by 1").fetchall()
    return {item_id: set(kinds) for item_id, kinds in rows}


def count_suspect_votes(sandbox: Sandbox) -> Counter[tuple[str, bool]]:
    """Count the votes that holding would exclude, by (item_id, is_fake)."""
    query = """
        select item_key::text, coalesce(starts_with(member_key::text, ?), false)
        from int_fairrank__reviewed_votes where is_suspect
    """
    return Counter(sandbox.database.execute(query, [FAKE_ID_PREFIX]).fetchall())


def compute_rank_change(item_id: str, old_ratings: dict[str, float], new_ratings: dict[str, float]) -> int:
    """Return the change of the item's rank if no other rating had changed."""
    low, high = sorted([old_ratings[item_id], new_ratings[item_id]])
    return sum(low < rating < high for rating in old_ratings.values())


def format_ratio(count: int, total: int) -> str:
    return f"{count:,} of {total:,} ({count / max(total, 1):.1%})"


def print_detection_rates(results: list[TargetResult]) -> None:
    """Attacks by three accounts appear only in the row for that account count."""
    group_keys: dict[str, Callable[[Attack], object]] = {
        "5 or more accounts": lambda attack: "",
        "kind": lambda attack: attack.kind,
        "age in days": lambda attack: f"{attack.age_days:3}",
        "sign-up window in days": lambda attack: (
            f"{attack.signup_window_days:3.0f}" if attack.filler_count else "no fillers"
        ),
        "duration in days": lambda attack: f"{attack.duration_days:3.0f}",
    }
    groups = defaultdict(list)
    for result in results:
        groups[f"accounts {result.attack.account_count:2}"].append(result)
        if result.attack.account_count >= 5:
            for label, get_key in group_keys.items():
                groups[f"{label} {get_key(result.attack)}"].append(result)
    for label, group in sorted(groups.items()):
        with_audit = format_ratio(sum(bool(result.alert_kinds) for result in group), len(group))
        without_audit = format_ratio(sum("newcomers" in result.alert_kinds for result in group), len(group))
        print(f"{label}: flagged {with_audit}; without the audit {without_audit}")
    fake_ratio = format_ratio(
        sum(result.fake_suspect_count for result in results),
        sum(result.fake_vote_count for result in results),
    )
    real_ratio = format_ratio(
        sum(result.real_suspect_count for result in results),
        sum(result.real_vote_count for result in results),
    )
    print(f"on attacked items, holding excludes: fake votes {fake_ratio}, real votes {real_ratio}")


def measure_baseline(sandbox: Sandbox) -> Site:
    top_ids_with_holding = set(list(compute_ratings(sandbox, "hold", []))[:100])
    top_ids = set(list(compute_ratings(sandbox, "audit", []))[:100])
    site, flagged_ids = fetch_site(sandbox), fetch_alert_kinds(sandbox).keys()
    popular_ids = {item_id for item_id, count in site.vote_counts.items() if count >= POPULAR_VOTE_COUNT}
    popular_ratio = format_ratio(len(popular_ids & flagged_ids), len(popular_ids))
    replaced_count = len(top_ids - top_ids_with_holding)
    print(f"no attack: items flagged {format_ratio(len(flagged_ids), len(site.vote_counts))}")
    print(f"no attack: with {POPULAR_VOTE_COUNT} votes or more {popular_ratio}")
    print(f"no attack: of the top 100 {len(top_ids & flagged_ids)}; holding replaces {replaced_count}")
    return site


@add_config_options
def measure_detection(config: Config, seed: int = 5, rounds: int = 60) -> None:
    rng = random.Random(seed)
    results: list[TargetResult] = []
    unattacked_count = false_positive_count = 0
    with Workspace(config) as workspace:
        target_models = ["fairrank__item_ranks", "fairrank__alerts"]
        sandbox = create_sandbox(workspace, workspace.compile_plan(), VARIANTS, target_models)
        site = measure_baseline(sandbox)
        for _ in range(rounds):
            attacks = list(sample_attacks(rng, site))
            filler_votes, target_votes = generate_votes(rng, site, attacks)
            old_ratings = compute_ratings(sandbox, "default", filler_votes)
            new_ratings = compute_ratings(sandbox, "audit", filler_votes + target_votes)
            alert_kinds, suspect_counts = fetch_alert_kinds(sandbox), count_suspect_votes(sandbox)
            fake_vote_counts = Counter(vote.item_id for vote in target_votes)
            results += [
                TargetResult(
                    attack,
                    alert_kinds.get(item_id, set()),
                    fake_vote_count=fake_vote_counts[item_id],
                    fake_suspect_count=suspect_counts[item_id, True],
                    real_vote_count=site.vote_counts[item_id],
                    real_suspect_count=suspect_counts[item_id, False],
                )
                for attack in attacks
                for item_id in attack.target_ids
                if compute_rank_change(item_id, old_ratings, new_ratings) >= MIN_RANK_CHANGE
            ]
            unattacked_ids = site.vote_counts.keys() - fake_vote_counts.keys()
            unattacked_count += len(unattacked_ids)
            false_positive_count += len(unattacked_ids & alert_kinds.keys())
    if rounds:
        print(f"under attack: other items flagged {format_ratio(false_positive_count, unattacked_count)}")
        print_detection_rates(results)


if __name__ == "__main__":
    typer.run(measure_detection)
