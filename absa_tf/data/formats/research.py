"""The three-line format of research data sets, with `$T$` for the term."""

from collections import Counter
from collections.abc import Iterable, Iterator

from absa_tf.data.rows.building import ParsedRow

PLACEHOLDER = "$T$"


def read_three_line(lines: Iterable[str], notes: Counter[str]) -> Iterator[ParsedRow]:
    """A sentence with `$T$`, its term, its polarity. Each `$T$` line starts afresh."""
    start = 0
    record: list[str] = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if record and (PLACEHOLDER in line or len(record) == 3):
            yield _three_line_row(start, record, notes)
            record = []
        if not record:
            start = number
        record.append(line.strip())
    if record:
        yield _three_line_row(start, record, notes)


def _three_line_row(line: int, record: list[str], notes: Counter[str]) -> ParsedRow:
    if len(record) != 3 or PLACEHOLDER not in record[0]:
        problem = "expected three lines: a sentence with $T$, the term and the polarity"
        return ParsedRow(line, {"text": record[0]}, problem)
    sentence, term, polarity = record
    if sentence.count(PLACEHOLDER) > 1:
        notes["rows with $T$ more than once, where the first is the aspect"] += 1
    start = sentence.index(PLACEHOLDER)
    return marked_row(line, sentence.replace(PLACEHOLDER, term), start, start + len(term), polarity)


def marked_row(line: int, text: str, start: int, end: int, polarity: str | None) -> ParsedRow:
    span = {"aspect": text[start:end], "start": start, "end": end}
    return ParsedRow(line, {"text": text, **span, "polarity": polarity})
