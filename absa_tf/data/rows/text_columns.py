"""Which columns hold what the reviewers wrote, judged by their headings and their first cells."""

import re
import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import regex

from absa_tf.data.rows.columns import candidates, column_key, flag, missing_column, name_words
from absa_tf.data.rows.options import DEFAULT_OPTIONS, ReadOptions
from absa_tf.data.rows.ratings import read_rating
from absa_tf.data.words.pattern import UNSPACED
from absa_tf.errors import InputError
from absa_tf.records import MAX_QUESTION_CHARACTERS

# The patterns for headings are matched against their words, in lower case.
_TEXT_HEADING = re.compile(
    r"(.* )?(text|reviews?|comments?|feedback|pros|cons|(dis)?like[ds]|(dis)?advantages"
    r"|suggestions?|remarks?|verbatims?|answers?|complaints?|advice to \w+)( \d+)?"
)
# These ask for an opinion, with or without a question mark, so even one word is an answer.
_OPEN_HEADING = re.compile(
    r"(.* )?(what|anything) (.* )?((dis)?like[ds]?|enjoy(ed)?|improved?|better|changed?|best|worst"
    r"|wrong|well|think|else)( .*)?"
    r"|(\d+ )?(why|how (can|could) we|(please )?(tell us|explain))( .*)?"
    r"|(best|worst) (part|thing)s?( .*)?|reasons? for (\w+ )?(score|rating|leaving|cancel\w+)"
)
_TITLE_HEADING = re.compile(r"((review|comment|post) )?(title|headline|header|summary|subject)")
_OTHERS_WORDS = re.compile(
    r".*\b(repl(y|ies)|(owner|developer|host|agent|management|company) (response|answer)"
    r"|response from|translat\w+|clean(ed)?|(pre)?processed|user agent|bio)\b.*|input .*"
    r"|(product|item|app|job|hotel|book|movie) (title|description|summary)"
    r"|(agent|internal|admin|moderator) (note|comment)s?|resolution( notes?)?"
)
# In a nested field's name, these hold what describes a person or a thing, or repeats another post.
_OTHERS_OBJECT = re.compile(
    r"(^|\.)(user|author|reviewer|profile|product|item|app|business|place|owner|developer|agent"
    r"|parent|meta(data)?|(retweeted|quoted)\w*)\.(?!review)\w",
    re.I,
)
_OTHERS_FIELD = re.compile(r"(user|author|reviewer|profile)\.(description|about|summary)$", re.I)
# Beside a review these are the shop's words. In a survey or a ticket they are the customer's.
_SECOND_CHOICE = re.compile(r"(.* )?(response|answer|description)s?( text)?")
_FACT_HEADING = re.compile(
    r"(.* )?(\w*name|author|user|reviewer|e ?mail|address|location|url|link|id|tags?|category"
    r"|type|date|time|job title|product|item|error)"
)
_ASKS_FACT = re.compile(
    r"(?!.*\b(in|about|of) your\b)(.* )?your (\w+ )?(name|e ?mail|address|job title|role)( .*)?"
)
_CODE = re.compile(
    r"\W*\d[\d\W]*(days?|stars?)?|true|false|yes|no|y|n|positive|negative|neutral", re.I
)
_SCALE_POINT = re.compile(
    r"((very|somewhat|extremely|strongly|slightly|quite|not( at all| so| very)?|neither \w+ nor) )?"
    r"(un|dis)?(likely|satisfied|agree|sure|important|useful|helpful|applicable)",
    re.I,
)
# Names of people, places and products start each word with a capital, and sentences do not.
_SENTENCE = regex.compile(
    rf"\p{{L}}\S*\s+(?!(?:of|and|the|for|with|de|van|von)\s)[\p{{Ll}}\p{{Lo}}]{{2}}|[{UNSPACED}]{{5}}"
)
_STRUCTURED = re.compile(r"""\[\s*["'\[{\d]|\{|https?://\S*$|.{0,40}\b\d\d?:\d\d:\d\d""")
_CELL_CHARACTERS = 300
_PROSE_WORDS = 5


class TextColumns(NamedTuple):
    """`read` are in the file's order. `unread` may hold prose too, and are named to the user."""

    read: list[str]
    unread: list[str]


