"""Small seeded sites with dirty data. Few distinct ids and times cause ties, re-votes and every exclusion."""

from datetime import datetime, timedelta

from harness import AS_OF, make_vote, subtract_days

SCALES = [(1, 5, 1), (0.5, 5, 0.5), (-1, 1, 1), (0, 10, 0.1)]
COLLECTIONS = ["books", "Books", "news", "it's art", "tools", "toys", "unvoted", None]
# For these ids, lexicographic order differs from numeric order, and byte order from locale collation.
ITEM_IDS = [*map(str, range(1, 31)), "007", *(f"{letter}{n}" for letter in "aBé_" for n in range(8))]
MEMBER_IDS = [*map(str, range(1, 61)), "007"]
LISTING_FLAGS = [None, True, True, True, False]


def generate_timestamp(rng, span_days, null_share=0.05, future_share=0.03):
    """Return None or a timestamp, usually on a day boundary or one second before or after it."""
    sample = rng.random()
    if sample < null_share:
        return None
    days = (
        -rng.choice([0, 0.5, 1, 6])
        if sample < null_share + future_share
        else rng.choice([7, *range(span_days)])
    )
    return subtract_days(days) + timedelta(seconds=rng.choice([0, 0, 1, -1, -rng.randrange(86400)]))


def generate_score(rng, scale):
    low, high, step = scale
    return round(low + step * rng.randint(0, round((high - low) / step)), 1)


def generate_items(rng, span_days):
    return [
        {
            "item_id": item_id,
            "collection_id": rng.choice(COLLECTIONS),
            "title": rng.choice([None, f"The {item_id}", 'It\'s "good", {{ really }}']),
            "owner_id": rng.choice([None, *MEMBER_IDS[:6]]),
            "created_at": generate_timestamp(rng, span_days, null_share=0.2, future_share=0.1),
            "updated_at": generate_timestamp(rng, span_days, null_share=0.4, future_share=0.15),
            "is_deleted": rng.random() < 0.05,
        }
        for item_id in ITEM_IDS[2:]
    ]


def generate_members(rng, span_days):
    return [
        {
            "member_id": member_id,
            "last_login_at": generate_timestamp(rng, min(span_days, 20), null_share=0.2),
            "is_banned": rng.random() < 0.05,
        }
        for member_id in [*MEMBER_IDS[:-2], "007", "lurker"]
    ]


def generate_votes(rng, vote_count, scale, span_days, item_ids=ITEM_IDS, null_time_share=0.05):
    votes = []
    for _ in range(vote_count):
        member_index = int(len(MEMBER_IDS) * rng.random() ** 2)
        # Members with a higher index vote less and joined later.
        membership_days = max(1, int(span_days * (1 - member_index / len(MEMBER_IDS)) ** 2))
        member_id = None if rng.random() < 0.1 else MEMBER_IDS[member_index]
        # A member's vote ids repeat, and differ from those of other members.
        first_vote_id = 15 * member_index if member_id else 1000
        row = make_vote(
            member_id,
            item_ids[int(len(item_ids) * rng.random() ** 2)],
            generate_score(rng, scale),
            generate_timestamp(rng, membership_days, null_time_share),
            vote_id=rng.choice([None, first_vote_id + rng.randrange(15)]),
            is_deleted=rng.random() < 0.04,
        )
        if rng.random() < 0.015:
            row |= rng.choice([{"item_id": None}, {"score": None}, {"score": scale[1] + 1}])
        votes.append(row)
        if rng.random() < 0.06:
            duplicate_overrides = [
                {},
                {"score": generate_score(rng, scale)},
                {"is_deleted": True},
                {"vote_id": first_vote_id + rng.randrange(15)},
                {"member_id": None},
                {"member_id": None, "voted_at": None, "is_deleted": True},
                {"score": None},
            ]
            votes.append(row | rng.choice(duplicate_overrides))
    return votes


