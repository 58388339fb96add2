"""The analyst's page. Its overview is plain HTML; the script opens what lies behind each figure."""

import base64
import io
import math
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from absa_tf.bulk.spreadsheets import write_delimited
from absa_tf.reporting.counting.changes import Change, Share, find_changes
from absa_tf.reporting.counting.facts import BLANK, cell
from absa_tf.reporting.counting.rankings import Group, Subject, rank_groups, rank_subjects, trends
from absa_tf.reporting.counting.scale import Side
from absa_tf.reporting.counting.tables import aspect_rows
from absa_tf.reporting.counting.tallies import Tallies, common_errors
from absa_tf.reporting.drawing import templates
from absa_tf.reporting.drawing.excerpts import Excerpt, excerpt
from absa_tf.reporting.drawing.page_data import packed_counts, packed_quotes
from absa_tf.reporting.drawing.quotes import typical_mentions
from absa_tf.reporting.options import ReportOptions

MAX_PAGE_BYTES = 9_500_000
MAX_GROUPS = 300
MAX_DOWNLOAD_ROWS = 1_000
_MIN_QUOTE_BYTES = 2_000_000
_RANKED_ASPECTS = 10
_RANKED_TOPICS = 30
_QUOTES = 2
_SPARK_COLUMNS = 9


class Quote(NamedTuple):
    excerpt: Excerpt
    facts: list[str]


class Ranking(NamedTuple):
    """The top of one side, out of `total` subjects, with quotes for each of them by name."""

    side: Side
    top: list[Subject]
    catch_alls: list[Subject]
    total: int
    quotes: dict[str, list[Quote]]


class Breakdown(NamedTuple):
    """The groups of a `--by` column that the overview lists, out of `total`."""

    field: str
    column: str
    groups: list[Group]
    total: int
    sparks: dict[str, list[Share]]


def write_report_page(
    path: Path,
    tallies: Tallies,
    options: ReportOptions,
    topics: Iterable[str] = (),
    max_bytes: int = MAX_PAGE_BYTES,
) -> None:
    table = io.BytesIO()
    write_delimited(table, islice(aspect_rows(tallies), MAX_DOWNLOAD_ROWS + 1))
    changes = find_changes(tallies)
    context: dict[str, Any] = {
        "title": options.title,
        "options": options,
        "tallies": tallies,
        "errors": common_errors(tallies.failed),
        "rankings": [_ranking(tallies, side) for side in tallies.ranked_sides],
        "absent": [name for name in topics if (name,) not in tallies.count("topic")],
        "changes": changes,
        "breakdowns": [_breakdown(tallies, field, changes) for field in tallies.groups],
        "trends": {side.name: trends(tallies, side.name)[()] for side in tallies.ranked_sides},
        "csv": base64.b64encode(table.getvalue()).decode(),
        "csv_rows": MAX_DOWNLOAD_ROWS,
        "counts": packed_counts(tallies),
    }
    bare = templates.render("report.html", quotes="", quoted=0, **context)
    room = max(max_bytes - len(bare), min(_MIN_QUOTE_BYTES, max_bytes // 4))
    quotes, quoted = packed_quotes(tallies, room)
    templates.write(path, "report.html", quotes=quotes, quoted=quoted, **context)


def _ranking(tallies: Tallies, side: Side) -> Ranking:
    subjects = rank_subjects(tallies, side.name)
    ranked = [subject for subject in subjects if subject.rank]
    top = ranked[: _RANKED_TOPICS if tallies.subject == "topic" else _RANKED_ASPECTS]
    catch_alls = subjects[len(ranked) :]
    typical = typical_mentions(tallies, side.name, top + catch_alls, _QUOTES)
    quotes = {name: [_quote(tallies, at) for at in chosen] for name, chosen in typical.items()}
    return Ranking(side, top, catch_alls, len(ranked), quotes)


def _quote(tallies: Tallies, at: int) -> Quote:
    index, mention = tallies.mention_fields["review"][at], tallies.mentions[at]
    review = tallies.reviews[index]
    groups = [tallies.review_fields[field][index] for field in tallies.groups]
    date = cell(review, tallies.date_column) if tallies.date_column else ""
    facts = [f"row {review.number:,}", mention.column, *groups, date]
    shown = [fact for fact in facts if fact not in ("", BLANK)]
    return Quote(excerpt(review.texts[mention.column], mention.marks), shown)


def _breakdown(tallies: Tallies, field: str, changes: list[Change]) -> Breakdown:
    groups = rank_groups(tallies, field)
    changed = {change.group for change in changes if change.field == field}
    shown = [one for at, one in enumerate(groups) if at < MAX_GROUPS or one.name in changed]
    shares = trends(tallies, tallies.sides[0].name, field)
    periods = tallies.timeline.names if tallies.timeline else []
    sparks = {group.name: _pooled(shares[group.name,], periods) for group in shown}
    return Breakdown(field, tallies.groups[field], shown, len(groups), sparks)


def _pooled(shares: dict[str, Share], periods: list[str]) -> list[Share]:
    """Neighbouring periods together, because one group's reviews in one period are few."""
    step = max(math.ceil(len(periods) / _SPARK_COLUMNS), 1)
    listed = [shares.get(period, Share(0, 0)) for period in periods]
    runs = (listed[at : at + step] for at in range(0, len(listed), step))
    return [Share(sum(one.part for one in run), sum(one.whole for one in run)) for run in runs]
