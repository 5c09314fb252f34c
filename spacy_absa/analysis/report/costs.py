"""How much lower reviews rate when they complain about each topic."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy
from scipy import linalg, stats

from .breakdowns import SMALL_SAMPLE
from .ratings import Ratings
from .sides import COMPLAINTS
from .topic import Topic

MIN_COMPLAINTS = 5
MAX_CAUSES = 50
REVIEWS_PER_CAUSE = 5
# The chance that any of a report's intervals misses its true value.
ERROR_RATE = 0.05


class Cost(NamedTuple):
    """What one complaint takes off a rating, and the share of ratings that it hits."""

    estimate: float
    low: float
    high: float
    complaints: int
    share: float

    @property
    def off_average(self) -> float:
        return self.estimate * self.share

    @property
    def is_clear(self) -> bool:
        return self.low > 0

    @property
    def is_small_sample(self) -> bool:
        return self.complaints < SMALL_SAMPLE


def estimate_costs(topics: Sequence[Topic], ratings: Ratings) -> dict[Topic, Cost]:
    """One regression of the rating on all complaints, so that each allows for the rest.

    `topics` come with the commonest complaint first. The result has the costliest
    first, and lacks those that are too rare or cannot be told from others.
    """
    rated = ratings.rated
    limit = min(MAX_CAUSES, rated.sum() // REVIEWS_PER_CAUSE)
    columns: dict[Topic, numpy.ndarray] = {}
    for topic in topics:
        if len(columns) == limit or topic.count(COMPLAINTS) < MIN_COMPLAINTS:
            break
        complains = numpy.zeros(len(rated), bool)
        complains[list(topic.reviews[COMPLAINTS])] = True
        if MIN_COMPLAINTS <= complains[rated].sum() <= rated.sum() - MIN_COMPLAINTS:
            columns[topic] = complains[rated]
    values = ratings.values[rated]
    if not columns or values.min() == values.max():
        return {}
    design = numpy.column_stack([*columns.values(), numpy.ones(len(values))])
    effects, margins = _regress(values, design)
    costs = {
        topic: Cost(loss, loss - margin, loss + margin, int(hit.sum()), hit.mean())
        for (topic, hit), loss, margin in zip(columns.items(), -effects, margins)
        if numpy.isfinite(margin)
    }
    order = sorted(costs, key=lambda t: (not costs[t].is_clear, -costs[t].off_average))
    return {topic: costs[topic] for topic in order}


def _regress(
    values: numpy.ndarray, design: numpy.ndarray
) -> tuple[numpy.ndarray, numpy.ndarray]:
    """Each column's effect and its margin of error, NaN if it has none of its own."""
    # It takes a second to import, which a report with no ratings is spared.
    from statsmodels.regression.linear_model import OLS

    with warnings.catch_warnings():
        # Complaints that always come together are dealt with below.
        warnings.simplefilter("ignore")
        fit = OLS(values, design).fit()
        # Robust errors vanish when a few reviews happen to agree, and plain ones
        # are too small when complaints spread the ratings out.
        errors = numpy.fmax(fit.bse, fit.HC3_se)
    causes = design.shape[1] - 1
    margins = errors * stats.t.isf(ERROR_RATE / 2 / causes, fit.df_resid)
    tangled = numpy.abs(linalg.null_space(design.T @ design, rcond=1e-10)) > 1e-6
    # Rounding must not make a perfect fit's zero effect look like a loss.
    return fit.params.round(9), numpy.where(tangled.any(axis=1), numpy.nan, margins)
