"""A report's figures as tables. They have every row that the page leaves out."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from absa_tf.reporting.counting.figures import Figures
from absa_tf.reporting.counting.rankings import (
    Listed,
    mean_ratings,
    rank_groups,
    trends,
)
from absa_tf.reporting.counting.shares import Share

Rows: TypeAlias = Iterator[list[Any]]

UNEXPLAINED = "(unexplained)"
_LISTED = 10
_SHARE = ["reviews", "of_reviews", "share", "share_low", "share_high"]


def aspect_rows(figures: Figures) -> Rows:
    """The labels' columns count every mention, and the sides' columns count reviews."""
    tallies = figures.tallies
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


def _ranking_rows(figures: Figures) -> Rows:
    tallies = figures.tallies
    yield ["side", "rank", tallies.subject, *_SHARE, "mentions", "phrases", "terms", "found"]
    for side in tallies.ranked_sides:
        for one in figures.rankings[side.name]:
            lists = map(_in_a_cell, (one.phrases, one.terms))
            row = [side.name, one.rank, one.name, *_share_cells(one.share), one.mentions]
            yield [*row, *lists, one.name in tallies.found_themes]


def _phrase_rows(figures: Figures) -> Rows:
    tallies = figures.tallies
    yield ["side", tallies.subject, "phrase", "reviews", "mentions"]
    for side in tallies.ranked_sides:
        for one in figures.rankings[side.name]:
            yield from ([side.name, one.name, phrase, *count] for phrase, count in one.phrases)


def _group_rows(figures: Figures) -> Rows:
    """A group's row with no subject counts its reviews on that side, whatever they judge."""
    tallies = figures.tallies
    yield ["column", "group", "side", tallies.subject, *_SHARE, "mentions", "mean_rating"]
    for field, column in tallies.groups.items():
        means = mean_ratings(tallies, field)
        totals = tallies.count(field, "side")
        subjects = tallies.within(field, "side", tallies.subject)
        for group in rank_groups(tallies, field):
            for key in [(group.name, side.name) for side in tallies.ranked_sides]:
                for name, count in [(None, totals[key]), *subjects[key]]:
                    share = Share(count.reviews, group.reviews)
                    mean = None if name else _rounded_mean(means, group.name)
                    yield [column, *key, name, *_share_cells(share), count.mentions, mean]


def _trend_rows(figures: Figures) -> Rows:
    """Of all reviews, of each group and of each subject."""
    tallies = figures.tallies
    yield ["column", "group", "side", tallies.subject, "period", *_SHARE, "mean_rating"]
    sizes, means = tallies.sizes("period"), mean_ratings(tallies, "period")
    for side in (side.name for side in tallies.ranked_sides):
        for field, column in {"": None, **tallies.groups}.items():
            for group, shares in trends(tallies, side, *filter(None, [field])).items():
                for period, share in shares.items():
                    row = [column, "".join(group) or None, side, None, period, *_share_cells(share)]
                    yield [*row, None if field else _rounded_mean(means, period)]
        periods = tallies.within("side", tallies.subject, "period")
        for name, _ in tallies.within("side", tallies.subject)[side,]:
            for period, count in sorted(periods[side, name]):
                share = Share(count.reviews, sizes[period,])
                yield [None, None, side, name, period, *_share_cells(share), None]


def _change_rows(figures: Figures) -> Rows:
    tallies = figures.tallies
    shares = [prefix + name for prefix in ("", "baseline_") for name in _SHARE]
    yield ["column", "group", tallies.subject, "since", *shares, "p_value", "until"]
    for one in figures.changes:
        since, until = (one.stretch.since, one.stretch.until) if one.stretch else ("", "")
        names = [tallies.groups.get(one.field), one.group, one.subject, since]
        yield [*names, *_share_cells(one.share), *_share_cells(one.baseline), one.p_value, until]


def _priority_rows(figures: Figures) -> Rows:
    yield ["rank", "topic", *_SHARE, "cost", "praise_reviews", "reasons"]
    for rank, one in enumerate(figures.priorities, 1):
        subject, cost = one.subject, _rounded(one.cost)[0] or None
        yield [
            rank,
            subject.name,
            *_share_cells(subject.share),
            cost,
            one.praising,
            _in_a_cell(subject.reasons),
        ]


def _reason_rows(figures: Figures) -> Rows:
    tallies = figures.tallies
    yield ["side", "topic", "reason", "reviews", "mentions", "phrases"]
    phrases = tallies.within("side", tallies.subject, "reason", "phrase")
    for side, subjects in figures.rankings.items():
        for one in subjects:
            for name, count in one.reasons:
                yield [side, one.name, name, *count, _in_a_cell(phrases[side, one.name, name])]


def _request_rows(figures: Figures) -> Rows:
    yield ["side", "topic", "request", "reviews", "mentions", "phrases"]
    phrases = figures.tallies.within(figures.tallies.subject, "request", "phrase")
    for subject, name, side, *counts in figures.requests:
        yield [side, subject, name, *counts, _in_a_cell(phrases[subject, name])]


def _driver_rows(figures: Figures) -> Rows:
    effects = ["effect", "effect_low", "effect_high", "impact"]
    yield ["topic", "side", "reviews", "of_reviews", *effects, "p_value"]
    for one in figures.drivers:
        points = _rounded(one.effect, one.low, one.high, one.impact)
        yield [one.subject, one.side, one.reviews, one.rated_reviews, *points, one.p_value]


def _comparison_rows(figures: Figures) -> Rows:
    """With ratings, the contributions add up to the change of the mean."""
    shares = [f"{name}_{when}" for when in ("before", "after") for name in _SHARE[:3]]
    header = [
        "topic",
        "side",
        *shares,
        "effect",
        "contribution_low",
        "contribution_high",
        "contribution",
    ]
    yield header
    if not (comparison := figures.comparison):
        return
    for one in comparison.shifts:
        row: list[Any] = [
            one.subject,
            one.side,
            *_share_cells(one.before)[:3],
            *_share_cells(one.after)[:3],
        ]
        if one.driver:
            part = one.contribution
            row += _rounded(one.driver.effect, part - one.reach, part + one.reach, part)
        yield row + [None] * (len(header) - len(row))
    if comparison.means:
        yield [UNEXPLAINED, *[None] * (len(header) - 2), *_rounded(comparison.unexplained)]


TABLES: dict[str, Callable[[Figures], Rows]] = {
    "rankings": _ranking_rows,
    "phrases": _phrase_rows,
    "aspects": aspect_rows,
    "groups": _group_rows,
    "trends": _trend_rows,
    "changes": _change_rows,
    "priorities": _priority_rows,
    "reasons": _reason_rows,
    "requests": _request_rows,
    "drivers": _driver_rows,
    "comparison": _comparison_rows,
}


def _share_cells(share: Share) -> list[float]:
    return [*share, *_rounded(share.rate, *share.interval)]


def _rounded(*values: float) -> list[float]:
    return [round(value, 4) for value in values]


def _rounded_mean(means: dict[str, float], name: str) -> float | None:
    return round(means[name], 4) if name in means else None


def _in_a_cell(listed: Listed) -> str:
    return "; ".join(f"{name} ({count.reviews})" for name, count in listed[:_LISTED])
