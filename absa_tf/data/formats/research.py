"""The line formats of research data sets: three-line `$T$` and `.atepc`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from absa_tf.data.rows import Entry

PLACEHOLDER = "$T$"
TAGGED_TOKEN = re.compile(r"(.*?)[ \t]+(O|[BI](?:-\w+)?)(?:[ \t]+(\S+))?\s*")
_NO_POLARITY = ("-100", "-999")


def read_three_line(lines: Iterable[str], notes: Counter[str]) -> Iterator[Entry]:
    """A sentence with `$T$`, its term, its polarity. Each `$T$` line starts afresh."""
    start = 0
    record: list[str] = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if record and (PLACEHOLDER in line or len(record) == 3):
            yield _three_line_entry(start, record, notes)
            record = []
        if not record:
            start = number
        record.append(line.strip())
    if record:
        yield _three_line_entry(start, record, notes)


def _three_line_entry(line: int, record: list[str], notes: Counter[str]) -> Entry:
    if len(record) != 3 or PLACEHOLDER not in record[0]:
        problem = "expected three lines: a sentence with $T$, the term and the polarity"
        return Entry(line, {"text": record[0]}, problem)
    sentence, term, polarity = record
    if sentence.count(PLACEHOLDER) > 1:
        notes["rows with $T$ more than once, where the first is the aspect"] += 1
    start = sentence.index(PLACEHOLDER)
    return marked_entry(
        line, sentence.replace(PLACEHOLDER, term), start, start + len(term), polarity
    )


def read_atepc(lines: Iterable[str]) -> Iterator[Entry]:
    """A token, its B/I/O tag and its polarity on each line; a blank line ends a sentence."""
    for filled, block in groupby(enumerate(lines, 1), key=lambda item: bool(item[1].strip())):
        if filled:
            yield from _atepc_entries(list(block))


def _atepc_entries(block: Sequence[tuple[int, str]]) -> Iterator[Entry]:
    tokens: list[str] = []
    spans: list[tuple[int, int, str | None]] = []
    inside = False
    for index, (number, line) in enumerate(block):
        parts = TAGGED_TOKEN.fullmatch(line)
        if parts is None:
            yield Entry(number, {}, "expected a token, a tag (B-ASP, I-ASP or O) and a polarity")
            return
        token, tag, polarity = parts.groups()
        tokens.append(token)
        if tag[0] == "I" and inside:
            spans[-1] = (spans[-1][0], index, spans[-1][2])
        elif tag != "O":
            spans.append((index, index, None if polarity in _NO_POLARITY else polarity))
        inside = tag != "O"
    text = " ".join(tokens)
    for first, last, polarity in spans:
        start = sum(len(token) + 1 for token in tokens[:first])
        end = start + len(" ".join(tokens[first : last + 1]))
        yield marked_entry(block[first][0], text, start, end, polarity)
    if not spans:
        yield Entry(block[0][0], {"text": text})


def marked_entry(line: int, text: str, start: int, end: int, polarity: str | None) -> Entry:
    span = {"aspect": text[start:end], "start": start, "end": end}
    return Entry(line, {"text": text, **span, "polarity": polarity})
