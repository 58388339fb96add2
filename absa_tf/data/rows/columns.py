"""Which column of a table plays which role."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from absa_tf.data.rows.options import ReadOptions
from absa_tf.data.words.terms import fold
from absa_tf.errors import InputError

# For each role, groups of header names. An earlier group wins; two of one group are ambiguous.
_NAMES = {
    "text": (
        "text",
        "review sentence reviewtext reviewbody",
        "comment content body tweet feedback message document texts reviews sentences comments",
        "rawtext fulltext commenttext reviewcontent verifiedreviews",
    ),
    "aspect": ("aspect", "term aspectterm", "target targetterm opiniontarget"),
    "start": ("start", "startoffset startindex startchar charstart aspectstart", "from begin"),
    "end": ("end", "endoffset endindex endchar charend aspectend", "to"),
    "polarity": ("polarity", "sentiment aspectsentiment sentimentlabel", "label"),
    "label": ("label", "polarity sentiment sentimentlabel", "class"),
    "rating": (
        "rating",
        "stars starrating",
        "overallrating ratingoverall reviewrating userrating reviewscore reviewerscore",
        "overall score",
    ),
    "opinion": ("opinion", "opinionterm opinionwords"),
    "opinion_start": ("opinionstart",),
    "opinion_end": ("opinionend",),
    "opinion_polarity": ("opinionpolarity",),
    "topic": ("topic",),
    "question": ("question",),
    "request": ("request",),
}
# A survey's question about the whole, matched against its words in lower case.
_ASKS_RATING = re.compile(
    r"(.* )?how likely (are you|is it that you would) (to )?recommend .*"
    r"|(.* )?rate (us|your (overall )?experience( with us| today| overall)?)"
    r"|overall how (satisfied|would you rate) .*"
)
_LABEL_ROLES = (
    "polarity",
    "label",
    "rating",
    "opinion",
    "opinion_start",
    "opinion_end",
    "opinion_polarity",
    "topic",
    "question",
    "request",
)
# Most files have none of these, so their absence is not worth saying.
_DETAIL_ROLES = (
    "start",
    "end",
    "opinion_start",
    "opinion_end",
    "opinion_polarity",
    "question",
    "request",
)


@dataclass(frozen=True)
class ColumnRoles:
    """The header name that plays each role, or None.

    `doubts` says why a label role is ambiguous, which matters only to those who read that role.
    `texts` are all the text columns if there are several, and `heading` is the question that
    the heading of the column `text` asks.
    """

    text: str
    aspect: str | None = None
    start: str | None = None
    end: str | None = None
    polarity: str | None = None
    label: str | None = None
    rating: str | None = None
    doubts: dict[str, str] = field(default_factory=dict, hash=False)
    opinion: str | None = None
    opinion_start: str | None = None
    opinion_end: str | None = None
    opinion_polarity: str | None = None
    topic: str | None = None
    question: str | None = None
    request: str | None = None
    texts: tuple[str, ...] = ()
    heading: str | None = None


def count_roles(header: Sequence[str], options: ReadOptions) -> int:
    """How many cells name a role; 0 unless one is the text, so the row cannot be a header."""
    if not candidates("text", header, options):
        return 0
    return len({name for role in _NAMES for name in candidates(role, header, options)})


def find_columns(header: Sequence[str], options: ReadOptions) -> ColumnRoles:
    """The roles, beside a single text."""
    if len(options.text_columns) > 1:
        raise InputError("several text columns are read only from a file; name one text_column")
    chosen = {getattr(options, f"{role}_column") for role in _NAMES}
    unclaimed = [name for name in header if name not in chosen]
    found: dict[str, Any] = {}
    doubts = {}
    for role in _NAMES:
        asked = getattr(options, f"{role}_column")
        names = candidates(role, header if asked else unclaimed, options)
        if not names and (asked or role == "text"):
            raise InputError(missing_column(role, header, options))
        if len(names) > 1:
            doubt = (
                f"the columns {' and '.join(map(repr, names))} could each be the {role}; "
                f"choose one with {flag(role)}, or rename the other"
            )
            if role not in _LABEL_ROLES:
                raise InputError(doubt)
            doubts[role] = doubt
        if names:
            found[role] = names[0]
    # With no term beside them, a lone "start", or "from" and "to", are dates or addresses.
    offsets = {column_key(found.get(role, "")) for role in ("start", "end")}
    if "aspect" not in found and not options.start_column and offsets & {"", "from", "to"}:
        found.pop("start", None)
        found.pop("end", None)
    return ColumnRoles(**found, doubts=doubts)


def describe_roles(
    columns: ColumnRoles, roles: Sequence[str], listed: str | None = None
) -> list[str]:
    """Which columns play these `roles`, and which have none. `listed` lists the aspects."""
    taken = {role: getattr(columns, role) for role in roles}
    if listed and "aspect" in roles:
        kept = {role: name for role, name in taken.items() if role in ("question", "rating")}
        taken = {"text": columns.text, "aspects": listed, **kept}
    names = {role: repr(name) for role, name in taken.items() if name}
    if columns.texts:
        names["text"] = " and ".join(map(repr, columns.texts))
    lines = ["columns: " + ", ".join(f"{role} = {name}" for role, name in names.items())]
    absent = [role for role in taken if role not in names and role not in _DETAIL_ROLES]
    return lines + [f"no column for: {', '.join(absent)}"] * bool(absent)


def missing_column(role: str, header: Sequence[str], options: ReadOptions) -> str:
    asked = getattr(options, f"{role}_column")
    seen = ", ".join(f"{name[:40]!r}" for name in header[:20])
    return (
        f"no {repr(asked) if asked else role} column among {seen}; "
        f"name one in a header row, or choose one with {flag(role)}"
    )


def flag(role: str) -> str:
    return f"--{role.replace('_', '-')}-column"


def candidates(role: str, header: Sequence[str], options: ReadOptions) -> list[str]:
    """The columns with the name that was asked for, or else with the most usual one."""
    asked = getattr(options, f"{role}_column")
    if asked == "":
        return []
    if isinstance(asked, tuple):
        return [name for one in asked for name in candidates(role, header, options.with_text(one))]
    if asked in header:
        return [name for name in header if name == asked]
    groups = [[column_key(asked) or asked]] if asked else [group.split() for group in _NAMES[role]]
    for group in groups:
        if names := [name for name in header if column_key(name) in group]:
            return names
    if role == "rating" and not asked:  # With several such columns, none is the overall rating.
        names = [name for name in header if name_words(name).endswith((" rating", " stars"))]
        names = names or [name for name in header if _asks_rating(name_words(name))]
        return names if len(names) == 1 else []
    return []


def _asks_rating(words: str) -> bool:
    return bool(_ASKS_RATING.fullmatch(words)) and not re.search(
        r"\b(why|group|comments?)\b", words
    )


def name_words(name: str) -> str:
    """A name's words in lower case, so that "reviewDate" and "Review_date:" are "review date"."""
    return " ".join(re.findall(r"[^\W_]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))))


@functools.lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", fold(name))
