"""The analyst's page. Its overview is plain HTML; the script opens what lies behind each figure."""

import base64
import io
import math
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from absa_tf.bulk.spreadsheets import write_delimited
from absa_tf.reporting.counting.changes import Change
from absa_tf.reporting.counting.facts import BLANK
from absa_tf.reporting.counting.figures import Figures
from absa_tf.reporting.counting.rankings import (
    Group,
    Subject,
    mean_ratings,
    rank_groups,
    trends,
)
from absa_tf.reporting.counting.scale import COMPLAINTS, Side
from absa_tf.reporting.counting.shares import Share
from absa_tf.reporting.counting.tables import aspect_rows
from absa_tf.reporting.counting.tallies import Tallies, common_errors
from absa_tf.reporting.drawing import templates
from absa_tf.reporting.drawing.excerpts import Excerpt, excerpt
from absa_tf.reporting.drawing.page_data import packed_counts, packed_quotes
from absa_tf.reporting.drawing.plot import plot_priorities
from absa_tf.reporting.drawing.quotes import typical_mentions
from absa_tf.reporting.options import ReportOptions

MAX_PAGE_BYTES = 9_500_000
MAX_GROUPS = 300
MAX_DOWNLOAD_ROWS = 1_000
_MIN_QUOTE_BYTES = 2_000_000
_RANKED_ASPECTS = 10
_RANKED_TOPICS = 30
_PRIORITIES = 5
_EXPLAINED = 10
_REASONS = 6
_REQUESTS = 30
_QUOTES = 2
_SPARK_COLUMNS = 12


class Quote(NamedTuple):
    excerpt: Excerpt
    facts: list[str]


class Ranking(NamedTuple):
    """The top of one side, out of `total` subjects, and those `explained` with quotes."""

    side: Side
    top: list[Subject]
    catch_alls: list[Subject]
    total: int
    explained: list[Subject]
    quotes: dict[str, list[Quote]]


class Breakdown(NamedTuple):
    """The groups of a `--by` column that the overview lists, out of `total`."""

    field: str
    column: str
    groups: list[Group]
    total: int
    sparks: dict[str, list[Share]]
    ratings: dict[str, float]


def write_report_page(
    path: Path,
    figures: Figures,
    options: ReportOptions,
    topics: Iterable[str] = (),
    max_bytes: int = MAX_PAGE_BYTES,
) -> None:
    tallies = figures.tallies
    table = io.BytesIO()
    write_delimited(table, islice(aspect_rows(figures), MAX_DOWNLOAD_ROWS + 1))
    rankings = [_ranking(figures, side) for side in tallies.ranked_sides]
    requests = figures.requests[:_REQUESTS]
    explained = [one for ranking in rankings for one in ranking.explained]
    linked = {name for one in explained for name, _ in one.reasons[:_REASONS]}
    context: dict[str, Any] = {
        "title": options.title,
        "options": options,
        "figures": figures,
        "tallies": tallies,
        "errors": common_errors(tallies.failed),
        "priorities": figures.priorities[:_PRIORITIES],
        "plot": plot_priorities(figures.priorities, _PRIORITIES),
        "rankings": rankings,
        "requests": requests,
        "reasons_each": _REASONS,
        "absent": [name for name in topics if (name,) not in tallies.count("topic")],
        "changes": figures.changes,
        "breakdowns": [_breakdown(tallies, field, figures.changes) for field in tallies.groups],
        "trends": {side.name: trends(tallies, side.name)[()] for side in tallies.ranked_sides},
        "subject_sparks": _subject_sparks(figures),
        "period_ratings": mean_ratings(tallies, "period"),
        "silent": int(tallies.has_no_finding.sum()),
        "silent_and_low": int((tallies.has_no_finding & tallies.is_low_rated).sum()),
        "csv": base64.b64encode(table.getvalue()).decode(),
        "csv_rows": MAX_DOWNLOAD_ROWS,
        "counts": packed_counts(tallies, linked | {one.name for one in requests}),
    }
    bare = templates.render("report.html", quotes="", quoted=0, **context)
    room = max(max_bytes - len(bare), min(_MIN_QUOTE_BYTES, max_bytes // 4))
    quotes, quoted = packed_quotes(tallies, room)
    templates.write(path, "report.html", quotes=quotes, quoted=quoted, **context)


def _ranking(figures: Figures, side: Side) -> Ranking:
    tallies, subjects = figures.tallies, figures.rankings[side.name]
    ranked = [subject for subject in subjects if subject.rank]
    top = ranked[: _RANKED_TOPICS if tallies.subject == "topic" else _RANKED_ASPECTS]
    catch_alls = subjects[len(ranked) :]
    leading = [one.subject for one in figures.priorities] if side.name == COMPLAINTS else top
    explained = leading[:_EXPLAINED] + catch_alls
    typical = typical_mentions(tallies, side.name, explained, _QUOTES)
    quotes = {name: [_quote(tallies, at) for at in chosen] for name, chosen in typical.items()}
    return Ranking(side, top, catch_alls, len(ranked), explained, quotes)


def _quote(tallies: Tallies, at: int) -> Quote:
    index, mention = tallies.mention_fields["review"][at], tallies.mentions[at]
    review = tallies.reviews[index]
    groups = [tallies.review_fields[field][index] for field in tallies.groups]
    rating = tallies.ratings.by_row[index] if tallies.ratings else None
    rated = "" if rating is None else f"rated {rating:g}"
    facts = [rated, *groups, str(tallies.dates.days[index] or ""), mention.column, review.place]
    shown = [fact for fact in facts if fact not in ("", BLANK)]
    return Quote(excerpt(review.texts[mention.column], mention.marks), shown)


def _breakdown(tallies: Tallies, field: str, changes: list[Change]) -> Breakdown:
    groups = rank_groups(tallies, field)
    changed = {change.group for change in changes if change.field == field}
    shown = [one for at, one in enumerate(groups) if at < MAX_GROUPS or one.name in changed]
    shares = trends(tallies, tallies.sides[0].name, field)
    periods = tallies.timeline.names if tallies.timeline else []
    sparks = {group.name: _pooled(shares[group.name,], periods) for group in shown}
    return Breakdown(
        field, tallies.groups[field], shown, len(groups), sparks, mean_ratings(tallies, field)
    )


def _subject_sparks(figures: Figures) -> dict[str, list[Share]]:
    """The trend of the complaints that come first."""
    tallies = figures.tallies
    periods = tallies.timeline.names if tallies.timeline else []
    counts, sizes = tallies.count("side", tallies.subject, "period"), tallies.sizes("period")

    def shares(name: str) -> dict[str, Share]:
        return {one: Share(counts[COMPLAINTS, name, one].reviews, sizes[one,]) for one in periods}

    names = [one.subject.name for one in figures.priorities[:_PRIORITIES]]
    return {name: _pooled(shares(name), periods) for name in names}


def _pooled(shares: dict[str, Share], periods: list[str]) -> list[Share]:
    """Neighbouring periods together, because one group's reviews in one period are few."""
    step = max(math.ceil(len(periods) / _SPARK_COLUMNS), 1)
    listed = [shares.get(period, Share(0, 0)) for period in periods]
    runs = (listed[at : at + step] for at in range(0, len(listed), step))
    return [Share(sum(one.part for one in run), sum(one.whole for one in run)) for run in runs]
