"""What a user can say about a file that the readers cannot tell for themselves."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from absa_tf.errors import InputError

FORMATS = (
    "csv",
    "tsv",
    "xlsx",
    "jsonl",
    "json",
    "parquet",
    "lines",
    "xml",
    "three-line",
    "atepc",
    "conll",
    "word-tags",
    "bracketed",
    "aste",
    "acos",
)
QUOTINGS = ("standard", "none")


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None means "work it out"; a column named "" plays no role."""

    encoding: str | None = None
    format: str | None = None
    delimiter: str | None = None
    sheet: str | None = None
    text_column: str | None = None
    aspect_column: str | None = None
    start_column: str | None = None
    end_column: str | None = None
    polarity_column: str | None = None
    label_column: str | None = None
    rating_column: str | None = None
    label_map: Mapping[str, str] = field(default_factory=dict, hash=False)
    # A stopped prediction job is known by this class's repr, so later options stay out of it.
    opinion_column: str | None = field(default=None, repr=False)
    opinion_start_column: str | None = field(default=None, repr=False)
    opinion_end_column: str | None = field(default=None, repr=False)
    opinion_polarity_column: str | None = field(default=None, repr=False)
    topic_column: str | None = field(default=None, repr=False)
    quoting: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.quoting not in (None, *QUOTINGS):
            raise InputError(f"unknown quoting {self.quoting!r}; choose {' or '.join(QUOTINGS)}")
        if self.format not in (None, *FORMATS):
            raise InputError(f"unknown format {self.format!r}; choose from {', '.join(FORMATS)}")
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise InputError(f"the delimiter {self.delimiter!r} must be one character, such as ';'")
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise InputError(
                f"unknown encoding {self.encoding!r}; usual ones are utf-8, cp1252 and utf-16"
            ) from None


DEFAULT_OPTIONS = ReadOptions()
