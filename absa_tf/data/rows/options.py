"""What a user can say about a file that the readers cannot tell for themselves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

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
    """How to read a file. None means "work it out"; a column named "" plays no role.

    `text_column` may list several columns, which are then the texts of one review.
    """

    encoding: str | None = None
    format: str | None = None
    delimiter: str | None = None
    sheet: str | None = None
    text_column: str | Sequence[str] | None = None
    aspect_column: str | None = None
    start_column: str | None = None
    end_column: str | None = None
    polarity_column: str | None = None
    label_column: str | None = None
    rating_column: str | None = None
    label_map: Mapping[str, str] = field(default_factory=dict, hash=False)
    opinion_column: str | None = None
    opinion_start_column: str | None = None
    opinion_end_column: str | None = None
    opinion_polarity_column: str | None = None
    topic_column: str | None = None
    quoting: str | None = None
    question_column: str | None = None
    request_column: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.text_column, str | None):
            names = tuple(dict.fromkeys(self.text_column))
            object.__setattr__(self, "text_column", names[0] if len(names) == 1 else names or None)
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

    @property
    def text_columns(self) -> tuple[str, ...]:
        named = self.text_column
        return (named,) if isinstance(named, str) else tuple(named or ())

    def with_text(self, column: str) -> "ReadOptions":
        return replace(self, text_column=column)


DEFAULT_OPTIONS = ReadOptions()
