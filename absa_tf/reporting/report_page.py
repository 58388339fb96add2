"""The analyst's page, and its table of aspects as CSV."""

import base64
import io
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from markupsafe import Markup

from absa_tf.bulk.spreadsheets import write_delimited, write_table
from absa_tf.records import AspectPrediction
from absa_tf.reporting import templates
from absa_tf.reporting.excerpts import excerpt
from absa_tf.reporting.quotes import pick_quotes
from absa_tf.reporting.reviews import Review
from absa_tf.reporting.scale import rankings
from absa_tf.reporting.tallies import Summary

MAX_PAGE_BYTES = 9_500_000
MAX_ASPECTS = 1_000
_ASPECTS_WITH_CHARTS = 100
_BYTES_FOR_NOTES = 100_000


def write_report_page(
    path: Path,
    summary: Summary,
    reviews: Iterable[Review],
    *,
    title: str,
    max_bytes: int = MAX_PAGE_BYTES,
) -> None:
    """Write one self-contained page. `reviews` are those that `summary` counted, read again."""
    shown = dict(islice(summary.whole.aspects.items(), MAX_ASPECTS))
    table = io.BytesIO()
    write_delimited(table, islice(_summary_rows(summary), MAX_ASPECTS + 1))
    context = {
        "title": title,
        "summary": summary,
        "labels": summary.labels,
        "aspects": shown,
        "numbers": {name: number for number, name in enumerate(shown)},
        "charted": _ASPECTS_WITH_CHARTS,
        "spellings": _spellings(summary),
        "rankings": rankings(summary.labels),
        "csv": base64.b64encode(table.getvalue()).decode(),
    }
    bare = templates.render("report.html", quotes={}, quoted=0, **context)
    room = max_bytes - len(bare) - _BYTES_FOR_NOTES
    quotes = pick_quotes(reviews, shown, summary.names, _quote_renderer(summary), room)
    quoted = sum(map(len, quotes.values()))
    templates.write(path, "report.html", quotes=quotes, quoted=quoted, **context)


def write_summary_table(path: Path, summary: Summary) -> None:
    """Write a row for every aspect, however rare."""
    write_table(path, lambda: _summary_rows(summary))


def _summary_rows(summary: Summary) -> Iterator[list[Any]]:
    labels = [label.name for label in summary.labels]
    spellings = _spellings(summary)
    yield ["rank", "aspect", "mentions", *labels, *(f"{name}_share" for name in labels), "terms"]
    for rank, (name, split) in enumerate(summary.whole.aspects.items(), 1):
        counts = [split[label] for label in labels]
        shares = [round(count / split.total(), 4) for count in counts]
        yield [rank, name, split.total(), *counts, *shares, "; ".join(spellings[name])]


def _spellings(summary: Summary) -> dict[str, list[str]]:
    spellings = defaultdict(list)
    for term, name in summary.names.items():
        spellings[name].append(term)
    return spellings


def _quote_renderer(summary: Summary) -> Callable[[Review, AspectPrediction], Markup]:
    quote = templates.macro("quote")
    columns = dict.fromkeys(filter(None, [*summary.breakdowns, summary.date_column]))

    def render(review: Review, aspect: AspectPrediction) -> Markup:
        facts = [f"row {review.number:,}", *filter(None, map(review.cell, columns))]
        if aspect.confidence >= 0:  # NaN when the file has none.
            facts.append(f"{aspect.confidence:.0%} sure")
        return quote(excerpt(review.text, aspect), facts)

    return render
