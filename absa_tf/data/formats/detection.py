"""Which format a file is in."""

import re
from collections.abc import Sequence
from pathlib import Path

from absa_tf.data.formats.delimited import find_csv_header
from absa_tf.data.formats.research import PLACEHOLDER
from absa_tf.data.formats.tagged import BRACKETED, TAGGED_TOKEN, WORD_TAGS, is_comment
from absa_tf.data.formats.tuples import INDEXED_QUAD
from absa_tf.data.rows.options import ReadOptions
from absa_tf.data.rows.text_columns import is_text_heading
from absa_tf.errors import InputError

_BY_EXTENSION = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".parquet": "parquet",
    ".xml": "xml",
    ".atepc": "atepc",
    ".conll": "conll",
    ".bio": "conll",
    ".iob": "conll",
}
_UNSUPPORTED = (".xls", ".xlsb", ".ods", ".numbers", ".zip", ".pdf", ".doc", ".docx")


def format_by_name(path: Path) -> str | None:
    extension = Path(path.name.lower().removesuffix(".gz")).suffix
    if extension in _UNSUPPORTED:
        raise InputError(f"{extension} files are not read; save the table as .xlsx or .csv")
    return _BY_EXTENSION.get(extension)


def format_by_content(head: Sequence[str], by_name: str | None, options: ReadOptions) -> str:
    """The format of a text file. Published data sets often carry a misleading extension."""
    lines = [line.strip() for line in head if line.strip()]
    if re.match(r'\{\s*"', lines[0]):
        is_keyed = re.match(r'\{\s*"[^"]*"\s*:\s*\{', lines[0])
        may_wrap_rows = is_keyed or re.search(r'"\s*:\s*\[\s*(\{|$)', lines[0])
        is_open = lines[0][-1] in "[{," or (is_keyed and lines[0][-1] != "}")
        return "json" if may_wrap_rows and (len(lines) == 1 or is_open) else "jsonl"
    if re.match(r'\[\s*\{\s*"|\{\s*"', "".join(lines[:3])) or (
        by_name == "jsonl" and lines[0][0] == "["
    ):
        return "json"
    if re.match(r"<(\?xml|!DOCTYPE|sentences\b|Reviews\b)", lines[0]):
        return "xml"
    tokens = [line[:200] for line in lines if not is_comment(line[:200])]
    is_tagged = len(tokens) > 1 and all(map(TAGGED_TOKEN.fullmatch, tokens))
    if is_tagged and by_name in ("atepc", "conll"):  # Tokens could pass for a CSV header.
        return by_name
    csv_header = find_csv_header(head, options)
    # In a file of plain lines, a later line might happen to look like a modest header.
    is_first = csv_header and head[csv_header.position].strip() == lines[0]
    if csv_header and (csv_header.score[0] > 1 or (is_first and csv_header.score[0])):
        return "tsv" if csv_header.delimiter == "\t" else "csv"
    if any(PLACEHOLDER in line for line in lines[:4]):
        return "three-line"
    if any(re.search(r"####\s*\[", line) for line in lines[:2]):
        return "aste"
    if INDEXED_QUAD.fullmatch(lines[0].rpartition("\t")[2]):
        return "acos"
    if any(WORD_TAGS.fullmatch(line[:20_000]) for line in lines[:2] if "####" in line):
        return "word-tags"
    if any(map(BRACKETED.search, lines)):
        return "bracketed"
    if is_tagged and by_name in (None, "tsv"):
        return "conll" if re.fullmatch(r"\S+\s+\S+", tokens[0]) else "atepc"
    if by_name:
        return by_name
    if (
        csv_header
        and is_first
        and csv_header.is_over_values
        and any(map(is_text_heading, csv_header.cells))
    ):
        return "tsv" if csv_header.delimiter == "\t" else "csv"
    return "csv" if options.delimiter or options.text_column else "lines"
