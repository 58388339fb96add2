"""JSON Lines, and JSON documents that hold a list or a map of rows."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from absa_tf.data.formats.annotations import flattened
from absa_tf.data.formats.typed import plain
from absa_tf.data.rows import Entry
from absa_tf.errors import InputError

_BETWEEN_VALUES = re.compile(r"[\s,:]*")


def read_json_lines(lines: Iterable[str]) -> Iterator[Entry]:
    for number, line in enumerate(lines, 1):
        # Joined files carry a byte order mark at each seam.
        line = line.lstrip("\ufeff").strip()
        if not line:
            continue
        try:
            yield _entry(number, json.loads(line))
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too large")
            yield Entry(number, {}, f"not valid JSON ({cause}); write one object on each line")


def read_json_document(lines: Iterable[str]) -> Iterator[Entry]:
    source = "".join(lines)
    try:
        whole = json.loads(source)
        if isinstance(whole, dict) and not all(isinstance(row, dict) for row in whole.values()):
            return iter([_entry(1, whole)])
        return iter([_entry(line, item) for line, item in _members(source)])
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"line {getattr(error, 'lineno', 1)}: not valid JSON "
            f"({getattr(error, 'msg', 'too large')}); correct it, or export the file again"
        ) from None


def _members(source: str) -> list[tuple[int, Any]]:
    """The values of a valid list or object, each with the line where it starts."""
    decode = json.JSONDecoder().raw_decode
    opening = len(source) - len(source.lstrip())
    members = []
    at, counted, line = opening + 1, 0, 1
    while (gap := _BETWEEN_VALUES.match(source, at)) and source[gap.end()] not in "]}":
        line += source.count("\n", counted, gap.end())
        counted = gap.end()
        value, at = decode(source, counted)
        members.append((line, value))
    return members[1::2] if source[opening] == "{" else members


def _entry(line: int, item: Any) -> Entry:
    if not isinstance(item, dict):
        return Entry(line, {}, 'not a JSON object; write each row as {"text": "..."}')
    return flattened(Entry(line, plain(item)))