def is_text_heading(heading: str) -> bool:
    """Whether a header cell is a question, or ends like "Any comments" or "employee_cons"."""
    words = name_words(heading)
    return _is_question(heading) or (
        len(words.split()) < 5 and bool(_TEXT_HEADING.fullmatch(words))
    )


def default_question(heading: str) -> str | None:
    """What a column asked. A heading such as "Review" or "Title" asks nothing in particular."""
    words = name_words(heading)
    is_usual = candidates("text", [heading], DEFAULT_OPTIONS) or _TITLE_HEADING.fullmatch(words)
    is_numbered = re.fullmatch(r"(column|q|question|unnamed)?[\d ]*", words)
    if is_usual or is_numbered:
        return None
    # A form's heading can run on into instructions, which a model can do without.
    return textwrap.shorten(heading, MAX_QUESTION_CHARACTERS, placeholder="…")


def find_text_columns(
    headings: Mapping[str, str], rows: Sequence[Mapping[str, Any]], options: ReadOptions
) -> TextColumns:
    """Those that `options` name, or else every column of prose. `headings` are by column."""
    header = list(headings)
    if options.text_columns:
        return TextColumns(_named(header, options), [])
    taken = {name for role in ("question", "topic") for name in candidates(role, header, options)}
    taken |= {name for option, name in vars(options).items() if option.endswith("_column")}
    cells = {name: _cells(rows, name) for name in header if name not in taken}
    usual = usual_text_columns(header, rows, options)
    usual = [name for name in usual if any(map(_SENTENCE.search, _cells(rows, name)))] or usual
    prose = [name for name in cells if _is_prose(headings[name], cells[name], bool(usual))]
    read = list(usual)
    for name in prose:
        is_copy = bool(cells[name]) and any(cells[name] == cells.get(other) for other in read)
        if not (name in read or is_copy or _is_by_others(headings[name], bool(usual))):
            read.append(name)
    if not read:
        read = _last_resort(header, cells, options)
    others = (name for name in cells if name not in read and cells[name])
    unread = [
        name for name in others if name in prose or _may_be_prose(headings[name], cells[name])
    ]
    return TextColumns(sorted(read, key=header.index), unread)


def holds_sentence(heading: str, cell: object) -> bool:
    """Whether one cell suggests prose, in a column that was empty in the first rows."""
    if not (isinstance(cell, str) and cell):
        return False
    start = cell.strip()[:_CELL_CHARACTERS]
    return bool(_SENTENCE.search(start) and _worded([start])) and not _is_fact(heading)


def usual_text_columns(
    header: Sequence[str], rows: Sequence[Mapping[str, Any]], options: ReadOptions
) -> list[str]:
    """Those with the most usual name for a text, unless they hold only numbers, flags or lists."""

    def is_coded(name: str) -> bool:
        given = [row[name] for row in rows if row.get(name) not in (None, "")]
        return bool(given) and all(
            isinstance(cell, list | dict) or _CODE.fullmatch(str(cell).strip()[:40])
            for cell in given
        )

    named = [name for name in header if candidates("text", [name], options)]
    filled = [name for name in named if column_key(name) == "text" or not is_coded(name)]
    return candidates("text", filled, options)


def _named(header: Sequence[str], options: ReadOptions) -> list[str]:
    names = []
    for one in map(options.with_text, options.text_columns):
        found = candidates("text", header, one)
        if not found:
            raise InputError(missing_column("text", header, one))
        # `find_columns` explains a name that fits two columns.
        names.append(found[0] if len(found) == 1 else str(one.text_column))
    return list(dict.fromkeys(names))


def _last_resort(
    header: Sequence[str], cells: Mapping[str, list[str]], options: ReadOptions
) -> list[str]:
    """If no column holds prose, choose by heading; ask the user if another has longer cells."""
    worded = [name for name in cells if not all(map(_CODE.fullmatch, cells[name]))]
    if len(asking := list(filter(is_text_heading, worded))) == 1:
        return asking
    coded = candidates("text", header, options)[:1]
    if not coded:
        raise InputError(missing_column("text", header, options))
    if wordy := [name for name in worded if any(" " in cell for cell in cells[name])]:
        raise InputError(
            f"the column {coded[0]!r} holds no sentences, so which is the text? "
            f"Choose it, for example with {flag('text')} {wordy[0]!r}"
        )
    return coded


