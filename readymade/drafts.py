"""Turn labels drafted as plain text into offsets. `GUIDE.md` has the format of a draft."""

import argparse
import json
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from readymade.documents import documents

KINDS = {"+": "positive", "-": "negative", "=": "neutral", "!": "request"}
Span = tuple[int, int]


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m readymade.drafts", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    show = commands.add_parser("show", help="print rows of a public file, to label")
    show.add_argument("source", help="a path inside ABSA_TF_DATA")
    show.add_argument("rows", type=int, nargs="+")
    show.add_argument("--column")
    add = commands.add_parser("add", help="add a draft's rows to a file of labels")
    add.add_argument("draft", type=Path)
    add.add_argument("labels", type=Path)
    args = parser.parse_args(argv)
    if args.command == "show":
        texts = documents(args.source, args.column)
        for row in args.rows:
            print(f"# {row}", texts[row - 1].replace("\r", "").replace("\n", "\\n"))
        return 0
    count, problems = add_draft(args.draft, args.labels)
    print(*problems, f"{args.labels} has {count} rows. Rows left out: {len(problems)}.", sep="\n")
    return 1 if problems else 0


def add_draft(draft: Path, labels: Path) -> tuple[int, list[str]]:
    """Returns the number of rows now stored, and why each refused row was refused."""
    stored = labels.read_text(encoding="utf-8").split("\n")[:-1] if labels.exists() else []
    head, *rows = [json.loads(line) for line in stored] or [{"topics": {}, "requests": True}]
    by_identity = {_identity(row): row for row in rows}
    problems = []
    for first, *label_lines in _blocks(draft):
        try:
            if first.startswith("@"):
                _read_setting(first, head)
            else:
                row = _read_row(first, label_lines, head)
                by_identity[_identity(row)] = row
        except ValueError as error:
            problems.append(f"{first[:60]}: {error}")
    lines = [
        json.dumps(one, ensure_ascii=False, separators=(",", ":")) + "\n"
        for one in [head, *by_identity.values()]
    ]
    labels.parent.mkdir(parents=True, exist_ok=True)
    labels.write_text("".join(lines), encoding="utf-8")
    return len(by_identity), problems


def _identity(row: dict[str, Any]) -> tuple:
    return row.get("row"), row.get("text"), row.get("question")


def _blocks(draft: Path) -> Iterator[list[str]]:
    """Each setting, or each text with the label lines under it."""
    for block in re.split(r"\n(?=[@>#])", draft.read_text(encoding="utf-8")):
        if lines := [line.strip() for line in block.split("\n") if line.strip()]:
            yield lines


def _read_setting(line: str, head: dict[str, Any]) -> None:
    if topic := re.fullmatch(r"@topic (\S+) = (.+)", line):
        head["topics"][topic[1]] = [wording.strip() for wording in topic[2].split(";")]
    elif source := re.fullmatch(r"@source (\S+)(?: (\S+))?", line):
        head["source"] = source[1]
        if source[2]:
            head["column"] = source[2]
    else:
        raise ValueError("expected `@topic key = wordings` or `@source FILE COLUMN`")


def _read_row(first: str, label_lines: list[str], head: dict[str, Any]) -> dict[str, Any]:
    row: dict[str, Any]
    if first.startswith(">"):
        question, _, text = first[1:].strip().replace("\\n", "\n").rpartition(" >> ")
        row = {"text": text} | ({"question": question} if question else {})
    elif (number := re.fullmatch(r"# ?(\d+)", first)) and "source" in head:
        row = {"row": int(number[1])}
        text = documents(head["source"], head.get("column"))[row["row"] - 1]
    else:
        raise ValueError("expected `> text`, or `# ROW` after `@source`")
    opinions: list[list] = []
    mentions = []
    for line in label_lines:
        if line.startswith("~"):
            mentions.append(_occurrences(line[1:].strip(), text)[0])
        else:
            opinions.append(_read_opinion(line, text, opinions, head["topics"]))
    return row | {"opinions": opinions} | ({"mentions": mentions} if mentions else {})


def _read_opinion(line: str, text: str, earlier: list[list], topics: dict[str, Any]) -> list:
    fields = [field.strip() for field in line[1:].split("|")]
    if line[0] not in KINDS or len(fields) != 4:
        raise ValueError(f"expected `+ opinion|aspect|topic|reason`, not {line!r}")
    words, term, topic, reason = fields
    if topic and topic not in topics:
        raise ValueError(f"no `@topic {topic}` was given")
    spans = _occurrences(words, text)
    # Opinions are drafted in the order of the text, so repeated words mean the next occurrence.
    position = earlier[-1][0] if earlier else 0

    def is_used(span: Span) -> bool:
        return any(span[0] < one[1] and one[0] < span[1] for one in earlier)

    opinion = min(spans, key=lambda span: (span[0] < position, is_used(span), span[0]))
    aspect = _nearest(term, text, opinion) if term else (None, None)
    if term and earlier and (last := (earlier[-1][0], earlier[-1][1])) in spans:
        # The line may instead repeat the one before, for a second aspect of the same words.
        other = _nearest(term, text, last)
        own = _gap(text, _nearest(term, text, opinion), opinion)
        if [*other] != earlier[-1][2:4] and _gap(text, other, last) < own:
            opinion, aspect = last, other
    return [*opinion, *aspect, KINDS[line[0]], topic or None, reason or None]


def _nearest(term: str, text: str, opinion: Span) -> Span:
    start, end = opinion
    spans = [
        span
        for span in _occurrences(term, text)
        if span == opinion or span[1] <= start or span[0] >= end
    ]
    if not spans:
        raise ValueError(f"the aspect {term!r} overlaps its opinion {text[start:end]!r}")
    return min(spans, key=lambda span: _gap(text, span, opinion))


def _gap(text: str, first: Span, second: Span) -> tuple[int, int]:
    """The clauses, and then the characters, between two spans."""
    between = text[min(first[1], second[1]) : max(first[0], second[0])]
    return len(re.findall(r"[,.;!?\n]", between)), len(between)


def _occurrences(words: str, text: str) -> list[Span]:
    """Where `words` stand as whole words. Chinese has no spaces, so any place will do there."""
    letter = r"[0-9A-Za-zÀ-ɏ]"
    before = f"(?<!{letter})" if re.match(letter, words[:1]) else ""
    after = f"(?!{letter})" if re.match(letter, words[-1:]) else ""
    body = r"\s+".join(re.escape(word).replace("'", "['’]") for word in words.split())
    for flags in (re.NOFLAG, re.IGNORECASE):
        if words and (found := list(re.finditer(before + body + after, text, flags))):
            return [match.span() for match in found]
    raise ValueError(f"{words!r} is not in the text as whole words")


if __name__ == "__main__":
    sys.exit(main())
