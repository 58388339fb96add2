"""Which column of a table plays which role."""

import functools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from absa_tf.data.options import ReadOptions
from absa_tf.data.terms import fold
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
    "rating": ("rating", "stars starrating", "overall score"),
    "opinion": ("opinion", "opinionterm opinionwords"),
    "opinion_start": ("opinionstart",),
    "opinion_end": ("opinionend",),
    "opinion_polarity": ("opinionpolarity",),
    "topic": ("topic",),
}
_LABEL_ROLES = (
    "polarity",
    "label",
    "rating",
    "opinion",
    "opinion_start",
    "opinion_end",
    "opinion_polarity",
    "topic",
)
_NO_PROSE = re.compile(r"\W*\d[\d\W]*|true|false|yes|no|y|n|positive|negative|neutral", re.I)


@dataclass(frozen=True)
class Columns:
    """The header name that plays each role, or None.

    `doubts` says why a label role is ambiguous, which matters only to those who read that role.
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


def count_roles(header: Sequence[str], options: ReadOptions) -> int:
    """How many cells name a role; 0 unless one is the text, so the row cannot be a header."""
    if not _candidates("text", header, options):
        return 0
    return len({name for role in _NAMES for name in _candidates(role, header, options)})


def find_columns(header: Sequence[str], options: ReadOptions) -> Columns:
    chosen = {getattr(options, f"{role}_column") for role in _NAMES}
    unclaimed = [name for name in header if name not in chosen]
    found: dict[str, str] = {}
    doubts = {}
    for role in _NAMES:
        asked = getattr(options, f"{role}_column")
        names = _candidates(role, header if asked else unclaimed, options)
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
    return Columns(**found, doubts=doubts)


def with_prose_as_text(
    header: Sequence[str], rows: Sequence[Mapping[str, Any]], options: ReadOptions
) -> ReadOptions:
    """Pass over a column that is named like the text, but holds only numbers or flags in `rows`."""

    def cells(name: str) -> list[str]:
        given = (str(row[name]).strip() for row in rows if row.get(name) is not None)
        return list(filter(None, given))

    def is_coded(name: str) -> bool:
        return bool(cells(name)) and all(_NO_PROSE.fullmatch(cell[:40]) for cell in cells(name))

    coded = [name for name in header if column_key(name) != "text" and is_coded(name)]
    numeric = next((name for name in _candidates("text", header, options) if name in coded), None)
    if options.text_column or numeric is None:
        return options
    others = [name for name in header if name not in coded]
    if len(better := _candidates("text", others, options)) == 1:
        return replace(options, text_column=better[0])
    if wordy := [name for name in others if any(" " in cell for cell in cells(name))]:
        raise InputError(
            f"the column {numeric!r} holds values such as {cells(numeric)[0]!r:.40}, so which is "
            f"the text? Choose it, for example with {flag('text')} {wordy[0]!r}"
        )
    return options


def describe_roles(columns: Columns, roles: Sequence[str], listed: str | None = None) -> str:
    """Which columns play these `roles`. `listed` is a column that lists the aspects."""
    taken = {role: getattr(columns, role) for role in roles}
    if listed and "aspect" in roles:
        taken = {"text": columns.text, "aspects": listed}
    return ", ".join(f"{role} = {name!r}" for role, name in taken.items() if name)


def missing_column(role: str, header: Sequence[str], options: ReadOptions) -> str:
    asked = getattr(options, f"{role}_column")
    seen = ", ".join(f"{name[:40]!r}" for name in header[:20])
    return (
        f"no {repr(asked) if asked else role} column among {seen}; "
        f"name one in a header row, or choose one with {flag(role)}"
    )


def flag(role: str) -> str:
    return f"--{role.replace('_', '-')}-column"


def _candidates(role: str, header: Sequence[str], options: ReadOptions) -> list[str]:
    asked = getattr(options, f"{role}_column")
    if asked == "":
        return []
    if asked in header:
        return [name for name in header if name == asked]
    groups = [[column_key(asked) or asked]] if asked else [group.split() for group in _NAMES[role]]
    for group in groups:
        if names := [name for name in header if column_key(name) in group]:
            return names
    return []


@functools.lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", fold(name))
