"""JSON Lines, and JSON documents that hold a list or a map of rows."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from absa_tf.data.formats.label_studio import flattened
from absa_tf.data.formats.lines import MAX_LINE_CHARACTERS, too_long
from absa_tf.data.formats.typed import plain
from absa_tf.data.rows.building import ParsedRow
from absa_tf.data.rows.columns import candidates
from absa_tf.data.rows.nested import asked_fields
from absa_tf.data.rows.options import ReadOptions
from absa_tf.data.rows.text_columns import is_text_heading
from absa_tf.errors import InputError

_COMMENT_OR_BLANK = re.compile(r"\s*(//|$)")
_BETWEEN_VALUES = re.compile(r"[\s,:]*")


def without_comments(head: list[str]) -> list[str]:
    """The first lines, with any `//` comments above the data left blank."""
    first = next((at for at, line in enumerate(head) if not _COMMENT_OR_BLANK.match(line)), 0)
    return ["\n"] * first + head[first:]


def read_json_lines(lines: Iterable[str]) -> Iterator[ParsedRow]:
    for number, line in enumerate(lines, 1):
        # Joined files carry a byte order mark at each seam.
        line = line.lstrip("\ufeff").strip()
        if not line:
            continue
        try:
            yield _parsed_row(number, json.loads(line))
        except (ValueError, RecursionError) as error:
            problem = f"not valid JSON ({_cause(error)}); write one object on each line"
            yield ParsedRow(number, {}, problem)


def read_json_document(pieces: Iterable[str], options: ReadOptions) -> Iterator[ParsedRow]:
    source = "".join(_checked(pieces))
    try:
        path = _path_to_rows(json.loads(source), options)
        if path is None:
            return iter([_parsed_row(1, json.loads(source))])
        opening = len(source) - len(source.lstrip())
        for key in path:
            members = _members(source, opening)
            pairs = zip(members[::2], members[1::2], strict=True)
            opening = {name: at for (_, name), (at, _) in pairs}[key]
        members = _members(source, opening)
        return _numbered(source, members[1::2] if source[opening] == "{" else members)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"line {getattr(error, 'lineno', 1)}: not valid JSON "
            f"({_cause(error)}); correct it, or export the file again"
        ) from None


def _cause(error: Exception) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return "too large"
    is_closing = error.doc[error.pos : error.pos + 1] in ("]", "}")
    follows_comma = error.doc[: error.pos].rstrip().endswith(",")
    return "a comma follows the last item" if is_closing and follows_comma else error.msg


def _checked(pieces: Iterable[str]) -> Iterator[str]:
    """A whole document may be on one line, but no single row may pass the limit on a line."""
    line = 1
    for piece in pieces:
        if len(piece) > MAX_LINE_CHARACTERS and not re.search(r'\{\s*"', piece):
            raise too_long(line)
        line += piece.endswith("\n")
        yield piece


def _path_to_rows(whole: Any, options: ReadOptions) -> tuple[str, ...] | None:
    """The keys that lead to the list or the map of rows, or None if `whole` is itself one row."""
    if not isinstance(whole, dict):
        return ()
    lists = dict(_lists_of_objects(whole))
    with_text = [path for path, rows in lists.items() if any(_has_text(o, options) for o in rows)]
    # An API's envelope may have a `message` of its own beside its `reviews`.
    own = {key: value for key, value in whole.items() if not (with_text and key == "message")}
    if _has_text(own, options):
        return None
    is_map = all(isinstance(row, dict) for row in whole.values())
    if is_map and any(_has_text(row, options) for row in whole.values()):
        return ()
    paths = with_text or list(lists)
    if len(paths) > 1:
        names = " and ".join(repr(".".join(path)) for path in paths[:5])
        raise InputError(f"the lists {names} could each be the reviews; save one as its own file")
    return paths[0] if paths else () if is_map else None


def _lists_of_objects(holder: dict[str, Any]) -> Iterator[tuple[tuple[str, ...], list[Any]]]:
    for key, value in holder.items():
        if isinstance(value, list) and any(isinstance(item, dict) for item in value):
            yield (key,), value
        elif isinstance(value, dict):
            yield from (((key, *path), rows) for path, rows in _lists_of_objects(value))


def _has_text(item: Any, options: ReadOptions) -> bool:
    parsed = _parsed_row(0, item)
    names = [name for name, value in parsed.values.items() if isinstance(value, str)]
    names += asked_fields(list(parsed.values), [parsed], options, has_more=False)
    return bool(candidates("text", names, options)) or any(map(is_text_heading, names))


def _members(source: str, opening: int) -> list[tuple[int, Any]]:
    """A valid list's values, or an object's keys and values in turn, each with its offset."""
    decode = json.JSONDecoder().raw_decode
    members = []
    at = opening + 1
    while (gap := _BETWEEN_VALUES.match(source, at)) and source[gap.end()] not in "]}":
        value, at = decode(source, gap.end())
        members.append((gap.end(), value))
    return members


def _numbered(source: str, members: list[tuple[int, Any]]) -> Iterator[ParsedRow]:
    parsed_rows = []
    counted, line = 0, 1
    for at, item in members:
        line += source.count("\n", counted, at)
        counted = at
        parsed_rows.append(_parsed_row(line, item))
    return iter(parsed_rows)


def _parsed_row(line: int, item: Any) -> ParsedRow:
    if not isinstance(item, dict):
        return ParsedRow(line, {}, 'not a JSON object; write each row as {"text": "..."}')
    if {"type", "id"} <= item.keys() and isinstance(item.get("attributes"), dict):
        # JSON:API, as App Store Connect writes it.
        item = {key: one for key, one in item.items() if key != "attributes"} | item["attributes"]
    return flattened(ParsedRow(line, plain(item)))
