"""Giving each finding its topic and its reason, in a report and in the stored predictions alike."""

import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from absa_tf.data.topics import Topics
from absa_tf.errors import InputError
from absa_tf.inference.layout import Record, findings, input_columns
from absa_tf.records import Analyzer
from absa_tf.reporting.reading.feedback import Feedback
from absa_tf.reporting.reading.reviews import Mention, Review
from absa_tf.themes import THEME_FLOOR, Embed, Filing, Finding, file_findings

_MENTION_FIELDS = ("topic", "found_theme", "reason")

logger = logging.getLogger(__name__)


class Filer(NamedTuple):
    """How to file. With `keeps_topics`, the findings already have the user's `topics`.

    A model that reads a whole review files better than one that sees only a phrase.
    """

    embed: Embed
    topics: Topics = {}
    finds_themes: bool = True
    keeps_topics: bool = False
    topic_floor: float = THEME_FLOOR

    def file(self, feedback: Feedback) -> "FiledFindings":
        if self.keeps_topics and not feedback.has_topics:  # Another model predicted them.
            return self._replace(keeps_topics=False).file(feedback)
        counts = Counter(self._findings(feedback.reviews))
        # A duplicate adds no weight, but the stored predictions need its findings filed too.
        counts.update(set(self._findings(feedback.duplicates)) - counts.keys())
        logger.info(f"grouping {len(counts):,} different findings by their meaning")
        anew = None if self.keeps_topics else self.topics or None
        filing = file_findings(
            counts, self.embed, anew, themes=self.finds_themes, topic_floor=self.topic_floor
        )
        return FiledFindings(self, filing)

    def finding(self, mention: Mention) -> Finding:
        topic = mention.topic if self.keeps_topics else ""
        return Finding(mention.term, mention.phrase, mention.label, mention.is_request, topic)

    def _findings(self, reviews: Iterable[Review]) -> Iterable[Finding]:
        return (self.finding(mention) for review in reviews for mention in review.mentions)


def choose_filer(
    model: Analyzer, topics: Topics, finds_themes: bool, keeps_topics: bool
) -> Filer | None:
    """None if there is nothing to file, or the model cannot."""
    if not (topics or finds_themes or keeps_topics):
        return None
    if model.embeds:
        return Filer(model.embed, topics, finds_themes, keeps_topics, model.topic_floor)
    cause = "this model did not learn topics, as reviews-small did"
    if topics and not keeps_topics:
        raise InputError(f"{cause}, so it cannot file stored predictions; choose another --model")
    if finds_themes:
        logger.info(f"no themes: {cause}" + ", so aspects are ranked" * (not keeps_topics))
    return None


@dataclass
class FiledFindings:
    """Beside the user's topics, a theme goes in `found_theme`, so that `topic` stays theirs."""

    filer: Filer
    filing: Filing
    _fields: dict[Finding, dict[str, Any]] = field(default_factory=dict)

    @property
    def has_topics(self) -> bool:
        """False for a file too small to show any theme, whose aspects are then ranked."""
        return bool(self.filer.topics or self.filer.keeps_topics or self.filing.themes)

    @property
    def topics(self) -> Topics:
        """The user's, those that a server gave, and the themes."""
        kept = sorted({finding.topic for finding in self.filing.filed} - {""})
        given = self.filer.topics or {name: [] for name in kept}
        return given | self.filing.themes

    def applied(self, feedback: Feedback) -> Feedback:
        def mention(one: Mention) -> Mention:
            fields = self._fields_of(self.filer.finding(one))
            topic, theme, reason = (fields.get(name) or "" for name in _MENTION_FIELDS)
            return one._replace(topic=topic, found_theme=theme, reason=reason)

        reviews = [
            one._replace(mentions=list(map(mention, one.mentions))) for one in feedback.reviews
        ]
        return feedback._replace(reviews=reviews, has_topics=self.has_topics)

    def amended(self, record: Record) -> Record:
        """One of the records that were filed, changed in place."""
        opinions = [] if "opinions" in input_columns(record) else record.get("opinions", [])
        # An aspect follows its first opinion, unless the model gave it a topic of its own.
        for aspect, opinion in filter(any, findings(record["aspects"], opinions)):
            verdict = opinion or aspect
            term, words = aspect.get("term", ""), opinion.get("text", "")
            topic = verdict.get("topic") or "" if self.filer.keeps_topics else ""
            is_request = opinion.get("request") is True
            fields = self._fields_of(
                Finding(term.strip(), words.strip(), verdict["polarity"].strip(), is_request, topic)
            )
            if opinion:
                opinion.update(fields)
            elif "found_theme" in fields:
                aspect["found_theme"] = fields["found_theme"]
            if aspect and self.has_topics:
                aspect.setdefault("topic", fields["topic"])
        return record

    def _fields_of(self, finding: Finding) -> dict[str, Any]:
        if finding not in self._fields:
            self._fields[finding] = self._new_fields(finding) if self.has_topics else {}
        return self._fields[finding]

    def _new_fields(self, finding: Finding) -> dict[str, Any]:
        filer, filed = self.filer, self.filing.filed[finding]
        fields: dict[str, Any] = {"topic": filed.topic or None}
        if (filer.topics or filer.keeps_topics) and filed.topic in self.filing.themes:
            fields = {"topic": None, "found_theme": filed.topic}
        elif filed.confidence is not None and not filer.keeps_topics:
            fields["topic_confidence"] = filed.confidence
        return fields | ({"reason": filed.reason} if finding.words else {})
