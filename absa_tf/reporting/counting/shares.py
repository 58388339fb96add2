"""A share of reviews, and how far chance could move it."""

import math
from typing import NamedTuple

Z_95 = 1.96


class Share(NamedTuple):
    """Some reviews, out of a number of them."""

    part: int
    whole: int

    @property
    def rate(self) -> float:
        return self.part / self.whole if self.whole else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        part, whole = self
        middle = part + Z_95**2 / 2
        reach = Z_95 * math.sqrt(part * (1 - self.rate) + Z_95**2 / 4)
        return max(middle - reach, 0) / (whole + Z_95**2), min(
            (middle + reach) / (whole + Z_95**2), 1
        )
