"""From a path to its format, its header and its parsed rows."""

import gzip
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, cast

from absa_tf.data.formats import json_files, research, semeval, tagged, tuples, typed
from absa_tf.data.formats.delimited import read_delimited
from absa_tf.data.formats.detection import format_by_content, format_by_name
from absa_tf.data.formats.grid import HEAD_ROWS
from absa_tf.data.formats.lines import decoded, read_head, whole_lines
from absa_tf.data.rows.building import UNDECODED, ParsedRow
from absa_tf.data.rows.options import ReadOptions
from absa_tf.errors import InputError

_ASPECT_HEADER = ["text", "aspect", "start", "end", "polarity"]


def parse(
    path: Path, options: ReadOptions, notes: Counter[str], stack: ExitStack
) -> tuple[str, list[str], Iterator[ParsedRow]]:
    format = options.format or format_by_name(path)
    stream = _open_bytes(path, stack)
    if format in ("xlsx", "parquet") and not stream.seekable():
        raise InputError(f"{format} cannot be read from a pipe; give the file's path")
    if format == "xlsx":
        return format, *typed.read_xlsx(stream, options, notes, stack)
    if format == "parquet":
        return format, *typed.read_parquet(stream)

    pieces = decoded(stream, options.encoding, stack)
    head = read_head(pieces)
    if format in ("jsonl", "json"):
        head = json_files.without_comments(head)
    format = options.format or format_by_content(head, format, options)
    if format == "json":
        parsed_rows = json_files.read_json_document(chain(head, pieces), options)
        return format, *_with_keys(parsed_rows, options)
    head, rest = list(whole_lines(head)), whole_lines(pieces, len(head) + 1)
    lines = chain(head, rest)
    match format:
        case "csv" | "tsv":
            if options.format == "tsv" and not options.delimiter:
                options = replace(options, delimiter="\t")
            return format, *read_delimited(head, rest, options, notes)
        case "jsonl":
            return format, *_with_keys(json_files.read_json_lines(lines), options)
        case "xml":
            return format, list(_ASPECT_HEADER), semeval.read_xml(lines)
        case "three-line":
            return format, list(_ASPECT_HEADER), research.read_three_line(lines, notes)
        case "atepc" | "conll":
            return format, list(_ASPECT_HEADER), tagged.read_token_lines(lines, format == "conll")
        case "word-tags":
            return format, list(_ASPECT_HEADER), tagged.read_word_tags(lines)
        case "bracketed":
            return format, list(_ASPECT_HEADER), tagged.read_bracketed(lines)
        case "aste":
            return format, list(_ASPECT_HEADER), tuples.read_tuples(head, rest)
        case "acos":
            return format, list(_ASPECT_HEADER), tuples.read_indexed_quads(lines)
    return format, ["text"], _plain_lines(lines)


def _with_keys(
    parsed_rows: Iterator[ParsedRow], options: ReadOptions
) -> tuple[list[str], Iterator[ParsedRow]]:
    first = list(islice(parsed_rows, HEAD_ROWS))
    names = (key for parsed in first for key in parsed.values)
    keys = dict.fromkeys(name for name in names if not UNDECODED.search(name))
    return list(keys or options.text_columns or ["text"]), chain(first, parsed_rows)


def _plain_lines(lines: Iterable[str]) -> Iterator[ParsedRow]:
    """A line's position is its only id, so a blank line before the last text is a row too."""
    done = 0
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield from (ParsedRow(blank, {"text": ""}) for blank in range(done + 1, number))
            yield ParsedRow(number, {"text": line.rstrip("\r\n")})
            done = number


def _open_bytes(path: Path, stack: ExitStack) -> IO[bytes]:
    if str(path) == "-":
        return sys.stdin.buffer
    if path.suffix.lower() == ".gz":
        return cast(IO[bytes], stack.enter_context(gzip.GzipFile(path)))
    return stack.enter_context(path.open("rb"))
