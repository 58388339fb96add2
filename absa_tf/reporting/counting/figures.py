"""Every statistic of a report, worked out once for the page, the sheets and Python."""

from functools import cached_property

from absa_tf.reporting.counting.changes import Change, find_changes
from absa_tf.reporting.counting.comparison import compare
from absa_tf.reporting.counting.drivers import find_drivers
from absa_tf.reporting.counting.priorities import Priority, rank_priorities
from absa_tf.reporting.counting.rankings import Request, Subject, rank_requests, rank_subjects
from absa_tf.reporting.counting.scale import COMPLAINTS
from absa_tf.reporting.counting.tallies import Tallies
from absa_tf.reporting.reading.compared_periods import Period


class Figures:
    def __init__(self, tallies: Tallies, compared: tuple[Period, Period] | None = None) -> None:
        self.tallies = tallies
        self.drivers = find_drivers(tallies)
        self.comparison = compare(tallies, compared, self.drivers) if compared else None

    @cached_property
    def rankings(self) -> dict[str, list[Subject]]:
        """By the name of each ranked side."""
        return {
            side.name: rank_subjects(self.tallies, side.name) for side in self.tallies.ranked_sides
        }

    @cached_property
    def priorities(self) -> list[Priority]:
        return rank_priorities(self.tallies, self.rankings.get(COMPLAINTS, []), self.drivers)

    @cached_property
    def requests(self) -> list[Request]:
        return rank_requests(self.tallies)

    @cached_property
    def changes(self) -> list[Change]:
        return find_changes(self.tallies)
