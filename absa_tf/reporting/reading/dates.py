"""Dates as exports write them, and which column has the reviews' own."""

import functools
import re
import unicodedata
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Any

from absa_tf.data.rows.columns import name_words
from absa_tf.errors import InputError

Days = list[date | None]

# The patterns for names are matched against their words, in lower case.
_USUAL_NAME = re.compile(
    r"(unix ?)?(review ?|date )?(date|time|date ?time|timestamp|at"
    r"|(created?|posted|published|submitted|submit|recorded)( ?(at|on|date|time|utc))*)"
    r"|date (of )?review(ed)?"
)
# When a form was sent, as Microsoft's and Google's forms head it in their main languages.
_SENT_NAME = re.compile(
    r"(completion|completed|submission|response|finish(ed)?)( (at|on|date|time|utc))+"
    r"|(date|time) (completed|submitted|created|posted)"
    r"|hora de (finalización|conclusão)|heure de fin|fertigstellungszeit|ora di completamento"
    r"|tijd van voltooien|完了時刻|完成时间|完成時間|완료 시간"
    r"|marca temporal|carimbo de data hora|horodateur|zeitstempel|informazioni cronologiche"
    r"|tijdstempel|отметка времени|タイムスタンプ|时间戳记|時間戳記|타임스탬프"
)
_FILLING_NAME = re.compile(r"(start(ed)?|end(ed)?|last modified) (time|at)")
_DATE_NAME = re.compile(r".*(date|timestamp|datum|fecha|\b(day|at|on|ts|epoch|utc|created)\b).*")
_OTHER_EVENT = re.compile(
    r".*\b(birth\w*|dob|born|repl\w+|expir\w+|join\w*|regist\w+|since|releas\w+|(scrap|crawl)ed"
    r"|hired?|hiring|version|build|id|sku|phone)\b.*"
)
_CLOCK = re.compile(
    r"(T|,? at |[ ,]+)\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[AaPp]\.? ?[Mm]\.?)?"
    r"( ?[A-Z]{1,5}\b)?( ?[+-]\d\d?(:?\d\d)?\b)?( \(.*\))?"
)
_ZONE = re.compile(r"[ \[(]*\b[A-Z][a-z]+(/[A-Z][A-Za-z_-]+)+[\])]?")  # "America/New_York"
_ANY_CLOCK = re.compile(r"(?<!\d)\d\d?([:.h]\d\d|[時时点시])|\b(GMT|UTC)\b")
# A year of four digits is sought first, since "13.02.03" may be the time.
_DAYS_IN_DIGITS = [
    re.compile(rf"(?<![\d:./-]){day}(?![\d:]|[-/.]\d)")
    for day in (
        r"(19|20)\d\d ?[-/.年년] ?\d\d? ?[-/.月월] ?\d\d?( ?[日일]|\.)?",
        r"\d\d?[-/.] ?\d\d?[-/.] ?\d{4}\.?",
        r"\d\d?[-/.]\d\d?[-/.]\d\d",
    )
]
_UP_TO_YEAR = re.compile(r"(.*[^\W\d_]{3}.*\b(?:19|20)\d\d)\b\D*")
_LEAD_IN = re.compile(r"^\D* on ")  # "Reviewed in Canada on March 3, 2024"
_YEAR_LAST = re.compile(r"(\d\d?)([-/. ]+)(\d\d?)([-/., ]+)(\d{4}|\d\d)\.?")
_YEAR_FIRST = re.compile(r"(19|20)\d\d\D{1,3}\d\d?(\D{1,3}\d\d?)?\D?")
_NAMED_MONTH = re.compile(r"(?=.*[^\W\d_]{3})(.*\b(19|20)\d\d\b.*|\d\d?[- ]\w+[- ]\d\d)")
_UNIX_TIME = re.compile(r"(\d{9,10}|\d{12,13})(\.\d+)?")
_SPREADSHEET_DAY = re.compile(r"[2-6]\d{4}([.,]\d+)?")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_LONGEST_DATE = 80
_TRIED_CELLS = 20


