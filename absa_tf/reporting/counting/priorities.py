"""What to fix first."""

from collections.abc import Sequence
from typing import NamedTuple

from absa_tf.reporting.counting.drivers import Driver
from absa_tf.reporting.counting.rankings import Subject
from absa_tf.reporting.counting.scale import COMPLAINTS, PRAISE
from absa_tf.reporting.counting.tallies import Tallies


class Priority(NamedTuple):
    """A subject's complaints, their effect on the rating if it is known, and who praises it."""

    subject: Subject
    driver: Driver | None
    praising: int

    @property
    def cost(self) -> float:
        """The points that it takes off the mean rating, or 0 unless that is beyond chance."""
        return max(-self.driver.impact, 0) if self.driver and self.driver.is_clear else 0

    @property
    def one_sidedness(self) -> float:
        """The share of complaints among its complaints and praise."""
        return self.subject.share.part / (self.subject.share.part + self.praising)


def rank_priorities(
    tallies: Tallies, complaints: Sequence[Subject], drivers: Sequence[Driver]
) -> list[Priority]:
    """Those with a clear cost by that cost, and then the others by how many reviews complain."""
    effects = {one.subject: one for one in drivers if one.side == COMPLAINTS}
    counts = tallies.count("side", tallies.subject)
    priorities = [
        Priority(one, effects.get(one.name), counts[PRAISE, one.name].reviews)
        for one in complaints
        if one.rank
    ]
    return sorted(priorities, key=lambda one: -one.cost)
