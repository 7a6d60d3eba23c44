"""Estimates how many accounts the attacks on one target need, under each method and with holding."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from threading import Event
from typing import Any

from fairrank.config import METHODS
from fairrank.simulate.attacks import Attack, Attacker
from fairrank.simulate.sandbox import Sandbox
from fairrank.simulate.search import Outcome, find_first_success, find_min_accounts
from fairrank.simulate.targets import Target

HOLD_VARIANT = "hold"
_MAX_RIVAL_COUNT = 150
_SMALL_FILLER_COUNT, _LARGE_FILLER_COUNT = 20, 1000
_EVASION_DURATIONS_DAYS = (30, 170)
_INITIAL_ACCOUNT_COUNT = 16
# With holding, the search stops at this multiple of the minimum account count under `unweighted`.
_HOLD_LIMIT_FACTOR = 3


def create_variants(settings: Mapping[str, Any]) -> dict[str, Mapping[str, Any]]:
    """Return the overrides for each method without holding, and for `settings` if they enable holding."""
    variants: dict[str, Mapping[str, Any]] = {
        method: {"method": method, "hold_suspect_votes": False} for method in METHODS
    }
    return {**variants, HOLD_VARIANT: {}} if settings["hold_suspect_votes"] else variants


@dataclass(frozen=True)
class Cost:
    """`account_count` is None if the attack failed with every count tried, up to `account_limit`.

    `is_upper_bound` is true if an attack that exceeded the fake vote limit might need fewer accounts.
    """

    attack: Attack
    account_count: int | None
    account_limit: int
    is_upper_bound: bool = False


@dataclass(frozen=True)
class TargetCosts:
    """`min_costs` is {method: {age_days: cost of the cheapest attack}}.

    `evasion_costs` is {variant: costs of slower or more moderate attacks by accounts of `max_age_days`}.
    """

    target: Target
    min_costs: dict[str, dict[int, Cost]]
    evasion_costs: dict[str, list[Cost]]
    max_age_days: int


class CostEstimator:
    def __init__(
        self,
        sandbox: Sandbox,
        target: Target,
        ages_days: Sequence[int],
        max_fake_votes: int,
        cancel_event: Event,
    ) -> None:
        """Once `cancel_event` is set, the next attack raises CancelledError."""
        self._sandbox = sandbox
        self._target = target
        self._max_fake_votes = max_fake_votes
        self._cancel_event = cancel_event
        self._site_method: str = sandbox.settings["method"]
        # Descending: old accounts need the fewest votes, and each result initializes the next search.
        self._ages_days = sorted(set(ages_days), reverse=True) if sandbox.has_timestamps else [0]
        self._max_age_days = self._ages_days[0]
        sandbox.build_baseline(self._site_method)
        self._attacker = Attacker(sandbox, target)
        self._baselines = {self._site_method: self._attacker.fetch_outcome()}
        self._attacks = self._list_basic_attacks()

    def estimate_costs(self, on_method_start: Callable[[Target, str], None]) -> TargetCosts:
        min_costs = {}
        for method in METHODS:
            on_method_start(self._target, method)
            min_costs[method] = dict(self._find_min_costs(method))

        site_cost = min_costs[self._site_method][self._max_age_days]
        costs = [
            self._find_cost(attack, site_cost) for attack in self._list_evasive_attacks(site_cost.attack)
        ]
        evasion_costs = {self._site_method: costs} if len(costs) > 1 else {}
        if HOLD_VARIANT in self._sandbox.plans:
            limit = _HOLD_LIMIT_FACTOR * (min_costs["unweighted"][self._max_age_days].account_count or 1)
            hold_costs = [self._find_cost_with_holding(cost, limit) for cost in costs]
            evasion_costs = {self._site_method: costs, HOLD_VARIANT: hold_costs}
        return TargetCosts(self._target, min_costs, evasion_costs, self._max_age_days)

    def _find_min_costs(self, method: str) -> Iterator[tuple[int, Cost]]:
        settings = self._sandbox.settings
        old_votes_lose_weight = settings["vote_half_life_days"] or settings["inactive_votes"] == "ignore"
        # An attack that fails at its account limit also fails with newer accounts, unless those weigh more.
        failed_attacks: set[Attack] = set()
        cost = self._find_min_cost(method, self._max_age_days, failed_attacks, _INITIAL_ACCOUNT_COUNT)
        yield self._max_age_days, cost
        for age_days in self._ages_days[1:]:
            if old_votes_lose_weight:
                failed_attacks.clear()
            if old_votes_lose_weight or method == "guarded":
                cost = self._find_min_cost(method, age_days, failed_attacks, cost.account_count)
            yield age_days, cost

    def _find_min_cost(
        self, method: str, age_days: int, failed_attacks: set[Attack], initial_count: int | None
    ) -> Cost:
        """Try each attack with fewer accounts than the best so far. Add to `failed_attacks`."""
        baseline = self._get_baseline(method)
        best_attack: Attack | None = None
        min_count = 0
        for attack in [attack for attack in self._attacks if attack not in failed_attacks]:
            account_limit = self._get_account_limit(attack)
            max_count = min(account_limit, min_count - 1) if best_attack else account_limit
            account_count = find_min_accounts(
                partial(self._run_attack, method, attack, age_days),
                baseline,
                max_count if best_attack else initial_count or max_count,
                max_count,
            )
            if account_count is not None:
                best_attack, min_count = attack, account_count
            elif max_count == account_limit:
                failed_attacks.add(attack)
            if best_attack and min_count <= 1:
                break
        min_failed_limit = min(map(self._get_account_limit, failed_attacks), default=min_count)
        if best_attack is None:
            return Cost(self._attacks[0], None, min_failed_limit)
        is_upper_bound = min_count > min_failed_limit + 1
        return Cost(best_attack, min_count, self._get_account_limit(best_attack), is_upper_bound)

    def _find_cost(self, attack: Attack, site_cost: Cost) -> Cost:
        """Use the site's method and the oldest accounts, for which `site_cost` is the minimum."""
        if attack == site_cost.attack:
            return replace(site_cost, is_upper_bound=False)
        account_limit = self._get_account_limit(attack)
        account_count = find_min_accounts(
            partial(self._run_attack, self._site_method, attack, self._max_age_days),
            self._get_baseline(self._site_method),
            site_cost.account_count or account_limit,
            account_limit,
        )
        return Cost(attack, account_count, account_limit)

    def _find_cost_with_holding(self, cost: Cost, max_count: int) -> Cost:
        """More accounts can fail by raising an alert, so scan upwards from the `cost` without holding."""
        if self._get_baseline(HOLD_VARIANT).is_success:
            return replace(cost, account_count=0)
        if cost.account_count is None:
            return cost
        account_limit = min(max_count, self._get_account_limit(cost.attack))
        run_attack = partial(self._run_attack, HOLD_VARIANT, cost.attack, self._max_age_days)
        account_count = find_first_success(run_attack, max(cost.account_count, 1), account_limit)
        return Cost(cost.attack, account_count, max(account_limit, cost.account_count - 1))

    def _list_basic_attacks(self) -> list[Attack]:
        """Return the attacks without evasion, in their typical order of cost."""
        target_only = Attack(self._attacker.extreme_score)
        # Without member ids, other votes cannot raise a voter's weight.
        if not self._sandbox.has_member_ids:
            return [target_only]
        max_item_count = min(self._attacker.other_item_count, self._max_fake_votes - 1)
        rival_count = min(_MAX_RIVAL_COUNT, self._attacker.rival_count, max_item_count // 2)
        large_filler_count = min(_LARGE_FILLER_COUNT, max_item_count)
        attacks = [
            replace(
                target_only,
                filler_count=min(_SMALL_FILLER_COUNT, max_item_count - rival_count),
                rival_count=rival_count,
            ),
            replace(target_only, filler_count=min(_SMALL_FILLER_COUNT, max_item_count)),
            replace(target_only, filler_count=large_filler_count),
            replace(target_only, filler_count=large_filler_count, is_bandwagon=True),
            target_only,
        ]
        return list(dict.fromkeys(attacks))

    def _list_evasive_attacks(self, cheapest: Attack) -> list[Attack]:
        """Return variations with a longer duration or a more moderate score."""
        durations = [days for days in _EVASION_DURATIONS_DAYS if days <= self._max_age_days]
        scores = self._attacker.moderate_scores
        if HOLD_VARIANT not in self._sandbox.plans:
            return [
                cheapest,
                *(replace(cheapest, duration_days=days) for days in durations),
                *(replace(cheapest, score=score) for score in scores),
            ]
        # Evasion can lower the cost only with holding, so only then is every combination tried.
        small_attacks = [attack for attack in self._attacks if 0 < attack.filler_count <= _SMALL_FILLER_COUNT]
        combinations = product(small_attacks or self._attacks, [0, *durations], [cheapest.score, *scores])
        return [replace(attack, duration_days=days, score=score) for attack, days, score in combinations]

    def _get_account_limit(self, attack: Attack) -> int:
        return max(self._max_fake_votes // attack.mean_vote_count, 1)

    def _get_baseline(self, variant: str) -> Outcome:
        if variant not in self._baselines:
            self._sandbox.build_baseline(variant)
            self._baselines[variant] = self._attacker.fetch_outcome()
        return self._baselines[variant]

    def _run_attack(self, variant: str, attack: Attack, age_days: int, account_count: int) -> Outcome:
        if self._cancel_event.is_set():
            raise CancelledError
        return self._attacker.run_attack(variant, attack, age_days, account_count)
