"""A text file's lines, none of them read whole if it is too long."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import IO

from absa_tf.data.formats.grid import HEAD_ROWS
from absa_tf.data.rows.building import WRONG_ENCODING
from absa_tf.errors import InputError

MAX_LINE_CHARACTERS = 10_000_000
_FENCE = re.compile(r"```\w*\s*")


def decoded(stream: IO[bytes], encoding: str | None, stack: ExitStack) -> Iterator[str]:
    """The lines. One that passes the limit comes in pieces, for `whole_lines` to refuse."""
    name = codecs.lookup(encoding or "utf-8").name
    text = io.TextIOWrapper(
        stream, "utf-8-sig" if name == "utf-8" else name, "surrogateescape", newline=""
    )
    stack.callback(text.detach)  # Otherwise it would close standard input.
    return _unfenced(iter(partial(text.readline, MAX_LINE_CHARACTERS + 1), ""))


def read_head(pieces: Iterator[str]) -> list[str]:
    """The lines up to the last in which a header is looked for."""
    head: list[str] = []
    filled = characters = 0
    for line in pieces:
        if not filled and "\0" in line:
            raise InputError(WRONG_ENCODING)
        head.append(line)
        filled += bool(line.strip())
        characters += len(line)
        if filled == HEAD_ROWS or characters > MAX_LINE_CHARACTERS:
            break
    if not filled:
        raise InputError("the file is empty")
    return head


def whole_lines(pieces: Iterable[str], first: int = 1) -> Iterator[str]:
    for number, piece in enumerate(pieces, first):
        if len(piece) > MAX_LINE_CHARACTERS:
            raise too_long(number)
        yield piece


def too_long(line: int) -> InputError:
    return InputError(
        f"line {line} has more than {MAX_LINE_CHARACTERS:,} characters; "
        "split it into a line for each review, or remove it"
    )


def _unfenced(lines: Iterator[str]) -> Iterator[str]:
    """A file that was copied from a chat or a README may be inside a code fence."""
    is_fenced = False
    for index, line in enumerate(lines):
        is_fence = (is_fenced or not index) and bool(_FENCE.fullmatch(line))
        is_fenced |= is_fence
        yield "\n" if is_fence else line