def date_columns(columns: Mapping[str, Sequence[str]], date_format: str | None) -> list[str]:
    """The columns whose cells are dates, or are named so, from the likeliest to be the review's."""

    def rank(name: str) -> tuple[int, ...] | None:
        words = name_words(name)
        filled = list(filter(None, columns[name]))
        if not filled or _OTHER_EVENT.fullmatch(words):
            return None
        tried = list(map(_without_clock, filled[:: len(filled) // _TRIED_CELLS + 1]))
        is_usual = bool(_USUAL_NAME.fullmatch(words))
        names = (_USUAL_NAME, _SENT_NAME, _FILLING_NAME)
        place = next((at for at, one in enumerate(names) if one.fullmatch(words)), len(names))
        is_named = place < len(names) or bool(_DATE_NAME.fullmatch(words))
        plain = [_plain_day(cell, is_named) for cell in tried]
        # With no name to vouch for them, "2024-01" and "1.2.10" may be codes or versions.
        read = [
            day or ((is_named or len(cell) > 7) and _spelled_day(cell, "DMY"))
            for cell, day in zip(tried, plain, strict=True)
        ]
        if date_format:
            read = [_formatted_day(cell, date_format) for cell in filled[:_TRIED_CELLS]]
        is_read = 2 * sum(map(bool, read)) > len(read)
        if not (is_read or (is_usual and words != "time")):
            return None
        is_sparse = 2 * len(filled) < len(columns[name])
        return not is_read, is_sparse, place, not all(plain)

    ranks = {name: found for name in columns if (found := rank(name))}
    return sorted(ranks, key=ranks.__getitem__)


def read_days(column: str, cells: Sequence[str], date_format: str | None = None) -> Days:
    """Each cell's day as written, whatever its time zone. Raises if none can be told for sure."""
    if date_format:
        days = {cell: _formatted_day(cell, date_format) for cell in set(cells)}
    else:
        bare = {cell: _without_clock(cell) for cell in dict.fromkeys(cells)}
        order = _order(column, list(bare.values()))
        days = {cell: _plain_day(one) or _spelled_day(one, order) for cell, one in bare.items()}
    if not any(days.values()):
        example = next(filter(None, cells), "")
        fix = f"it does not fit {date_format!r}" if date_format else "give --date-format"
        raise InputError(
            f"no date in {column!r} could be read, such as {example!r:.60}: {fix} "
            "(25.12.2024 is %d.%m.%Y), or choose another --date-column"
        )
    return [days[cell] for cell in cells]


def _order(column: str, cells: Sequence[str]) -> str:
    """Whether the day or the month comes first. One number over 12 settles it for the column."""
    found = [parts for parts in map(_YEAR_LAST.fullmatch, cells) if parts]
    day_first = [one for one in found if int(one[1]) > 12 >= int(one[3])]
    month_first = [one for one in found if int(one[3]) > 12 >= int(one[1])]
    unsettled = [one for one in found if one[1] != one[3] and max(int(one[1]), int(one[3])) <= 12]
    if not unsettled or bool(day_first) != bool(month_first):
        return "MDY" if month_first else "DMY"
    if not day_first and all(one[2] == "." for one in found):  # Nobody writes month.day.year.
        return "DMY"
    cell = unsettled[0]
    year = "%Y" if len(cell[5]) == 4 else "%y"
    formats = [f"'{a}{cell[2]}{b}{cell[4]}{year}'" for a, b in (("%d", "%m"), ("%m", "%d"))]
    mixed = (
        f", as the column has both {day_first[0][0]} and {month_first[0][0]}" if day_first else ""
    )
    raise InputError(
        f"{cell[0]} in {column!r} could have the day or the month first{mixed}: "
        f"give --date-format {formats[0]} or --date-format {formats[1]}"
    )


def _without_clock(cell: str) -> str:
    """The date alone. Each language has its own words around a time, so none is looked for."""
    if len(cell) > _LONGEST_DATE:
        return ""
    typed = _LEAD_IN.sub("", re.sub("[\u200e\u200f]", "", unicodedata.normalize("NFKC", cell)))
    if day := _day_in_digits(typed):
        rest = f"{typed[: day.start()]} {typed[day.end() :]}"
        if _ANY_CLOCK.search(rest) or re.fullmatch(r"\W*([^\W\d_]+[\s.,)]*)?", rest):
            return day[0]
    clock = _ANY_CLOCK.search(typed)
    if clock and (dated := _UP_TO_YEAR.fullmatch(typed[: clock.start()])):
        return dated[1].strip()
    return _CLOCK.sub("", _ZONE.sub("", typed)).strip()


def _day_in_digits(cell: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.search(cell) for pattern in _DAYS_IN_DIGITS)), None)


def _formatted_day(cell: str, date_format: str) -> date | None:
    for typed in (cell, _without_clock(cell)):
        try:
            return datetime.strptime(typed, date_format).date()
        except (ValueError, re.error):
            continue
    return None


def _plain_day(cell: str, reads_numbers: bool = True) -> date | None:
    """ISO 8601, Unix time or a spreadsheet's count of days."""
    try:
        if reads_numbers and _UNIX_TIME.fullmatch(cell):
            seconds = float(cell) / (1000 if float(cell) >= 1e11 else 1)
            return datetime.fromtimestamp(seconds, UTC).date()
        if reads_numbers and _SPREADSHEET_DAY.fullmatch(cell):
            return _SPREADSHEET_EPOCH + timedelta(int(cell[:5]))
        return date.fromisoformat(cell) if reads_numbers or "-" in cell else None
    except ValueError:
        return None


@functools.lru_cache(maxsize=20_000)
def _spelled_day(cell: str, order: str) -> date | None:
    if _YEAR_FIRST.fullmatch(cell):
        year, month, day, *_ = *map(int, re.findall(r"\d+", cell)), 1
        return _plain_day(f"{year}-{month:02}-{day:02}")
    if parts := _YEAR_LAST.fullmatch(cell):
        order = "DMY" if int(parts[1]) > 12 else "MDY" if int(parts[3]) > 12 else order
    elif _day_in_digits(cell) or re.search(r"\d:\d|\+\d", cell):
        return None  # The library would take what is left of a time for the day.
    elif not (_NAMED_MONTH.fullmatch(cell) and len(cell.split()) <= 6):
        return None  # The library would try 200 languages on it.
    found = _parser(order).get_date_data(cell).date_obj
    return found.date() if found else None


@functools.cache
def _parser(order: str) -> Any:
    from dateparser.date import DateDataParser  # Slow to import, and ISO dates never need it.

    settings: Any = {
        "DATE_ORDER": order,
        "PARSERS": ["absolute-time"],
        "REQUIRE_PARTS": ["month", "year"],
        "PREFER_DAY_OF_MONTH": "first",
    }
    return DateDataParser(settings=settings)
