"""Runs the backtest of `fairrank tune`."""

from dataclasses import dataclass
from typing import Any

from fairrank.config import Config
from fairrank.runner.workspace import Workspace
from fairrank.tune.discount import DiscountFit, fit_discount
from fairrank.tune.prior import PriorFit, fit_prior
from fairrank.tune.split import VoteSplit, split_votes


@dataclass(frozen=True)
class Backtest:
    current_settings: dict[str, Any]
    split: VoteSplit
    prior_fit: PriorFit
    discount_fit: DiscountFit | None

    @property
    def recommended_settings(self) -> dict[str, Any]:
        discount_settings = self.discount_fit.recommended_settings if self.discount_fit else {}
        return self.prior_fit.recommended_settings | discount_settings


def run_backtest(config: Config, holdout: float) -> Backtest:
    with Workspace(config) as workspace:
        database, plan = workspace.database, workspace.compile_plan()
        workspace.build(plan, ["fairrank__item_ranks"])
        split = split_votes(database, plan, holdout)
        discount_fit = fit_discount(database, plan, split)
        workspace.build(
            plan.bind_as_of(split.training_end),
            ["fairrank__collection_averages", "fairrank__item_scores"],
            validate=False,
        )
        return Backtest(plan.settings, split, fit_prior(database, plan, split), discount_fit)
