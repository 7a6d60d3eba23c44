"""Write the demo seeds: a synthetic craft marketplace with one injected voting ring.

Usage: python scripts/make_demo_seeds.py [OUTPUT_DIRECTORY]
"""

import csv
import random
import sys
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import product
from pathlib import Path

SEED = 7
LAUNCHED_AT = datetime(2024, 1, 1)
EXPORTED_AT = datetime(2025, 6, 30, 18)

MEMBER_COUNT = 640
SELLER_COUNT = 30
RING_SIZE = 14
RING_FILLER_VOTE_COUNT = 45
UNVOTED_ITEMS_PER_COLLECTION = 2

# Collection id to (mean quality, styles, product types). The titles are the product of the last two.
CATALOGUE = {
    "ceramics": (3.8, ["Speckled", "Celadon", "Raku", "Salt-glazed"], "mug teapot vase planter jug bowl"),
    "jewellery": (
        3.5,
        ["Silver", "Sea-glass", "Brass", "Enamel"],
        "ring pendant brooch bangle locket anklet",
    ),
    "prints": (
        3.9,
        ["Linocut", "Risograph", "Cyanotype", "Woodblock"],
        "heron harbour fern moon orchard fox",
    ),
    "textiles": (3.4, ["Linen", "Indigo", "Merino", "Patchwork"], "scarf apron throw cushion tote runner"),
    "woodwork": (3.7, ["Walnut", "Oak", "Cherry", "Birch"], "stool tray ladle bookend shelf clock"),
}


@dataclass
class Member:
    member_id: str
    joined_at: datetime
    last_login_at: datetime
    score_bias: float = 0.0
    is_banned: bool = False


@dataclass
class Item:
    item_id: str
    collection_id: str
    title: str
    owner_id: str
    created_at: datetime
    updated_at: datetime
    quality: float
    popularity: float
    is_deleted: bool = False


@dataclass
class Vote:
    member_id: str
    item_id: str
    score: int
    voted_at: datetime
    is_deleted: bool = False


def sample_timestamp(rng: random.Random, start: datetime, end: datetime) -> datetime:
    return start + timedelta(seconds=int(rng.random() * (end - start).total_seconds()))


def subtract_days(days: int) -> datetime:
    return EXPORTED_AT - timedelta(days=days)


def round_to_stars(raw_score: float) -> int:
    return min(5, max(1, round(raw_score)))


def generate_members(rng: random.Random) -> list[Member]:
    members = []
    for number in range(1, MEMBER_COUNT + 1):
        joined_at = (
            LAUNCHED_AT if number <= SELLER_COUNT else sample_timestamp(rng, LAUNCHED_AT, subtract_days(2))
        )
        earliest_login_at = max(joined_at, subtract_days(7)) if rng.random() < 0.45 else joined_at
        last_login_at = sample_timestamp(rng, earliest_login_at, EXPORTED_AT)
        members.append(
            Member(f"m{number:04}", joined_at, last_login_at, rng.gauss(0, 0.3), rng.random() < 0.006)
        )
    return members


def generate_items(rng: random.Random, sellers: list[Member]) -> list[Item]:
    items: list[Item] = []
    for collection_id, (mean_quality, styles, product_types) in CATALOGUE.items():
        titles = [f"{style} {product_type}" for style, product_type in product(styles, product_types.split())]
        rng.shuffle(titles)
        for index, title in enumerate(titles):
            is_new = index < UNVOTED_ITEMS_PER_COLLECTION
            created_at = sample_timestamp(
                rng, *((subtract_days(6), subtract_days(1)) if is_new else (LAUNCHED_AT, subtract_days(20)))
            )
            was_edited = rng.random() < 0.5
            items.append(
                Item(
                    item_id=f"i{len(items) + 1:03}",
                    collection_id=collection_id,
                    title=title,
                    owner_id=rng.choice(sellers).member_id,
                    created_at=created_at,
                    updated_at=sample_timestamp(rng, created_at, subtract_days(1))
                    if was_edited
                    else created_at,
                    quality=rng.gauss(mean_quality, 0.5),
                    popularity=0 if is_new else rng.lognormvariate(0, 0.8),
                    is_deleted=not is_new and rng.random() < 0.02,
                )
            )
    return items