def _cells(rows: Sequence[Mapping[str, Any]], name: str) -> list[str]:
    given = (row[name] for row in rows if row.get(name) is not None)
    # A list or a number is no prose, and must not pass for an empty cell either.
    cells = (cell.strip()[:_CELL_CHARACTERS] if isinstance(cell, str) else "0" for cell in given)
    return list(filter(None, cells))


def _is_question(heading: str) -> bool:
    return any(mark in heading for mark in "?？؟")


def _is_open(heading: str) -> bool:
    return bool(_OPEN_HEADING.fullmatch(name_words(heading)))


def _is_fact(heading: str) -> bool:
    words = name_words(heading)
    if _ASKS_FACT.fullmatch(words):
        return True
    return bool(_FACT_HEADING.fullmatch(words)) and not (
        is_text_heading(heading) or _is_open(heading)
    )


def _is_by_others(heading: str, has_usual_text: bool) -> bool:
    """Whether the shop or a program wrote the column. "How clean was it?" asks the reviewer."""
    if _is_question(heading) or _is_open(heading):
        return False
    if has_usual_text and _OTHERS_OBJECT.search(heading):
        return True
    words = name_words(heading)
    return bool(
        _OTHERS_WORDS.fullmatch(words)
        or (has_usual_text and _SECOND_CHOICE.fullmatch(words))
        or _OTHERS_FIELD.search(heading)
    )


def _worded(cells: Sequence[str]) -> list[str]:
    """Without numbers, flags, links, times and the points of a scale."""
    return [
        cell
        for cell in cells
        if not (_STRUCTURED.match(cell) or _SCALE_POINT.fullmatch(cell) or _CODE.fullmatch(cell))
    ]


def _may_be_prose(heading: str, cells: Sequence[str]) -> bool:
    """A looser test than `_is_prose`, so that the user is told of each doubtful column."""
    worded = [cell for cell in _worded(cells) if read_rating(cell) is None]
    words = name_words(heading)
    if not worded or _ASKS_FACT.fullmatch(words):
        return False
    if is_text_heading(heading) or _is_open(heading) or _TITLE_HEADING.fullmatch(words):
        return True
    sentences = set(filter(_SENTENCE.search, worded))
    is_varied = len(sentences) > 20 or len(sentences) > 0.3 * len(cells)
    # A long heading is a survey's prompt, whatever word it ends with.
    return is_varied and not (_is_fact(heading) and len(words.split()) < 4)


def _is_prose(heading: str, cells: Sequence[str], has_usual_text: bool) -> bool:
    words = name_words(heading)
    is_named = is_text_heading(heading) or _is_open(heading)
    is_title = bool(_TITLE_HEADING.fullmatch(words))
    if _is_fact(heading):
        return False
    if not cells:  # An optional question may get its first answer far down the file.
        return is_named or (is_title and " " in words)
    answers = Counter(_worded(cells))
    # Many people write "Nothing", but most typed answers occur once, and most choices do not.
    if _is_open(heading) and 2 * list(answers.values()).count(1) > len(answers):
        return True
    free = [cell for cell in cells if not (_STRUCTURED.match(cell) or _SCALE_POINT.fullmatch(cell))]
    sentences = list(filter(_SENTENCE.search, free))
    if not sentences:
        # "Pros: Salary" has none, and "Review: approved" repeats itself.
        return is_named and not _is_question(heading) and len(answers) > 0.7 * len(cells)
    distinct = len(set(sentences)) / len(sentences)
    if is_named:  # The choices of a closed question repeat, though so does "Nothing to add".
        return distinct > 0.5 or len(set(sentences)) > 20
    share = len(sentences) / len(cells)
    if is_title or not has_usual_text:
        return distinct > 0.6 and share >= 0.3
    mean_words = sum(len(cell.split()) for cell in sentences) / len(sentences)
    return distinct > 0.6 and share > 0.5 and mean_words >= _PROSE_WORDS
