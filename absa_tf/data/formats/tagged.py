"""Formats that mark aspects among the words: `.atepc`, CoNLL, `word=TAG` and `[B-ASP]`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from absa_tf.data.formats.research import marked_row
from absa_tf.data.rows.building import ParsedRow

_TAG = r"O|[BI](?:-[\w-]+)?|[ELSTU]-(?i:pos|neg|neu|asp)\w*"
TAGGED_TOKEN = re.compile(rf"(.*?)[ \t]+({_TAG})(?:[ \t]+(\S+))?\s*")
WORD_TAGS = re.compile(rf"(.*)####((?:\s*\S+=(?:{_TAG})(?!\S))+)\s*")
BRACKETED = re.compile(r"\[(?:B-)?ASP\]([^\[]+)\[(?:E-)?ASP\]")
_NO_POLARITY = ("-100", "-999")
_NO_CLASS = ("", "asp", "aspect", "term", "target")


class _Token(NamedTuple):
    line: int
    word: str
    tag: str
    polarity: str | None = None


def is_comment(line: str) -> bool:
    if line.startswith("#"):  # A hashtag or a bare "#" may be a token, not a comment.
        return " = " in line or not TAGGED_TOKEN.fullmatch(line)
    return line.startswith("-DOCSTART-")


def read_token_lines(lines: Iterable[str], is_conll: bool) -> Iterator[ParsedRow]:
    """A token and its tag on each line, and in `.atepc` a polarity; a blank line ends a text."""
    numbered = (each for each in enumerate(lines, 1) if not is_comment(each[1]))
    for is_filled, block in groupby(numbered, key=lambda each: bool(each[1].strip())):
        tokens = []
        for number, line in block if is_filled else ():
            cells = line.split()
            parts = TAGGED_TOKEN.fullmatch(f"{cells[0]} {cells[-1]}") if is_conll else None
            if not (parts := parts or TAGGED_TOKEN.fullmatch(line)):
                expected = "expected a token and a tag such as O, B-POS or I-POS, or B-ASP Positive"
                yield ParsedRow(number, {}, expected)
                break
            tokens.append(_Token(number, *parts.groups()))
        else:
            yield from _parsed_rows(tokens)


def read_word_tags(lines: Iterable[str]) -> Iterator[ParsedRow]:
    """`Soft bed####Soft=O bed=T-POS`."""
    for number, line in enumerate(lines, 1):
        if parts := WORD_TAGS.fullmatch(line):
            tokens = [_Token(number, *pair.rsplit("=", 1)) for pair in parts[2].split()]
            yield from _parsed_rows(tokens, parts[1])
        elif line.strip():
            problem = "expected a sentence, ####, then its words, such as Soft=O bed=T-POS"
            yield ParsedRow(number, {"text": line.strip()}, problem)


def read_bracketed(lines: Iterable[str]) -> Iterator[ParsedRow]:
    """`The [B-ASP]bed[E-ASP] was soft`, and then perhaps `$LABEL$` and a polarity for each."""
    for number, line in enumerate(lines, 1):
        marked, *said = re.split(r"\$LABEL\$|!sent!", line, maxsplit=1)
        parts = BRACKETED.split(marked.strip())
        text, spans = "", []
        for index, part in enumerate(parts):
            if index % 2:
                spans.append((len(text), len(text) + len(part)))
            text += part
        polarities = [one.strip() for one in said[0].split(",")] if said else []
        if "ASP]" in text or len(polarities) not in (0, len(spans)):
            problem = "expected each aspect between [B-ASP] and [E-ASP], and one label for each"
            yield ParsedRow(number, {"text": line.strip()}, problem)
        elif spans:
            for (start, end), polarity in zip_longest(spans, polarities):
                yield marked_row(number, text, start, end, polarity)
        elif text:
            yield ParsedRow(number, {"text": text})


def _parsed_rows(tokens: Sequence[_Token], text: str = "") -> Iterator[ParsedRow]:
    """Offsets are into `text`, or into the joined tokens if it does not hold them."""
    starts = _starts(tokens, text)
    if starts is None:
        text = " ".join(token.word for token in tokens)
        starts = _starts(tokens, text) or []
    spans: list[list] = []
    open_class = None
    for token, start in zip(tokens, starts, strict=True):
        kind, _, name = token.tag.partition("-")
        end = start + len(token.word)
        if kind in "IELT" and open_class is not None and name in (open_class, ""):
            spans[-1][2] = end
        elif kind != "O":
            polarity = token.polarity or (None if name.lower() in _NO_CLASS else name)
            spans.append([token.line, start, end, None if polarity in _NO_POLARITY else polarity])
            open_class = name
        if kind not in "BIT":
            open_class = None
    for line, start, end, polarity in spans:
        yield marked_row(line, text, start, end, polarity)
    if tokens and not spans:
        yield ParsedRow(tokens[0].line, {"text": text})


def _starts(tokens: Sequence[_Token], text: str) -> list[int] | None:
    starts, at = [], 0
    for token in tokens:
        start = text.find(token.word, at)
        if start < 0 or text[at:start].strip():
            return None
        starts.append(start)
        at = start + len(token.word)
    return starts