def generate_honest_votes(rng: random.Random, member: Member, items: list[Item]) -> list[Vote]:
    """The vote count is log-normal. Some votes are followed by a second vote, which may be deleted."""
    available_items = [item for item in items if item.popularity and item.created_at < member.last_login_at]
    if not available_items:
        return []
    purchase_count = min(70, int(rng.lognormvariate(1.65, 1.0)))
    purchased_items = rng.choices(
        available_items, [item.popularity for item in available_items], k=purchase_count
    )
    votes = []
    for item in {item.item_id: item for item in purchased_items}.values():
        voted_at = sample_timestamp(rng, max(member.joined_at, item.created_at), member.last_login_at)
        raw_score = (
            5 if item.owner_id == member.member_id else item.quality + member.score_bias + rng.gauss(0, 0.7)
        )
        votes.append(Vote(member.member_id, item.item_id, round_to_stars(raw_score), voted_at))
        if rng.random() < 0.04:
            revoted_at = sample_timestamp(rng, voted_at, member.last_login_at)
            revised_score = round_to_stars(raw_score + rng.choice([-1, 1]))
            votes.append(Vote(member.member_id, item.item_id, revised_score, revoted_at, rng.random() < 0.2))
    return votes


def generate_voting_ring(rng: random.Random, items: list[Item]) -> tuple[list[Member], list[Vote]]:
    """Generate new accounts that cast many filler votes, and give one mediocre item five stars."""
    available_items = [item for item in items if item.popularity and not item.is_deleted]
    target_item = min(available_items, key=lambda item: abs(item.quality - 3.3) + abs(item.popularity - 0.5))
    filler_items = [item for item in available_items if item is not target_item]
    accounts, votes = [], []
    for number in range(MEMBER_COUNT + 1, MEMBER_COUNT + RING_SIZE + 1):
        joined_at = sample_timestamp(rng, subtract_days(5), subtract_days(3))
        account = Member(f"m{number:04}", joined_at, sample_timestamp(rng, subtract_days(1), EXPORTED_AT))
        accounts.append(account)
        for item in [target_item, *rng.sample(filler_items, RING_FILLER_VOTE_COUNT)]:
            score = 5 if item is target_item else rng.choice([3, 3, 4])
            voted_at = sample_timestamp(rng, joined_at, account.last_login_at)
            votes.append(Vote(account.member_id, item.item_id, score, voted_at))
    return accounts, votes


def write_seed(path: Path, columns: list[str], rows: list[dict[str, object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        for row in rows:
            values = (row[column] for column in columns)
            writer.writerow(str(value).lower() if isinstance(value, bool) else value for value in values)


def write_seeds(output_directory: Path) -> None:
    rng = random.Random(SEED)
    members = generate_members(rng)
    items = generate_items(rng, sellers=members[:SELLER_COUNT])
    votes = [vote for member in members for vote in generate_honest_votes(rng, member, items)]
    ring_accounts, ring_votes = generate_voting_ring(rng, items)
    votes = sorted(votes + ring_votes, key=lambda vote: vote.voted_at)

    output_directory.mkdir(parents=True, exist_ok=True)
    write_seed(
        output_directory / "fairrank_demo_votes.csv",
        ["vote_id", "member_id", "item_id", "score", "voted_at", "is_deleted"],
        [{"vote_id": number, **vars(vote)} for number, vote in enumerate(votes, start=1)],
    )
    write_seed(
        output_directory / "fairrank_demo_members.csv",
        ["member_id", "last_login_at", "is_banned"],
        [vars(member) for member in members + ring_accounts],
    )
    write_seed(
        output_directory / "fairrank_demo_items.csv",
        ["item_id", "collection_id", "title", "owner_id", "created_at", "updated_at", "is_deleted"],
        [vars(item) for item in items],
    )


if __name__ == "__main__":
    write_seeds(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1] / "seeds")