def generate_collection_settings(rng, scale):
    choices = {
        "prior_votes": ["auto", "average", 0, 3, 2.5, "p50", "p75", "p100"],
        "prior_mean": ["auto", "vote_average", "item_average", scale[1] / 2, -2],
        "min_votes": [0, 1, 4],
        "discounted_min_votes": [0, 2],
        "discount": ["hyperbolic", "exponential", "none"],
        "half_life_days": [0.25, 7, 365],
    }
    return {name: rng.choice(values) for name, values in choices.items() if rng.random() < 0.6}


def generate_settings(rng, scale):
    choices = {
        "as_of": ["latest", subtract_days(3.5)],
        "min_score": [scale[0]],
        "max_score": [scale[1]],
        "unrated_scores": [[0], [scale[0], 99]],
        "method": ["unweighted", "weighted", "guarded"],
        "active_days": [1, 2.5, 30],
        "inactive_votes": ["count", "ignore"],
        "probation_days": [0, 10, 400],
    }
    return {
        "as_of": AS_OF,
        **{name: rng.choice(values) for name, values in choices.items() if rng.random() < 0.5},
        **generate_collection_settings(rng, scale),
        "collection_settings": {
            name or "default": generate_collection_settings(rng, scale)
            for name in COLLECTIONS
            if rng.random() < 0.8
        },
    }


def add_optional_columns(rng, site):
    """Return `site` with segments, weights, sign-up times, tags, unlisted items and a second scale."""
    scores = [row["score"] for row in site["votes"] if row["score"] is not None]
    doubled_item_ids = {item["item_id"] for item in site["items"] or [] if item["collection_id"] == "tools"}
    votes = [
        row
        | {
            "segment": rng.choice([None, "food", "Food", "it's fun"]),
            "weight": rng.choice([None, 1, 0.5, 0.1, 0]),
        }
        | ({"score": 2 * row["score"]} if row["item_id"] in doubled_item_ids and row["score"] else {})
        for row in site["votes"]
    ]
    votes[0] |= {"score": 999}
    votes[1] |= {"weight": 1.5}
    votes[2] |= {"voted_at": datetime(1970, 1, 1)}
    members = site["members"] and [
        row | {"joined_at": generate_timestamp(rng, 200, null_share=0.4)} for row in site["members"]
    ]
    scale = {"min_score": 2 * min(scores), "max_score": 2 * max(scores)}
    collections = site["collection_settings"]
    return site | {
        "votes": votes,
        "members": members,
        "items": site["items"] and [row | {"is_listed": rng.choice(LISTING_FLAGS)} for row in site["items"]],
        "item_tags": [{"item_id": rng.choice(ITEM_IDS), "tag": rng.choice("abc")} for _ in range(80)],
        "anonymous_ids": [rng.choice(MEMBER_IDS[:9])],
        "trending_half_life_days": rng.choice([0.5, 7, 30]),
        "collection_settings": collections
        | {name: collections.get(name, {}) | scale for name in ("tools", "unvoted")},
    }


def convert_ids_to_integers(site):
    """Return `site` with every member and item id replaced by an integer."""
    integer_ids = {name: number for number, name in enumerate([*ITEM_IDS, *MEMBER_IDS, "lurker"])}

    def convert_row(row):
        return row | {
            name: integer_ids.get(row[name]) for name in row.keys() & {"member_id", "item_id", "owner_id"}
        }

    inputs = [
        name for name in ("votes", "members", "items", "item_tags", "vote_exclusions") if site.get(name)
    ]
    return site | {name: [convert_row(row) for row in site[name]] for name in inputs}


def generate_site(rng, with_members=True, with_items=True):
    """Return inputs and settings, as keyword arguments for `Project.build` and `reference.rank_site`."""
    scale, span_days = rng.choice(SCALES), rng.choice([12, 45, 70, 400])
    items = generate_items(rng, span_days)
    unvoted_item_ids = {item["item_id"] for item in items if item["collection_id"] == "unvoted"}
    item_ids = [item_id for item_id in ITEM_IDS if item_id not in unvoted_item_ids]
    rng.shuffle(item_ids)
    return {
        "votes": generate_votes(rng, 500, scale, span_days, item_ids, rng.choice([0, 0.05, 0.05, 0.6])),
        "members": generate_members(rng, span_days) if with_members else None,
        "items": items if with_items else None,
        **generate_settings(rng, scale),
    }
