"""A synthetic site of honest voters, and generators of attack votes."""

import random

from harness import make_vote, subtract_days

FILMS = [f"film {index}" for index in range(60)]


def generate_honest_score(rng, index):
    return min(max(round(rng.gauss(5 + index / 20, 1.4)), 1), 10)


def generate_filler_votes(rng, member, age_days):
    """Return three honest-looking votes on films that no test attacks."""
    film_indexes = rng.sample(range(20, 50), 3)
    return [
        make_vote(member, FILMS[index], generate_honest_score(rng, index), subtract_days(age_days))
        for index in film_indexes
    ]


def generate_honest_votes():
    """Return votes of 300 members who joined 200 days ago. Mean scores rise with the film index, 5 to 8."""
    rng = random.Random(7)
    votes = []
    for member in range(300):
        for vote_index, index in enumerate(rng.sample(range(len(FILMS)), 8)):
            score = generate_honest_score(rng, index)
            age_days = rng.randrange(200 * 24) / 24 if vote_index else 200
            votes.append(make_vote(f"member {member}", FILMS[index], score, subtract_days(age_days)))
    return votes


def make_newcomer_votes(id_prefix, item_id, score, account_count):
    """Return one vote per new account, at intervals of one week."""
    return [
        make_vote(f"{id_prefix} {index}", item_id, score, subtract_days(1 + 7 * index))
        for index in range(account_count)
    ]


def generate_aged_account_votes(id_prefix, item_id, score, account_age_days, attack_ages_days):
    rng = random.Random(id_prefix)
    votes = []
    for index, days in enumerate(attack_ages_days):
        member = f"{id_prefix} {index}"
        votes += [
            *generate_filler_votes(rng, member, account_age_days),
            make_vote(member, item_id, score, subtract_days(days)),
        ]
    return votes


def generate_burst_votes(id_prefix, item_id, score, account_count):
    """Return votes of aged accounts that all attack `item_id` within one hour, 100 days ago."""
    return generate_aged_account_votes(
        id_prefix, item_id, score, 190, [99.5 + index / 1000 for index in range(account_count)]
    )


def generate_cohort_votes(id_prefix, item_id, score, account_count):
    """Return votes of aged accounts that were created on one day and vote on `item_id` weeks apart."""
    return generate_aged_account_votes(
        id_prefix, item_id, score, 150.5, [140 - index * 33 for index in range(account_count)]
    )


def make_single_use_account_votes(id_prefix, item_id, score, account_count):
    """Return one vote per account, spread over months. All accounts are past probation."""
    return [
        make_vote(f"{id_prefix} {n}", item_id, score, subtract_days(200 - n * 108 / account_count))
        for n in range(account_count)
    ]


def make_recruited_votes(item_id, score, member_indexes, age_days):
    """Return same-day votes on `item_id` by otherwise unrelated honest members."""
    return [
        make_vote(f"member {index}", item_id, score, subtract_days(age_days + index / 1000))
        for index in member_indexes
    ]
