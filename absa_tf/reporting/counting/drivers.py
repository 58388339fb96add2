"""What each subject's complaints and praise do to the rating, other subjects being equal."""

import warnings
from typing import NamedTuple

import numpy as np

from absa_tf.reporting.counting.scale import COMPLAINTS, PRAISE
from absa_tf.reporting.counting.tallies import OTHER, Tallies

FEWEST_REVIEWS = 10
"""With a subject, and for each effect that is estimated. Fewer would give only noise."""
FALSE_DISCOVERY_RATE = 0.05
_MOST_EFFECTS = 100
_TOLERANCE = 1e-8


class Driver(NamedTuple):
    """`effect` is in the rating's points, with a 95% interval. `reviews` counts the rated ones."""

    subject: str
    side: str
    reviews: int
    rated_reviews: int
    effect: float
    low: float
    high: float
    p_value: float

    @property
    def impact(self) -> float:
        """What it does to the mean rating."""
        return self.effect * self.reviews / self.rated_reviews

    @property
    def is_clear(self) -> bool:
        return self.p_value < FALSE_DISCOVERY_RATE


def find_drivers(tallies: Tallies) -> list[Driver]:
    """From one linear regression over the rated reviews. The most harmful come first."""
    is_rated = ~np.isnan(tallies.rating_of)
    ratings = tallies.rating_of[is_rated]
    estimated, controls = _predictors(tallies, is_rated)
    if not estimated or np.ptp(ratings) == 0:
        return []
    from scipy.stats import false_discovery_control, t  # Slow to import.
    from statsmodels.regression.linear_model import OLS

    design = np.column_stack([*estimated.values(), *controls, np.ones(len(ratings))])
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*rank-deficient")  # `_is_separable` sees to that.
        fit = OLS(ratings, design).fit()
    # Ratings pile up at the ends of the scale, so the errors are robust ones. Those can be too
    # small for a few reviews that happen to agree, and then the classical ones are wider.
    with np.errstate(divide="ignore", invalid="ignore"):
        robust = np.nan_to_num(fit.HC3_se, nan=0, posinf=0)
    errors = np.maximum(np.maximum(robust, fit.bse), _TOLERANCE)
    chances = 2 * t.sf(np.abs(fit.params / errors), fit.df_resid)
    reaches = t.ppf(0.975, fit.df_resid) * errors
    kept = np.flatnonzero(_is_separable(design)[: len(estimated)])
    keys = list(estimated)
    drivers = [
        Driver(
            *keys[at],
            reviews=int(design[:, at].sum()),
            rated_reviews=len(ratings),
            effect=float(fit.params[at]),
            low=float(fit.params[at] - reaches[at]),
            high=float(fit.params[at] + reaches[at]),
            p_value=float(chance),
        )
        for at, chance in zip(kept, false_discovery_control(chances[kept]), strict=True)
    ]
    return sorted(drivers, key=lambda one: one.impact)


def _predictors(
    tallies: Tallies, is_rated: np.ndarray
) -> tuple[dict[tuple[str, str], np.ndarray], list[np.ndarray]]:
    """Who has each common subject and side, and for each side who has any of the rare ones.

    A verdict on the whole restates the rating, and would take the credit from its causes.
    """
    most = min(_MOST_EFFECTS, is_rated.sum() // FEWEST_REVIEWS)
    estimated: dict[tuple[str, str], np.ndarray] = {}
    rare: dict[str, set[str]] = {COMPLAINTS: {OTHER}, PRAISE: {OTHER}}
    for (side, name), count in tallies.count("side", tallies.subject).items():
        if side not in rare or name in tallies.catch_alls:
            continue
        if len(estimated) < most and count.reviews >= FEWEST_REVIEWS:
            has = tallies.having(side, [name])[is_rated]
            if _varies(has):
                estimated[name, side] = has
                continue
        rare[side].add(name)
    controls = [tallies.having(side, names)[is_rated] for side, names in rare.items()]
    return estimated, list(filter(_varies, controls))


def _varies(has: np.ndarray) -> bool:
    return FEWEST_REVIEWS <= has.sum() <= len(has) - FEWEST_REVIEWS


def _is_separable(design: np.ndarray) -> np.ndarray:
    """False for a column that others add up to, such as one of two that always go together."""
    values, vectors = np.linalg.eigh(design.T @ design)
    return np.all(np.abs(vectors[:, values < _TOLERANCE * values[-1]]) < 1e-6, axis=1)
