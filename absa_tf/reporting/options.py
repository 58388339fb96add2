"""What a user can choose about a report."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from absa_tf.errors import InputError


@dataclass(frozen=True)
class ReportOptions:
    """The options of `absa-tf report`, under the same names.

    Attributes:
        by: Columns to break the reviews down by.
        date_column: The column for trends. Without it, one is found by its cells; "" for none.
        date_format: A `strptime` format, for dates that leave the order of day and month open.
        synonyms: A file of lines such as `staff, waiter, waitress`.
        grouping: Whether plurals and near-synonyms count as one aspect.
        neutral: Whether neutral mentions are ranked too.
        min_confidence: Answers less sure than this are left out of the rankings.
        title: The page's heading.
        csv: Where to write the table of every aspect.
        tables: Where to write every table: a workbook, or a name for one file a table.
        rating_column: The column of ratings. One with a usual name is found without it.
        compare: Two periods, such as ("2024-Q1", "2024-Q2"), whose difference is explained.
        keep_duplicates: Whether a review counts as often as the predictions have it.
        save_topics: Where to write the topics and the found themes, as a topics file.
    """

    by: Sequence[str] = ()
    date_column: str | None = None
    date_format: str | None = None
    synonyms: str | Path | None = None
    grouping: bool = True
    neutral: bool = False
    min_confidence: float = 0.6
    title: str = "What customers say"
    csv: str | Path | None = None
    tables: str | Path | None = None
    rating_column: str | None = None
    compare: Sequence[str] | None = None
    keep_duplicates: bool = False
    save_topics: str | Path | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.min_confidence <= 1:
            raise InputError(f"--min-confidence is from 0 to 1; got {self.min_confidence}")

    @property
    def groups(self) -> list[str]:
        return [self.by] if isinstance(self.by, str) else list(dict.fromkeys(self.by))

    def check_columns(self, columns: Sequence[str]) -> None:
        present = {column.strip().casefold() for column in columns}
        for column in filter(None, [*self.groups, self.date_column, self.rating_column]):
            if column.strip().casefold() not in present:
                raise InputError(
                    f"the reviews have no column {column!r}; "
                    f"besides the text they have: {', '.join(columns) or 'none'}"
                )
