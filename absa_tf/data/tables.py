"""Any input file as a stream of rows, in constant memory."""

import codecs
import functools
import gzip
import io
import logging
import sys
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, cast

from absa_tf.data.columns import Columns, describe_roles, find_columns, with_prose_as_text
from absa_tf.data.formats import annotations, json_files, research, semeval, tagged, tuples, typed
from absa_tf.data.formats.delimited import read_delimited
from absa_tf.data.formats.detection import format_by_content, format_by_name
from absa_tf.data.formats.grid import HEAD_ROWS, extra_header_rows
from absa_tf.data.options import DEFAULT_OPTIONS, ReadOptions
from absa_tf.data.rows import UNDECODED, WRONG_ENCODING, Entry, Row, RowBuilder
from absa_tf.errors import InputError

__all__ = ["Columns", "Row", "Table", "open_table"]

_ASPECT_HEADER = ["text", "aspect", "start", "end", "polarity"]
_WITH_COLUMNS = ("csv", "tsv", "xlsx", "jsonl", "json", "parquet")
_ASKING_ROLES = ("text", "aspect", "start", "end")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Table:
    """An open file. Iterate over it, once, for its rows; empty rows are skipped.

    In JSON Lines, `header` lists the keys of the first rows, and later rows may bring others.
    `notes` counts what was skipped or assumed so far. `aspect_lists` is the column in which the
    first rows list their aspects, if they do.
    """

    name: str
    format: str
    header: list[str]
    columns: Columns
    rows: Iterator[Row]
    notes: Counter[str]
    aspect_lists: str | None = None

    def __iter__(self) -> Iterator[Row]:
        return self.rows

    def describe(self, roles: Sequence[str]) -> list[str]:
        """A line that says which columns play these roles; none for a format without columns."""
        taken = describe_roles(self.columns, roles, self.aspect_lists)
        return [f"{self.name}: columns: {taken}"] * (self.format in _WITH_COLUMNS)


@contextmanager
def open_table(
    path: Path | str, options: ReadOptions = DEFAULT_OPTIONS, roles: Sequence[str] = _ASKING_ROLES
) -> Iterator[Table]:
    """Open a file of any supported format, or standard input for "-".

    A bad row carries its `problem`. Only a fault of the whole file raises `InputError`.
    The columns taken for `roles` are logged.
    """
    name = "standard input" if str(path) == "-" else str(path)
    notes: Counter[str] = Counter()
    with ExitStack() as stack:
        with _naming_faults(name):
            format, header, entries = _parse(Path(path), options, notes, stack)
            first: list[Entry] = []
            if format in _WITH_COLUMNS:
                first = list(islice(entries, HEAD_ROWS // 2))
                notes["a survey's extra header rows, skipped"] = extra = extra_header_rows(first)
                del first[:extra]
                options = with_prose_as_text(header, [one.values for one in first], options)
            else:
                options = DEFAULT_OPTIONS  # Column options are meant for the tables beside it.
            columns = find_columns(header, options)
        reads_lists = format in _WITH_COLUMNS and options.aspect_column != ""
        lists = (annotations.span_column(one.values, columns) for one in first if reads_lists)
        listed = next(filter(None, lists), "aspects" if "aspects" in header else None)
        rows = _rows(name, chain(first, entries), header, options, reads_lists)
        table = Table(name, format, header, columns, rows, notes, listed)
        for line in table.describe(roles) if roles else ():
            logger.info(line)
        yield table


def _rows(
    name: str, entries: Iterator[Entry], header: list[str], options: ReadOptions, reads_lists: bool
) -> Iterator[Row]:
    known, builder = frozenset(header), RowBuilder()

    @functools.lru_cache(maxsize=64)
    def columns_with(later_keys: tuple[str, ...]) -> Columns:
        return find_columns([*header, *later_keys], options)

    with _naming_faults(name):
        for entry in entries:
            try:
                columns = columns_with(tuple(key for key in entry.values if key not in known))
            except InputError as error:
                columns, entry = columns_with(()), entry._replace(problem=str(error))
            yield builder.build(
                annotations.restated(entry, columns) if reads_lists else entry, columns
            )


def _parse(
    path: Path, options: ReadOptions, notes: Counter[str], stack: ExitStack
) -> tuple[str, list[str], Iterator[Entry]]:
    format = options.format or format_by_name(path)
    stream = _open_bytes(path, stack)
    if format in ("xlsx", "parquet") and not stream.seekable():
        raise InputError(f"{format} cannot be read from a pipe; give the file's path")
    if format == "xlsx":
        return format, *typed.read_xlsx(stream, options, notes, stack)
    if format == "parquet":
        return format, *typed.read_parquet(stream)

    rest = _decode(stream, options, stack)
    head = _read_head(rest)
    format = options.format or format_by_content(head, format, options)
    lines = chain(head, rest)
    match format:
        case "csv" | "tsv":
            if options.format == "tsv" and not options.delimiter:
                options = replace(options, delimiter="\t")
            return format, *read_delimited(head, rest, options, notes)
        case "jsonl" | "json":
            read = (
                json_files.read_json_lines if format == "jsonl" else json_files.read_json_document
            )
            entries = read(lines)
            first = list(islice(entries, HEAD_ROWS))
            names = (key for entry in first for key in entry.values)
            keys = dict.fromkeys(name for name in names if not UNDECODED.search(name))
            return format, list(keys) or [options.text_column or "text"], chain(first, entries)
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
            return format, list(_ASPECT_HEADER), tuples.read_tuples(lines)
        case "acos":
            return format, list(_ASPECT_HEADER), tuples.read_indexed_quads(lines)
    return format, ["text"], _plain_lines(lines)


def _plain_lines(lines: Iterable[str]) -> Iterator[Entry]:
    """A line's position is its only id, so a blank line before the last text is a row too."""
    done = 0
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield from (Entry(blank, {"text": ""}) for blank in range(done + 1, number))
            yield Entry(number, {"text": line.rstrip("\r\n")})
            done = number


def _open_bytes(path: Path, stack: ExitStack) -> IO[bytes]:
    if str(path) == "-":
        return sys.stdin.buffer
    if path.suffix.lower() == ".gz":
        return cast(IO[bytes], stack.enter_context(gzip.GzipFile(path)))
    return stack.enter_context(path.open("rb"))


def _decode(stream: IO[bytes], options: ReadOptions, stack: ExitStack) -> Iterator[str]:
    encoding = codecs.lookup(options.encoding or "utf-8").name
    text = io.TextIOWrapper(
        stream, "utf-8-sig" if encoding == "utf-8" else encoding, "surrogateescape", newline=""
    )
    stack.callback(text.detach)  # Otherwise it would close standard input.
    return text


def _read_head(lines: Iterator[str]) -> list[str]:
    """The lines up to the last in which a header is looked for."""
    head: list[str] = []
    filled = 0
    for line in lines:
        if not filled and "\0" in line:
            raise InputError(WRONG_ENCODING)
        head.append(line)
        filled += bool(line.strip())
        if filled == HEAD_ROWS:
            break
    if not filled:
        raise InputError("the file is empty")
    return head


@contextmanager
def _naming_faults(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except UnicodeError:
        raise InputError(f"{name}: {WRONG_ENCODING}") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name}: not a whole gzip file ({error}); copy it again") from None
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}") from None
