"""A report's figures as tables, for CSV and xlsx. They have every row that the page leaves out."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from absa_tf.bulk.spreadsheets import write_table, write_workbook
from absa_tf.reporting.counting.changes import Share, find_changes
from absa_tf.reporting.counting.rankings import Listed, rank_groups, rank_subjects, trends
from absa_tf.reporting.counting.tallies import Tallies

Rows: TypeAlias = Iterator[list[Any]]

_LISTED = 10
_SHARE = ["reviews", "of_reviews", "share", "share_low", "share_high"]


def aspect_rows(tallies: Tallies) -> Rows:
    """The labels' columns count every mention, and the sides' columns count reviews."""
    labels = [label.name for label in tallies.labels]
    sides = [side.name for side in tallies.sides]
    by_label, by_side = tallies.count("aspect", "label"), tallies.count("aspect", "side")
    terms: dict[str, dict[str, None]] = defaultdict(dict)
    for aspect, mention in zip(tallies.mention_fields["aspect"], tallies.mentions, strict=True):
        terms[aspect][mention.term] = None
    header = ["rank", "aspect", "mentions", *labels, *(f"{name}_share" for name in labels), "terms"]
    yield [*header, "reviews", *(f"{name}_reviews" for name in sides)]
    for rank, ((name,), count) in enumerate(tallies.count("aspect").items(), 1):
        mentions = [by_label[name, label].mentions for label in labels]
        shares = [round(part / count.mentions, 4) for part in mentions]
        row = [rank, name, count.mentions, *mentions, *shares, "; ".join(terms[name])]
        yield [*row, count.reviews, *(by_side[name, side].reviews for side in sides)]


def _ranking_rows(tallies: Tallies) -> Rows:
    yield ["side", "rank", tallies.subject, *_SHARE, "mentions", "phrases", "terms"]
    for side in tallies.ranked_sides:
        for one in rank_subjects(tallies, side.name):
            lists = map(_in_a_cell, (one.phrases, one.terms))
            yield [side.name, one.rank, one.name, *_figures(one.share), one.mentions, *lists]


def _phrase_rows(tallies: Tallies) -> Rows:
    yield ["side", tallies.subject, "phrase", "reviews", "mentions"]
    for side in tallies.ranked_sides:
        for one in rank_subjects(tallies, side.name):
            yield from ([side.name, one.name, phrase, *count] for phrase, count in one.phrases)


def _group_rows(tallies: Tallies) -> Rows:
    """A group's row with no subject counts its reviews on that side, whatever they judge."""
    yield ["column", "group", "side", tallies.subject, *_SHARE, "mentions"]
    for field, column in tallies.groups.items():
        totals = tallies.count(field, "side")
        subjects = tallies.within(field, "side", tallies.subject)
        for group in rank_groups(tallies, field):
            for key in [(group.name, side.name) for side in tallies.ranked_sides]:
                for name, count in [(None, totals[key]), *subjects[key]]:
                    share = Share(count.reviews, group.reviews)
                    yield [column, *key, name, *_figures(share), count.mentions]


def _trend_rows(tallies: Tallies) -> Rows:
    """Of all reviews, of each group and of each subject."""
    yield ["column", "group", "side", tallies.subject, "period", *_SHARE]
    sizes = tallies.sizes("period")
    for side in (side.name for side in tallies.ranked_sides):
        for field, column in {"": None, **tallies.groups}.items():
            for group, shares in trends(tallies, side, *filter(None, [field])).items():
                for period, share in shares.items():
                    yield [column, "".join(group) or None, side, None, period, *_figures(share)]
        periods = tallies.within("side", tallies.subject, "period")
        for name, _ in tallies.within("side", tallies.subject)[side,]:
            for period, count in sorted(periods[side, name]):
                share = Share(count.reviews, sizes[period,])
                yield [None, None, side, name, period, *_figures(share)]


def _change_rows(tallies: Tallies) -> Rows:
    shares = [prefix + name for prefix in ("", "baseline_") for name in _SHARE]
    yield ["column", "group", tallies.subject, "since", *shares, "p_value"]
    for one in find_changes(tallies):
        names = [tallies.groups.get(one.field), one.group, one.subject, one.since]
        yield [*names, *_figures(one.share), *_figures(one.baseline), one.p_value]


_TABLES: dict[str, Callable[[Tallies], Rows]] = {
    "rankings": _ranking_rows,
    "phrases": _phrase_rows,
    "aspects": aspect_rows,
    "groups": _group_rows,
    "trends": _trend_rows,
    "changes": _change_rows,
}


def table_files(path: Path) -> list[Path]:
    """What `write_tables` writes: one workbook, or tables-rankings.csv and so on for tables.csv."""
    if path.suffix.lower() == ".xlsx":
        return [path]
    return [path.with_name(f"{path.stem}-{name}{path.suffix}") for name in _TABLES]


def write_tables(path: Path, tallies: Tallies) -> None:
    if path.suffix.lower() == ".xlsx":
        write_workbook(path, {name: rows(tallies) for name, rows in _TABLES.items()})
        return
    for file, rows in zip(table_files(path), _TABLES.values(), strict=True):
        write_table(file, partial(rows, tallies))


def _figures(share: Share) -> list[float]:
    return [*share, *(round(value, 4) for value in (share.rate, *share.interval))]


def _in_a_cell(listed: Listed) -> str:
    return "; ".join(f"{name} ({count.reviews})" for name, count in listed[:_LISTED])
